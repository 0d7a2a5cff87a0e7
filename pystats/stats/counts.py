"""Tables of counts with any number of dimensions, in pandas objects that print as R prints them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pystats.base.factors import level_label
from pystats.base.hints import listing, nearest
from pystats.base.inputs import Values
from pystats.base.numbers import format_numbers
from pystats.base.printout import preformatted
from pystats.errors import ArgumentError, DataError
from pystats.printing.frames import from_parts
from pystats.printing.grids import matrix_lines, printable, vector_lines

MOST_CELLS = 50_000_000
_MOST_SHOWN = 99_999

AnyTable: TypeAlias = "pd.Series[Any] | pd.DataFrame"
TableLike: TypeAlias = Values | pd.DataFrame
Dimensions: TypeAlias = int | str | Sequence[int | str]


def labels_of(axis: "pd.Index[Any]") -> list[str]:
    return ["<NA>" if pd.isna(label) is True else level_label(label) for label in axis]


def title_of(axis: "pd.Index[Any]") -> str:
    return "" if axis.name is None else str(axis.name)


def cells_of(values: NDArray[Any]) -> NDArray[Any]:
    """As text, all in one format. Counts are never written as 1e+05."""
    if values.dtype.kind in "iu":
        width = max(len(str(values.max())), len(str(values.min())))
        texts = [str(count).rjust(width) for count in values.ravel().tolist()]
    else:
        texts = [text.replace(" NA", "NA").replace("NA", "NaN") for text in format_numbers(values.ravel())]
    return np.array(texts, dtype=object).reshape(values.shape)


@dataclass(frozen=True, eq=False)
class Counts:
    values: NDArray[Any]
    axes: list["pd.Index[Any]"]

    @classmethod
    def of(cls, table: Any, argument: str = "x") -> "Counts":
        """From any table of ours, a frame, a Series, or nested lists."""
        axes: list[pd.Index[Any]] | None = None
        if isinstance(table, pd.DataFrame) and (table.index.nlevels > 1 or table.columns.nlevels > 1):
            cells = product(_as_tuples(table.index), _as_tuples(table.columns))
            names = [*table.index.names, *table.columns.names]
            index = pd.MultiIndex.from_tuples([row + column for row, column in cells], names=names)
            table = pd.Series(table.to_numpy().ravel(), index)
        if isinstance(table, pd.DataFrame):
            axes = [table.index, table.columns]
        elif isinstance(table, pd.Series) and table.index.nlevels > 1:
            axes = [table.index.unique(level) for level in range(table.index.nlevels)]
            if not table.index.is_unique:
                raise DataError(f"{argument} has the same labels twice, so it is not a table.")
            whole = pd.MultiIndex.from_product(axes)
            table = table.reindex(whole, fill_value=0).to_numpy().reshape([len(axis) for axis in axes])
        elif isinstance(table, pd.Series):
            axes = [table.index]
        try:
            values = np.asarray(table)
            if values.dtype.kind not in "iuf":
                values = np.asarray(pd.to_numeric(values.astype(object).ravel()), float).reshape(values.shape)
        except (TypeError, ValueError):
            raise DataError(
                f"{argument} must be a table of numbers. Count the values first, with table()."
            ) from None
        if not values.ndim:
            raise ArgumentError(f"{argument} must be a table, not one number.")
        return cls(values, axes or [pd.RangeIndex(size) for size in values.shape])

    def positions(self, chosen: Dimensions, argument: str) -> list[int]:
        """Dimensions by name or, as in R, by number from 1."""
        titles, places = [title_of(axis) for axis in self.axes], []
        for each in [chosen] if isinstance(chosen, int | np.integer | str) else chosen:
            if isinstance(each, str) and each in titles:
                places.append(titles.index(each))
            elif isinstance(each, int | np.integer) and 1 <= each <= len(titles):
                places.append(int(each) - 1)
            else:
                named = f", or named {listing(filter(None, titles))}" if any(titles) else ""
                raise ArgumentError(
                    f"{argument} cannot be {each!r}. As in R, the dimensions are numbered from 1 (the rows) to "
                    f"{len(titles)}{named}.{nearest(each, titles)}"
                )
        if len(set(places)) < len(places):
            raise ArgumentError(f"{argument} names a dimension twice.")
        return places

    def as_table(self) -> Any:
        if len(self.axes) == 2:
            return Table(self.values, self.axes[0], self.axes[1])
        index = self.axes[0] if len(self.axes) == 1 else pd.MultiIndex.from_product(self.axes)
        return TableSeries(self.values.ravel(), index)

    def __str__(self) -> str:
        if not self.values.size:
            return f"< table of extent {' x '.join(map(str, self.values.shape))} >"
        cells, labels = cells_of(self.values), [labels_of(axis) for axis in self.axes]
        cells[np.isnan(self.values)] = " " * len(cells.flat[0])
        titles = [title_of(axis) for axis in self.axes]
        if len(labels) == 1:
            return "\n".join([printable(titles[0]), *vector_lines(labels[0], cells.tolist())])
        lines = []
        for backwards in np.ndindex(cells.shape[:1:-1]):
            place = backwards[::-1]
            grid = matrix_lines(cells[:, :, *place].T.tolist(), labels[0], labels[1], (titles[0], titles[1]))
            layer = (f"{titles[axis]} = {labels[axis][at]}" for axis, at in enumerate(place, 2))
            lines += [printable(f", , {', '.join(layer)}"), "", *grid, ""] if place else grid
        return "\n".join(lines)


def _as_tuples(index: "pd.Index[Any]") -> list[tuple[Any, ...]]:
    return list(index) if index.nlevels > 1 else [(label,) for label in index]


def check_cells(sizes: Sequence[int]) -> None:
    if (cells := math.prod(sizes)) > MOST_CELLS:
        raise DataError(f"The table would have {cells:,} cells, and the limit is {MOST_CELLS:,}.")


def _prints_as_table(table: Any) -> bool:
    kinds = [table.dtype] if table.ndim == 1 else table.dtypes
    is_numeric = all(isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in kinds)
    return is_numeric and table.size <= _MOST_SHOWN and table.index.is_unique


class TableSeries(pd.Series):  # type: ignore[type-arg, unused-ignore]
    """The counts of one column, or of three or more under a MultiIndex."""

    @property
    def _constructor(self) -> type["TableSeries"]:
        return TableSeries

    def _constructor_from_mgr(self, mgr: Any, axes: Any) -> Any:
        return from_parts(TableSeries, mgr, axes)

    def __repr__(self) -> str:
        index = self.index
        is_whole = math.prod(len(index.unique(level)) for level in range(index.nlevels)) == len(self)
        return str(Counts.of(self)) if _prints_as_table(self) and is_whole else repr(pd.Series(self))

    def _repr_html_(self) -> str:
        return preformatted(repr(self))


class Table(pd.DataFrame):
    """The counts of two columns."""

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return Table

    def _constructor_from_mgr(self, mgr: Any, axes: Any) -> Any:
        return from_parts(Table, mgr, axes)

    def __repr__(self) -> str:
        is_plain = self.index.nlevels == self.columns.nlevels == 1
        return str(Counts.of(self)) if is_plain and _prints_as_table(self) else repr(pd.DataFrame(self))

    @property
    def table(self) -> "Table":
        """The counts themselves, where R has `conf_mat(...)$table`."""
        return self
