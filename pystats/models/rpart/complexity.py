"""Cost-complexity: when each split stops being worth its place, and the cross-validated error of each subtree."""

from itertools import chain
from typing import Any

import numpy as np

from pystats.base.arrays import Floats, Ints
from pystats.base.progress import progress
from pystats.base.threads import in_order
from pystats.models.rpart.grow import Grower
from pystats.models.rpart.tree import Node

# The trees of a small table grow together, and those of a large one on threads.
_SMALL_TABLE = 200_000


def _settle(node: Node, bound: float, alpha: float) -> tuple[float, int]:
    """Give each node its complexity, and cut what is not worth `alpha`. Returns the risk and splits that count."""
    node.complexity = alpha
    if node.children and min(node.risk, bound) > alpha:
        left, right = node.children
        below = {left: _settle(left, min(node.risk, bound) - alpha, alpha)}
        so_far = max((node.risk - below[left][0]) / (below[left][1] + 1), node.risk - left.risk)
        below[right] = _settle(right, min(so_far, bound) - alpha, alpha)

        def saving() -> float:
            return (node.risk - (below[left][0] + below[right][0])) / (below[left][1] + below[right][1] + 1)

        # A child that would go before its parent counts as a leaf.
        for child in (left, right) if right.complexity > left.complexity else (right, left):
            if saving() <= child.complexity:
                break
            below[child] = child.risk, 0
        node.complexity = saving()
        if node.complexity > alpha:
            return below[left][0] + below[right][0], below[left][1] + below[right][1] + 1
    node.splits, node.surrogates, node.children = [], [], []
    return node.risk, 0


def _settled(root: Node, alpha: float) -> Node:
    _settle(root, root.risk, alpha)
    for node in root.walk():
        for child in node.children:
            child.complexity = min(child.complexity, node.complexity)
    return root


def _subtrees(root: Node, alpha: float) -> Floats:
    """A row for each: its complexity, splits and risk."""
    inner = [node for node in root.walk() if node.children]
    complexities = np.array([node.complexity for node in inner])
    steps = np.unique([*complexities, alpha if inner else root.complexity])[::-1]
    firsts = np.searchsorted(-steps, -complexities, "right")
    savings = [node.risk - node.children[0].risk - node.children[1].risk for node in inner]
    splits, saved = (np.bincount(firsts, each, len(steps)).cumsum() for each in (None, savings))
    left = sum(node.risk for node in root.walk() if not node.children)
    # A row that no split can send stays in its node, and R counts it in no leaf.
    return np.column_stack([steps, splits, left + (saved[-1] - saved)])


def _held_out_errors(grower: Grower, root: Node, rows: Ints, cps: Floats) -> Floats:
    """Their weighted sum, and that of their squares, in the subtree for each complexity."""
    criterion, sums = grower.criterion, np.zeros((len(cps), 2))
    for node, above, here, stopped in root.descend(
        grower.predictors.x, rows, grower.control.usesurrogate, "validating"
    ):
        first, last = np.searchsorted(-cps, (-above, -node.complexity), "right").tolist()
        parts = (
            [(here, slice(first, last)), (stopped, slice(last, None))]
            if node.children
            else [(here, slice(first, None))]
        )
        for some, subtrees in parts:
            if len(some) and len(cps[subtrees]):
                errors = criterion.errors(some, node.value)
                weighted = errors * criterion.weights.take(some)
                sums[subtrees] += weighted.sum(), weighted @ errors
    return sums


def grow_and_validate(grower: Grower, folds: Ints | None) -> tuple[Node, Floats]:
    """The tree and its table, with complexities and errors as shares of the root's risk."""
    weights, risk = grower.criterion.weights[:-1], grower.root().risk
    chosen: list[Any] = [None, *(() if folds is None else (folds != fold for fold in np.unique(folds)))]
    totals, alphas = [weights.cumsum()[-1]], [grower.control.cp * risk]
    for rows in chosen[1:]:
        totals.append(weights[rows].cumsum()[-1])
        alphas.append(alphas[-1] * (totals[-1] / totals[-2]))

    def grown(part: slice) -> list[Node]:
        return list(map(_settled, grower.grow(chosen[part], alphas[part]), alphas[part]))

    parts = [slice(start, start + 1) for start in range(len(chosen))]
    groups = in_order(grown, parts) if grower.predictors.x.size > _SMALL_TABLE else [grown(slice(None))]
    trees = chain.from_iterable(progress(groups, "Growing trees", len(parts)))
    table = _subtrees(tree := next(trees), alphas[0])
    if folds is not None:
        cps, sums = (
            np.append(10 * table[0, 0], np.sqrt(table[:-1, 0] * table[1:, 0])),
            np.zeros((len(table), 2)),
        )
        for fold, root in enumerate(trees if tree.children else (), 1):
            cps = cps * (totals[fold] / totals[fold - 1])
            sums += _held_out_errors(grower, root, np.flatnonzero(~chosen[fold]), cps)
        table = np.column_stack(
            [table, sums[:, 0], np.sqrt((sums[:, 1] - sums[:, 0] ** 2 / totals[0]).clip(0))]
        )
    scale = 1 / risk if risk else np.nan
    for node in tree.walk():
        node.complexity *= scale
    return tree, table * np.where(np.arange(table.shape[1]) == 1, 1, scale)
