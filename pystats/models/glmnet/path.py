"""glmnet's path of penalties, solved to convergence by Newton's method, for a fit and its folds together."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import logit

from pystats.base.arrays import Bools, Floats
from pystats.base.progress import progress
from pystats.base.threads import single_threaded_blas
from pystats.errors import ConvergenceWarning, DataError, warn
from pystats.models.glmnet.likelihood import Likelihoods
from pystats.models.glmnet.quadratic import penalised_minimum

_ENDLESS, _LEAST_ALPHA = 9.9e35, 1e-3
_FEWEST_STEPS, _LEAST_GAIN, _MOST_EXPLAINED = 5, 1e-5, 0.999
_CONVERGED, _MOST_ITERATIONS, _DAMPING = 1e-10, 200, 1e-11
# With many columns, each fold has its own few that matter, and is quicker alone.
_MOST_WEIGHTS, _FEW_COLUMNS = 20_000_000, 200
# Up to so many columns, a fresh Hessian at each penalty costs less than the iterations that it saves.
_CHEAP_HESSIAN = 100


@dataclass(frozen=True, eq=False)
class Path:
    penalties: Floats
    coefficients: Floats
    """A row for each penalty, with the intercept first."""
    explained: Floats
    null_deviance: float

    def at(self, s: Floats) -> Floats:
        """As in R, along straight lines between the penalties, and level beyond them."""
        place = np.interp(-s, -self.penalties, np.arange(len(self.penalties)))
        low, share = np.floor(place).astype(int), (place % 1)[:, None]
        return np.asarray(
            self.coefficients[low] * (1 - share) + self.coefficients[np.ceil(place).astype(int)] * share
        )


@dataclass(frozen=True)
class Penalty:
    alpha: float
    given: list[float] | None
    count: int
    ratio: float | None
    standardize: bool


class _Solver:
    """It keeps a large Hessian from one penalty to the next, for as long as that gives quick progress."""

    def __init__(self, likelihoods: Likelihoods, beta: Floats) -> None:
        self.likelihoods, self.beta = likelihoods, beta
        self.loss, self.slope = likelihoods.at(beta)
        self.columns = np.zeros(0, dtype=np.intp)
        self.hessian: Any = None
        self.damping = _DAMPING * likelihoods.curvature(beta, np.zeros(1, dtype=np.intp)).matrix[:, 0]

    def solve(self, lasso: Floats, ridge: Floats, guess: Floats) -> bool:
        def cost(loss: Floats, beta: Floats) -> Any:
            return loss + (lasso * np.abs(beta) + ridge * beta * beta / 2).sum(axis=1)

        direction, before = guess - self.beta, np.inf
        if len(self.columns) <= _CHEAP_HESSIAN and self.likelihoods.family != "gaussian":
            self.hessian = None
        for _ in range(_MOST_ITERATIONS):
            ceiling = cost(self.loss, self.beta)
            ceiling += 1e-12 * (1 + np.abs(ceiling))
            for _ in range(40 if direction.any() else 0):
                loss, slope = self.likelihoods.at(beta := self.beta + direction)
                if (is_better := cost(loss, beta) <= ceiling).all():
                    self.beta, self.loss, self.slope = beta, loss, slope
                    break
                direction[~is_better] /= 2
            wanted = ((self.beta != 0) | (np.abs(self.slope) >= lasso)).any(axis=0)
            wanted[self.columns] = False
            if wanted.any() or self.hessian is None:
                self.columns = np.flatnonzero(
                    ((self.beta != 0) | (np.abs(self.slope) >= 0.8 * lasso)).any(axis=0)
                )
                self.hessian = self.likelihoods.curvature(self.beta, self.columns)
            columns = self.columns
            # The damping keeps a singular system solvable. It slows the steps, and does not move their goal.
            diagonal = ridge[:, columns] + self.damping
            pull, start = (self.slope - ridge * self.beta)[:, columns], self.beta[:, columns]
            goal = penalised_minimum(self.hessian, diagonal, pull, lasso[:, columns], start)
            direction = np.zeros_like(self.beta)
            direction[:, columns] = step = goal - start
            # Measured in the fitted values, since equal columns leave the coefficients free.
            bend = self.hessian.times(step)
            size = float(np.sqrt(np.abs(((bend + diagonal * step) * step).sum(axis=1)).max()))
            rate = size / before
            if size <= _CONVERGED or (0 < rate < 0.1 and size * rate <= _CONVERGED):
                self.beta = self.beta + direction
                self.loss, self.slope = self.loss - (self.slope * direction).sum(axis=1), self.slope.copy()
                self.slope[:, columns] -= bend
                return True
            if rate > 0.03 and self.likelihoods.family != "gaussian":
                self.hessian = None
            before = size
        return False


def _is_finished(family: str, explained: list[float]) -> bool:
    """glmnet ends its own sequence once a smaller penalty gains next to nothing."""
    if len(explained) < _FEWEST_STEPS:
        return False
    last = explained[-1]
    if family == "poisson":
        return last > _MOST_EXPLAINED or last - explained[-_FEWEST_STEPS] < 10 * _LEAST_GAIN * last
    return last > _MOST_EXPLAINED or last - explained[-2] < _LEAST_GAIN * (
        last if family == "gaussian" else 1
    )


def _guess(path: list[Floats]) -> Floats:
    """The next solution, from the last few. A coefficient that would change sign stays at zero."""
    if len(path) < 4:
        return path[-1]
    is_smooth = ((path[-3] == 0) == (path[-1] == 0)).all(axis=1, keepdims=True)
    guess = np.where(is_smooth, 3 * (path[-1] - path[-2]) + path[-3], 2 * path[-1] - path[-2])
    return np.where(guess * path[-1] > 0, guess, 0)


def fit_paths(family: str, x: Floats, y: Floats, weights: Floats, penalty: Penalty) -> list[Path]:
    """A path for each row of `weights`. A row of `x` is a column of the model."""
    together = max(_MOST_WEIGHTS // len(y), 1) if len(x) <= _FEW_COLUMNS else 1
    with single_threaded_blas(), np.errstate(all="ignore"):
        groups = [weights[start : start + together] for start in range(0, len(weights), together)]
        if len(groups) == 1:
            return _fit_together(family, x, y, weights, penalty, is_alone=True)
        fitted = (_fit_together(family, x, y, group, penalty, is_alone=False) for group in groups)
        return [path for paths in progress(fitted, "Fitting folds", len(groups)) for path in paths]


def _standardised(x: Floats, shares: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The columns after an intercept, their centres and scales, and what their spreads then are in each fit."""
    centres, z = x.mean(axis=1), np.ones((len(x) + 1, x.shape[1]))
    np.subtract(x, centres[:, None], out=z[1:])
    scales = np.where(
        np.ptp(x, axis=1) > 0, np.sqrt(np.einsum("ij,ij->i", z[1:], z[1:]) / x.shape[1]), np.inf
    )
    z[1:] /= scales[:, None]
    squares = shares @ np.square(z[1:]).T
    variances = squares - np.square(shares @ z[1:].T)
    return z, centres, scales, np.sqrt(np.where(variances > 1e-12 * squares, variances, 0))


