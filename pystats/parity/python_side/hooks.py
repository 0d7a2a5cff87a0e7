"""Which calls of which libraries are steps. Each library is watched from when the script imports it."""

from functools import partial
from types import ModuleType
from typing import Any

import pandas as pd
from wrapt import register_post_import_hook

from pystats.base import arguments
from pystats.parity.port.ledger import Ledger
from pystats.parity.python_side import from_pystats, from_sklearn, from_statsmodels
from pystats.parity.python_side.calls import Call, Reader
from pystats.parity.python_side.recorder import Recorder


def _read_crosstab(ledger: Ledger, call: Call) -> None:
    sides = call.leading(2)
    sides = [
        side[0] if isinstance(side, list) and len(side) == 1 and pd.api.types.is_list_like(side[0]) else side
        for side in sides
    ]
    if call.named.get("values") is None and not any(
        isinstance(side, list) and pd.api.types.is_list_like(side[0]) for side in sides
    ):
        if all(isinstance(side, pd.Series) for side in sides):
            sides = list(sides[0].align(sides[1], join="inner"))  # As crosstab pairs them.
        ledger.table(call.line, "crosstab", *sides)


def _methods(owners: str, methods: str, read: Reader) -> dict[str, Reader]:
    return {f"{owner}.{method}": read for owner in owners.split() for method in methods.split()}


def _estimators(names: str, predictions: str = "predict predict_proba") -> dict[str, Reader]:
    return _methods(names, "fit", from_sklearn.read_fit) | _methods(
        names, predictions, from_sklearn.read_prediction
    )


_FITS, _LINEAR = (
    "fit fit_regularized",
    " ".join(name for name, (_, link) in from_sklearn.MODELS.items() if link),
)
_CLASS_METRICS = (
    "confusion_matrix accuracy_score balanced_accuracy_score classification_report cohen_kappa_score "
    "precision_score recall_score f1_score zero_one_loss"
)
# A function is replaced in the module that defines it, so that every import of it gets ours.
_WATCHED: dict[str, dict[str, Reader]] = {
    "pandas": {"crosstab": _read_crosstab},
    "statsmodels.base.model": {"Results.predict": from_statsmodels.read_prediction},
    "statsmodels.genmod.generalized_linear_model": _methods("GLM", _FITS, from_statsmodels.read_fit)
    | {"GLMResults.get_prediction": from_statsmodels.read_prediction},
    "statsmodels.regression.linear_model": _methods("OLS WLS", _FITS, from_statsmodels.read_fit)
    | {"RegressionResults.get_prediction": from_statsmodels.read_prediction},
    "statsmodels.discrete.discrete_model": _methods(
        "Logit Probit Poisson MNLogit", _FITS, from_statsmodels.read_fit
    )
    | {"BinaryResults.pred_table": from_statsmodels.read_pred_table},
    "sklearn.linear_model": _estimators(_LINEAR, "predict")
    | _methods("LogisticRegression", "predict_proba decision_function", from_sklearn.read_prediction),
    "sklearn.discriminant_analysis": _estimators("LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis"),
    "sklearn.naive_bayes": _estimators("GaussianNB CategoricalNB"),
    "sklearn.neighbors": _estimators("KNeighborsClassifier"),
    "sklearn.tree": _estimators("DecisionTreeClassifier") | _estimators("DecisionTreeRegressor", "predict"),
    "sklearn.metrics._classification": dict.fromkeys(_CLASS_METRICS.split(), from_sklearn.read_classes),
    "sklearn.metrics._ranking": dict.fromkeys(["roc_auc_score", "roc_curve"], from_sklearn.read_area),
}


def _watch(recorder: Recorder, module: ModuleType) -> None:
    for path, read in _WATCHED[module.__name__].items():
        owner_name, _, name = path.rpartition(".")
        owner: Any = getattr(module, owner_name) if owner_name else module
        setattr(owner, name, recorder.watched(getattr(owner, name), read))


def watch_libraries(recorder: Recorder) -> None:
    arguments.WATCHERS.append(partial(recorder.run, read=from_pystats.read_call))
    for name in _WATCHED:
        register_post_import_hook(partial(_watch, recorder), name)
