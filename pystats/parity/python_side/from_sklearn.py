"""The steps in calls to scikit-learn. In a Pipeline, the last step is seen with the columns that reach it."""

from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.model.centrality import remoteness
from pystats.parity.port.ledger import Ledger
from pystats.parity.port.pairing import EXACT
from pystats.parity.python_side.calls import Call

# By default its solvers stop well short of the optimum.
_LOOSE, _SOLVED_OR_PENALISED = (1e-3, 5e-3), 1e-4
# A larger C is the usual way to say "no penalty".
_LARGEST_PENALISING_C = 1e4
_GAUSSIAN = ("gaussian", "identity")
CLASSIFIERS = {
    "LinearDiscriminantAnalysis": "lda",
    "QuadraticDiscriminantAnalysis": "qda",
    **dict.fromkeys(["GaussianNB", "CategoricalNB"], "naive_bayes"),
    "KNeighborsClassifier": "knn",
    "DecisionTreeClassifier": "rpart",
}
MODELS = {
    **dict.fromkeys(["LogisticRegression", "LogisticRegressionCV"], ("multinomial", "logit")),
    **dict.fromkeys(
        ["LinearRegression", "Ridge", "RidgeCV", "Lasso", "LassoCV", "ElasticNet", "ElasticNetCV"], _GAUSSIAN
    ),
    **dict.fromkeys(CLASSIFIERS, ("multinomial", "")),
    "DecisionTreeRegressor": ("gaussian", ""),
    "PoissonRegressor": ("poisson", "log"),
    "GammaRegressor": ("Gamma", "log"),
}


def name_of(estimator: Any) -> str | None:
    return next((each.__name__ for each in type(estimator).__mro__ if each.__name__ in MODELS), None)


def _penalty(estimator: Any) -> str:
    if hasattr(estimator, "C_") or hasattr(estimator, "alpha_"):
        return "chosen by cross-validation"
    if hasattr(estimator, "C"):
        is_off = getattr(estimator, "penalty", "") in (None, "none") or estimator.C >= _LARGEST_PENALISING_C
        return "" if is_off else f"C={estimator.C:g}"
    return f"alpha={estimator.alpha}" if np.any(getattr(estimator, "alpha", 0)) else ""


def _method(estimator: Any) -> str:
    name = name_of(estimator) or ""
    method = CLASSIFIERS.get(name, "rpart" if name == "DecisionTreeRegressor" else "")
    return f"knn, k = {estimator.n_neighbors}" if method == "knn" else method


def _key(estimator: Any) -> bytes:
    """What it learned. Its identity will not do, as one estimator may be fitted again, or copied."""
    if hasattr(estimator, "coef_"):
        return np.append(estimator.coef_, estimator.intercept_).tobytes()
    if hasattr(estimator, "tree_"):
        return np.append(estimator.tree_.threshold, estimator.tree_.value).tobytes()
    if hasattr(estimator, "n_neighbors"):
        return np.append(
            estimator.kneighbors(np.ones((1, estimator.n_features_in_))), estimator.n_samples_fit_
        ).tobytes()
    parts = (
        getattr(estimator, name, ()) for name in ("means_", "priors_", "theta_", "var_", "feature_log_prob_")
    )
    return b"".join(np.asarray(row).tobytes() for part in parts for row in part)


def _means(estimator: Any, x: Any) -> Floats:
    return np.asarray(getattr(estimator, "predict_proba", estimator.predict)(x), dtype=float)


def record_fit(
    ledger: Ledger, line: str, estimator: Any, x: Any, y: Any, weights: Any = None, **facts: Any
) -> None:
    matrix: Floats = np.asarray(x.toarray() if hasattr(x, "toarray") else x, dtype=np.float64)
    names = list(map(str, getattr(x, "columns", (f"column {place + 1}" for place in range(matrix.shape[1])))))
    method = _method(estimator)
    means = remoteness(matrix) if method.startswith("knn") else _means(estimator, x)
    if getattr(estimator, "fit_intercept", True):
        matrix = np.column_stack([np.nan_to_num(matrix), np.ones(len(matrix))])
    classes, response = list(getattr(estimator, "classes_", ())), np.ravel(y)
    if classes:
        response = response[:, None] == np.asarray(estimator.classes_)
    family, link = MODELS[name_of(estimator) or ""]
    penalty, steps = "" if method else _penalty(estimator), getattr(estimator, "n_iter_", None)
    # Where the probabilities hardly vary, a small difference is a large change in the coefficients.
    loose = float(np.clip(0.05 * means.std(axis=0).max(), *_LOOSE)) if classes else _LOOSE[1]
    ledger.fit(
        line,
        type(estimator).__name__,
        _key(estimator),
        means,
        (matrix, response.astype(float), names),
        classes,
        family=family,
        link=link,
        method=method,
        tolerance=EXACT
        if method
        else _SOLVED_OR_PENALISED
        if penalty or steps is None
        else float(f"{loose:.0e}"),
        penalty=penalty,
        converged=steps is None or bool(np.max(steps) < (estimator.max_iter or np.inf)),
        weighted=bool(
            getattr(estimator, "class_weight", None) or (weights is not None and np.ptp(weights) > 0)
        ),
        **facts,
    )


def read_fit(ledger: Ledger, call: Call) -> None:
    estimator, x, y = call.leading(3)
    record_fit(ledger, call.line, estimator, x, y, call.named.get("sample_weight"))


def record_prediction(ledger: Ledger, line: str, estimator: Any, x: Any, method: str) -> None:
    is_class = method == "predict" and hasattr(estimator, "classes_")
    scale = "link" if method == "decision_function" else "class" if is_class else "response"
    ledger.prediction(line, method, _key(estimator), _means(estimator, x), scale)


def read_prediction(ledger: Ledger, call: Call) -> None:
    estimator, x = call.leading(2)
    record_prediction(ledger, call.line, estimator, x, call.function.__name__)


def read_classes(ledger: Ledger, call: Call) -> None:
    """Any metric of actual against predicted classes."""
    if call.named.get("sample_weight") is None:
        ledger.table(call.line, call.function.__name__, *call.leading(2))


def read_area(ledger: Ledger, call: Call) -> None:
    area, scores = call.result, np.asarray(call.leading(2)[1], dtype=float)
    if call.function.__name__ == "roc_curve":
        false_rate, true_rate, _ = call.result
        area = np.diff(false_rate) @ (true_rate[1:] + true_rate[:-1]) / 2
    ledger.area(call.line, call.function.__name__, area, scores.reshape(len(scores), -1)[:, -1])
