"""A fit as the object that statsmodels' own tools take."""

from typing import TYPE_CHECKING, Any

import pandas as pd
from statsmodels.genmod.generalized_linear_model import GLMResults, GLMResultsWrapper

from pystats.engines.statsmodels import quiet_model, without_idle

if TYPE_CHECKING:
    from pystats.models.fit import Fit


def as_results(fit: "Fit") -> Any:
    """The results hold this fit's own coefficients and covariance; nothing is fitted again."""
    solution = fit.solution
    problem = without_idle(fit.problem, solution)
    index = fit.frame.index[fit.problem.prior_weights > 0]
    exog = pd.DataFrame(
        problem.matrix.to_array(), index=index, columns=fit.coefficients.index[solution.estimable]
    )
    model = quiet_model(
        problem, pd.Series(problem.y, index=index, name=fit.design.terms.variable_labels[0]), exog
    )
    estimated = not fit.family.has_fixed_dispersion
    params = solution.beta[solution.estimable]
    # These are the attributes that GLM.fit would have left on the model.
    model.scaletype, model.scale = None if not estimated else "x2", fit.dispersion
    model.mu = model.predict(params)
    model.weights = fit.working_weights[fit.problem.prior_weights > 0]
    results = GLMResults(model, params, solution.root @ solution.root.T, fit.dispersion, use_t=estimated)
    results.method, results.converged = "IRLS", fit.converged
    results.mle_settings, results.fit_history = {"optimizer": "IRLS"}, {"iteration": fit.iter}
    return GLMResultsWrapper(results)
