"""R's `update`."""

from typing import Any

from pystats.base.arguments import public
from pystats.errors import ArgumentError
from pystats.formula.terms import update_formula
from pystats.models.glm import glm, lm
from pystats.models.model import Model, as_model
from pystats.models.parsnip import ModelFit


def fitting_arguments(model: Model) -> dict[str, Any]:
    """The keyword arguments that would fit the model again."""
    request = model.request
    options, control = request.options, request.control
    arguments = {name: getattr(options, name) for name in ("weights", "subset", "na_action", "env")}
    arguments |= {"formula": request.formula, "data": request.data, "engine": request.engine}
    if request.function != "multinom":
        arguments["offset"] = options.offset
    if request.function != "lm":
        arguments["maxit"] = control.maxit
    if request.function == "glm":
        arguments |= {
            "family": request.family,
            "start": control.start,
            "epsilon": control.epsilon,
        }
    return arguments


def fitter(function: str) -> Any:
    if function == "multinom":
        from pystats.models.multinom import multinom

        return multinom
    return glm if function == "glm" else lm


@public
def update(fit: Any, formula: str | None = None, **changes: Any) -> Any:
    """Fit again with other arguments. In `formula`, a dot stands for that side of the old one: ". ~ . - x"."""
    model = as_model(fit)
    arguments = fitting_arguments(model) | changes
    if formula is not None:
        arguments["formula"] = update_formula(model.design.terms.formula, formula)
    if arguments["data"] is None:
        raise ArgumentError("This model came without its data. Pass data= to update it.")
    refit = fitter(model.request.function)(**arguments)
    if "data" not in changes:
        object.__setattr__(refit.request, "data_name", model.request.data_name)
    return fit.holding(refit) if isinstance(fit, ModelFit) else refit
