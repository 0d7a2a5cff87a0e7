"""R's `cor`."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.frames import as_frame
from pystats.base.hints import choice, listing
from pystats.base.inputs import Data, Values
from pystats.base.progress import progress
from pystats.errors import ArgumentError, DataError, warn
from pystats.printing.frames import NumberFrame
from pystats.stats.columns import as_column, paired

_USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")


@public
def cor(
    x: Values | Data, y: Values | Data | None = None, use: str = "everything", method: str = "pearson"
) -> Any:
    """Correlations between columns of numbers.

    Parameters
    ----------
    x, y
        Two columns, or one table, or two tables.
    use
        With "everything", a column with a missing value has missing correlations. "complete.obs" leaves out
        incomplete rows, "pairwise.complete.obs" does so pair by pair, and "all.obs" stops.
    method
        "pearson", "spearman" or "kendall".

    Returns
    -------
    float or DataFrame
        One number for two columns, and otherwise a matrix.

    Notes
    -----
    In R: `cor(x, y)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.cor(ps.data("mtcars")[["mpg", "wt"]])
               mpg         wt
    mpg  1.0000000 -0.8676594
    wt  -0.8676594  1.0000000
    """
    use = choice("use", use.replace("_", ".") if isinstance(use, str) else use, _USES)
    method = choice("method", method, ("pearson", "kendall", "spearman"))
    left, right = _as_table(x, "x"), None if y is None else _as_table(y, "y")
    if right is None and not _is_table(x):
        raise ArgumentError("cor needs a table of numbers, or two columns.")
    if right is not None:
        paired(x=_rows_of(x, left), y=_rows_of(y, right))
    columns = np.vstack([_numbers(table) for table in (left, right) if table is not None])
    firsts, seconds = slice(left.shape[1]), slice(0 if right is None else left.shape[1], None)
    gaps = np.isnan(columns) if np.isnan(columns.sum()) else None
    if gaps is not None and use == "all.obs":
        raise DataError('There are missing values. Pass use="complete.obs" to leave out their rows.')
    if gaps is not None and use in ("complete.obs", "na.or.complete"):
        columns, gaps = columns[:, ~gaps.any(axis=0)], None
        if use == "complete.obs" and not columns.shape[1]:
            raise DataError('No row is complete. Try use="pairwise.complete.obs".')
    by_pair = gaps is not None and use == "pairwise.complete.obs"
    with np.errstate(all="ignore"):
        found = (_pair_by_pair if by_pair or method == "kendall" else _all_at_once)(
            columns, firsts, seconds, method, by_pair
        )
    names = [*left.columns, *(() if right is None else right.columns)]
    if columns.shape[1] > 1:
        flat = np.fmax.reduce(columns, axis=1) == np.fmin.reduce(columns, axis=1)
        if constant := [name for name, is_flat in zip(names, flat, strict=True) if is_flat]:
            warn(f"the standard deviation is zero in {listing(constant)}, so those correlations are missing.")
        if right is None and not by_pair:
            np.fill_diagonal(found, 1)
    if not _is_table(x) and not _is_table(y):
        return float(found[0, 0])
    return NumberFrame(found, names[firsts], names[seconds])


def _is_table(x: Any) -> bool:
    return isinstance(x, dict) or hasattr(x, "columns") or np.ndim(x) == 2


def _as_table(x: Any, argument: str) -> pd.DataFrame:
    if not _is_table(x):
        column = as_column(x, argument)
        return column.to_frame(argument if column.name is None else column.name)
    return pd.DataFrame(x) if isinstance(x, np.ndarray | list) else as_frame(x, argument)


def _rows_of(given: Any, table: pd.DataFrame) -> Any:
    """Something to pair, which has an index only if the user's object had one."""
    rows = np.empty(len(table), dtype=bool)
    return pd.Series(rows, table.index) if isinstance(given, pd.Series | pd.DataFrame) else rows


def _numbers(table: pd.DataFrame) -> Floats:
    """A row for each column."""
    table = table.infer_objects()
    if other := [name for name, kind in table.dtypes.items() if not pd.api.types.is_numeric_dtype(kind)]:
        raise DataError(
            f'cor takes only numbers, unlike {listing(other)}. Leave those out, as with data.select_dtypes("number").'
        )
    return table.to_numpy(dtype=float, na_value=np.nan).T


def _all_at_once(columns: Floats, firsts: slice, seconds: slice, method: str, _: bool = False) -> Floats:
    if method == "spearman":
        from scipy.stats import rankdata

        columns = rankdata(columns, axis=1)
    # The first value goes first, so that a constant column becomes exactly zero.
    centred = columns - columns[:, :1]
    centred -= centred.sum(axis=1, keepdims=True) / centred.shape[1]
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    products = centred[firsts] @ centred[seconds].T
    return np.asarray(np.clip(products / np.outer(lengths[firsts], lengths[seconds]), -1, 1))


def _pair_by_pair(columns: Floats, firsts: slice, seconds: slice, method: str, drops_gaps: bool) -> Floats:
    from scipy.stats import kendalltau

    places = range(len(columns))
    found: dict[frozenset[int], float] = {}
    for first in progress(places[firsts], "Correlating", len(places[firsts])):
        for second in places[seconds]:
            if (key := frozenset([first, second])) in found:
                continue
            pair = columns[[first, second]]
            pair = pair[:, ~np.isnan(pair).any(axis=0)] if drops_gaps else pair
            if pair.shape[1] < 2:
                found[key] = np.nan
            elif method == "kendall":
                found[key] = kendalltau(
                    pair[0], pair[1], method="asymptotic" if pair.shape[1] > 2 else "auto"
                ).statistic
            else:
                found[key] = _all_at_once(pair, slice(1), slice(1, 2), method).item()
    return np.array(
        [[found[frozenset([first, second])] for second in places[seconds]] for first in places[firsts]]
    )
