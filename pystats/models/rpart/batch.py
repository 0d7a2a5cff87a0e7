"""The predictors, and nodes laid side by side so that one array operation serves them all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pystats.base.arrays import Bools, Floats, Ints
from pystats.models.rpart.tree import Node

CACHED_CELLS = 50_000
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

    def sorted_rows(self, variable: int) -> Ints:
        """Missing values come last. The quicker sort may order ties otherwise on another machine."""
        x = self.x[variable, :-1]
        order = np.argsort(x)
        return (
            np.argsort(x, kind="stable") if self.has_gaps[variable] or not np.diff(x[order]).all() else order
        )


class Growing(NamedTuple):
    node: Node
    tree: int
    order: Ints
    """Its rows in the table's order, and then in that of each ordered variable."""


class Part(NamedTuple):
    """Some variables in some nodes. Each array has an axis for nodes, one for variables, and one for rows."""

    variables: Ints
    x: Floats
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
        return np.asarray((at(self.x, places) + at(self.x, places + 1)) / 2)


def at(values: Floats, places: Ints) -> Floats:
    """One value along the last axis for each node and variable."""
    if values.ndim == 1:
        return values[places]
    return values[np.arange(len(places))[:, None], np.arange(places.shape[1]), places]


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
        step = max(CACHED_CELLS // self.order[:, 0].size, 1)
        for is_factor, variables in enumerate((self.predictors.ordered, self.predictors.factors)):
            yield from (
                (bool(is_factor), slice(start, start + step)) for start in range(0, len(variables), step)
            )

    def part(self, is_factor: bool, chosen: slice) -> Part:
        predictors = self.predictors
        variables = (predictors.factors if is_factor else predictors.ordered)[chosen]
        rows = self.order[:, :1].repeat(len(variables), axis=1) if is_factor else self.order[:, 1:][:, chosen]
        x = predictors.x.take(rows + predictors.x.shape[1] * variables[:, None])
        counts = self.sizes.repeat(len(variables)).reshape(*x.shape[:2], 1)
        if predictors.has_gaps[variables].any():
            known = ~np.isnan(x)
            rows, counts = np.where(known, rows, predictors.padding), known.sum(axis=-1, keepdims=True)
        return Part(variables, x, rows, counts, max(predictors.levels[each] for each in variables))


def batches(members: list[Growing], predictors: Predictors) -> list[Batch]:
    """Nodes of like size go together, so that little is padding."""
    groups: list[list[Growing]] = []
    for each in sorted(members, key=lambda each: -each.node.count):
        widest = groups[-1][0].node.count if groups else CACHED_CELLS
        cells = widest * len(predictors.x) * (len(groups[-1]) + 1 if groups else 2)
        if groups and (cells <= _CHEAP_CELLS or (cells <= CACHED_CELLS and 2 * each.node.count > widest)):
            groups[-1].append(each)
        else:
            groups.append([each])
    return [Batch(group, predictors) for group in groups]
