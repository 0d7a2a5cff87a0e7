"""Deviances of models made from some columns of one matrix, without building anything again."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pystats.base.arrays import Bools, Floats
from pystats.engines.fast import fisher_scoring
from pystats.engines.least_squares import by_qr
from pystats.engines.problem import Control, Problem, Solution
from pystats.engines.sweep import sweep, triangle_of
from pystats.errors import ConvergenceWarning, warn
from pystats.families import gaussian

_CANONICAL = {("mu(1-mu)", "logit"), ("mu", "log")}


@dataclass(frozen=True, eq=False)
class Refitter:
    problem: Problem
    control: Control
    near: Floats | None = None
    """A linear predictor close to those of the models to be fitted."""

    @cached_property
    def _compressed(self) -> Floats:
        """For least squares, one small triangle stands in for all the rows."""
        system = self.problem.total(lambda block: sweep(block, None, "qr")).system
        assert system is not None
        return system

    def deviance(self, columns: Bools) -> tuple[float, int]:
        """The deviance and rank of the model with these columns."""
        family = self.problem.family
        if family.family == "gaussian" and family.link == "identity":
            system = triangle_of(self._compressed[:, np.append(columns, True)])
            step = by_qr(system, np.zeros(len(system) - 1), self.control.tolerance)
            return float(((system[:, -1] - system[:, :-1] @ step.beta) ** 2).sum()), len(step.triangle)
        problem = self.problem.select(columns)
        # Newton's method ends at the same deviance from any start, unless the data is separated.
        if self.near is not None and (family.distribution.variance_name, family.link) in _CANONICAL:
            quick = fisher_scoring(replace(problem, eta_start=self.near), replace(self.control, start=None))
            if quick.settled and not (quick.troubles or quick.reaches_limit):
                return quick.deviance, quick.rank
        solution = self.solve(columns)
        return solution.deviance, solution.rank

    def solve(self, columns: Bools) -> Solution:
        # R refits from the proportions and prior weights, so its start no longer knows the trials.
        solution = fisher_scoring(
            replace(self.problem.select(columns), trials=None), replace(self.control, start=None)
        )
        for trouble in solution.troubles:
            warn(trouble, ConvergenceWarning)
        return solution

    def score_statistic(
        self, smaller: Bools, larger: Bools, intercept: bool, offset: Floats | None = None
    ) -> float:
        pair = self.problem.select(smaller), self.problem.select(larger)
        return score_statistic(*pair, self.solve(smaller), intercept, offset)


def score_statistic(
    smaller: Problem, larger: Problem, solution: Solution, intercept: bool, offset: Floats | None = None
) -> float:
    """Rao's test: how much of the smaller model's working residuals the larger model's columns explain."""
    mu, slope = smaller.family.link_function.inverse(smaller.linear_predictor(solution.beta))
    residuals, weights = (smaller.y - mu) / slope, smaller.working_weights(solution.previous)
    regression = Refitter(Problem(larger.matrix, residuals, gaussian(), weights, offset), Control())
    left = regression.deviance(np.ones(larger.matrix.width, dtype=bool))[0]
    return float(weights @ (residuals - intercept * np.average(residuals, weights=weights)) ** 2 - left)
