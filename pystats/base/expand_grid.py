"""Base R's `expand.grid`."""

import math
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.inputs import Values
from pystats.errors import ArgumentError

_MOST_ROWS = 2**31 - 1


def _named(vectors: tuple[Any, ...], named: dict[str, Any]) -> dict[Hashable, Any]:
    columns: dict[Hashable, Any] = {f"Var{place}": vector for place, vector in enumerate(vectors, 1)}
    if len(vectors) == 1 and isinstance(vectors[0], Mapping | pd.DataFrame):
        columns = dict(vectors[0].items())
    for name, vector in named.items():
        if name in columns:
            raise ArgumentError(f"expand_grid was given {name!r} twice.")
        columns[name] = vector
    return columns


def _column(name: Hashable, vector: Any, strings_as_factors: bool) -> Any:
    values = [vector] if pd.api.types.is_scalar(vector) else vector
    if np.ndim(values) != 1:
        raise ArgumentError(f"{name} must be one value or a flat sequence, not this {type(vector).__name__}.")
    column = pd.Series(values)
    if strings_as_factors and pd.api.types.infer_dtype(column) == "string":
        # expand.grid keeps the levels in the order given, where factor would sort them.
        return pd.Categorical(column, categories=column.dropna().unique())
    return column.array


@public
def expand_grid(
    *vectors: Values | Mapping[str, Values], strings_as_factors: bool = True, **named: Values
) -> pd.DataFrame:
    """Make a table with a row for each combination of some values.

    Parameters
    ----------
    *vectors
        One dict of columns' values. Or lists with no names, which become Var1, Var2 and so on.
    strings_as_factors
        Whether text becomes categories.
    **named
        The values of each column, by name.

    Returns
    -------
    DataFrame
        The first column changes fastest.

    Notes
    -----
    In R: `expand.grid(...)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.expand_grid(a=[1, 2], b=[3, 4]).to_numpy().tolist()
    [[1, 3], [2, 3], [1, 4], [2, 4]]
    """
    columns = {
        name: _column(name, values, strings_as_factors) for name, values in _named(vectors, named).items()
    }
    rows = math.prod(map(len, columns.values()))
    if rows > _MOST_ROWS:
        raise ArgumentError(
            f"The grid would have {rows:,} rows; the most is {_MOST_ROWS:,}. Use fewer values."
        )
    grid = {}
    run = 1
    for name, column in columns.items():
        cycle = np.arange(len(column) if rows else 0).repeat(run)
        grid[name] = column.take(np.tile(cycle, rows // max(len(cycle), 1)))
        run *= len(column)
    return pd.DataFrame(grid, copy=False)
