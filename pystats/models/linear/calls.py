"""R's `glm` and `lm`."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

from pystats.base.arguments import public
from pystats.errors import ArgumentError
from pystats.model.arguments import DATA_SECOND
from pystats.model.fitting import fit_request, request_for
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
    data: Any,
    family: Any = "gaussian",
    *,
    weights: Any = None,
    subset: Any = None,
    offset: Any = None,
    start: Any = None,
    na_action: str = "omit",
    maxit: int = 25,
    epsilon: float = 1e-8,
    trace: bool = False,
    control: Mapping[str, Any] | None = None,
    env: Mapping[str, Any] | None = None,
    engine: str = "auto",
) -> Glm:
    """Fit a generalised linear model, with R's numbers.

    `weights`, `subset` and `offset` are arrays, or text holding a column name or an R expression.
    `control` is a dict that may hold `maxit` and `epsilon`.
    `env` gives values to names in the formula that are not columns.
    `engine` is "auto", "statsmodels", "fast" or "r"; it never changes the answer.
    """
    rows = {"weights": weights, "subset": subset, "offset": offset, "na_action": na_action, "env": env}
    own = {"start": start, "maxit": maxit, "epsilon": epsilon, "trace": trace, "control": control}
    arguments: dict[str, Any] = rows | own
    return cast(
        Glm, fit_request(request_for("glm", formula, data, family=family, engine=engine, **arguments))
    )


@public
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> dict[str, Any]:
    """Settings for the `control` argument of `glm`: R's `glm.control`.

    Parameters
    ----------
    epsilon : float
        The fit stops when the deviance changes by less than this share of itself.
    maxit : int
        The most iterations.
    trace : bool
        Must be False.

    Returns
    -------
    dict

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
    data: Any,
    *,
    weights: Any = None,
    subset: Any = None,
    offset: Any = None,
    na_action: str = "omit",
    env: Mapping[str, Any] | None = None,
    engine: str = "auto",
) -> Lm:
    """Fit a linear model by least squares, with R's numbers. The arguments are those of `glm`."""
    rows: dict[str, Any] = {"weights": weights, "subset": subset, "offset": offset, "na_action": na_action}
    return cast(Lm, fit_request(request_for("lm", formula, data, env=env, engine=engine, **rows)))
