"""Leaving one row out of a least-squares fit, which needs no refit."""

from dataclasses import dataclass

import numpy as np

from pystats.base.arrays import Bools, Floats
from pystats.validation.refits import Refits

# Leaving out a row of greater leverage nearly loses a column, and R's own arithmetic must decide.
_MOST_LEVERAGE = 1 - 1e-4


@dataclass(frozen=True, eq=False)
class Deletions:
    """Without row i, the fitted values are `mu - rotated @ rotated[i] * pull[i]`."""

    mu: Floats
    rotated: Floats
    pull: Floats
    exact: Bools
    """The rows for which this holds."""

    def without(self, row: int) -> tuple[Floats, Floats]:
        """The predictions of that row, and of every row."""
        means: Floats = self.mu - self.rotated @ (self.rotated[row] * self.pull[row])
        return means[[row]], means

    def squared_errors(self, y: Floats) -> tuple[Floats, Floats]:
        """Without each row in turn: its own squared error, and the mean of every row's."""
        errors, moves = y - self.mu, self.rotated * self.pull[:, None]
        own = (errors + np.einsum("ij,ij->i", moves, self.rotated)) ** 2
        added = moves @ (self.rotated.T @ self.rotated) + 2 * errors @ self.rotated
        return own, (errors @ errors + np.einsum("ij,ij->i", moves, added)) / len(y)


def deletions_of(refits: Refits) -> Deletions | None:
    fit = refits.fit
    if not (fit.family.is_least_squares and refits.reusable):
        return None
    problem, solution = fit.problem, fit.solution
    rotated = problem.matrix.select(solution.estimable).to_array() @ solution.root
    leverage = problem.prior_weights * np.einsum("ij,ij->i", rotated, rotated)
    exact = leverage < _MOST_LEVERAGE
    for factor in refits.factors:
        exact &= np.bincount(factor.codes)[factor.codes] > 1
    pull = problem.prior_weights * (problem.y - fit.mu) / np.where(exact, 1 - leverage, 1)
    return Deletions(fit.mu, rotated, pull, exact)
