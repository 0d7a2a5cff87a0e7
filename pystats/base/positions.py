"""Row positions, on which R's `-rows` would quietly mean something else."""

from collections.abc import Sized
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Bools, Ints
from pystats.base.inputs import Values
from pystats.errors import ArgumentError


class RowNumbers(np.ndarray[Any, np.dtype[np.int64]]):
    """Drawn rows. In NumPy and pandas, `-rows` and `~rows` count from the end, and leave no row out."""

    _is_column = False

    def __array_finalize__(self, source: Any) -> None:
        # pandas gives an array a second axis to keep it as a column, and there the numbers are only data.
        if isinstance(source, RowNumbers):
            self._is_column = source._is_column or self.ndim > source.ndim

    def _refuse(self) -> NoReturn:
        raise ArgumentError(
            "In Python, -rows and ~rows count from the end, so they would pick some of the same rows again. "
            "For the other rows, use ps.complement(rows, len(data)), with positions counted from 0. "
            "To negate the numbers, write 0 - rows."
        )

    def __array_wrap__(self, result: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Arithmetic gives a plain array, except where it makes R's row numbers into positions."""
        plain = result.view(np.ndarray)
        operation, operands = context[:2] if context and not self._is_column else (None, [])
        numbers = [operand for operand in operands if isinstance(operand, int)]
        if operation in (np.negative, np.invert) or (operation is np.multiply and numbers == [-1]):
            self._refuse()
        if operation is np.subtract and operands[0] is self and numbers == [1] and type(self) is RowNumbers:
            return plain.view(Positions)
        return plain[()] if plain.ndim == 0 else plain


class Positions(RowNumbers):
    """Rows that are known to count from 0."""


def is_positions(value: object) -> bool:
    return isinstance(value, Positions) and value.ndim == 1 and value.dtype.kind == "i"


def mask_of(rows: Ints, n: int) -> Bools:
    """True at these positions among so many rows."""
    if len(outside := rows[(rows < 0) | (rows >= n)]):
        raise ArgumentError(
            f"Positions among {n:,} rows run from 0 to {n - 1:,}, so there is no {outside[0]:,}."
        )
    mask = np.zeros(n, dtype=bool)
    mask[rows] = True
    return mask


@public
def complement(rows: Values, n: int | Sized) -> Positions:
    """The rows that are left when some are taken out.

    Parameters
    ----------
    rows
        Positions counted from 0, in any order; or a mask with one value for each row.
    n
        The number of rows, or the table itself.

    Returns
    -------
    array of int
        The other positions, in rising order, for `data.iloc[...]` or `subset=`.

    Notes
    -----
    In R: `-rows`, as in `d[-rows, ]`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.complement([3, 0], 5).tolist()
    [1, 2, 4]
    """
    count = len(n) if isinstance(n, Sized) and hasattr(n, "shape") and n.shape else n
    if isinstance(count, bool) or not isinstance(count, int | np.integer) or count < 0:
        raise ArgumentError(f"n must be the number of rows, as in len(data), not {count!r}.")
    if type(rows) is RowNumbers:
        raise ArgumentError("These rows count from 1, and positions count from 0. Pass rows - 1.")
    if isinstance(rows, pd.DataFrame):
        raise ArgumentError(
            "rows must be positions, not a table. For its other rows, use data.drop(rows.index)."
        )
    given = np.ravel(rows)
    if given.dtype.kind == "b" and len(given) == count:
        return np.flatnonzero(~given).view(Positions)
    if len(given) and given.dtype.kind not in "iu":
        raise ArgumentError(f"rows must be whole positions from 0, or a mask of {count:,} values.")
    return np.flatnonzero(~mask_of(given.astype(np.int64), int(count))).view(Positions)


@public
def positions(rows: Values) -> Positions:
    """Say that row numbers count from 0, so that they can be passed as `subset=`.

    Parameters
    ----------
    rows
        Positions in any order. As in R, a repeated one counts its row again.

    Returns
    -------
    array of int
        The same positions, for `subset=`.

    Notes
    -----
    In R: `subset = c(1, 6, 10)`, where rows count from 1.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.nobs(ps.lm("mpg ~ wt", ps.data("mtcars"), subset=ps.positions([0, 0, 5, 9])))
    4
    """
    given = np.array(rows)
    if given.ndim != 1 or (len(given) and given.dtype.kind not in "iu"):
        raise ArgumentError("rows must be a flat sequence of whole numbers.")
    return given.astype(np.int64).view(Positions)
