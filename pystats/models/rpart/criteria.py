"""What makes a split good, for numbers and for classes.

Two splits often part the rows equally well, and R then takes the one that rounding favours. So the sums here are
running sums, in R's order of operations. Each array of rows ends with a row of no weight, which pads short nodes.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from scipy.special import entr

from pystats.base.arrays import Floats, Ints
from pystats.models.rpart.tree import Node

Sums = list[Any]
"""Some sums over rows, each an array. The first is their weight."""


def _total(steps: Floats) -> Floats:
    return steps.cumsum(axis=-1)[..., -1:]


def _entropy(shares: Floats) -> Floats:
    """As in R, a split is passed over if rounding has left a share below zero."""
    return np.where(shares < 0, np.inf, entr(shares))


@dataclass(frozen=True, eq=False)
class Criterion:
    y: Any
    weights: Floats

    @cached_property
    def is_unweighted(self) -> bool:
        return bool((self.weights[:-1] == 1).all())

    @property
    def counts_rows(self) -> bool:
        """Whether each row adds 1 to the first sum."""
        return self.is_unweighted

    def node(self, number: int, rows: Ints) -> Node:
        raise NotImplementedError

    def steps(self, rows: Ints, counts: Ints) -> tuple[Sums, Sums]:
        """What each row adds to the sums, and their totals over the first `counts` along the last axis."""
        raise NotImplementedError

    def gains(self, left: Sums, right: Sums) -> Floats:
        raise NotImplementedError

    def improvement(self, gain: Floats, totals: Sums, risk: Floats) -> Floats:
        raise NotImplementedError

    def is_lower(self, left: Sums, right: Sums) -> Any:
        """Whether the first part has the lower mean, and so goes left."""
        raise NotImplementedError

    def errors(self, rows: Ints, value: float) -> Floats:
        raise NotImplementedError

    @property
    def ranks_levels(self) -> bool:
        """Whether the best split of a factor is a cut through its levels, ranked by their second sum's mean."""
        return True

    def ranking(self, by_level: Sums) -> Floats:
        return np.asarray(by_level[1] / by_level[0])

    def running(self, steps: Sums, totals: Sums) -> tuple[Sums, Sums]:
        """The sums on either side of each step."""
        left = [
            step.cumsum(axis=-1, dtype=np.int32 if step.dtype == np.int8 else None).astype(float, copy=False)
            for step in steps
        ]
        return left, [
            self._rest(place, *each) for place, each in enumerate(zip(steps, left, totals, strict=True))
        ]

    def _rest(self, place: int, step: Floats, left: Floats, total: Any) -> Any:
        if total is None:
            return None
        if self.is_unweighted and (place or self.counts_rows):  # Whole numbers have no rounding.
            return total - left
        return np.subtract.accumulate(np.concatenate([total, step], axis=-1), axis=-1)[..., 1:]


class Squares(Criterion):
    """rpart's "anova". Its second sum is of distances from the mean, so one side's is minus the other's."""

    def node(self, number: int, rows: Ints) -> Node:
        y, weights = self.y.take(rows), self.weights.take(rows)
        weight = float(weights.cumsum()[-1])
        mean = float((y * weights).cumsum()[-1]) / weight
        return Node(number, len(rows), weight, float((np.square(y - mean) * weights).cumsum()[-1]), mean, [])

    def steps(self, rows: Ints, counts: Ints) -> tuple[Sums, Sums]:
        y = self.y.take(rows)
        if self.counts_rows:
            return [np.ones(rows.shape[-1]), y - _total(y) / counts], [counts, None]
        weight = _total(weights := self.weights.take(rows))
        return [weights, (y - _total(y * weights) / weight) * weights], [weight, None]

    def gains(self, left: Sums, right: Sums) -> Floats:
        square = np.square(left[1])
        gains: Floats = square / left[0]
        square /= right[0]
        gains += square
        return gains

    def improvement(self, gain: Floats, totals: Sums, risk: Floats) -> Floats:
        return gain / risk

    def is_lower(self, left: Sums, right: Sums) -> Any:
        return left[1] < 0

    def errors(self, rows: Ints, value: float) -> Floats:
        return np.asarray(np.square(self.y.take(rows) - value))


