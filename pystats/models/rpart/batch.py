"""The predictors, and nodes laid side by side so that one array operation serves them all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from pystats.base.arrays import Bools, Floats, Ints
from pystats.models.rpart.tree import Node

_CACHED_CELLS, _BATCH_CELLS = 50_000, 15_000
_CHEAP_CELLS = 3_000


@dataclass(frozen=True, eq=False)
class Predictors:
    x: Floats
    """A row for each variable. NaN is a missing value, and the last column is all NaN."""
    levels: list[int]
    """How many each has; 0 unless it is an unordered factor."""

    @property
    def padding(self) -> int:
        return int(self.x.shape[1]) - 1

    @cached_property
    def ordered(self) -> Ints:
        return np.flatnonzero(np.equal(self.levels, 0))

    @cached_property
    def factors(self) -> Ints:
        return np.flatnonzero(self.levels)

    @cached_property
    def has_gaps(self) -> Bools:
        return np.asarray(np.isnan(self.x[:, :-1]).any(axis=1))

    @cached_property
    def is_distinct(self) -> Bools:
        """Whether a variable has no tie and no gap, so that any two of its values can be parted."""
        return np.array([bool((np.diff(np.sort(x[:-1])) > 0).all()) for x in self.x])

    def sorted_rows(self, variable: int) -> Ints:
        """Missing values come last. The quicker sort may order ties otherwise on another machine."""
        return np.argsort(self.x[variable, :-1], kind=None if self.is_distinct[variable] else "stable")


class Growing(NamedTuple):
    node: Node
    tree: int
    order: Ints
    """Its rows in the table's order, and then in that of each ordered variable."""


class Part(NamedTuple):
    """Some variables in some nodes. Each array has an axis for nodes, one for variables, and one for rows."""

    variables: Ints
    predictors: Predictors
    x: Any
    """None where every value is distinct, as fetching them is the slowest step."""
    rows: Ints
    """The padding row stands for each that lacks the variable. In an ordered variable those come last."""
    counts: Ints
    levels: int
    """The most that a variable has."""

    def sums_by_level(self, steps: Floats) -> Floats:
        """Levels take the place of rows."""
        cells = np.fmin(self.x, self.levels).astype(np.intp)
        cells += (self.levels + 1) * np.arange(self.counts.size).reshape(self.counts.shape)
        sums = np.bincount(
            cells.ravel(), np.broadcast_to(steps, cells.shape).ravel(), self.counts.size * (self.levels + 1)
        )
        return np.asarray(sums, dtype=float).reshape(*cells.shape[:2], -1)[..., :-1]

    def midpoints(self, places: Ints) -> Floats:
        below, above = (self.predictors.x[self.variables, at(self.rows, places + step)] for step in (0, 1))
        return np.asarray((below + above) / 2)

    def cuts(self, smallest: int) -> Any:
        """After which rows a cut can fall, and leave so many on either side."""
        allowed: Any = np.ones(self.rows.shape, dtype=bool)
        if self.x is not None:
            np.greater(self.x[..., 1:], self.x[..., :-1], out=allowed[..., :-1])
        allowed[..., : smallest - 1], last = False, max(int(self.counts.min()) - smallest, 0)
        allowed[..., last:] &= np.arange(last, allowed.shape[-1]) < self.counts - smallest
        return allowed


@lru_cache(maxsize=256)
def _grid(nodes: int, variables: int) -> tuple[Ints, Ints]:
    return np.arange(nodes)[:, None], np.arange(variables)


def at(values: Any, places: Ints) -> Any:
    """One value along the last axis for each node and variable."""
    if values.ndim == 1:
        return values[places]
    return values[(*_grid(*places.shape), places)]


class Batch:
    def __init__(self, members: list[Growing], predictors: Predictors) -> None:
        self.members, self.predictors = members, predictors
        self.sizes = np.array([each.node.count for each in members])
        self.order = members[0].order[None]
        if len(members) > 1:
            self.order = np.full((len(members), *members[0].order.shape), predictors.padding)
            for padded, each in zip(self.order, members, strict=True):
                padded[:, : each.node.count] = each.order

    def slices(self) -> Iterator[tuple[bool, slice]]:
        """As many variables at a time as stay in cache: the ordered ones, and then the factors."""
        step = max(_CACHED_CELLS // self.order[:, 0].size, 1)
        for is_factor, variables in enumerate((self.predictors.ordered, self.predictors.factors)):
            yield from (
                (bool(is_factor), slice(start, start + step)) for start in range(0, len(variables), step)
            )

    def part(self, is_factor: bool, chosen: slice) -> Part:
        predictors = self.predictors
        variables = (predictors.factors if is_factor else predictors.ordered)[chosen]
        rows = self.order[:, :1].repeat(len(variables), axis=1) if is_factor else self.order[:, 1:][:, chosen]
        x: Any = None
        if is_factor or not predictors.is_distinct[variables].all():
            x = predictors.x.take(rows + predictors.x.shape[1] * variables[:, None])
        counts = self.sizes.repeat(len(variables)).reshape(*rows.shape[:2], 1)
        if predictors.has_gaps[variables].any():
            known = ~np.isnan(x)
            rows, counts = np.where(known, rows, predictors.padding), known.sum(axis=-1, keepdims=True)
        return Part(
            variables,
            predictors,
            x,
            rows,
            counts,
            max(predictors.levels[each] for each in variables) if is_factor else 0,
        )


def batches(members: list[Growing], predictors: Predictors) -> list[Batch]:
    """Nodes of like size go together, so that little is padding."""
    groups: list[list[Growing]] = []
    for each in sorted(members, key=lambda each: -each.node.count):
        widest = groups[-1][0].node.count if groups else _BATCH_CELLS
        cells = widest * len(predictors.x) * (len(groups[-1]) + 1 if groups else 2)
        if groups and (cells <= _CHEAP_CELLS or (cells <= _BATCH_CELLS and 2 * each.node.count > widest)):
            groups[-1].append(each)
        else:
            groups.append([each])
    return [Batch(group, predictors) for group in groups]
