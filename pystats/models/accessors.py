"""R's functions that read a figure off a model."""

import math
from typing import Any

import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame
from pystats.base.numbers import format_number
from pystats.errors import ArgumentError
from pystats.formula.frame import RowOptions, model_frame
from pystats.formula.parser import parse_formula
from pystats.formula.syntax import quote_name
from pystats.formula.terms import terms_of
from pystats.models.comparable import check_comparable
from pystats.models.model import as_model


def _model(fit: object) -> Any:
    """Each kind of model has the same names for these figures, with types of its own."""
    return as_model(fit)


@public
def coef(fit: Any) -> Any:
    """The coefficients; NaN for an aliased term. Of a summary, its table."""
    model = _model(fit)
    return getattr(fit, "coefficients", model.coefficients)


@public
def vcov(fit: Any) -> pd.DataFrame:
    """The coefficients' covariance matrix; NaN for an aliased term."""
    covariance: pd.DataFrame = _model(fit).vcov()
    return covariance


@public
def fitted(fit: Any) -> Any:
    """The fitted means of the training rows."""
    return _model(fit).fitted_values


@public
def residuals(fit: Any, type: str | None = None) -> Any:
    """ "deviance" (a glm's default), "pearson", "working" or "response" (an lm's default) residuals."""
    return _model(fit).residuals(type)


@public
def deviance(fit: Any) -> float:
    return float(_model(fit).deviance)


@public
def nobs(fit: Any) -> float:
    """The rows used, not counting those of zero weight. For a multinom, their total weight."""
    count: float = _model(fit).nobs
    return count


class LogLik(float):
    """A log-likelihood that knows its degrees of freedom, and prints as R's does."""

    df: int

    def __repr__(self) -> str:
        return f"'log Lik.' {format_number(self)} (df={self.df})"


@public
def log_lik(fit: Any) -> LogLik:
    model = _model(fit)
    value = LogLik(model.parameters - model.aic / 2)
    value.df = model.parameters
    return value


def _criterion(name: str, fits: tuple[Any, ...], penalties: list[float]) -> Any:
    values = [-2 * log_lik(fit) + k * _model(fit).parameters for fit, k in zip(fits, penalties, strict=True)]
    if len(fits) == 1:
        return values[0]
    check_comparable([as_model(fit) for fit in fits])
    columns = {"df": [_model(fit).parameters for fit in fits], name: values}
    return pd.DataFrame(columns, index=[_model(fit).formula for fit in fits])


@public
def AIC(fit: Any, *others: Any, k: float = 2) -> Any:
    """Akaike's criterion; for several models, a table."""
    return _criterion("AIC", (fit, *others), [k] * (1 + len(others)))


@public
def BIC(fit: Any, *others: Any) -> Any:
    """The Bayesian criterion; for several models, a table."""
    # For a glm, R counts rows of zero weight here, though not in nobs().
    models = [_model(each) for each in (fit, *others)]
    rows = [m.table.shape[0] if m.request.function == "glm" and m.table else m.nobs for m in models]
    return _criterion("BIC", (fit, *others), [math.log(count) for count in rows])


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
        frame = as_model(fit).frame
    return pd.DataFrame(frame.matrix.to_array(), index=frame.index, columns=frame.design.names)
