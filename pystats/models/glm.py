"""R's `glm` and `lm`."""

from collections.abc import Mapping
from typing import Any

from pystats.base.arguments import public
from pystats.base.hints import choice
from pystats.engines.native import ENGINES
from pystats.engines.problem import LEAST_SQUARES
from pystats.engines.request import Request
from pystats.families import as_family, gaussian
from pystats.models.arguments import (
    check_formula,
    control_of,
    explaining_rs_order,
    merged_control,
    name_of,
    refuse_trace,
    row_options,
    training_data,
)
from pystats.models.fit import Fit
from pystats.models.fitting import fit_request


@explaining_rs_order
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
) -> Fit:
    """Fit a generalised linear model, with R's numbers.

    `weights`, `subset` and `offset` are arrays, or text holding a column name or an R expression.
    `control` is a dict that may hold `maxit` and `epsilon`.
    `env` gives values to names in the formula that are not columns.
    `engine` is "auto", "statsmodels", "fast" or "r"; it never changes the answer.
    """
    settings = merged_control(control, maxit=maxit, epsilon=epsilon, trace=trace)
    refuse_trace(settings["trace"])
    request = Request(
        "glm",
        check_formula(formula),
        training_data(data),
        as_family(family),
        row_options(weights, subset, offset, na_action, env),
        control_of(settings["maxit"], settings["epsilon"], start),
        choice("engine", engine, ENGINES),
        name_of(data),
    )
    return fit_request(request)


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
) -> Fit:
    """Fit a linear model by least squares, with R's numbers. The arguments are those of `glm`."""
    request = Request(
        "lm",
        check_formula(formula),
        training_data(data),
        gaussian(),
        row_options(weights, subset, offset, na_action, env),
        LEAST_SQUARES,
        choice("engine", engine, ENGINES),
        name_of(data),
    )
    return fit_request(request)
