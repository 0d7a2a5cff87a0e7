"""A fit's summary figures, each a sum over blocks of rows, so they serve any engine and any table."""

from dataclasses import replace
from functools import partial

import numpy as np

from pystats.base.arrays import Floats
from pystats.engines.fast import fisher_scoring
from pystats.engines.problem import Control, Problem, Solution, Table
from pystats.errors import ConvergenceWarning, warn
from pystats.families.distributions import Gaussian


def _counts(block: Problem) -> Floats:
    weights = block.prior_weights
    grouped = block.trials is not None and block.trials.max() > 1
    return np.array(
        [np.count_nonzero(weights), weights.sum(), weights @ block.y, grouped, block.offset is not None]
    )


def counts(table: Table) -> Floats:
    """Rows with weight, total weight, weighted response, and blocks with several trials or with an offset."""
    return table.total(_counts)


def _null_deviance(block: Problem, mean: float | None) -> float:
    if mean is not None:
        return block.deviance(np.full(len(block.y), mean))
    offset = np.zeros(len(block.y)) if block.offset is None else block.offset
    return block.deviance(block.family.link_function.inverse(offset)[0])


def _intercept_only(problem: Problem, beta: Floats) -> Problem:
    return replace(problem.select([0]), eta_start=linear_predictors(problem, beta))


def null_deviance(table: Table, solution: Solution, intercept: bool, control: Control) -> float:
    _, weight, response, _, has_offset = counts(table)
    if not (intercept and has_offset):
        return table.total(partial(_null_deviance, mean=response / weight if intercept else None))
    null = fisher_scoring(
        table.map(partial(_intercept_only, beta=solution.beta)), replace(control, start=None)
    )
    if not null.converged:
        warn("The fit that gives the null deviance did not converge. Raise maxit.", ConvergenceWarning)
    return null.deviance


def _log_likelihood(block: Problem, beta: Floats, dispersion: float, grouped: bool, skip_idle: bool) -> float:
    weights = block.prior_weights
    mu = block.family.link_function.inverse(block.linear_predictor(beta))[0]
    trials = block.trials if grouped and block.trials is not None else weights
    each = block.family.distribution.log_likelihood(block.y, mu, weights, trials, dispersion)
    return float(each[weights > 0].sum() if skip_idle else each.sum())


def log_likelihood(table: Table, solution: Solution, skip_idle: bool) -> float:
    """`lm` skips rows of zero weight. A gaussian `glm` does not, so one such row makes its AIC infinite."""
    if not table.family.has_likelihood:
        return np.nan
    weighted_rows, weight, _, grouped, _ = counts(table)
    rows = weighted_rows if skip_idle else table.shape[0]
    dispersion = solution.deviance / (rows if isinstance(table.family.distribution, Gaussian) else weight)
    each = partial(
        _log_likelihood, beta=solution.beta, dispersion=dispersion, grouped=grouped, skip_idle=skip_idle
    )
    return table.total(each)


def _pearson(block: Problem, solution: Solution) -> float:
    # R pairs the final residuals with the weights of the last iteration, which are one step older.
    mu, slope = block.family.link_function.inverse(block.linear_predictor(solution.beta))
    weights = block.working_weights(solution.previous)
    return float((weights * ((block.y - mu) / slope) ** 2)[weights > 0].sum())


def pearson_statistic(table: Table, solution: Solution) -> float:
    if table.family.link == "identity" and isinstance(table.family.distribution, Gaussian):
        return solution.deviance
    return table.total(partial(_pearson, solution=solution))


def linear_predictors(problem: Problem, beta: Floats) -> Floats:
    return np.concatenate(problem.total(lambda block: [block.linear_predictor(beta)]))
