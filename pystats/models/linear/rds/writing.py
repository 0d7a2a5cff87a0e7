"""A `glm` or `lm`, as the parts from which assemble.R builds R's object."""

from pathlib import Path

from pystats.io.rds.parts import ASSEMBLE, model_parts
from pystats.model.model import RObjectCode
from pystats.models.linear.engines.problem import Control
from pystats.models.linear.fit import Fit


def r_object_code(fit: Fit) -> RObjectCode:
    control, solution = fit.control, fit.solution
    figures = {
        "family": fit.family.r_code(),
        "coefficients": solution.coefficients,
        "triangle": solution.triangle.ravel(order="F"),
        "tolerance": control.tolerance,
        "maxit": float(control.maxit),
        "epsilon": control.epsilon,
        "boundary": bool(solution.boundary),
        "converged": bool(fit.converged),
        **{name: float(getattr(fit, name)) for name in ("deviance", "aic", "dispersion")},
        **{name: int(getattr(fit, name)) for name in ("iter", "df_residual", "df_null")},
        "null_deviance": None if fit.is_lm else float(fit.null_deviance),
    }
    if fit.training_frame is not None:
        problem = fit.problem
        figures |= {"y": problem.y, "eta": fit.eta, "prior_weights": problem.prior_weights}
        figures["working_weights"] = problem.prior_weights if fit.is_lm else fit.working_weights
    limits = {} if fit.is_lm else {name: getattr(control, name) for name in ("maxit", "epsilon")}
    changed = {name: repr(value) for name, value in limits.items() if value != getattr(Control, name)}
    sources = (ASSEMBLE, Path(__file__).with_name("assemble.R"))
    return RObjectCode("assemble_fit(parts)", sources, {"parts": model_parts(fit, changed) | figures})
