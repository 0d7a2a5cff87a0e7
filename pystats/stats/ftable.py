"""R's `ftable`: a table of many dimensions, laid out flat."""

import math
from typing import Any

import numpy as np
import pandas as pd
from rich.cells import cell_len

from pystats.base.arguments import public
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError
from pystats.printing.frames import headed
from pystats.printing.grids import pad, printable
from pystats.stats.counts import Counts, Dimensions, Table, TableSeries, cells_of, labels_of, title_of
from pystats.stats.table import table


@public
def ftable(
    *x: Values | Data, row_vars: Dimensions | None = None, col_vars: Dimensions | None = None
) -> pd.DataFrame:
    """Lay out a table of three or more dimensions flat.

    Parameters
    ----------
    *x
        A table of counts, or the columns to count.
    row_vars, col_vars
        The dimensions for the rows and the columns, by name or, as in R, by number from 1. By default the
        last one makes the columns.

    Returns
    -------
    DataFrame
        The counts, with a level of its index or columns for each dimension.

    Notes
    -----
    In R: `ftable(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.ftable(ps.xtabs("~ am + vs + cyl", ps.data("mtcars")))
          cyl  4  6  8
    am vs
    0  0       0  0 12
       1       3  4  0
    1  0       1  3  2
       1       7  0  0
    """
    is_counted = len(x) == 1 and (isinstance(x[0], Table | TableSeries) or hasattr(x[0], "heading"))
    counts = Counts.of(x[0] if is_counted else table(*x))
    every = range(len(counts.axes))
    rows = None if row_vars is None else counts.positions(row_vars, "row_vars")
    columns = None if col_vars is None else counts.positions(col_vars, "col_vars")
    if columns is None:
        columns = [every[-1]] if rows is None else [axis for axis in every if axis not in rows]
    if rows is None:
        rows = [axis for axis in every if axis not in columns]
    if not rows or not columns or set(rows) & set(columns) or not counts.values.size:
        raise ArgumentError("ftable needs one or more dimensions for its rows, and others for its columns.")
    others = [axis for axis in every if axis not in rows + columns]
    index, headings = (
        pd.MultiIndex.from_product([counts.axes[axis] for axis in side]) for side in (rows, columns)
    )
    values = (
        counts.values.transpose(rows + columns + others).reshape(len(index), len(headings), -1).sum(axis=2)
    )
    return headed(pd.DataFrame(values, index, headings), "", _layout)


def _sparse_labels(index: Any) -> list[list[str]]:
    """For each level, its title and then its labels, of which only the first of each run is written."""
    levels = []
    for level in range(index.nlevels):
        run = math.prod(len(index.unique(inner)) for inner in range(level + 1, index.nlevels))
        values = index.get_level_values(level)
        labels = ["" if place % run else label for place, label in enumerate(labels_of(values))]
        levels.append([printable(text) for text in (title_of(values), *labels)])
    return levels


def _layout(flat: pd.DataFrame) -> str:
    rows, columns = _sparse_labels(flat.index), _sparse_labels(flat.columns)
    stubs = [[""] * len(columns) + level for level in rows]
    stubs.append([level[0] for level in columns] + [""] * (len(flat) + 1))
    cells = cells_of(np.asarray(flat)).T.tolist()
    body = [[*(level[place] for level in columns), "", *own] for place, own in enumerate(cells, 1)]
    padded = []
    for place, column in enumerate([*stubs, *body]):
        width = max(map(cell_len, column))
        padded.append([pad(text, width, right=place >= len(stubs)) for text in column])
    return "\n".join(map(" ".join, zip(*padded, strict=True)))
