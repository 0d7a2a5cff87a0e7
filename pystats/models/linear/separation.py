"""Finding separation, which R often passes in silence, and naming what causes it.

Data is separated when some direction in the coefficients moves fitted values only towards their observed
limits, so that the likelihood rises for ever. We warn by name only after finding such a direction.
"""

from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from pystats.base.arrays import Bools, Floats, Ints
from pystats.base.hints import listing
from pystats.errors import FitError
from pystats.formula.matrix import ModelMatrix
from pystats.formula.values import level_codes
from pystats.model.intervals import consequence
from pystats.models.linear.engines.fast import fisher_scoring, newton_step
from pystats.models.linear.engines.problem import LEAST_SQUARES, Problem
from pystats.models.linear.families.family import Family, gaussian
from pystats.models.linear.fit import Fit

_UNBOUNDED_LINKS = ("logit", "probit", "cauchit", "cloglog")
# One more iteration moves a settled fit's linear predictor by far less than this.
_STILL_MOVING = 0.01
_MOST_CELLS = 20_000_000
_MOST_TERMS_TO_NARROW = 30


@dataclass(frozen=True)
class Separation:
    established: bool
    message: str
    infinite: tuple[str, ...] = ()
    """The coefficients that have no finite estimate."""


def limit_reached(family: Family) -> str:
    """R's own warning."""
    limit = "probabilities numerically 0 or 1" if family.is_binomial else "rates numerically 0"
    return f"glm.fit: fitted {limit} occurred"


def find_separation(fit: Fit) -> Separation | None:
    solution, family = fit.solution, fit.family
    r_warning = f"{limit_reached(family)}. " if solution.reaches_limit else ""
    counts = family.distribution.variance_name in ("mu", "mu(1-mu)")
    possible = counts and family.link in (*_UNBOUNDED_LINKS, "log") and solution.rank
    if possible and (solution.reaches_limit or not solution.settled):
        move = _next_move(fit)
        in_memory = fit.training_frame is not None
        if in_memory and (move is not None or solution.reaches_limit) and (cause := _cause(fit)):
            infinite = _undetermined(fit, move)
            message = f"{r_warning}Separation: {cause}. {consequence(infinite, fit.rank - len(infinite))}"
            return Separation(True, message, infinite)
        if move is not None and solution.converged and not (in_memory and _fits_linear_programme(fit)):
            growing = (
                f"The estimates of {listing(_growing(fit, move))} were still growing when the fit stopped"
            )
            return Separation(False, f"{r_warning}{growing}, which may mean separation.")
    return Separation(False, r_warning.strip()) if r_warning else None


def _moved(block: Problem, move: Floats) -> Bools:
    return (np.abs(block.matrix.times(move)) > _STILL_MOVING) & (block.prior_weights > 0)


def _count_moved(block: Problem, move: Floats) -> int:
    return int(np.count_nonzero(_moved(block, move)))


def _next_move(fit: Fit) -> Floats | None:
    """What one more iteration would add to the coefficients, if that would move any row."""
    assert fit.table is not None
    beta = fit.solution.beta
    try:
        move = newton_step(fit.table, beta, fit.control).beta - beta
    except FitError:
        return None
    return move if fit.table.total(partial(_count_moved, move=move)) else None


def _growing(fit: Fit, move: Floats) -> list[str]:
    beta = fit.solution.beta
    share = np.abs(np.divide(move, beta, out=np.zeros(len(beta)), where=beta != 0))
    return list(compress(fit.design.names, share >= 0.1 * share.max()))


def _undetermined(fit: Fit, move: Floats | None) -> tuple[str, ...]:
    """The coefficients that the rows which have settled do not determine."""
    estimable, problem = fit.solution.estimable, fit.problem
    names = tuple(compress(fit.design.names, estimable))
    if move is None or not (settled := ~_moved(problem, move) & (problem.prior_weights > 0)).any():
        return names
    matrix = problem.matrix.select(estimable)
    columns = fisher_scoring(
        Problem(matrix, np.zeros(matrix.rows), gaussian(), settled.astype(float)), LEAST_SQUARES
    )
    if columns.null_space is None:
        return names
    # On the scale of each column, a coefficient that the free directions leave alone shows only rounding.
    lengths = np.sqrt(problem.total(lambda block: _squares(block.matrix.select(estimable))))
    shares = np.abs(columns.null_space) * lengths[:, None]
    return tuple(compress(names, (shares > 1e-7 * shares.max(axis=0)).any(axis=1)))


def _squares(matrix: ModelMatrix) -> Floats:
    return np.asarray(
        sum(np.square(block.to_array()).sum(axis=0) for block in matrix.blocks(written_out=True))
    )


def _fits_linear_programme(fit: Fit) -> bool:
    return fit.problem.shape[0] * fit.problem.shape[1] <= _MOST_CELLS


