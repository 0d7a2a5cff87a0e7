"""A fit's summary figures, each a sum over blocks of rows, so they serve any engine and any table."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pystats.base.arrays import Floats
from pystats.errors import ConvergenceWarning, warn
from pystats.models.linear.engines.fast import fisher_scoring
from pystats.models.linear.engines.problem import BlockedRows, Control, Problem, Solution
from pystats.models.linear.families.distributions import Gaussian, is_fractional


@dataclass(frozen=True)
class Counts:
    """What the response and weights alone determine."""

    rows: float
    """Those with some weight."""
    weight: float
    weighted_response: float
    fractional: float
    """The rows that R would warn of for not being whole counts."""
    grouped: float
    """Above zero if some row has several trials."""
    offset: float
    """Above zero if there is an offset."""


@dataclass(frozen=True)
class Figures:
    null_deviance: float
    """Without a refit, so not for a model with both an intercept and an offset."""
    log_likelihood: float
    pearson: float


def count_rows(table: BlockedRows) -> Counts:
    return Counts(*table.total(_counts).tolist())


def _counts(block: Problem) -> Floats:
    y, weights = block.y, block.weights
    sums = (
        (len(y), len(y), y.sum())
        if weights is None
        else (np.count_nonzero(weights), weights.sum(), weights @ y)
    )
    grouped = block.trials is not None and block.trials.max() > 1
    return np.array([*sums, _fractional(block), grouped, block.offset is not None], dtype=float)


def _fractional(block: Problem) -> int:
    if block.family.family == "poisson":
        return int(np.count_nonzero(is_fractional(block.y)))
    if block.family.family != "binomial":
        return 0
    size = block.weights if block.trials is None else block.trials
    counts = block.y if size is None else size * block.y
    if block.trials is not None:
        counts = np.stack([counts, block.trials - counts])
    return int(np.count_nonzero(np.abs(counts - np.rint(counts)) > 1e-3))


def figures_of(
    table: BlockedRows, solution: Solution, counts: Counts, intercept: bool, is_lm: bool
) -> Figures:
    # lm skips rows of zero weight. A gaussian glm does not, so one such row makes its AIC infinite.
    rows = counts.rows if is_lm else table.shape[0]
    spread = solution.deviance / (rows if isinstance(table.family.distribution, Gaussian) else counts.weight)
    mean = counts.weighted_response / counts.weight if intercept else None
    each = partial(
        _figures,
        beta=solution.beta,
        previous=solution.previous,
        mean=mean,
        spread=spread,
        grouped=counts.grouped > 0,
        skip_idle=is_lm,
    )
    return Figures(*table.total(each).tolist())


def _figures(
    block: Problem,
    beta: Floats,
    previous: Floats | None,
    mean: float | None,
    spread: float,
    grouped: bool,
    skip_idle: bool,
) -> Floats:
    family, y, weights = block.family, block.y, block.prior_weights
    if mean is None:
        null_mu = family.link_function.inverse(np.zeros(len(y)) if block.offset is None else block.offset)[0]
    else:
        null_mu = np.full(len(y), mean)
    mu, slope = family.link_function.inverse(block.linear_predictor(beta))
    log_likelihood = pearson = np.nan
    if family.has_likelihood:
        trials = block.trials if grouped and block.trials is not None else weights
        each = family.distribution.log_likelihood(y, mu, weights, trials, spread)
        log_likelihood = each[weights > 0].sum() if skip_idle else each.sum()
    if not family.has_fixed_dispersion:
        # R pairs the final residuals with the weights of the last iteration, which are one step older.
        working = block.working_weights(previous)
        pearson = (working * ((y - mu) / slope) ** 2)[working > 0].sum()
    return np.array([block.deviance(null_mu), log_likelihood, pearson])


def _intercept_only(problem: Problem, beta: Floats) -> Problem:
    return replace(problem.select([0]), eta_start=linear_predictors(problem, beta))


def refitted_null_deviance(table: BlockedRows, solution: Solution, control: Control) -> float:
    """With an offset, the intercept alone has to be fitted."""
    alone = table.map(partial(_intercept_only, beta=solution.beta), width=1)
    null = fisher_scoring(alone, replace(control, start=None))
    if not null.converged:
        warn("The fit that gives the null deviance did not converge. Raise maxit.", ConvergenceWarning)
    return null.deviance


def linear_predictors(problem: Problem, beta: Floats) -> Floats:
    return np.concatenate(problem.total(lambda block: [block.linear_predictor(beta)]))
