"""The votes of each row's nearest neighbours, with R's rule for tied distances.

A quick search proposes the k + 1 nearest. Where the last two are clearly apart, the first k vote. Any other row is
measured against all the training rows: by a matrix product, or in R's arithmetic where rounding could matter.
"""

from bisect import insort
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from pystats.base.arrays import Floats, Ints
from pystats.base.progress import progress
from pystats.base.threads import in_order, quiet_blas

# Squared distances within this ratio of the kth are tied with it.
_TIED = 1 + 1e-4
_FEW_ROWS, _FEW_CELLS, _THREADED_CELLS = 1_500, 400_000, 30_000_000
_MOST_DISTANCES, _CACHED_DISTANCES = 2**20, 2**16
_TREE_DIMENSIONS = 9
_GROUP, _TILE_GROUPS, _QUERIES = 16, 128, 128

Proposal = tuple[Ints, Floats]
"""Each row's k nearest in order; and for each, the ratio of the next squared distance to its own, or less."""


@dataclass(frozen=True, eq=False)
class Neighbours:
    x: Floats
    codes: Ints
    classes: int
    k: int

    def votes(self, rows: Floats, ks: Sequence[int]) -> Floats:
        """For each k up to the model's own, a column for each class; NaN for a row with a missing value."""
        votes = np.full((len(ks), len(rows), self.classes), np.nan)
        known = np.flatnonzero(np.isfinite(rows.sum(axis=1)))
        search: Callable[[Floats], Proposal] | None
        if len(known) * self.x.size <= _FEW_CELLS or len(self.x) <= max(2 * _GROUP * (self.k + 1), _FEW_ROWS):
            search, size = None, max(_CACHED_DISTANCES // len(self.x), 8)
        elif self._dimensions() <= _TREE_DIMENSIONS:
            search, size = partial(_by_tree, self._tree, self.k), max(8 * _QUERIES // (1 + self.k // 100), 1)
        else:
            search, size = self._by_products(), max(_QUERIES // (1 + len(self.x) // 500_000), 1)
        blocks = [known[start : start + size] for start in range(0, len(known), size)]

        def count(block: Ints) -> Floats:
            return self._block_votes(np.ascontiguousarray(rows[block]), search, ks)

        each = in_order if len(known) * self.x.size > _THREADED_CELLS else map
        with quiet_blas(self.x.size):
            counted = progress(each(count, blocks), "Finding neighbours", len(blocks))
            for block, found in zip(blocks, counted, strict=True):
                votes[:, block] = found
        return votes

    def _dimensions(self) -> float:
        """How many columns the distances really depend on."""
        variances = self.x[:: len(self.x) // 2000 + 1].var(axis=0)
        return float(variances.sum() ** 2 / (np.square(variances).sum() or 1))

    def _tally(self, count: int, rows: Ints, voters: Ints) -> Floats:
        cells = (rows * self.classes + self.codes[voters]).ravel()
        votes = np.bincount(cells, minlength=count * self.classes)
        return np.asarray(votes, dtype=float).reshape(count, -1)

    def _block_votes(
        self, rows: Floats, search: Callable[[Floats], Proposal] | None, ks: Sequence[int]
    ) -> Floats:
        if search is None:
            return self._measured_votes(rows, ks)
        with np.errstate(all="ignore"):
            nearest, leads = search(rows)
        votes = np.array([self._tally(len(rows), np.arange(len(rows))[:, None], nearest[:, :k]) for k in ks])
        doubtful = np.flatnonzero(~(leads[:, np.subtract(ks, 1)] > _TIED + 1e-9).all(axis=1))
        size = max(_MOST_DISTANCES // len(self.x), 1)
        for start in range(0, len(doubtful), size):
            some = doubtful[start : start + size]
            votes[:, some] = self._measured_votes(rows[some], ks)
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
            distances = np.take_along_axis(rough, order, axis=1) + lengths[:, None]
            rounding = (width + 6) * 2.0**-23 * (lengths[:, None] + longest)
            leads = (distances[:, 1:] - rounding) / (distances[:, :-1] + rounding)
            return np.take_along_axis(chosen, order[:, :-1], axis=1).clip(max=count - 1), leads

        return search

    @cached_property
    def _centred(self) -> tuple[Floats, Floats]:
        """The mean; and under the centred columns, each row's squared length and a row of ones."""
        centre, table = self.x.mean(axis=0), np.ones((self.x.shape[1] + 2, len(self.x)))
        centred = np.subtract(self.x.T, centre[:, None], out=table[:-2])
        table[-2] = np.einsum("ij,ij->j", centred, centred)
        return centre, table

    @np.errstate(all="ignore")
    def _measured_votes(self, rows: Floats, ks: Sequence[int]) -> Floats:
        centre, table = self._centred
        centred = rows - centre
        lengths = np.einsum("ij,ij->i", centred, centred)
        distances = np.column_stack([-2 * centred, np.ones(len(rows)), lengths]) @ table
        rounding = (len(table) + 6) * 2.0**-50 * (lengths + table[-2].max())
        least = np.sort(np.partition(distances, self.k - 1, axis=1)[:, : self.k], axis=1)
        close = np.flatnonzero(distances <= (least[:, -1] * _TIED + rounding)[:, None])
        (row, neighbour), distance = np.divmod(close, len(self.x)), distances.take(close)
        votes = np.empty((len(ks), len(rows), self.classes))
        for found, k in zip(votes, ks, strict=True):
            beyond = distance - (least[:, k - 1] * _TIED)[row]
            found[:] = self._tally(len(rows), row[beyond <= 0], neighbour[beyond <= 0])
            count = found.sum(axis=1)
            doubtful = (count < k) | (count > 2 * k - 1)
            doubtful[row[~(np.abs(beyond) > rounding[row])]] = True
            if doubtful.any():
                found[doubtful] = self._exact_votes(rows[doubtful], k)
        return votes

    def _exact_votes(self, rows: Floats, k: int) -> Floats:
        distances = cdist(rows, self.x, "sqeuclidean")
        kth = np.partition(distances, k - 1, axis=1)[:, k - 1]
        row, neighbour = np.nonzero(distances <= (kth * _TIED)[:, None])
        votes = self._tally(len(rows), row, neighbour)
        crowded = votes.sum(axis=1) > 2 * k - 1
        for place in np.unique(row[crowded[row] & (distances[row, neighbour] > kth[row])]):
            votes[place] = np.bincount(self.codes[_as_r_keeps(distances[place], k)], minlength=self.classes)
        return votes


def _by_tree(tree: KDTree, k: int, rows: Floats) -> Proposal:
    distances, nearest = map(np.asarray, tree.query(rows, k + 1))
    return nearest[:, :-1], np.square(distances[:, 1:] / distances[:, :-1])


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
