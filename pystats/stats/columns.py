"""The columns that tables, tests and metrics read: checked, paired row by row, and coded as integers."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.base.frames import as_series, is_dask
from pystats.base.hints import listing
from pystats.base.levels import sort_levels
from pystats.base.missing import floats_of
from pystats.errors import ArgumentError, DataError

Column: TypeAlias = "pd.Series[Any]"

MOST_CLASSES = 1_000
_NO_INDEX = "pystats_no_index"


def as_column(values: Any, argument: str) -> Column:
    """One column as a Series. One made from a list or array remembers that its index means nothing."""
    if isinstance(values, pd.Series):
        return values
    if is_dask(values):
        raise ArgumentError(f"This needs {argument} in memory. Pass {argument}.compute().")
    if isinstance(values, pd.DataFrame):
        raise ArgumentError(
            f"{argument} must be one column, not a frame. Pick one of {listing(values.columns)}."
        )
    is_sequence = pd.api.types.is_list_like(values) and not isinstance(values, Mapping | Set)
    if not is_sequence or getattr(values, "ndim", 1) != 1 or hasattr(values, "columns"):
        shape = f" of shape {values.shape}" if hasattr(values, "shape") else ""
        raise ArgumentError(f"{argument} must be one column of values, not {type(values).__name__}{shape}.")
    column = as_series(values, argument)
    column.attrs[_NO_INDEX] = True
    return column


def derived(values: Any, source: Column) -> Column:
    """New values for the rows of `source`."""
    column: Column = pd.Series(values, index=source.index, name=source.name, copy=False)
    if _NO_INDEX in source.attrs:
        column.attrs[_NO_INDEX] = True
    return column


def _has_index(column: Column) -> bool:
    return not (_NO_INDEX in column.attrs and column.index.equals(pd.RangeIndex(len(column))))


def paired(**values: Any) -> list[Column]:
    """The arguments as columns whose rows correspond. Nothing is ever realigned."""
    columns = {name: as_column(value, name) for name, value in values.items()}
    if len({len(column) for column in columns.values()}) > 1:
        lengths = " and ".join(f"{name} has {len(column):,}" for name, column in columns.items())
        raise DataError(f"The lengths differ: {lengths} values. They must come from the same rows.")
    indexes = {name: column.index for name, column in columns.items() if _has_index(column)}
    names = list(indexes)
    for name in names[1:]:
        if not indexes[name].equals(indexes[names[0]]):
            raise DataError(
                f"{names[0]} and {name} have different indexes, so their rows may not correspond. "
                "Take both from the same rows, or pass one with .to_numpy() to pair them by position."
            )
    return list(columns.values())


def numbers_in(column: Column, argument: str) -> Floats:
    """The values as floats, NaN where missing. Text is refused even if it spells numbers."""
    kind = pd.api.types.infer_dtype(column)
    numeric = ("floating", "integer", "mixed-integer-float", "decimal", "boolean")
    if kind not in numeric and column.notna().any():
        raise DataError(
            f"{argument} must hold numbers, not {kind} values like {listing(column.dropna()[:2])}."
        )
    return floats_of(column)


def label_key(label: Any) -> str:
    """What labels are matched by, so that 1, 1.0, True and "1" are one class."""
    return level_label(float(label) if isinstance(label, int | np.number | np.bool_) else label)


@dataclass(frozen=True)
class Coded:
    """A column as positions in its levels, -1 where missing. A categorical's levels are `declared`."""

    codes: Ints
    levels: list[Any]
    declared: bool


def _zero_one(column: Column) -> Coded | None:
    """Code the commonest kind of column without hashing it."""
    if not isinstance(column.dtype, np.dtype) or column.dtype.kind not in "biuf":
        return None
    values = column.to_numpy()
    ones = values == 1
    count = np.count_nonzero(ones)
    if not 0 < count < len(values) or count + np.count_nonzero(values == 0) < len(values):
        return None
    return Coded(ones.view(np.int8), np.array([0, 1], values.dtype).tolist(), declared=False)


def encode(column: Column, argument: str, most: int = MOST_CLASSES) -> Coded:
    """Code a column by the levels that R's `factor` would give it."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        _check_count(column.dtype.categories, argument, most)
        return Coded(pd.Categorical(column.array).codes, column.dtype.categories.tolist(), declared=True)
    if quick := _zero_one(column):
        return quick
    try:
        codes, distinct = pd.factorize(column)
    except TypeError:
        raise DataError(f"{argument} must hold one label in each row, not lists.") from None
    _check_count(distinct, argument, most)
    seen = distinct.tolist()
    levels = sort_levels(seen)
    if levels != seen:
        place = {level: position for position, level in enumerate(levels)}
        codes = np.array([*(place[value] for value in seen), -1])[codes]
    return Coded(codes, levels, declared=False)


def _check_count(distinct: "pd.Index[Any]", argument: str, most: int) -> None:
    if len(distinct) > most:
        raise DataError(
            f"{argument} has {len(distinct):,} different values, and the limit is {most:,}. "
            "If they are probabilities, make classes of them with threshold()."
        )


def cross_count(*columns: Coded, weights: Floats | None = None) -> Ints:
    """Count each combination of levels. Position 0 on each axis counts the missing values."""
    shape = tuple(len(column.levels) + 1 for column in columns)
    size = int(np.prod(shape))
    cells: Ints = np.zeros(len(columns[0].codes), dtype=np.int8 if size < 128 else np.intp)
    for column, extent in zip(columns, shape, strict=True):
        cells *= extent
        cells += column.codes
        cells += 1
    return np.bincount(cells, weights, minlength=size).reshape(shape)