def _cause(fit: Fit) -> str | None:
    problem = fit.problem
    counted = problem.prior_weights > 0
    # +1 where a row gains from a larger linear predictor without end, -1 from a smaller, else 0.
    sides = ((problem.y == 1) & (fit.family.link != "log")).astype(int) - (problem.y == 0)
    if not sides[counted].any():
        return None
    if fit.design.terms.intercept and abs(sides[counted].mean()) == 1:
        return f"the response holds {_outcome(fit, sides[counted][0])}"
    causes = [
        cause
        for place in range(len(fit.design.terms.members))
        if (cause := _pure_levels(fit, place, sides, counted) or _split_by_value(fit, place, sides, counted))
    ]
    if causes:
        return "; ".join(causes[:5]) + (
            f"; and so for {len(causes) - 5} more terms" if len(causes) > 5 else ""
        )
    return _separating_terms(fit, sides, counted) if _fits_linear_programme(fit) else None


def _outcome(fit: Fit, side: int) -> str:
    if not fit.family.is_binomial:
        return "only zeros"
    return "only events" if side > 0 else "no events"


def _pure_levels(fit: Fit, place: int, sides: Ints, counted: Bools) -> str | None:
    """The levels, or cells of an interaction of factors, whose rows all have one outcome."""
    members = fit.design.terms.members[place]
    variables = [fit.design.variables[member] for member in members]
    if any(variable.kind == "numeric" for variable in variables):
        return None
    values = [fit.frame.rows.values[member] for member in members]
    codes = [level_codes(value) for value in values]
    shape = [len(variable.levels) for variable in variables]
    cells = np.ravel_multi_index(codes, shape)[counted]
    sizes, sums = np.bincount(cells), np.bincount(cells, sides[counted])
    phrases = []
    for side in (1, -1):
        pure = np.flatnonzero((sizes > 0) & (sums == side * sizes))
        names = [
            ":".join(variable.levels[code] for variable, code in zip(variables, mix, strict=True))
            for mix in zip(*np.unravel_index(pure, shape), strict=True)
        ]
        if names:
            noun, verb = ("level", "holds") if len(names) == 1 else ("levels", "hold")
            phrases.append(
                f"{noun} {listing(names, 5)} of {fit.design.terms.labels[place]} {verb} {_outcome(fit, side)}"
            )
    return " and ".join(phrases) or None


def _split_by_value(fit: Fit, place: int, sides: Ints, counted: Bools) -> str | None:
    """A single column with one outcome above some value and the other below it."""
    columns = np.flatnonzero(fit.design.assign == place + 1)
    members = fit.design.terms.members[place]
    if (
        len(columns) > 1
        or not fit.design.terms.intercept
        or any(fit.design.variables[m].levels for m in members)
    ):
        return None
    x, side = fit.problem.matrix.select(columns).to_array()[counted, 0], sides[counted]
    for sign in (1, -1):
        below, above = x[side != sign].max(initial=-np.inf), x[side != -sign].min(initial=np.inf)
        if below <= above and x.min() < x.max():
            label = fit.design.terms.labels[place]
            if below < x.max():
                return f"the rows where {label} is above {below:g} hold {_outcome(fit, sign)}"
            return f"the rows where {label} is below {above:g} hold {_outcome(fit, -sign)}"
    return None


def _separating_terms(fit: Fit, sides: Ints, counted: Bools) -> str | None:
    """A small set of terms that together separate the data."""
    estimable, terms = fit.solution.estimable, fit.design.terms
    x, assign = fit.problem.matrix.select(estimable).to_array()[counted], fit.design.assign[estimable]
    if terms.intercept:
        x[:, 1:] -= x[:, 1:].mean(axis=0)
    x /= np.abs(x).max(axis=0)
    direction = _separating_direction(x, sides[counted])
    if direction is None:
        return None
    needed = set(assign[np.abs(direction) > 1e-9].tolist()) - {0}
    for term in sorted(needed, reverse=True) if len(needed) <= _MOST_TERMS_TO_NARROW else []:
        rest = np.isin(assign, [0, *needed - {term}])
        if rest.any() and _separating_direction(x[:, rest], sides[counted]) is not None:
            needed.remove(term)
    labels = [terms.labels[term - 1] for term in sorted(needed)]
    together = "predicts" if len(labels) == 1 else "together predict"
    return f"{listing(labels)} {together} the outcome of some or all rows perfectly"


def _separating_direction(x: Floats, sides: Ints) -> Floats | None:
    """Solve the linear programme on a few rows, adding those that its answer fails until none is left."""
    from scipy.optimize import linprog

    signed = np.vstack([x[sides >= 0], -x[sides <= 0]])
    batch = max(200, 5 * x.shape[1])
    chosen = np.arange(0, len(signed), max(len(signed) // batch, 1))
    gain = signed.sum(axis=0)
    while True:
        answer = linprog(-gain, A_ub=-signed[chosen], b_ub=np.zeros(len(chosen)), bounds=(-1, 1))
        if answer.x is None:
            return None
        margins = signed @ answer.x
        if margins.max() < 1e-6:
            return None
        if margins.min() > -1e-10:
            return np.asarray(answer.x)
        failed = np.setdiff1d(np.flatnonzero(margins <= -1e-10), chosen)
        if not len(failed):
            return None
        chosen = np.append(chosen, failed[np.argsort(margins[failed])[:batch]])