def _repeats(z: Floats) -> Bools:
    """Which standardised columns are an earlier one again, or minus it."""
    marks = np.abs(z @ np.random.default_rng(0).normal(size=z.shape[1]))
    order, found = np.argsort(marks), np.zeros(len(z), dtype=bool)
    starts = np.flatnonzero(np.diff(marks[order], prepend=-1, append=np.inf) > 1e-9)
    for run in np.flatnonzero(np.diff(starts) > 1):
        first, *others = np.sort(order[starts[run] : starts[run + 1]])
        for other in others:
            found[other] = np.allclose(z[other], z[first] * np.sign(z[other] @ z[first]), rtol=0, atol=1e-11)
    return found


def _fit_together(
    family: str, x: Floats, y: Floats, weights: Floats, penalty: Penalty, is_alone: bool
) -> list[Path]:
    shares = weights / weights.sum(axis=1, keepdims=True)
    z, centres, scales, spreads = _standardised(x, shares)
    if (
        penalty.alpha == 1 and penalty.standardize
    ):  # The lasso could share their effect in any way. R uses the first.
        spreads[:, _repeats(z[1:])] = 0
    # For least squares, glmnet standardises y too, which weakens the ridge part of its penalty.
    origin, unit = (y.mean(), y.std() or 1) if family == "gaussian" else (0, 1)
    y = (y - origin) / unit
    means = shares @ y
    y_spreads = np.sqrt(shares @ np.square(y) - np.square(means))
    if not (y_spreads > 1e-7 * np.abs(means)).all() or not spreads.any(axis=1).all():
        raise DataError(
            "The response is constant, or every predictor is, in the rows or in a fold. Nothing can be fitted."
        )
    beta = np.zeros((len(shares), len(z)))
    beta[:, 0] = logit(means) if family == "binomial" else np.log(means) if family == "poisson" else means
    solver = _Solver(Likelihoods(family, z, y, shares), beta)
    sizes = np.where(spreads > 0, spreads if penalty.standardize else 1 / scales, _ENDLESS)
    sizes, null_loss = np.column_stack([np.zeros(len(shares)), sizes]), solver.loss
    if penalty.given is None:
        ratios = penalty.ratio or np.where(np.count_nonzero(weights, axis=1) < len(x), 0.01, 1e-4)[:, None]
        largest = np.abs(solver.slope[:, 1:] / sizes[:, 1:]).max(axis=1, keepdims=True) / max(
            penalty.alpha, _LEAST_ALPHA
        )
        penalties = largest * ratios ** np.linspace(0, 1, penalty.count)
    else:
        penalties = np.tile(np.sort(penalty.given)[::-1] / unit, (len(shares), 1))
    squares = np.square(sizes) / (y_spreads[:, None] if family == "gaussian" else 1)
    betas: list[Floats] = []
    explained, lengths = [], np.full(len(shares), penalties.shape[1])
    steps = range(penalties.shape[1])
    for step in progress(steps, "Following the path", len(steps)) if is_alone else steps:
        now = penalties[np.arange(len(shares)), np.minimum(step, lengths - 1), None]
        if penalty.given is None and not step:  # glmnet starts from no coefficients at all, even for ridge.
            now = now + _ENDLESS
        lasso = np.where(sizes == _ENDLESS, _ENDLESS, penalty.alpha * now * sizes)
        guess = np.where((step < lengths)[:, None], _guess(betas), solver.beta) if betas else beta
        if not solver.solve(lasso, (1 - penalty.alpha) * now * squares, guess):
            if not step:
                raise DataError(
                    "The fit does not converge. The predictors may separate the classes: use a larger penalty."
                )
            warn(
                f"The fit did not converge at penalty number {step + 1}, so the path ends before it.",
                ConvergenceWarning,
            )
            break
        betas.append(solver.beta)
        explained.append(1 - solver.loss / null_loss)
        for fit in np.flatnonzero(lengths > step + 1) if penalty.given is None else ():
            if _is_finished(family, [each[fit] for each in explained[-_FEWEST_STEPS:]]):
                lengths[fit] = step + 1
        if (lengths <= step + 1).all():
            break
    found = np.array(betas) * unit
    found[..., 1:] /= scales
    found[..., 0] += origin - found[..., 1:] @ centres
    nulls = 2 * null_loss * unit**2 * weights.sum(axis=1)
    paths = [
        Path(
            unit * penalties[fit, : min(length, len(betas))],
            found[:length, fit],
            np.array(explained)[:length, fit],
            float(nulls[fit]),
        )
        for fit, length in enumerate(lengths)
    ]
    return (
        paths
        if penalty.given is None
        else [replace(path, penalties=np.sort(penalty.given)[::-1][: len(betas)]) for path in paths]
    )
