"""R's functions that read a figure off a model."""

from collections.abc import Mapping
from typing import Any, Protocol, TypeVar, cast, overload

import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError
from pystats.formula.contrasts import checked_contrasts
from pystats.formula.frame import RowOptions, model_frame
from pystats.formula.parser import parse_formula
from pystats.formula.syntax import quote_name
from pystats.formula.terms import terms_of
from pystats.model.comparable import check_comparable
from pystats.model.likelihood import LogLik
from pystats.model.model import Fitted, as_model, member
from pystats.model.registry import kind_named

Result_co = TypeVar("Result_co", covariant=True)


class HasCoefficients(Protocol[Result_co]):
    @property
    def coefficients(self) -> Result_co: ...


class HasFittedValues(Protocol[Result_co]):
    @property
    def fitted_values(self) -> Result_co: ...


class HasResiduals(Protocol[Result_co]):
    def residuals(self, type: str | None) -> Result_co: ...


@overload
def coef(fit: HasCoefficients[Result_co]) -> Result_co: ...
@overload
def coef(
    fit: Fitted, s: Values | float | str | None = None, exact: bool = False
) -> "pd.Series[float] | pd.DataFrame": ...
@public
def coef(
    fit: Fitted | HasCoefficients[Result_co], s: Values | float | str | None = None, exact: bool = False
) -> "Result_co | pd.Series[float] | pd.DataFrame":
    """A model's coefficients.

    Parameters
    ----------
    fit
        A fitted model, or its summary.
    s
        For a `glmnet`, one or more penalties. After `cv_glmnet`, also "lambda.min" or "lambda.1se" (the default).
    exact
        Whether to fit again at `s`, in place of interpolating along the path.

    Returns
    -------
    Series or DataFrame
        A coefficient is NaN if other columns fully determine its column. A summary gives its whole table, and
        a `multinom` a row for each class but the first.

    Notes
    -----
    In R: `coef(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> round(float(ps.coef(fit)["wt"]), 3)
    -4.024
    """
    if s is not None or exact:
        return cast(Result_co, member(fit, "coefficients_at", "coef with s")(s, exact))
    return cast(Result_co, member(fit, "coefficients", "coef"))


@public
def vcov(fit: Fitted) -> pd.DataFrame:
    """The covariance matrix of a model's coefficients.

    Parameters
    ----------
    fit
        A fitted model.

    Returns
    -------
    DataFrame
        A row and a column for each coefficient. They are NaN where the coefficient is.

    Notes
    -----
    In R: `vcov(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.vcov(fit).round(2)
                (Intercept)    wt
    (Intercept)       20.34 -6.42
    wt                -6.42  2.06
    """
    covariance: pd.DataFrame = member(fit, "vcov", "vcov")()
    return covariance


@overload
def fitted(fit: HasFittedValues[Result_co]) -> Result_co: ...
@overload
def fitted(fit: Fitted) -> "pd.Series[float] | pd.DataFrame": ...
@public
def fitted(fit: Fitted | HasFittedValues[Result_co]) -> "Result_co | pd.Series[float] | pd.DataFrame":
    """What a model predicts for its training rows, on the scale of the response.

    Parameters
    ----------
    fit
        A fitted model.

    Returns
    -------
    Series or DataFrame
        A value for each row used. A `multinom` gives a column for each class.

    Notes
    -----
    In R: `fitted(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.fitted(fit).head(3).round(3).tolist()
    [0.817, 0.616, 0.937]
    """
    return cast(Result_co, member(fit, "fitted_values", "fitted"))


@overload
def residuals(fit: HasResiduals[Result_co], type: str | None = None) -> Result_co: ...
@overload
def residuals(fit: Fitted, type: str | None = None) -> "pd.Series[float] | pd.DataFrame": ...
@public
def residuals(
    fit: Fitted | HasResiduals[Result_co], type: str | None = None
) -> "Result_co | pd.Series[float] | pd.DataFrame":
    """How far each training row lies from its fitted value.

    Parameters
    ----------
    fit
        A fitted model.
    type
        "deviance" (the default for a `glm`), "response" (the default for an `lm`), "pearson" or "working".

    Returns
    -------
    Series or DataFrame
        A value for each row used. A `multinom` gives a column for each class.

    Notes
    -----
    In R: `residuals(fit, type)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.residuals(fit).head(3).round(3).tolist()
    [-2.572, -1.583, -2.476]
    """
    return cast(Result_co, member(fit, "residuals", "residuals")(type))


@public
def deviance(fit: Fitted) -> float:
    """A model's residual deviance. For an `lm`, that is the sum of squared residuals.

    Parameters
    ----------
    fit
        A fitted model.

    Returns
    -------
    float
        Smaller means a closer fit.

    Notes
    -----
    In R: `deviance(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> round(ps.deviance(fit), 3)
    19.176
    """
    return float(member(fit, "deviance", "deviance"))


