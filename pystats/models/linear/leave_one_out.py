"""Leaving one row out of a least-squares fit, which needs no refit."""

from dataclasses import dataclass

import numpy as np

from pystats.base.arrays import Bools, Floats
from pystats.formula.values import Factor
from pystats.models.linear.fit import Fit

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

    def without(self, row: int) -> Floats:
        """The predictions of every row."""
        return np.asarray(self.mu - self.rotated @ (self.rotated[row] * self.pull[row]))

    def squared_errors(self, y: Floats) -> tuple[Floats, Floats]:
        """Without each row in turn: its own squared error, and the mean of every row's."""
        errors, moves = y - self.mu, self.rotated * self.pull[:, None]
        own = (errors + np.einsum("ij,ij->i", moves, self.rotated)) ** 2
        added = moves @ (self.rotated.T @ self.rotated) + 2 * errors @ self.rotated
        return own, (errors @ errors + np.einsum("ij,ij->i", moves, added)) / len(y)


def deletions_of(fit: Fit) -> Deletions | None:
    if not fit.family.is_least_squares:
        return None
    problem, solution = fit.problem, fit.solution
    rotated = problem.matrix.select(solution.estimable).to_array() @ solution.root
    leverage = problem.prior_weights * np.einsum("ij,ij->i", rotated, rotated)
    exact = leverage < _MOST_LEVERAGE
    for value in fit.frame.rows.values:
        if isinstance(value, Factor):
            exact &= np.bincount(value.codes)[value.codes] > 1
    pull = problem.prior_weights * (problem.y - fit.mu) / np.where(exact, 1 - leverage, 1)
    return Deletions(fit.mu, rotated, pull, exact)
