"""Growing trees a level at a time: the model's own, and those of its cross-validation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pystats.base.arrays import Bools, Floats, Ints
from pystats.models.rpart.batch import Batch, Growing, Part, Predictors, batches
from pystats.models.rpart.criteria import Criterion
from pystats.models.rpart.search import Found, best_splits, best_surrogates
from pystats.models.rpart.settings import Control
from pystats.models.rpart.tree import Node, Split

_NOISE = 1e-10


@dataclass(frozen=True, eq=False)
class Grower:
    predictors: Predictors
    criterion: Criterion
    control: Control

    @cached_property
    def _order(self) -> Ints:
        predictors = self.predictors
        return np.array(
            [np.arange(predictors.padding), *map(predictors.sorted_rows, predictors.ordered.tolist())]
        )

    def _start(self, number: int, tree: int, order: Any) -> Growing:
        # R sums a node's rows in the order of the first variable.
        return Growing(self.criterion.node(number, order[0 if self.predictors.levels[0] else 1]), tree, order)

    def root(self) -> Node:
        return self._start(1, 0, self._order).node

    def grow(self, chosen: Sequence[Bools | None], alphas: Sequence[float]) -> list[Node]:
        """A tree for each choice of rows; None is all, and gets competitors. `alphas` are the costs of a leaf.

        A node's complexity is only an upper bound here, so the trees are somewhat too large until they are settled.
        """
        level = [self._start(1, tree, _kept(self._order, rows, True)) for tree, rows in enumerate(chosen)]
        roots, is_main = [each.node for each in level], [rows is None for rows in chosen]
        sides = np.zeros((len(chosen), self.predictors.x.shape[1]), dtype=np.int8)
        largest = 0.0
        for root in roots:
            root.complexity = root.risk
        for _ in range(self.control.maxdepth):
            level = [
                each
                for each in level
                if each.node.count >= max(self.control.minsplit, 2)
                and min(each.node.risk, each.node.complexity) > alphas[each.tree]
            ]
            largest = self._choose_splits(level, is_main, largest)
            if not (level := [each for each in level if each.node.splits]):
                break
            self._send(level, sides, is_main)
            level = [
                child for each in level for child in self._children(each, sides[each.tree], alphas[each.tree])
            ]
        return roots

    def _search(
        self, level: list[Growing], search: Callable[[Batch, Part], Found]
    ) -> Iterator[tuple[Batch, Floats, Callable[[int, int], Split]]]:
        """For each batch, each node's improvement by each variable, and how to get that split."""
        for batch in batches(level, self.predictors):
            improve = np.zeros((len(batch.members), len(self.predictors.x)))
            homes: dict[int, tuple[Found, int]] = {}
            for chosen in batch.slices():
                with np.errstate(all="ignore"):
                    found = search(batch, batch.part(*chosen))
                improve[:, found.variables] = found.improve
                homes |= {
                    variable: (found, column) for column, variable in enumerate(found.variables.tolist())
                }

            def split(node: int, variable: int, homes: dict[int, tuple[Found, int]] = homes) -> Split:
                return homes[variable][0].split(node, homes[variable][1], self.predictors.levels[variable])

            yield batch, improve, split

    def _choose_splits(self, level: list[Growing], is_main: list[bool], largest: float) -> float:
        """An improvement is only rounding if it is tiny beside the `largest` so far, which this returns."""

        def search(batch: Batch, part: Part) -> Found:
            risks = np.array([each.node.risk for each in batch.members])
            return best_splits(part, self.criterion, max(self.control.minbucket, 1), risks)

        for batch, improve, split in self._search(level, search):
            largest = max(largest, improve.max())
            ranked = np.argsort(-improve, axis=1, kind="stable")[:, : self.control.maxcompete + 1].tolist()
            useful = (improve > _NOISE * largest).sum(axis=1).tolist()
            for place, (node, tree, _) in enumerate(batch.members):
                node.splits = [
                    split(place, each)
                    for each in ranked[place][: useful[place]][: None if is_main[tree] else 1]
                ]
        return largest

    def _send(self, level: list[Growing], sides: Any, is_main: list[bool]) -> None:
        """Write each row's side into its tree's row of `sides`."""
        predictors, control, weights = self.predictors, self.control, self.criterion.weights
        doubtful, majorities = [], {}
        for each in level:
            node, rows, variable = each.node, each.order[0], each.node.splits[0].variable
            sides[each.tree, rows] = own = node.sides(predictors.x, rows, 0, "growing")
            if is_main[each.tree] or (
                control.usesurrogate and (predictors.has_gaps[variable] or predictors.levels[variable])
            ):
                left, _, right = np.bincount(own + 1, weights.take(rows), 3).tolist()
                node.majority = (right > left) - (right < left)
                majorities[node] = max(left, right), left + right
                doubtful.append(each)

        def search(batch: Batch, part: Part) -> Found:
            trees = np.array([each.tree for each in batch.members])[:, None, None]
            given = sides.take(part.rows + sides.shape[1] * trees if len(sides) > 1 else part.rows)
            return best_surrogates(part, given, None if self.criterion.is_unweighted else weights)

        for batch, agreed, split in self._search(doubtful if control.maxsurrogate else [], search):
            for place, (node, _, _) in enumerate(batch.members):
                most, whole = majorities[node]
                agreed[place, node.splits[0].variable] = 0
                for variable in np.argsort(-agreed[place], kind="stable")[: control.maxsurrogate].tolist():
                    share = float(agreed[place, variable]) / whole
                    if (adj := (share - most / whole) / (1 - most / whole)) <= _NOISE:
                        break
                    node.surrogates.append(split(place, variable))
                    node.surrogates[-1].improve, node.surrogates[-1].adj = share, adj
        for node, tree, order in doubtful:
            if predictors.has_gaps[node.splits[0].variable]:
                sides[tree, order[0]] = node.sides(predictors.x, order[0], control.usesurrogate, "growing")

    def _children(self, parent: Growing, sides: Any, alpha: float) -> list[Growing]:
        node, placed = parent.node, sides.take(parent.order)
        left, right = (
            self._start(2 * node.number + (side > 0), parent.tree, _kept(parent.order, placed == side))
            for side in (-1, 1)
        )
        left.node.complexity = min(node.risk, node.complexity) - alpha
        right.node.complexity = min(max(node.risk - left.node.risk, node.risk / 2), node.complexity) - alpha
        node.children = [left.node, right.node]
        return [left, right]


def _kept(order: Any, chosen: Bools | None, by_row: bool = False) -> Any:
    if chosen is None:
        return order
    return order.compress((chosen.take(order) if by_row else chosen).ravel()).reshape(len(order), -1)
