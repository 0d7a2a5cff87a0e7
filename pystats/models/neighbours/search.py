"""The votes of each row's nearest neighbours, with R's rule for tied distances.

A quick search proposes the k + 1 nearest. Where the last two are clearly apart, the first k vote. Any other row is
measured against all the training rows, in R's arithmetic.
"""

from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from pystats.base.arrays import Floats, Ints
from pystats.base.progress import progress
from pystats.base.threads import in_order

# Squared distances within this ratio of the kth are tied with it.
_TIED = 1 + 1e-4
_FEW_CELLS, _THREADED_CELLS, _MOST_DISTANCES = 400_000, 30_000_000, 2**20
_TREE_DIMENSIONS = 9
_GROUP, _TILE_GROUPS, _QUERIES = 16, 128, 128

Proposal = tuple[Ints, Floats]
"""Each row's k nearest, and the ratio of the next squared distance to theirs, or a lower bound for it."""


@dataclass(frozen=True, eq=False)
class Neighbours:
    x: Floats
    codes: Ints
    classes: int
    k: int

    def votes(self, rows: Floats) -> Floats:
        """A column for each class; NaN for a row with a missing value."""
        votes, known = (
            np.full((len(rows), self.classes), np.nan),
            np.flatnonzero(np.isfinite(rows.sum(axis=1))),
        )
        search: Callable[[Floats], Proposal] | None
        if len(known) * self.x.size <= _FEW_CELLS or len(self.x) <= 2 * _GROUP * (self.k + 1):
            search, size = None, max(_MOST_DISTANCES // len(self.x), 1)
        elif self._dimensions() <= _TREE_DIMENSIONS:
            search, size = partial(_by_tree, self._tree, self.k), max(8 * _QUERIES // (1 + self.k // 100), 1)
        else:
            search, size = self._by_products(), max(_QUERIES // (1 + len(self.x) // 500_000), 1)
        blocks = [known[start : start + size] for start in range(0, len(known), size)]

        def count(block: Ints) -> Floats:
            return self._block_votes(np.ascontiguousarray(rows[block]), search)

        counted = (
            in_order(count, blocks) if len(known) * self.x.size > _THREADED_CELLS else map(count, blocks)
        )
        for block, found in zip(blocks, progress(counted, "Finding neighbours", len(blocks)), strict=True):
            votes[block] = found
        return votes

    def _dimensions(self) -> float:
        """How many columns the distances really depend on."""
        variances = self.x[:: len(self.x) // 2000 + 1].var(axis=0)
        return float(variances.sum() ** 2 / (np.square(variances).sum() or 1))

    def _tally(self, count: int, rows: Ints, voters: Ints) -> Floats:
        cells = (rows * self.classes + self.codes[voters]).ravel()
        votes = np.bincount(cells, minlength=count * self.classes)
        return np.asarray(votes, dtype=float).reshape(count, -1)

    def _block_votes(self, rows: Floats, search: Callable[[Floats], Proposal] | None) -> Floats:
        if search is None:
            return self._measured_votes(rows)
        with np.errstate(all="ignore"):
            nearest, lead = search(rows)
        votes = self._tally(len(rows), np.arange(len(rows))[:, None], nearest)
        doubtful, size = np.flatnonzero(~(lead > _TIED + 1e-9)), max(_MOST_DISTANCES // len(self.x), 1)
        for start in range(0, len(doubtful), size):
            votes[doubtful[start : start + size]] = self._measured_votes(rows[doubtful[start : start + size]])
        return votes

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.x, leafsize=24, balanced_tree=False, compact_nodes=False)

    def _by_products(self) -> Callable[[Floats], Proposal]:
        """Single precision finds the groups of rows that hold the nearest, and only those are then measured."""
        (count, width), k, tile = self.x.shape, self.k, _GROUP * _TILE_GROUPS
        centre, unit = self.x.mean(axis=0), np.ptp(self.x, axis=0).max()
        table = np.zeros((-(-count // tile) * tile, width + 1), dtype=np.float32)
        table[:count, :width] = (self.x - centre) / unit
        table[:, width] = np.einsum("ij,ij->i", table, table)
        longest, table[count:, width] = float(table[:, width].max()), 1e30
        groups = np.arange(len(table)).reshape(-1, _GROUP)
        tiles = table.reshape(-1, _TILE_GROUPS, _GROUP, width + 1).swapaxes(1, 2).reshape(-1, tile, width + 1)

        def search(rows: Floats) -> Proposal:
            centred = (rows - centre) / unit
            asked = np.vstack([-2 * centred.T, np.ones(len(rows))]).astype(np.float32)
            least = np.concatenate(
                [(each @ asked).reshape(_GROUP, _TILE_GROUPS, -1).min(axis=0) for each in tiles]
            )
            chosen = groups[np.argpartition(least.T, k, axis=1)[:, : k + 1]].reshape(len(rows), -1)
            rough = (table[chosen] @ asked.T[:, :, None])[:, :, 0]
            order, lengths = np.argsort(rough, axis=1)[:, : k + 1], np.einsum("ij,ij->i", centred, centred)
            kth, following = np.take_along_axis(rough, order[:, -2:], axis=1).T + lengths
            rounding = (width + 6) * 2.0**-23 * (lengths + longest)
            return np.take_along_axis(chosen, order[:, :-1], axis=1).clip(max=count - 1), (
                following - rounding
            ) / (kth + rounding)

        return search

    def _measured_votes(self, rows: Floats) -> Floats:
        distances = cdist(rows, self.x, "sqeuclidean")
        kth = np.partition(distances, self.k - 1, axis=1)[:, self.k - 1]
        row, neighbour = np.nonzero(distances <= (kth * _TIED)[:, None])
        votes = self._tally(len(rows), row, neighbour)
        crowded = votes.sum(axis=1) > 2 * self.k - 1
        for place in np.unique(row[crowded[row] & (distances[row, neighbour] > kth[row])]):
            votes[place] = np.bincount(
                self.codes[_as_r_keeps(distances[place], self.k)], minlength=self.classes
            )
        return votes


def _by_tree(tree: KDTree, k: int, rows: Floats) -> Proposal:
    distances, nearest = map(np.asarray, tree.query(rows, k + 1))
    return nearest[:, :-1], np.square(distances[:, -1] / distances[:, -2])


def _as_r_keeps(distances: Floats, k: int) -> list[int]:
    """The voters where more rows nearly tie than R's list can hold.

    R reads the rows in order. Its list has room for 2k - 1, and gains a place for each exact tie with the kth so
    far that would have fallen off the end.
    """
    best, room, start = sorted(zip(distances[:k].tolist(), range(k), strict=True)), 2 * k - 1, k
    while start < len(distances):
        near = start + np.flatnonzero(distances[start : 4 * start] <= best[k - 1][0] * _TIED)
        for entry in zip(distances[near].tolist(), near.tolist(), strict=True):
            if entry[0] <= best[k - 1][0] * _TIED:
                insort(best, entry)
                room += len(best) > room and best[room][0] <= best[k - 1][0]
                del best[room:]
        start *= 4
    return [row for distance, row in best if distance <= best[k - 1][0] * _TIED]