@dataclass(frozen=True, eq=False)
class Impurity(Criterion):
    """rpart's "class". After the weight, its sums are the classes' weights; counts leave the last one implied."""

    prior: Floats
    loss: Floats
    """A row for each true class, and a column for each predicted one."""
    by_information: bool

    @cached_property
    def _by_class(self) -> Floats:
        members = (self.y == np.arange(len(self.prior))[:, None]) * self.weights
        return np.asarray(
            members.astype(np.int8) if self.is_unweighted else members
        )  # Small enough to stay in cache.

    @cached_property
    def _shares(self) -> Floats:
        shares = _total(self._by_class)[:, 0] / _total(self.weights)
        return np.where(shares > 0, shares, 1)

    @cached_property
    def _class_weights(self) -> Floats:
        return self.prior / self._shares

    @cached_property
    def _altered(self) -> Floats:
        """Each class's weight in the impurity, which grows with the cost of mistaking it."""
        costs = self.loss * self.prior[:, None]
        return np.asarray(_total(costs)[:, 0] / (_total(costs.ravel()) * self._shares))

    @cached_property
    def _masses(self) -> Floats:
        return np.asarray(self._altered[self.y] * self.weights)

    @cached_property
    def counts_rows(self) -> bool:
        return self.is_unweighted and bool((self._altered == 1).all())

    @property
    def ranks_levels(self) -> bool:
        return len(self.prior) == 2

    @cached_property
    def _judged(self) -> dict[bytes, tuple[float, float, int, list[float]]]:
        """What follows from a node's totals. Small nodes often have the same ones."""
        return {}

    def node(self, number: int, rows: Ints) -> Node:
        weights = None if self.is_unweighted else self.weights.take(rows)
        counted = np.bincount(self.y.take(rows), weights, len(self.prior))
        if (key := counted.tobytes()) not in self._judged:
            totals = counted.astype(float)
            risks = (totals[:, None] * self.loss * self._class_weights[:, None]).cumsum(axis=0)[-1].tolist()
            self._judged[key] = float(totals.sum()), min(risks), risks.index(min(risks)), totals.tolist()
        return Node(number, len(rows), *self._judged[key])

    def steps(self, rows: Ints, counts: Ints) -> tuple[Sums, Sums]:
        masses = np.ones(rows.shape[-1]) if self.counts_rows else self._masses.take(rows)
        classes = [weights.take(rows) for weights in self._by_class[: -1 if self.counts_rows else None]]
        totals = [
            each.sum(axis=-1, keepdims=True, dtype=np.int32).astype(float)
            if self.is_unweighted
            else _total(each)
            for each in classes
        ]
        return [masses, *classes], [counts if self.counts_rows else _total(masses), *totals]

    def _shares_in(self, sums: Sums, place: int) -> Any:
        if not self.counts_rows:
            return self._altered[place] * sums[place + 1] / sums[0]
        return (sums[place + 1] if place + 1 < len(sums) else reduce(np.subtract, sums)) / sums[0]

    def gains(self, *sides: Sums) -> Floats:
        gains: Any = 0.0
        for place in range(len(self.prior)):
            for side in sides:
                shares = self._shares_in(side, place)
                impurity = (
                    _entropy(shares) if self.by_information else np.multiply(shares, 1 - shares, out=shares)
                )
                impurity *= side[0]
                gains = np.subtract(gains, impurity, out=impurity)
        return np.asarray(gains)

    def improvement(self, gain: Floats, totals: Sums, risk: Floats) -> Floats:
        return gain - self.gains(totals)

    def is_lower(self, left: Sums, right: Sums) -> Any:
        means = [
            sum(self._shares_in(side, place) * place for place in range(1, len(self.prior)))
            for side in (left, right)
        ]
        return means[0] < means[1]

    def errors(self, rows: Ints, value: float) -> Floats:
        # In cross-validation alone, rpart reads the loss matrix with its rows as the predictions.
        return np.asarray((self._class_weights * self.loss[int(value)]).take(self.y.take(rows)))
