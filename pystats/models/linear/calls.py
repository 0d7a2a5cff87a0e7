"""R's `glm` and `lm`."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

from pystats.base.arguments import public
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError
from pystats.model.arguments import DATA_SECOND
from pystats.model.fitting import fit_request, request_for
from pystats.models.linear.families.family import Family
from pystats.models.linear.types import Glm, Lm

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _explaining_argument_order(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """For R's `glm(y ~ x, binomial, data = d)`, of which Python would only say that data has two values."""

    @wraps(function)
    def checked(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        if len(args) > 1 and "data" in kwargs:
            raise ArgumentError(DATA_SECOND)
        return function(*args, **kwargs)

    return checked


@_explaining_argument_order
@public
def glm(
    formula: str,
    data: Data,
    family: str | Family | Callable[[], Family] = "gaussian",
    *,
    weights: Values | str | None = None,
    subset: Values | str | None = None,
    offset: Values | str | None = None,
    start: Values | None = None,
    na_action: str = "omit",
    maxit: int = 25,
    epsilon: float = 1e-8,
    trace: bool = False,
    control: Mapping[str, Any] | None = None,
    contrasts: Mapping[str, Any] | None = None,
    env: Mapping[str, Any] | None = None,
    engine: str = "auto",
) -> Glm:
    """Fit a generalised linear model, such as a logistic regression.

    Parameters
    ----------
    formula
        R's formula, as text: "y ~ x + z".
    data
        The table. It is not changed, and changing it later does not change the fit.
    family
        A name such as "binomial", or a family such as `binomial(link="probit")`.
    weights
        A weight for each row: an array, a column's name, or an R expression.
    subset
        The rows to use: an expression such as "Year < 2005", a mask, or positions from `sample`.
    na_action
        "omit" leaves out incomplete rows. "exclude" does too, but keeps their places in the residuals and
        fitted values. "fail" stops.
    contrasts
        How factors are coded, as in `{"g": "contr.sum"}`: "contr.treatment", "contr.sum", "contr.helmert",
        "contr.SAS", "contr.poly", or a matrix with a row for each level.
    env
        Values for names in the formula that are not columns.
    offset
        A known amount that is added to the linear predictor, given as `weights` is.
    start
        Coefficients to start from.
    maxit
        The most iterations.
    epsilon
        The fit stops when the deviance changes by a smaller share than this.
    trace
        Must be False, since iterations are not printed.
    control
        `maxit` and `epsilon` in a dict, as from `glm_control`.
    engine
        "auto", "statsmodels", "fast" or "r". The engine does not change the answer.

    Returns
    -------
    Glm
        The fitted model, for `summary`, `predict` and the other verbs.

    Notes
    -----
    In R: `glm(formula, family, data)`. Note that `data` comes second here.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.coef(fit)
    (Intercept)          wt
       12.04037    -4.02397
    """
    rows = {"weights": weights, "subset": subset, "offset": offset, "na_action": na_action, "env": env}
    own = {"start": start, "maxit": maxit, "epsilon": epsilon, "trace": trace, "control": control}
    arguments: dict[str, Any] = rows | own | {"contrasts": contrasts}
    return cast(
        Glm, fit_request(request_for("glm", formula, data, family=family, engine=engine, **arguments))
    )


@public
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> dict[str, Any]:
    """Settings for the `control` argument of `glm`.

    Parameters
    ----------
    epsilon
        The fit stops when the deviance changes by less than this share of itself.
    maxit
        The most iterations.
    trace
        Must be False.

    Returns
    -------
    dict
        For `control=`.

    Notes
    -----
    In R: `glm.control(epsilon, maxit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.glm("am ~ wt", ps.data("mtcars"), "binomial", control=ps.glm_control(epsilon=1e-3)).iter
    5
    """
    return {"epsilon": epsilon, "maxit": maxit, "trace": trace}


@public
def lm(
    formula: str,
    data: Data,
    *,
    weights: Values | str | None = None,
    subset: Values | str | None = None,
    offset: Values | str | None = None,
    na_action: str = "omit",
    contrasts: Mapping[str, Any] | None = None,
    env: Mapping[str, Any] | None = None,
    engine: str = "auto",
) -> Lm:
    """Fit a linear model by least squares.

    Parameters
    ----------
    formula
        R's formula, as text: "y ~ x + z".
    data
        The table. It is not changed, and changing it later does not change the fit.
    weights
        A weight for each row: an array, a column's name, or an R expression.
    subset
        The rows to use: an expression such as "Year < 2005", a mask, or positions from `sample`.
    na_action
        "omit" leaves out incomplete rows. "exclude" does too, but keeps their places in the residuals and
        fitted values. "fail" stops.
    contrasts
        How factors are coded, as in `{"g": "contr.sum"}`: "contr.treatment", "contr.sum", "contr.helmert",
        "contr.SAS", "contr.poly", or a matrix with a row for each level.
    env
        Values for names in the formula that are not columns.
    offset
        A known amount that is added to the linear predictor, given as `weights` is.
    engine
        "auto", "statsmodels", "fast" or "r". The engine does not change the answer.

    Returns
    -------
    Lm
        The fitted model, for `summary`, `predict` and the other verbs.

    Notes
    -----
    In R: `lm(formula, data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.coef(fit)
    (Intercept)          wt          hp
    37.22727012 -3.87783074 -0.03177295
    """
    rows: dict[str, Any] = {"weights": weights, "subset": subset, "offset": offset, "na_action": na_action}
    return cast(
        Lm, fit_request(request_for("lm", formula, data, contrasts=contrasts, env=env, engine=engine, **rows))
    )
