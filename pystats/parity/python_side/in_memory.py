"""A fit of ours against a fitted model from another library."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.hints import listing
from pystats.errors import ArgumentError, DataError, PystatsError
from pystats.formula.newdata import encode_new
from pystats.model.model import Model, as_model, is_fitted
from pystats.model.registry import kind_named
from pystats.parity.port.causes import Sides
from pystats.parity.port.ledger import Ledger
from pystats.parity.port.steps import Recording
from pystats.parity.port.verdicts import port_report
from pystats.parity.python_side import from_pystats, from_sklearn, from_statsmodels
from pystats.parity.report import CheckReport


def is_model(value: object) -> bool:
    return is_fitted(value) or callable(getattr(value, "predict", None))


def compare_models(fit: Model, other: Any, newdata: pd.DataFrame | None) -> CheckReport:
    ours, theirs = Ledger(), Ledger()
    with warnings.catch_warnings(action="ignore"):
        _record_ours(ours, fit, newdata)
        if is_fitted(other):
            _record_ours(theirs, as_model(other), newdata)
        else:
            # Other libraries refuse a row that has a missing value.
            complete = (
                None
                if newdata is None
                else newdata[~np.isnan(fit.as_asked().means(newdata).reshape(len(newdata), -1)[:, 0])]
            )
            record = _record_statsmodels if hasattr(other, "params") else _record_sklearn
            try:
                record(theirs, other, fit, complete)
            except PystatsError:
                raise
            except Exception as error:  # Each library has errors of its own.
                raise DataError(f"The other model cannot predict these rows: {error}") from error
    return port_report(Recording(ours.steps), Recording(theirs.steps), Sides("pystats", "the other model"))


def _record_ours(ledger: Ledger, model: Model, newdata: pd.DataFrame | None) -> None:
    if kind_named(model.request.kind).referee is None:
        raise model.lacks("compare")
    from_pystats.record_fit(ledger, "", model)
    if newdata is not None:
        ledger.prediction("", "predict", model, model.as_asked().means(newdata), "response")


def _letters(name: object) -> str:
    """So that student_Yes, student[T.Yes] and studentYes are one name."""
    return re.sub(r"\[T\.|[\W_]", "", str(name)).lower()


def _inputs(
    fit: Model, rows: pd.DataFrame, names: Sequence[Any] | None, count: int, encodes: bool = False
) -> Any:
    """The columns that the other model takes: by name from the table or its dummies, or else our model matrix."""
    matrix = pd.DataFrame(
        encode_new(fit.design, rows, fit.request.options).matrix.to_array(), rows.index, fit.design.names
    )
    if names is None:
        matrix = matrix.iloc[:, int(fit.design.terms.intercept and count < matrix.shape[1]) :]
        if matrix.shape[1] != count:
            raise ArgumentError(
                f"The other model takes {count} unnamed columns, and ours has {listing(matrix.columns)}. "
                "Fit it to a frame, so that its columns have names."
            )
        return matrix.to_numpy()
    wanted = tuple(map(_letters, names))
    read = rows.loc[:, [any(name.startswith(_letters(label)) for name in wanted) for label in rows]]
    dummies = pd.get_dummies(
        read, columns=[label for label in read if _letters(label) not in wanted], dtype=float
    )
    known = {_letters(label): column for table in (matrix, dummies) for label, column in table.items()}
    known["const"] = pd.Series(1.0, rows.index)
    for label, column in read.items():
        # Text that reaches a linear model under its own name was coded by hand, as our one dummy is.
        own = [name for name in fit.design.names if name.startswith(str(label))]
        if not encodes and not pd.api.types.is_numeric_dtype(column) and len(own) == 1:
            known[_letters(label)] = matrix[own[0]]
    if absent := [name for name in names if _letters(name) not in known]:
        raise DataError(f"The other model takes the columns {listing(absent)}, which the data lacks.")
    return pd.DataFrame({name: known[_letters(name)] for name in names})


def _record_statsmodels(ledger: Ledger, results: Any, fit: Model, newdata: pd.DataFrame | None) -> None:
    model = results.model
    if not from_statsmodels.is_known(model):
        raise ArgumentError(f"compare does not know statsmodels' {type(model).__name__}.")
    is_penalised = "Regularized" in type(results).__name__ or type(results).__name__.startswith("L1")
    from_statsmodels.record_fit(ledger, "", results, "fit_regularized" if is_penalised else "")
    if newdata is not None:
        if not hasattr(model, "formula"):
            newdata = _inputs(
                fit, newdata, getattr(model.data.orig_exog, "columns", None), model.exog.shape[1]
            )
        from_statsmodels.record_prediction(
            ledger, "", results, np.asarray(results.predict(newdata), float), "response"
        )


def _record_sklearn(ledger: Ledger, whole: Any, fit: Model, newdata: pd.DataFrame | None) -> None:
    """It does not keep its training rows, so it is measured on ours."""
    is_pipeline = hasattr(whole, "steps") and len(whole.steps) > 1
    estimator = whole[-1] if hasattr(whole, "steps") else whole
    if from_sklearn.name_of(estimator) is None or not hasattr(estimator, "n_features_in_"):
        raise ArgumentError(
            "compare needs a fitted counterpart of our models from statsmodels or scikit-learn, not "
            f"{type(estimator).__name__}."
        )

    def reaching_it(rows: pd.DataFrame) -> Any:
        x = _inputs(fit, rows, getattr(whole, "feature_names_in_", None), whole.n_features_in_, is_pipeline)
        return whole[:-1].transform(x) if is_pipeline else x

    kept, y = fit.frame.rows.kept, fit.observed
    if hasattr(estimator, "classes_"):
        own = list(estimator.classes_)
        y = np.array(fit.outcomes if set(fit.outcomes or [None]) <= set(own) else own)[
            np.clip(y, 0, len(own) - 1).astype(int)
        ]
    training = fit.data if kept is None else fit.data.iloc[kept]
    from_sklearn.record_fit(ledger, "", estimator, reaching_it(training), y, rows_known=False)
    if newdata is not None:
        from_sklearn.record_prediction(ledger, "", estimator, reaching_it(newdata), "predict_proba")
