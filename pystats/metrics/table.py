"""R's `table`: counts in a pandas object that prints as R prints it."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.factors import level_label
from pystats.base.hints import choice
from pystats.base.inputs import Values
from pystats.errors import ArgumentError, CallError, DataError
from pystats.metrics.columns import cross_count, encode, paired
from pystats.printing.grids import matrix_lines, vector_lines

MOST_CELLS = 50_000_000


def _names(index: "pd.Index[Any]") -> list[str]:
    return ["<NA>" if pd.isna(label) is True else level_label(label) for label in index]


def _title(index: "pd.Index[Any]") -> str:
    return "" if index.name is None else str(index.name)


class OneWayTable(pd.Series):
    """The counts of one column. Anything computed from it is a plain Series."""

    def __repr__(self) -> str:
        if self.empty:
            return "< table of extent 0 >"
        return "\n".join(
            [_title(self.index), *vector_lines(_names(self.index), list(map(level_label, self)))]
        )


class Table(pd.DataFrame):
    """The counts of two columns. Anything computed from it is a plain frame."""

    def __repr__(self) -> str:
        if self.empty:
            return "< table of extent {} x {} >".format(*self.shape)
        columns = [list(map(level_label, column)) for _, column in self.items()]
        width = max(len(cell) for column in columns for cell in column)
        columns = [[cell.rjust(width) for cell in column] for column in columns]
        titles = (_title(self.index), _title(self.columns))
        return "\n".join(matrix_lines(columns, _names(self.index), _names(self.columns), titles))

    @property
    def table(self) -> "Table":
        """The counts themselves, where R has `conf_mat(...)$table`."""
        return self


@public
def table(
    *columns: Values, use_na: str = "no", dnn: Sequence[str] | str | None = None, **named: Values
) -> Any:
    """Count each value of one column, or each pair of values of two.

    Parameters
    ----------
    *columns
        One or two columns.
    use_na
        Whether to count missing values: "no", "ifany" or "always".
    dnn
        Headings for the rows and the columns. By default the names of the Series.
    **named
        Columns with their headings, as in `table(Predicted=a, Actual=b)`.

    Returns
    -------
    Series or DataFrame
        The counts. They print as R's do.

    Notes
    -----
    In R: `table(x, y)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.table(["a", "b", "b"]).to_dict()
    {'a': 1, 'b': 2}
    """
    use_na = choice("use_na", use_na, ("no", "ifany", "always"))
    for name, value in named.items():
        if name == "exclude" or not pd.api.types.is_list_like(value):
            raise CallError(f"table has no argument {name}=. Its options are use_na and dnn.")
    given: list[tuple[Hashable, Any]]
    if len(columns) == 1 and isinstance(columns[0], pd.DataFrame | Mapping):
        given = list(columns[0].items())
    else:
        given = [(column.name if isinstance(column, pd.Series) else None, column) for column in columns]
    given += named.items()
    if len(given) not in (1, 2):
        raise ArgumentError(
            f"table takes one or two columns, not {len(given)}. For more, use value_counts()."
        )
    titles = [name for name, _ in given] if dnn is None else [dnn] if isinstance(dnn, str) else list(dnn)
    if len(titles) != len(given):
        raise ArgumentError(f"dnn needs one name for each column, {len(given)} in all, not {len(titles)}.")

    arguments = {f"column {place}": column for place, (_, column) in enumerate(given, 1)}
    coded = [
        encode(column, argument, MOST_CELLS)
        for argument, column in zip(arguments, paired(**arguments), strict=True)
    ]
    cells = int(np.prod([len(column.levels) for column in coded]))
    if cells > MOST_CELLS:
        raise DataError(f"The table would have {cells:,} cells, and the limit is {MOST_CELLS:,}.")
    counts, axes = cross_count(*coded), []
    has_missing = [counts.take(0, axis).any() for axis in range(len(coded))]
    for axis, (column, title) in enumerate(zip(coded, titles, strict=True)):
        with_na = use_na == "always" or (use_na == "ifany" and bool(has_missing[axis]))
        places, labels = list(range(1, len(column.levels) + 1)), column.levels
        counts = counts.take([*places, 0] if with_na else places, axis)
        axes.append(pd.Index([*labels, np.nan] if with_na else labels, name=title))
    return OneWayTable(counts, axes[0]) if len(axes) == 1 else Table(counts, axes[0], axes[1])
