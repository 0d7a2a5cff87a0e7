"""The numbers of a `glm` or `lm` in a JSON file."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pystats.formula.design import Design
from pystats.io.json.numbers import array_of
from pystats.model.likelihood import LogLik
from pystats.model.request import Request
from pystats.models.linear.engines.problem import Solution
from pystats.models.linear.families.family import family_of
from pystats.models.linear.families.links import Power
from pystats.models.linear.fit import Fit
from pystats.models.linear.settings import LmSettings, glm_settings


def stored_numbers(fit: Fit) -> dict[str, Any]:
    solution, link = fit.solution, fit.family.link_function
    return {
        "family": fit.family.family,
        "link": link.exponent if isinstance(link, Power) else link.name,
        "variance": fit.family.distribution.variance_name,
        "maxit": fit.control.maxit,
        "epsilon": fit.control.epsilon,
        "coefficients": solution.coefficients,
        "triangle": solution.triangle,
        "null_space": solution.null_space,
        "null_deviance": np.nan if fit.is_lm else fit.null_deviance,
        "bic_rows": fit.log_lik.nobs,
        **{name: getattr(fit, name) for name in ("deviance", "aic", "dispersion", "nobs", "omitted")},
        **{name: getattr(fit, name) for name in ("iter", "converged")},
    }


def from_json(
    fit_type: type[Fit],
    request: Request,
    design: Design,
    engine: str,
    classes: Any,
    stored: Mapping[str, Any],
) -> Fit:
    coefficients = array_of(stored["coefficients"], len(design.names))
    rank = int(np.count_nonzero(~np.isnan(coefficients)))
    null_space = stored["null_space"] and array_of(
        stored["null_space"], len(coefficients), len(coefficients) - rank
    )
    solution = Solution(
        coefficients,
        array_of(stored["triangle"], rank, rank),
        float(stored["deviance"]),
        int(stored["iter"]),
        bool(stored["converged"]),
        null_space=null_space,
    )
    family = family_of(stored["family"], stored["link"], stored["variance"])
    settings = (
        LmSettings() if fit_type.is_lm else glm_settings(family, None, stored["maxit"], stored["epsilon"])
    )
    known: dict[str, Any] = {name: float(stored[name]) for name in ("null_deviance", "aic", "dispersion")}
    known["nobs"] = int(stored["nobs"])
    request = replace(request, settings=settings)
    fit = fit_type(
        request, design, None, engine, classes, solution, None, int(stored["omitted"]), known=known
    )
    return replace(fit, known=known | {"log_lik": LogLik.of(fit.log_lik, fit.parameters, stored["bic_rows"])})
