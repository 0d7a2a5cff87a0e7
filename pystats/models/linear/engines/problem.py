"""What an engine is asked to fit, and what it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np

from pystats.base.arrays import Bools, Floats, Ints
from pystats.base.threads import quiet_blas, sum_over
from pystats.formula.matrix import ModelMatrix, Rows
from pystats.models.linear.families.family import Family

Total = TypeVar("Total")


class BlockedRows(Protocol):
    """Rows that can be summed over block by block: in memory, or spread over a cluster."""

    @property
    def family(self) -> Family: ...

    @property
    def shape(self) -> tuple[int, int]: ...

    def total(self, summarise: Callable[["Problem"], Total]) -> Total:
        """The sum of the blocks' summaries, always added in the same order."""

    def map(self, change: Callable[["Problem"], "Problem"], width: int) -> "BlockedRows":
        """The same rows, posing another problem with so many columns."""


@dataclass(frozen=True, eq=False)
class Problem:
    matrix: ModelMatrix
    y: Floats
    family: Family
    weights: Floats | None = None
    """R's prior weights; for counts of successes they include the trials."""
    offset: Floats | None = None
    trials: Floats | None = None
    eta_start: Floats | None = None
    """The linear predictor to start from, in place of the family's own."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrix.rows, self.matrix.width

    @property
    def prior_weights(self) -> Floats:
        return np.ones(len(self.y)) if self.weights is None else self.weights

    def take(self, rows: Rows) -> "Problem":
        optional = (self.weights, self.offset, self.trials, self.eta_start)
        taken = [None if values is None else values[rows] for values in optional]
        return Problem(self.matrix.take(rows), self.y[rows], self.family, *taken)

    def select(self, columns: Sequence[int] | Ints | Bools) -> "Problem":
        return replace(self, matrix=self.matrix.select(columns))

    @cached_property
    def _parts(self) -> list["Problem"]:
        slices = self.matrix.slices()
        return [self.take(rows) for rows in slices] if len(slices) > 1 else []

    @property
    def blocks(self) -> list["Problem"]:
        return self._parts or [self]

    def total(self, summarise: Callable[["Problem"], Total]) -> Total:
        with quiet_blas(self.matrix.rows * self.matrix.width):
            return sum_over(self.blocks, summarise)

    def map(self, change: Callable[["Problem"], "Problem"], width: int) -> "Problem":
        return change(self)

    def linear_predictor(self, coefficients: Floats | None, products: Floats | None = None) -> Floats:
        """At the coefficients, of which none may be NaN; with None, where the fit starts."""
        if coefficients is not None:
            eta = self.matrix.times(coefficients, products)
            return eta if self.offset is None else eta + self.offset
        if self.eta_start is not None:
            return self.eta_start
        trials = self.weights if self.trials is None else self.trials
        start: Floats = self.family.link_function.forward(
            self.family.start(self.y, 1.0 if trials is None else trials)
        )
        return start

    def deviance(self, mu: Floats) -> float:
        each = self.family.distribution.deviance(self.y, mu)
        return float(each.sum() if self.weights is None else each @ self.weights)

    def working_weights(self, coefficients: Floats | None) -> Floats:
        mu, slope = self.family.link_function.inverse(self.linear_predictor(coefficients))
        weights: Floats = self.prior_weights * slope**2 / self.family.distribution.variance(mu)
        return weights

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_parts"}


@dataclass(frozen=True, eq=False)
class Control:
    maxit: int = 25
    epsilon: float = 1e-8
    start: Floats | None = None
    rank_tolerance: float | None = None
    """Where a column counts as aliased: `lm` sets 1e-7, and `glm` derives it from epsilon."""
    trusted_gain: float = 0.0
    """A last step that should lower the deviance by less than this is taken to do so, which saves a pass."""

    @property
    def tolerance(self) -> float:
        return self.rank_tolerance or min(1e-7, self.epsilon / 1000)


# The second pass only refines the first one's digits.
LEAST_SQUARES = Control(maxit=2, rank_tolerance=1e-7)


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats
    """NaN for an aliased column."""
    triangle: Floats
    """R of the QR decomposition of the last iteration's weighted matrix, without its aliased columns."""
    deviance: float
    iterations: int
    converged: bool
    previous: Floats | None = None
    """The coefficients that gave the last iteration its weights; None where those were the starting weights."""
    troubles: tuple[str, ...] = ()
    """R's warnings about the path that the fit took."""
    boundary: bool = False
    reaches_limit: bool = False
    """Whether some fitted probability or rate is numerically 0 or 1."""
    settled: bool = False
    """True where the information had stopped changing, which rules out separation."""
    null_space: Floats | None = None
    """For each aliased column, the mix of columns that is zero in every training row."""

    @cached_property
    def estimable(self) -> Bools:
        return ~np.isnan(self.coefficients)

    @property
    def rank(self) -> int:
        return len(self.triangle)

    @cached_property
    def beta(self) -> Floats:
        """The coefficients with 0 for an aliased column."""
        return np.where(self.estimable, self.coefficients, 0.0)

    @cached_property
    def root(self) -> Floats:
        """The inverse of the triangle: `root @ root.T` is the unscaled covariance."""
        from scipy.linalg.lapack import dtrtri

        with quiet_blas(self.triangle.size):
            inverse: Floats = dtrtri(self.triangle)[0] if self.rank else self.triangle
        return inverse