@public
def nobs(fit: Fitted) -> float:
    """How many rows a model used.

    Parameters
    ----------
    fit
        A fitted model.

    Returns
    -------
    int or float
        Rows of zero weight do not count. For a `multinom` it is the rows' total weight.

    Notes
    -----
    In R: `nobs(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.nobs(fit)
    32
    """
    count: float = member(fit, "nobs", "nobs")
    return count


@public
def log_lik(fit: Fitted) -> LogLik:
    """A model's log-likelihood.

    Parameters
    ----------
    fit
        A fitted model.

    Returns
    -------
    LogLik
        A number that also has `df`, its degrees of freedom.

    Notes
    -----
    In R: `logLik(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.log_lik(fit)
    'log Lik.' -9.588042 (df=2)
    """
    value: LogLik = member(fit, "log_lik", "log_lik")
    return value


def _criterion(name: str, fits: tuple[Fitted, ...], k: float | None) -> float | pd.DataFrame:
    likelihoods: list[LogLik] = [member(fit, "log_lik", name) for fit in fits]
    values = [each.bic if k is None else each.aic(k) for each in likelihoods]
    if len(fits) == 1:
        return values[0]
    models = [as_model(fit) for fit in fits]
    check_comparable(models)
    columns = {"df": [each.df for each in likelihoods], name: values}
    return pd.DataFrame(columns, index=[model.formula for model in models])


@overload
def AIC(fit: Fitted, *, k: float = 2) -> float: ...
@overload
def AIC(fit: Fitted, other: Fitted, /, *others: Fitted, k: float = 2) -> pd.DataFrame: ...
@public
def AIC(fit: Fitted, *others: Fitted, k: float = 2) -> float | pd.DataFrame:
    """Akaike's information criterion. Among models of the same rows, smaller is better.

    Parameters
    ----------
    fit
        A fitted model.
    *others
        More models, fitted to the same rows.
    k
        The penalty for each parameter.

    Returns
    -------
    float or DataFrame
        For several models, a row for each.

    Notes
    -----
    In R: `AIC(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> round(ps.AIC(fit), 3)
    23.176
    """
    return _criterion("AIC", (fit, *others), k)


@overload
def BIC(fit: Fitted) -> float: ...
@overload
def BIC(fit: Fitted, other: Fitted, /, *others: Fitted) -> pd.DataFrame: ...
@public
def BIC(fit: Fitted, *others: Fitted) -> float | pd.DataFrame:
    """The Bayesian information criterion. It penalises each parameter by the log of the number of rows.

    Parameters
    ----------
    fit
        A fitted model.
    *others
        More models, fitted to the same rows.

    Returns
    -------
    float or DataFrame
        For several models, a row for each.

    Notes
    -----
    In R: `BIC(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> round(ps.BIC(fit), 3)
    26.108
    """
    return _criterion("BIC", (fit, *others), None)


@public
def model_matrix(
    fit: Fitted | str, data: Data | None = None, contrasts_arg: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """The columns of numbers that a formula makes of a table.

    Parameters
    ----------
    fit
        A fitted model, or a formula.
    data
        The table, if `fit` is a formula.
    contrasts_arg
        With a formula, how its factors are coded, as for `contrasts` in `glm`.

    Returns
    -------
    DataFrame
        A row for each row used, and a column for each coefficient.

    Notes
    -----
    In R: `model.matrix(fit)` or `model.matrix(formula, data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.model_matrix("~ g", {"g": ["a", "b", "c"]})
       (Intercept)   gb   gc
    0          1.0  0.0  0.0
    1          1.0  1.0  0.0
    2          1.0  0.0  1.0
    """
    if isinstance(fit, str):
        table = as_frame(data)
        formula = parse_formula(fit)
        text = fit
        if formula.response is None:  # A model frame always has a response; a constant one stands in.
            text = f"{quote_name(' response')} {formula.text(exact=True)}"
            table = table.assign(**{" response": 0.0})
        terms = terms_of(text, table.columns)
        frame = model_frame(terms, table, RowOptions(contrasts=checked_contrasts(contrasts_arg or {}, terms)))
    elif data is not None or contrasts_arg is not None:
        raise ArgumentError("model_matrix takes a fit alone, or a formula with data.")
    else:
        model = as_model(fit)
        if kind_named(model.request.kind).encoding != "matrix":
            raise model.lacks("model_matrix")
        frame = model.frame
    return pd.DataFrame(frame.matrix.to_array(), index=frame.index, columns=frame.design.names)
