"""Truth against estimate as raw counts, from columns in memory or from Dask partitions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pystats.base.arrays import Ints
from pystats.base.frames import is_dask
from pystats.base.hints import listing
from pystats.base.levels import common_levels
from pystats.base.provenance import memory_of
from pystats.errors import ArgumentError, DataError
from pystats.stats.columns import Coded, cross_count, encode, paired


@dataclass(frozen=True)
class Labels:
    """A column's levels, those of them that occur, and whether a categorical declared them."""

    levels: list[Any]
    seen: list[Any]
    declared: bool

    @classmethod
    def of(cls, coded: Coded, counts: Ints) -> "Labels":
        seen = [level for level, count in zip(coded.levels, counts, strict=True) if count]
        return cls(coded.levels, seen, coded.declared)


@dataclass(frozen=True)
class Tally:
    """Counts by the truth's and the estimate's own levels, before the two are matched."""

    truth: Labels
    estimate: Labels
    counts: Ints
    rows: int
    model_classes: Sequence[Any] | None


def tally(truth: Any, estimate: Any) -> Tally:
    """Count each pair of labels, leaving out rows where either is missing."""
    if not (is_dask(truth) or is_dask(estimate)):
        return _tally_block(truth, estimate)
    if not (is_dask(truth) and is_dask(estimate)):
        raise ArgumentError("Only one of truth and estimate is a Dask Series. Call .compute() on it.")
    if truth.npartitions != estimate.npartitions:
        raise DataError(
            f"truth has {truth.npartitions} partitions and estimate has {estimate.npartitions}, "
            "so their rows may not correspond. Take both from the same Dask frame."
        )
    import dask

    # Dask's optimiser would merge the partitions of a column read alone from Parquet, and they would no longer pair.
    pairs = zip(*(column.to_delayed(optimize_graph=False) for column in (truth, estimate)), strict=True)
    parts = dask.compute(*(dask.delayed(_tally_block)(*pair) for pair in pairs))
    known = [column.dtype == "category" and column.cat.known for column in (truth, estimate)]
    return _merge([part for part in parts if part.rows] or [parts[0]], known)


def _tally_block(truth: Any, estimate: Any) -> Tally:
    truth, estimate = paired(truth=truth, estimate=estimate)
    actual, predicted = encode(truth, "truth"), encode(estimate, "estimate")
    fractions = [level for level in predicted.levels if isinstance(level, float) and level % 1]
    if fractions and not predicted.declared and not set(fractions) <= set(actual.levels):
        raise DataError(
            f"estimate must hold classes, not numbers like {listing(fractions[:2])}. "
            "Make classes of probabilities with threshold()."
        )
    counts = cross_count(actual, predicted)
    return Tally(
        Labels.of(actual, counts[1:].sum(axis=1)),
        Labels.of(predicted, counts[:, 1:].sum(axis=0)),
        counts[1:, 1:],
        len(truth),
        memory_of(estimate).classes,
    )


def _merge_labels(parts: list[Labels], is_known: bool) -> Labels:
    seen = {level for part in parts for level in part.seen}
    levels = parts[0].levels if is_known else common_levels([part.levels for part in parts])
    return Labels(levels, [level for level in levels if level in seen], any(part.declared for part in parts))


def _merge(parts: list[Tally], known: list[bool]) -> Tally:
    truth = _merge_labels([part.truth for part in parts], known[0])
    estimate = _merge_labels([part.estimate for part in parts], known[1])
    counts = np.zeros((len(truth.levels), len(estimate.levels)), dtype=np.int64)
    for part in parts:
        rows = [truth.levels.index(level) for level in part.truth.levels]
        columns = [estimate.levels.index(level) for level in part.estimate.levels]
        counts[np.ix_(rows, columns)] += part.counts
    memories = {tuple(part.model_classes or ()) for part in parts if part.counts.any()}
    classes = memories.pop() if len(memories) == 1 else ()
    return Tally(truth, estimate, counts, sum(part.rows for part in parts), classes or None)
