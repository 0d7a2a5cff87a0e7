"""A tree's nodes and splits, and how rows go down it. A side is -1 for left, 1 for right and 0 for neither."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

import numpy as np

from pystats.base.arrays import Floats, Ints

Sides = Any
Fallback = Literal["growing", "validating", "predicting"]


@dataclass(slots=True)
class Split:
    variable: int
    improve: float
    """For a surrogate, the share of rows that it sends as the primary split does."""
    count: int = 0
    cut: float = 0.0
    below: int = 0
    """The side of the values under the cut."""
    levels: list[int] | None = None
    """For an unordered factor, the side of each level."""
    adj: float = 0.0

    def sides(self, x: Floats) -> Sides:
        if self.levels is not None:
            return np.array([*self.levels, 0], dtype=np.int8)[np.fmin(x, len(self.levels)).astype(np.intp)]
        return ((x < self.cut).view(np.int8) - (x >= self.cut).view(np.int8)) * np.int8(self.below)


@dataclass(slots=True, eq=False)
class Node:
    number: int
    """The root is 1, and the children of n are 2n and 2n + 1."""
    count: int
    weight: float
    risk: float
    value: float
    """The mean, or the place of the predicted class."""
    totals: list[float]
    """Each class's weight."""
    complexity: float = 0.0
    splits: list[Split] = field(default_factory=list)
    """The one used, and then its competitors."""
    surrogates: list[Split] = field(default_factory=list)
    majority: int = 0
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children[::-1]

    def pruned(self, cp: float) -> "Node":
        if self.complexity <= cp or not self.children:
            return replace(self, splits=[], surrogates=[], children=[])
        return replace(self, children=[child.pruned(cp) for child in self.children])

    def sides(self, x: Floats, rows: Ints, use_surrogates: int, fallback: Fallback) -> Sides:
        """`x` has a row for each variable. While a tree grows, its surrogates count the rows that they send."""
        sides = self.splits[0].sides(x[self.splits[0].variable].take(rows))
        if sides.all() or not use_surrogates:
            return sides
        for split in self.surrogates:
            lost = np.flatnonzero(sides == 0)
            sides[lost] = split.sides(x[split.variable].take(rows[lost]))
            if not self.children:
                split.count = int(np.count_nonzero(sides[lost]))
        if use_surrogates == 2:
            # R has three rules for a row that no split can send.
            if fallback == "predicting":
                sides[sides == 0] = np.sign(self.children[1].count - self.children[0].count)
            else:
                sides[sides == 0] = self.majority or fallback == "validating"
        return sides

    def descend(
        self, x: Floats, rows: Ints, use_surrogates: int, fallback: Fallback
    ) -> Iterator[tuple["Node", float, Ints, Ints]]:
        """Each node that rows reach, its parent's complexity, those rows, and the ones that go no further."""
        waiting = [(self, np.inf, rows)]
        while waiting:
            node, above, here = waiting.pop()
            if not node.children:
                yield node, above, here, here
            elif len(here):
                sides = node.sides(x, here, use_surrogates, fallback)
                yield node, above, here, here[sides == 0]
                waiting += [
                    (child, node.complexity, here.compress(sides == side))
                    for child, side in zip(node.children, (-1, 1), strict=True)
                ]


def as_records(root: Node) -> list[dict[str, Any]]:
    return [asdict(replace(node, children=[])) for node in root.walk()]


def from_records(records: Any) -> Node:
    def split(found: Any) -> Split:
        levels = None if found["levels"] is None else list(map(int, found["levels"]))
        numbers = float(found["improve"]), int(found["count"]), float(found["cut"]), int(found["below"])
        return Split(int(found["variable"]), *numbers, levels, float(found["adj"]))

    nodes = {}
    for found in records:
        weight, risk, value, complexity = (
            float(found[name]) for name in ("weight", "risk", "value", "complexity")
        )
        number, totals = int(found["number"]), list(map(float, found["totals"]))
        splits, surrogates = (list(map(split, found[name])) for name in ("splits", "surrogates"))
        nodes[number] = Node(
            number,
            int(found["count"]),
            weight,
            risk,
            value,
            totals,
            complexity,
            splits,
            surrogates,
            int(found["majority"]),
        )
        if number > 1:
            nodes[number // 2].children.append(nodes[number])
    return nodes[1]
