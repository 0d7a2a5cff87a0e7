"""The steps in calls to statsmodels."""

from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.parity.port.ledger import Ledger
from pystats.parity.python_side.calls import Call

# It stops by another rule than R, which matters most for links other than the canonical one.
TOLERANCE = 1e-4
_KINDS = {
    "Logit": ("binomial", "logit"),
    "Probit": ("binomial", "probit"),
    "Poisson": ("poisson", "log"),
    "MNLogit": ("multinomial", "logit"),
    "OLS": ("gaussian", "identity"),
    "WLS": ("gaussian", "identity"),
}
_R_NAMES = {
    "gamma": "Gamma",
    "inversegaussian": "inverse.gaussian",
    "inversepower": "inverse",
    "inversesquared": "1/mu^2",
}


def is_known(model: Any) -> bool:
    return type(model).__name__ in (*_KINDS, "GLM")


def _family_and_link(model: Any) -> tuple[str, str]:
    if type(model).__name__ != "GLM":
        return _KINDS[type(model).__name__]
    family, link = (
        type(each).__name__.lower().replace("_", "") for each in (model.family, model.family.link)
    )
    return _R_NAMES.get(family, family), _R_NAMES.get(link, link)


def _key(results: Any) -> tuple[int, bytes]:
    return id(results.model), np.asarray(results.params).tobytes()


def record_fit(ledger: Ledger, line: str, results: Any, penalty: str = "") -> None:
    model, name = results.model, type(results.model).__name__
    family, link = _family_and_link(model)
    weights = [getattr(model, each, None) for each in ("weights", "freq_weights", "var_weights", "n_trials")]
    retvals = getattr(results, "mle_retvals", None) or {}
    ledger.fit(
        line,
        f"{name}({model.formula})" if isinstance(getattr(model, "formula", None), str) else name,
        _key(results),
        np.asarray(model.predict(np.asarray(results.params)), dtype=float),
        (
            np.asarray(model.exog, dtype=float),
            np.asarray(model.wendog if name == "MNLogit" else model.endog, dtype=float),
            list(map(str, model.exog_names)),
        ),
        family=family,
        link=link,
        tolerance=TOLERANCE,
        omitted=len(getattr(model.data, "missing_row_idx", ())),
        penalty=penalty,
        converged=bool(retvals.get("converged", getattr(results, "converged", True))),
        weighted=any(each is not None and np.ptp(each) > 0 for each in weights),
        has_offset=any(getattr(model, each, None) is not None for each in ("offset", "exposure")),
    )


def read_fit(ledger: Ledger, call: Call) -> None:
    if is_known(call.args[0]):
        is_penalised = call.function.__name__ == "fit_regularized" and np.any(call.kwargs.get("alpha", 0))
        record_fit(ledger, call.line, call.result, "fit_regularized" if is_penalised else "")


def record_prediction(ledger: Ledger, line: str, results: Any, means: Floats, scale: str) -> None:
    ledger.prediction(line, f"{type(results.model).__name__}.predict", _key(results), means, scale)


def read_prediction(ledger: Ledger, call: Call) -> None:
    results, *rest = call.args
    if not is_known(results.model):
        return
    options = {
        name: value
        for name, value in call.kwargs.items()
        if name in ("exog", "transform", "offset", "exposure")
    }
    is_link = call.kwargs.get("linear") or call.kwargs.get("which") == "linear"
    means = np.asarray(results.predict(*rest[:2], **options), dtype=float)
    record_prediction(ledger, call.line, results, means, "link" if is_link else "response")


def read_pred_table(ledger: Ledger, call: Call) -> None:
    results = call.args[0]
    ledger.table(
        call.line, "pred_table", results.model.endog, results.predict() > call.named.get("threshold", 0.5)
    )
