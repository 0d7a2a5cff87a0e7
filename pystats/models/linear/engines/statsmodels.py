"""The `statsmodels` engine: its own IRLS on our model matrix, from R's start to R's stopping rule."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from pystats.models.linear.engines.problem import Control, Problem, Solution
from pystats.models.linear.engines.sweep import triangle_of
from pystats.models.linear.families.family import Family
from pystats.models.linear.families.links import Power

_LINKS = {
    "logit": families.links.Logit,
    "probit": families.links.Probit,
    "cauchit": families.links.Cauchy,
    "cloglog": families.links.CLogLog,
    "identity": families.links.Identity,
    "log": families.links.Log,
    "sqrt": families.links.Sqrt,
    "1/mu^2": families.links.InverseSquared,
    "inverse": families.links.InversePower,
}
_DISTRIBUTIONS = {
    "constant": families.Gaussian,
    "mu(1-mu)": families.Binomial,
    "mu": families.Poisson,
    "mu^2": families.Gamma,
    "mu^3": families.InverseGaussian,
}
# A fifth of the parity tolerance, so that two results inside it are also within tolerance of R.
_AGREEMENT = 2e-8


def statsmodels_family(family: Family) -> Any:
    link = family.link_function
    function = families.links.Power(link.exponent) if isinstance(link, Power) else _LINKS[link.name]()
    return _DISTRIBUTIONS[family.distribution.variance_name](function, check_link=False)


def quiet_model(problem: Problem, endog: Any, exog: Any) -> Any:
    """A `GLM` for a problem that has no zero weights."""
    with warnings.catch_warnings(action="ignore"):
        family = statsmodels_family(problem.family)
        return GLM(endog, exog, family, offset=problem.offset, var_weights=problem.weights)


def without_idle(problem: Problem, solution: Solution) -> Problem:
    """Without aliased columns, whose effect statsmodels would split, and zero weights, which it would count."""
    if solution.rank < problem.matrix.width:
        problem = problem.select(solution.estimable)
    return problem if problem.weights is None or problem.weights.all() else problem.take(problem.weights > 0)


def fit_statsmodels(problem: Problem, control: Control, reference: Solution) -> Solution | None:
    """statsmodels' fit, or None where it leaves R's path, which the reference solution follows."""
    if not reference.rank or (control.start is not None and reference.rank < len(control.start)):
        return None
    problem = without_idle(problem, reference)
    model = quiet_model(problem, problem.y, problem.matrix.to_array())
    # R's starting means, and R's way of keeping fitted means off their limits.
    model.family.fitted = lambda eta: problem.family.link_function.inverse(eta)[0]
    model.family.starting_mu = lambda _: model.family.fitted(problem.linear_predictor(None))
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            results = model.fit(
                start_params=control.start,
                maxiter=control.maxit,
                atol=0.1 * control.epsilon,
                rtol=control.epsilon,
                scale=1.0,
                wls_method="qr",
                attach_wls=True,
            )
    except (ValueError, np.linalg.LinAlgError):
        return None
    coefficients = reference.coefficients.copy()
    coefficients[reference.estimable] = results.params
    found = replace(
        reference,
        coefficients=coefficients,
        triangle=triangle_of(np.array(results.results_wls.model.wexog, order="F")),
        deviance=float(results.fit_history["deviance"][-1]),
        iterations=results.fit_history["iteration"],
        converged=bool(results.converged),
    )
    with np.errstate(all="ignore"):
        return found if _agree(found, reference, len(problem.y), problem.family) else None


def _agree(found: Solution, reference: Solution, rows: int, family: Family) -> bool:
    if (found.iterations, found.converged) != (reference.iterations, reference.converged):
        return False
    errors, their_errors = (np.linalg.norm(solution.root, axis=1) for solution in (reference, found))
    spread = 1.0 if family.has_fixed_dispersion else np.sqrt(abs(reference.deviance) / rows)
    ours, theirs = reference.beta[reference.estimable], found.beta[reference.estimable]
    return bool(
        abs(found.deviance - reference.deviance) <= _AGREEMENT * max(abs(reference.deviance), 1e-6)
        and (np.abs(their_errors - errors) <= _AGREEMENT * errors).all()
        and (np.abs(theirs - ours) <= _AGREEMENT * np.maximum(np.abs(ours), spread * errors)).all()
    )
