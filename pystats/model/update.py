"""R's `update`."""

from dataclasses import replace
from typing import Any, TypeVar

from pystats.base.arguments import public
from pystats.errors import ArgumentError
from pystats.model.fitting import fit_request, request_for
from pystats.model.model import Fitted, as_model

AnyFit = TypeVar("AnyFit", bound=Fitted)


@public
def update(fit: AnyFit, formula: str | None = None, **changes: Any) -> AnyFit:
    """Fit a model again, with another formula or other arguments.

    Parameters
    ----------
    fit
        A fitted model.
    formula
        The new formula. A dot stands for that side of the old one, as in ". ~ . - x".
    **changes
        Other arguments to replace, such as `data`.

    Returns
    -------
    Model
        A new model of the same kind. The old one is not changed.

    Notes
    -----
    In R: `update(fit, . ~ . - x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.update(fit, ". ~ . - hp").formula
    'mpg ~ wt'
    """
    model = as_model(fit)
    old = model.request
    arguments = {
        name: getattr(old.options, name)
        for name in ("weights", "subset", "offset", "na_action", "env", "contrasts")
    }
    arguments |= {"data": old.data, "engine": old.engine, **old.settings.arguments(), **changes}
    if arguments["data"] is None:
        raise ArgumentError("This model came without its data. Pass data= to update it.")
    request = request_for(
        old.kind, old.formula if formula is None else model.updated_formula(formula), **arguments
    )
    refit: Any = fit_request(request if "data" in changes else replace(request, data_name=old.data_name))
    same_kind: AnyFit = fit.holding(refit) if hasattr(fit, "holding") else refit
    return same_kind
