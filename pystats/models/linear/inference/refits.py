"""Deviances of models made from some columns of one matrix, without building anything again."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pystats.base.arrays import Bools, Floats
from pystats.errors import ConvergenceWarning, FitError, warn
from pystats.models.linear.engines.fast import fisher_scoring
from pystats.models.linear.engines.least_squares import by_cholesky, by_qr, column_lengths
from pystats.models.linear.engines.problem import Control, Problem, Solution
from pystats.models.linear.engines.sweep import sweep, triangle_of
from pystats.models.linear.families.family import gaussian
from pystats.models.linear.fit import Fit

_CANONICAL = {("mu(1-mu)", "logit"), ("mu", "log")}
# With these links, so short a step misses its promised deviance by about 1e-9, even if it moves a single row.
_TRUSTED_GAIN = 3e-6


def converges_from_any_start(fit: Fit) -> bool:
    """With a canonical link and no separation, Newton's method ends at R's deviance from wherever it starts."""
    return fit.solution.settled and (fit.family.distribution.variance_name, fit.family.link) in _CANONICAL


def refit_from_guess(problem: Problem, control: Control, start: Floats) -> Solution | None:
    """The fit from a good guess, or None where it has to be made R's way after all."""
    try:
        found = fisher_scoring(
            problem, Control(control.maxit, control.epsilon, start, trusted_gain=_TRUSTED_GAIN)
        )
    except FitError:
        return None
    plain = (found.settled or found.iterations == 1) and not (found.troubles or found.reaches_limit)
    return found if plain else None


@dataclass(frozen=True, eq=False)
class Refitter:
    problem: Problem
    control: Control
    near: Floats | None = None
    """Coefficients close to those of the models to be fitted, where `converges_from_any_start`."""

    @cached_property
    def _cross(self) -> Floats:
        system = self.problem.total(lambda block: sweep(block, self.near, "cholesky")).system
        assert system is not None
        return system

    def _guess(self, columns: Bools, near: Floats) -> Floats | None:
        """One step from `near`, which all the models take from the same pass over the rows."""
        kept = np.concatenate([columns, [True]])
        rows = self._cross[kept]
        system = rows[:, kept]
        system[:, -1] += rows[:, :-1] @ (near * ~columns)
        step = by_cholesky(system, near[columns]) if columns.any() else None
        return None if step is None else step.beta

    @cached_property
    def _compressed(self) -> Floats:
        """For least squares, one small triangle stands in for all the rows."""
        system = self.problem.total(lambda block: sweep(block, None, "qr")).system
        assert system is not None
        return system

    @cached_property
    def _least_left(self) -> Floats:
        """A column of which the earlier ones leave more than this is not aliased."""
        return self.control.tolerance * column_lengths(self._compressed)

    def deviance(self, columns: Bools) -> tuple[float, int]:
        """The deviance and rank of the model with these columns."""
        if self.problem.family.is_least_squares:
            kept = np.concatenate([columns, [True]])
            system = triangle_of(self._compressed[:, kept])
            if (np.abs(system.diagonal()) > self._least_left[kept]).all():
                return float(system[-1, -1] ** 2), len(system) - 1
            step = by_qr(system, np.zeros(len(system) - 1), self.control.tolerance)
            return float(((system[:, -1] - system[:, :-1] @ step.beta) ** 2).sum()), len(step.triangle)
        guess = None if self.near is None else self._guess(columns, self.near)
        quick = None if guess is None else refit_from_guess(self.problem.select(columns), self.control, guess)
        solution = quick or self.solve(columns)
        return solution.deviance, solution.rank

    def solve(self, columns: Bools) -> Solution:
        # R refits from the proportions and prior weights, so its start no longer knows the trials.
        solution = fisher_scoring(
            replace(self.problem.select(columns), trials=None), replace(self.control, start=None)
        )
        for trouble in solution.troubles:
            warn(trouble, ConvergenceWarning)
        return solution

    def score_statistic(self, smaller: Bools, larger: Bools, intercept: bool) -> float:
        pair = self.problem.select(smaller), self.problem.select(larger)
        return score_statistic(*pair, self.solve(smaller), intercept)


def refitter_of(fit: Fit) -> Refitter:
    return Refitter(fit.problem, fit.control, fit.solution.beta if converges_from_any_start(fit) else None)


def score_statistic(smaller: Problem, larger: Problem, solution: Solution, intercept: bool) -> float:
    """Rao's test: how much of the smaller model's working residuals the larger model's columns explain."""
    mu, slope = smaller.family.link_function.inverse(smaller.linear_predictor(solution.beta))
    residuals, weights = (smaller.y - mu) / slope, smaller.working_weights(solution.previous)
    regression = Refitter(Problem(larger.matrix, residuals, gaussian(), weights), Control())
    left = regression.deviance(np.ones(larger.matrix.width, dtype=bool))[0]
    return float(weights @ (residuals - intercept * np.average(residuals, weights=weights)) ** 2 - left)
