"""The values that an R expression can have, and how one becomes another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pystats.base.arrays import Bools, Floats, Ints
from pystats.base.collation import sort_text
from pystats.base.factors import level_label
from pystats.errors import DataError

_MOST_LABELS = 100_000
SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3_600, "days": 86_400, "weeks": 604_800}

# Rows in which to meet every level of a factor.
_USUALLY_ENOUGH = 10_000


class ValueProblem(DataError):
    """A function cannot use its arguments. The evaluator adds the name of the term."""


@dataclass(frozen=True, eq=False)
class Numeric:
    """Numbers or logicals; NaN is R's NA."""

    values: Floats
    kind: Literal["double", "integer", "logical"] = "double"
    unit: str = ""
    """ "dates" (counted in days), "times" (in seconds), or the R name of what a duration counts."""
    zone: str = "UTC"
    """Where times were read off the clock."""

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints | Bools) -> "Numeric":
        return Numeric(self.values[rows], self.kind, self.unit, self.zone)


class Uncopied(Numeric):
    """A long column where it lies, in its own type. A fit reads it block by block, and so copies no table."""

    stored: NDArray[Any]
    rows: Ints | None
    """The positions that count, if not all do."""

    def __init__(self, stored: NDArray[Any], rows: Ints | None, like: Numeric) -> None:
        vars(self).update(stored=stored, rows=rows, kind=like.kind, unit=like.unit, zone=like.zone)

    @cached_property
    def values(self) -> Floats:
        return self.write(np.empty(len(self)))

    def __len__(self) -> int:
        return len(self.stored if self.rows is None else self.rows)

    def __getitem__(self, rows: slice | Ints | Bools) -> "Uncopied":
        if self.rows is None:
            return Uncopied(self.stored[rows], None, self)
        return Uncopied(self.stored, self.rows[rows], self)

    def take(self, rows: Ints | Bools | slice) -> Numeric:
        return Numeric(self[rows].values, self.kind, self.unit, self.zone)

    def write(self, out: Floats) -> Floats:
        if self.rows is not None and self.stored.dtype == out.dtype:
            # The rows are known to exist, and "clip" is the quickest mode.
            return self.stored.take(self.rows, out=out, mode="clip")
        out[:] = self.stored if self.rows is None else self.stored.take(self.rows)
        return out


@dataclass(frozen=True, eq=False)
class Matrix:
    """Several columns of numbers, with what the function learned in making them."""

    values: Floats
    """One row of this array is one column of R's matrix, so that each is contiguous."""
    names: tuple[str, ...]
    learned: Mapping[str, Any] = field(default_factory=dict)
    """The arguments with which the function would do the same to other rows."""

    def __len__(self) -> int:
        return int(self.values.shape[1])

    def take(self, rows: Ints | Bools) -> "Matrix":
        return replace(self, values=np.ascontiguousarray(self.values[:, rows]))


@dataclass(frozen=True, eq=False)
class Factor:
    """A factor, or text whose levels are in no order yet. The code -1 is R's NA."""

    codes: Ints
    levels: Sequence[str]
    kind: Literal["factor", "ordered", "text"] = "factor"
    originals: Sequence[Any] | None = None
    """The levels as the user's data holds them, where that is not text."""

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Ints | Bools) -> "Factor":
        return replace(self, codes=self.codes[rows])

    def spread(self, per_level: Any, missing: float = np.nan) -> Any:
        """A value for each row, from a value for each level."""
        return np.append(per_level, missing)[self.codes]

    def with_levels(self, levels: Sequence[str]) -> "Factor":
        """The same values under other levels; a value outside them goes missing."""
        if list(levels) == list(self.levels):
            return self
        position = {level: place for place, level in enumerate(levels)}
        codes = self.spread(np.array([position.get(level, -1) for level in self.levels], dtype=np.intp), -1)
        originals = None
        if self.originals is not None:
            original = dict(zip(self.levels, self.originals, strict=True))
            originals = [original.get(level, level) for level in levels]
        return Factor(codes, levels, self.kind, originals)

    def seen(self) -> list[str]:
        """The levels that some row has."""
        present = np.zeros(len(self.levels) + 1, dtype=bool)
        present[self.codes[:_USUALLY_ENOUGH]] = True
        if len(self) > _USUALLY_ENOUGH and not present[:-1].all():
            present[self.codes] = True
        return [level for level, found in zip(self.levels, present.tolist(), strict=False) if found]


Value = Numeric | Matrix | Factor


def as_stored(value: Numeric | Matrix) -> NDArray[Any]:
    """The numbers, not always as doubles."""
    return value.stored if isinstance(value, Uncopied) and value.rows is None else value.values


def picked(value: Value, rows: Ints) -> Value:
    """The rows, with no copy if they can be read quickly where they lie."""
    if isinstance(value, Numeric) and (stored := as_stored(value)).flags.c_contiguous:
        return Uncopied(stored, rows, value)
    return value.take(rows)


def logical(values: Bools, missing: Bools | bool = False) -> Numeric:
    return Numeric(np.where(missing, np.nan, values), "logical")


