"""dplyr's `slice_sample`, and the older `sample_n` and `sample_frac`."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame, column_of
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError, DataError
from pystats.rng.arguments import exact_count, number, numbers
from pystats.rng.sampling import sample_positions


@public
def slice_sample(
    data: Data,
    *,
    n: int | None = None,
    prop: float | None = None,
    by: str | Sequence[str] | None = None,
    weight_by: Values | str | None = None,
    replace: bool = False,
) -> pd.DataFrame:
    """Draw rows of a table at random.

    Parameters
    ----------
    data
        The table.
    n, prop
        How many rows, or what share of them, rounded down. A negative one says how many to leave out. By
        default one row.
    by
        Columns whose groups are each sampled, in the order in which they first appear. To match R's
        `group_by`, sort by them first, with `kind="stable"`.
    weight_by
        A weight for each row, or a column's name.
    replace
        Whether a row can be drawn again.

    Returns
    -------
    DataFrame
        The rows drawn, under their own index.

    Notes
    -----
    In R: `dplyr::slice_sample(data, n = 5)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> list(ps.slice_sample(ps.data("iris"), n=3).index)
    [67, 128, 42]
    """
    if n is not None and prop is not None:
        raise ArgumentError("Pass n or prop, not both.")
    amount = number("prop", prop) if prop is not None else exact_count("n", 1 if n is None else n, -(2**31))

    def size(rows: int) -> int:
        count = math.floor(abs(amount) * (1 if prop is None else rows))
        return max(rows - count, 0) if amount < 0 else count if replace else min(count, rows)

    return _drawn(as_frame(data), size, by, weight_by, replace)


@public
def sample_n(
    data: Data, size: int, replace: bool = False, weight: Values | str | None = None
) -> pd.DataFrame:
    """Draw so many rows of a table at random.

    Parameters
    ----------
    data
        The table.
    size
        How many rows.
    replace
        Whether a row can be drawn again.
    weight
        A weight for each row, or a column's name.

    Returns
    -------
    DataFrame
        The rows drawn, under their own index.

    Notes
    -----
    In R: `dplyr::sample_n(data, size)`.

    Examples
    --------
    >>> import pystats as ps
    >>> len(ps.sample_n(ps.data("iris"), 3))
    3
    """
    return _drawn(as_frame(data), lambda _: size, None, weight, replace)


@public
def sample_frac(
    data: Data, size: float = 1, replace: bool = False, weight: Values | str | None = None
) -> pd.DataFrame:
    """Draw a share of the rows of a table at random.

    Parameters
    ----------
    data
        The table.
    size
        The share. The count is rounded to the nearest, where `slice_sample` rounds down.
    replace
        Whether a row can be drawn again.
    weight
        A weight for each row, or a column's name.

    Returns
    -------
    DataFrame
        The rows drawn, under their own index.

    Notes
    -----
    In R: `dplyr::sample_frac(data, size)`.

    Examples
    --------
    >>> import pystats as ps
    >>> len(ps.sample_frac(ps.data("mtcars"), 0.8))
    26
    """
    return _drawn(as_frame(data), lambda rows: round(number("size", size) * rows), None, weight, replace)


def _drawn(
    table: pd.DataFrame, size: Callable[[int], int], by: Any, weight: Any, replace: bool
) -> pd.DataFrame:
    if isinstance(weight, pd.Series) and not weight.index.equals(table.index):
        raise DataError("The weights have another index than the data, so their rows may not correspond.")
    if weight is not None:
        weight = numbers("The weights", column_of(table, weight) if isinstance(weight, str) else weight)
        if len(weight) != len(table):
            raise ArgumentError(f"There are {len(weight):,} weights for {len(table):,} rows.")
    groups: Sequence[Any] = [np.arange(len(table))]
    if by is not None and len(table):
        # As in dplyr, the groups take their turns in the order in which they first appear.
        keys = [column_of(table, name) for name in ([by] if isinstance(by, str) else by)]
        codes = pd.factorize(table.groupby(keys, sort=False, dropna=False, observed=True).ngroup())[0]
        groups = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
    chosen = [
        rows[sample_positions(len(rows), size(len(rows)), replace, None if weight is None else weight[rows])]
        for rows in groups
    ]
    return table.take(np.concatenate(chosen))
