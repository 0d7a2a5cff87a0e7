"""Positions drawn with unequal probabilities, by the method that R picks for each case."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.progress import progress
from pystats.rng.positions import Positions, each_with_uniform
from pystats.rng.stream import Stream

# R uses Walker's alias method once more than this many items have a fair chance.
_ALIAS_ABOVE = 200


def _heapsort_descending(weights: list[float]) -> list[int]:
    """The order that a textbook heapsort gives. It is not stable, and it decides R's draws among ties."""
    heap = list(range(len(weights)))

    def sink(item: int, hole: int, end: int) -> None:
        weight = weights[item]
        while (child := 2 * hole + 1) < end:
            if child + 1 < end and weights[heap[child]] > weights[heap[child + 1]]:
                child += 1
            if weight <= weights[heap[child]]:
                break
            heap[hole], hole = heap[child], child
        heap[hole] = item

    for parent in reversed(range(len(heap) // 2)):
        sink(heap[parent], parent, len(heap))
    for end in progress(range(len(heap) - 1, 0, -1), "Ordering tied weights", len(heap) - 1):
        item, heap[end] = heap[end], heap[0]
        sink(item, 0, end)
    return heap


def _by_rank(prob: Floats, draw: Callable[[Floats], Any]) -> Positions:
    """`draw` picks among the items, likeliest first. The order within a tie matters only if it picks from one."""
    order = np.argsort(-prob)
    ranks = draw(ranked := prob[order])
    is_tied = np.concatenate([[False], ranked[1:] == ranked[:-1], [False]])
    if (is_tied[:-1] | is_tied[1:])[ranks].any():
        order = np.array(_heapsort_descending(prob.tolist()))
    drawn: Positions = order[ranks]
    return drawn


def _runs_short(queue: Any, end: int, donors: Iterator[float]) -> Iterator[bool]:
    """Whether each cell in the queue leaves its donor short, who then joins at the `end`. Cells hold share - 1.

    Each turn depends on all before it, so this is a loop, and it is kept bare.
    """
    left = next(donors, math.inf)
    for lack in queue:
        left += lack
        if left < 1.0:
            queue[end] = left - 1.0
            end += 1
            left = next(donors, math.inf)
            yield True
        else:
            yield False


def _alias_table(prob: Floats) -> tuple[Floats, Positions]:
    """Each item's share of its own cell, and the item that fills the rest of that cell."""
    share = prob * len(prob)
    short, donors = (share < 1).nonzero()[0], (share >= 1).nonzero()[0][::-1]
    queue = np.concatenate([share[short] - 1, np.zeros(len(donors))])
    ran_short = np.frombuffer(
        bytes(_runs_short(queue.data, len(short), iter(share[donors].data))), dtype=bool
    )
    joined = np.count_nonzero(ran_short)
    share[donors[:joined]] = queue[len(short) :][:joined] + 1
    turns = (ran_short.cumsum() - ran_short)[: len(short) + joined]
    # Rounding can use up the donors first.
    filled = int(turns.searchsorted(len(donors)))
    alias = np.arange(len(prob))
    alias[np.concatenate([short, donors])[:filled]] = donors[turns[:filled]]
    return share, alias


def _by_alias(stream: Stream, prob: Floats, size: int) -> Positions:
    share, alias = _alias_table(prob)
    if stream.rounding:
        points = stream.uniforms(size) * len(prob)
        cells = points.astype(np.int64)
    else:
        cells, within = each_with_uniform(stream, len(prob), size)
        points = cells + within
    others = np.flatnonzero(points >= share.take(cells) + cells)
    cells[others] = alias.take(cells.take(others))
    return cells


def _locate_quickly(blocks: Floats, block_totals: Floats, target: float) -> int | None:
    """The first item whose running total reaches the target, or None if rounding could decide it."""
    ends = block_totals.cumsum()
    block = min(int(ends.searchsorted(target)), len(ends) - 1)
    rest = target - (ends[block - 1] if block else 0.0)
    totals = blocks[block].cumsum()
    place = int(totals.searchsorted(rest))
    doubt = 4 * blocks.size * math.ulp(ends[-1])
    if (
        place == len(totals)
        or min(totals[place] - rest, rest - (totals[place - 1] if place else 0.0)) <= doubt
    ):
        return None
    return block * len(totals) + place


def _one_by_one(stream: Stream, prob: Floats, size: int) -> list[int]:
    """Invert the running total of the items still left. A drawn item keeps its place with no mass."""
    side = math.isqrt(len(prob)) + 1
    left = np.zeros(side * side)
    left[: len(prob)] = prob
    blocks = left.reshape(side, side)
    block_totals = blocks.sum(axis=1)
    undrawn = np.ones(len(prob), dtype=bool)
    drawn = []
    mass = 1.0
    for uniform in progress(stream.uniforms(size).tolist(), "Sampling", size):
        place = _locate_quickly(blocks, block_totals, mass * uniform)
        if place is None:
            # Add item by item, as R does.
            places = undrawn.nonzero()[0]
            place = int(places[left[places[:-1]].cumsum().searchsorted(mass * uniform)])
        drawn.append(place)
        mass -= left[place]
        left[place], undrawn[place] = 0, False
        block_totals[place // side] = blocks[place // side].sum()
    return drawn


def weighted(stream: Stream, weights: Floats, size: int, replace: bool) -> Positions:
    """Draw positions in proportion to weights that are finite, not negative and not all zero."""
    # cumsum adds in R's order; sum would add pairwise and round otherwise.
    prob = weights / weights.cumsum()[-1]
    if not replace:
        return _by_rank(prob, lambda ranked: _one_by_one(stream, ranked, size))
    if np.count_nonzero(prob * len(prob) > 0.1) > _ALIAS_ABOVE:
        return _by_alias(stream, prob, size)
    return _by_rank(prob, lambda ranked: ranked.cumsum()[:-1].searchsorted(stream.uniforms(size)))