def text(labels: Sequence[str | None]) -> Factor:
    levels = {
        label: place for place, label in enumerate(dict.fromkeys(filter(lambda x: x is not None, labels)))
    }
    codes = np.array([levels.get(label, -1) for label in labels], dtype=np.intp)
    return Factor(codes, [str(level) for level in levels], "text")


def is_missing(value: Value) -> Bools:
    if isinstance(value, Factor):
        return value.codes < 0
    missing = np.isnan(value.values)
    return np.asarray(missing.any(axis=0)) if isinstance(value, Matrix) else missing


def numbers(value: Value | None) -> Floats:
    """The value as one column of numbers."""
    if isinstance(value, Numeric):
        return value.values
    if isinstance(value, Matrix) and len(value.values) == 1:
        column: Floats = value.values[0]
        return column
    if isinstance(value, Factor):
        what = "text" if value.kind == "text" else "a factor"
        raise ValueProblem(f"it needs numbers, but got {what} (such as {next(iter(value.levels), '')!r})")
    raise ValueProblem("it needs one column of numbers")


def level_codes(value: Value) -> Ints:
    """Each row's level, for a factor or a logical with no missing value."""
    return value.codes if isinstance(value, Factor) else numbers(value).astype(np.int8)


def scalar(value: Value | float, argument: str) -> float:
    """An argument that must be one number."""
    if isinstance(value, float | int):
        return value
    if not isinstance(value, Numeric) or len(value) != 1 or not np.isfinite(value.values[0]):
        raise ValueProblem(f"{argument} must be one finite number, or TRUE or FALSE")
    return float(value.values[0])


def word(value: Value, argument: str) -> str:
    """An argument that must be one piece of text."""
    if not isinstance(value, Factor) or len(value) != 1 or value.codes[0] < 0:
        raise ValueProblem(f"{argument} must be one piece of text")
    return value.levels[int(value.codes[0])]


def as_labelled(value: Value) -> Factor:
    """The value with R's text for each row. Numbers get their levels in rising order."""
    if isinstance(value, Factor):
        return value
    codes, distinct = pd.factorize(numbers(value), sort=True)
    if len(distinct) > _MOST_LABELS:
        raise ValueProblem(
            f"it has {len(distinct):,} different numbers, and at most {_MOST_LABELS:,} can be levels"
        )
    kind = value.kind if isinstance(value, Numeric) else "double"
    originals: list[Any] = [{"logical": bool, "integer": int, "double": float}[kind](x) for x in distinct]
    if isinstance(value, Numeric) and value.unit in ("dates", "times"):
        seconds = distinct * SECONDS_IN["days"] if value.unit == "dates" else distinct
        moments = pd.to_datetime(seconds, unit="s", utc=True).tz_convert(value.zone).tz_localize(None)
        originals = list(moments.date if value.unit == "dates" else moments)
    labels = [_label(original) for original in originals]
    # Two doubles that print alike are one level.
    first = dict(zip(reversed(labels), reversed(originals), strict=True))
    levels = list(dict.fromkeys(labels))
    return replace(Factor(codes, labels).with_levels(levels), originals=[first[level] for level in levels])


def _label(value: Any) -> str:
    too_large_for_r = isinstance(value, int) and abs(value) >= 2**31
    return level_label(float(value) if too_large_for_r else value)


def as_factor(value: Value) -> Factor:
    """R's `as.factor`: text gets its levels in R's order, and a factor stays as it is."""
    labelled = as_labelled(value)
    if labelled.kind != "text":
        return labelled
    return replace(labelled.with_levels(sort_text(labelled.seen())), kind="factor")


def labels_of(value: Value) -> list[str | None]:
    """R's `as.character`, for a short vector such as `levels=`."""
    labelled = as_labelled(value)
    return [labelled.levels[code] if code >= 0 else None for code in labelled.codes.tolist()]


def common_length(*values: Value) -> int:
    lengths = {len(value) for value in values} - {1}
    if len(lengths) > 1:
        # R would recycle the shorter, which is nearly always a slip such as x == c("a", "b").
        sizes = " and ".join(f"{length:,}" for length in sorted(lengths))
        raise ValueProblem(
            f"its parts have different lengths ({sizes}). To test for several values, use %in%"
        )
    return lengths.pop() if lengths else 1


def agree(ours: Floats, theirs: Floats, slack: float = 0.0) -> bool:
    """Whether two arrays differ only by rounding, judged against their largest value."""
    size = np.abs(theirs[np.isfinite(theirs)]).max(initial=0.0)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, 0, 1e-8 * size + slack, equal_nan=True)


def same_values(ours: Value, theirs: Value) -> bool:
    if isinstance(ours, Factor) or isinstance(theirs, Factor):
        return (
            isinstance(ours, Factor)
            and isinstance(theirs, Factor)
            and np.array_equal(ours.with_levels(theirs.levels).codes, theirs.codes)
        )
    return agree(np.atleast_2d(ours.values), np.atleast_2d(theirs.values))


def keeps_levels(factors: list[Factor], rows: Ints) -> bool:
    """Whether the rows hold every level of every factor."""
    return all(len(factor.take(rows).seen()) == len(factor.levels) for factor in factors)
