"""What the tests of a table share: their input, and R's random tables."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.hints import listing
from pystats.base.progress import progress
from pystats.errors import ArgumentError, DataError
from pystats.rng.stream import locked_stream
from pystats.stats.columns import encode, paired
from pystats.stats.counts import MOST_CELLS, Counts
from pystats.stats.table import counts_of
from pystats.stats.tests.result import data_name

ALMOST_ONE = 1 - 64 * np.finfo(float).eps


def table_to_test(**given: Any) -> tuple[Counts, str]:
    """A table and its name, from a table alone or from the columns to count."""
    first, *others = given.values()
    if all(each is None for each in others):
        counts = Counts.of(first)
        if not (np.isfinite(counts.values) & (counts.values >= 0)).all() or not counts.values.any():
            raise DataError("The table must hold counts: none missing or negative, and not all zero.")
        return counts, data_name(first, "x")
    if np.ndim(first) > 1 or any(each is None for each in others):
        raise ArgumentError(f"Pass one table alone, or a column for each of {', '.join(given)}.")
    columns = paired(**given)
    coded = [encode(column, name, MOST_CELLS) for name, column in zip(given, columns, strict=True)]
    counts = counts_of(coded, [column.name for column in columns])
    values, axes = counts.values, list(counts.axes)
    for axis, (name, column) in enumerate(zip(given, columns, strict=True)):
        seen: Any = np.moveaxis(counts.values, axis, 0).any(axis=tuple(range(1, values.ndim)))
        values, axes[axis] = values.compress(seen, axis), axes[axis][seen]
        if axis < 2 and len(axes[axis]) < 2:
            raise DataError(
                f"{name if column.name is None else column.name} must have two or more values in the complete rows, "
                f"but has {listing(axes[axis]) or 'none'}."
            )
    return Counts(values, axes), " and ".join(data_name(each, name) for name, each in given.items())


def refuse_empty_margins(counts: Counts) -> None:
    for axis, what in enumerate(["row", "column"]):
        totals = np.moveaxis(counts.values, axis, 0).sum(axis=tuple(range(1, counts.values.ndim)))
        if len(empty := counts.axes[axis][totals == 0]):
            raise DataError(
                f"The {what} {listing(empty)} of the table has no counts, so there is nothing to expect in it. "
                "Drop it, as with factor(x) before table."
            )


def whole_counts(counts: Counts) -> Any:
    if not np.allclose(counts.values, np.rint(counts.values), 0, 1e-7):
        raise DataError(
            "This test needs whole counts, and the table holds fractions. Pass counts, not shares."
        )
    return np.rint(counts.values).astype(np.int64)


def simulated_p_value(table: Any, statistic: Callable[[Floats], Floats], times: int) -> float:
    """The share of random tables with these margins whose statistic is as large."""
    rows, columns = table.sum(axis=1).tolist(), table.sum(axis=0).tolist()
    observed = statistic(table[None])[0]
    bar = observed - abs(observed) * (1 - ALMOST_ONE)
    with locked_stream() as stream:
        drawn = [
            _random_table(rows, columns, lambda: stream.uniforms(1).item())
            for _ in progress(range(times), "Simulating", times)
        ]
    return float((1 + np.count_nonzero(statistic(np.array(drawn)) >= bar)) / (times + 1))


def _random_table(rows: list[int], columns: list[int], uniform: Callable[[], float]) -> list[list[int]]:
    """Patefield's (1981) method: each cell is hypergeometric, given the cells before it."""
    left, table = list(columns), []
    for wanted in rows[:-1]:
        row, pool = [], sum(left)
        for available in left[:-1]:
            row.append(_hypergeometric(wanted, available, pool, uniform) if pool else 0)
            wanted, pool = wanted - row[-1], pool - available
        row.append(wanted)
        left = [total - taken for total, taken in zip(left, row, strict=True)]
        table.append(row)
    return [*table, left]


def _hypergeometric(draws: int, marked: int, pool: int, uniform: Callable[[], float]) -> int:
    target = uniform()
    while True:
        total = 0.0
        for count, chance in _outwards(draws, marked, pool):
            if (total := total + chance) >= target:
                return count
        target = total * uniform()  # Rounding left the total short of the draw.


def _outwards(draws: int, marked: int, pool: int) -> Iterator[tuple[int, float]]:
    """Each count with its probability: the one nearest the mean, then one higher and one lower in turn."""
    high = low = int(draws * (marked / pool) + 0.5)
    rest = pool - draws - marked
    margins, cells = (
        (draws, pool - draws, marked, pool - marked),
        (pool, high, draws - high, marked - high, rest + high),
    )
    above = below = math.exp(
        sum(math.lgamma(n + 1) for n in margins) - sum(math.lgamma(n + 1) for n in cells)
    )
    yield high, above
    while high < min(draws, marked) or low > max(0, -rest):
        if high < min(draws, marked):
            above *= (draws - high) * (marked - high) / ((high + 1) * (rest + high + 1))
            high += 1
            yield high, above
        if low > max(0, -rest):
            below *= low * (rest + low) / ((draws - low + 1) * (marked - low + 1))
            low -= 1
            yield low, below
