"""R's functions that read a figure off a model."""

from typing import Any

import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame
from pystats.errors import ArgumentError
from pystats.formula.frame import RowOptions, model_frame
from pystats.formula.parser import parse_formula
from pystats.formula.syntax import quote_name
from pystats.formula.terms import terms_of
from pystats.model.comparable import check_comparable
from pystats.model.likelihood import LogLik
from pystats.model.model import Fitted, as_model, member
from pystats.model.registry import kind_named


@public
def coef(fit: Fitted) -> Any:
    """The coefficients; NaN for an aliased term. Of a summary, its table."""
    return member(fit, "coefficients", "coef")


@public
def vcov(fit: Fitted) -> pd.DataFrame:
    """The coefficients' covariance matrix; NaN for an aliased term."""
    covariance: pd.DataFrame = member(fit, "vcov", "vcov")()
    return covariance


@public
def fitted(fit: Fitted) -> Any:
    """The fitted means of the training rows."""
    return member(fit, "fitted_values", "fitted")


@public
def residuals(fit: Fitted, type: str | None = None) -> Any:
    """ "deviance" (a glm's default), "pearson", "working" or "response" (an lm's default) residuals."""
    return member(fit, "residuals", "residuals")(type)


@public
def deviance(fit: Fitted) -> float:
    return float(member(fit, "deviance", "deviance"))


@public
def nobs(fit: Fitted) -> float:
    """The rows used, not counting those of zero weight. For a multinom, their total weight."""
    count: float = member(fit, "nobs", "nobs")
    return count


@public
def log_lik(fit: Fitted) -> LogLik:
    value: LogLik = member(fit, "log_lik", "log_lik")
    return value


def _criterion(name: str, fits: tuple[Fitted, ...], k: float | None) -> Any:
    likelihoods: list[LogLik] = [member(fit, "log_lik", name) for fit in fits]
    values = [each.bic if k is None else each.aic(k) for each in likelihoods]
    if len(fits) == 1:
        return values[0]
    models = [as_model(fit) for fit in fits]
    check_comparable(models)
    columns = {"df": [each.df for each in likelihoods], name: values}
    return pd.DataFrame(columns, index=[model.formula for model in models])


@public
def AIC(fit: Fitted, *others: Fitted, k: float = 2) -> Any:
    """Akaike's criterion; for several models, a table."""
    return _criterion("AIC", (fit, *others), k)


@public
def BIC(fit: Fitted, *others: Fitted) -> Any:
    """The Bayesian criterion; for several models, a table."""
    return _criterion("BIC", (fit, *others), None)


@public
def model_matrix(fit: Any, data: Any = None) -> pd.DataFrame:
    """The model matrix of a fit, or of a formula on `data`."""
    if isinstance(fit, str):
        table = as_frame(data)
        formula = parse_formula(fit)
        text = fit
        if formula.response is None:  # A model frame always has a response; a constant one stands in.
            text = f"{quote_name(' response')} {formula.text(exact=True)}"
            table = table.assign(**{" response": 0.0})
        frame = model_frame(terms_of(text, table.columns), table, RowOptions())
    elif data is not None:
        raise ArgumentError("model_matrix takes a fit alone, or a formula with data.")
    else:
        model = as_model(fit)
        if kind_named(model.request.kind).encoding != "matrix":
            raise model.lacks("model_matrix")
        frame = model.frame
    return pd.DataFrame(frame.matrix.to_array(), index=frame.index, columns=frame.design.names)
