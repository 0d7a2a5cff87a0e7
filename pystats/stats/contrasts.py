"""R's contrast matrices, to look at or to pass as `contrasts=`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.factors import level_label, levels
from pystats.base.inputs import Values
from pystats.errors import DataError
from pystats.formula.contrasts import POLYNOMIAL, TREATMENT, Contrast
from pystats.formula.terms import MAX_COLUMNS
from pystats.printing.frames import NumberFrame
from pystats.rng.arguments import whole_number
from pystats.stats.columns import as_column


@public
def contrasts(x: Values) -> pd.DataFrame:
    """Show how a model codes a factor by default.

    Parameters
    ----------
    x
        A categorical, text or logical column.

    Returns
    -------
    DataFrame
        A row for each level, and a column for each coefficient.

    Notes
    -----
    In R: `contrasts(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.contrasts(ps.data("Smarket")["Direction"])
         Up
    Down  0
    Up    1
    """
    column = as_column(x, "x")
    if column.dtype.kind in "iufmM":
        raise DataError(f"Contrasts are for factors, and {column.name or 'x'} holds numbers. Pass factor(x).")
    known = [False, True] if column.dtype.kind == "b" else levels(column)
    return _matrix(POLYNOMIAL if getattr(column.dtype, "ordered", False) else TREATMENT, known)


@public
def contr_treatment(n: int | Sequence[Any], base: int = 1) -> pd.DataFrame:
    """Contrasts that set each level against one of them.

    Parameters
    ----------
    n
        The levels, or how many there are.
    base
        The reference level, counted from 1 as in R.

    Returns
    -------
    DataFrame
        A matrix for `contrasts=`, with a row for each level.

    Notes
    -----
    In R: `contr.treatment(n, base)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.contr_treatment(3, base=2)
      1 3
    1 1 0
    2 0 0
    3 0 1
    """
    known = _levels(n)
    place = whole_number("base", base, 1, len(known)) - 1
    return NumberFrame(np.eye(len(known)), known, known).drop(columns=known[place])


@public
def contr_sum(n: int | Sequence[Any]) -> pd.DataFrame:
    """Contrasts that set each level but the last against the mean of all levels.

    Parameters
    ----------
    n
        The levels, or how many there are.

    Returns
    -------
    DataFrame
        A matrix for `contrasts=`, with a row for each level.

    Notes
    -----
    In R: `contr.sum(n)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.contr_sum(3)
       1  2
    1  1  0
    2  0  1
    3 -1 -1
    """
    return _matrix(Contrast("contr.sum"), n)


@public
def contr_helmert(n: int | Sequence[Any]) -> pd.DataFrame:
    """Contrasts that set each level against the mean of those before it.

    Parameters
    ----------
    n
        The levels, or how many there are.

    Returns
    -------
    DataFrame
        A matrix for `contrasts=`, with a row for each level.

    Notes
    -----
    In R: `contr.helmert(n)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.contr_helmert(3)
       1  2
    1 -1 -1
    2  1 -1
    3  0  2
    """
    return _matrix(Contrast("contr.helmert"), n)


@public
def contr_poly(n: int | Sequence[Any]) -> pd.DataFrame:
    """Contrasts for the linear, quadratic and higher trends over equally spaced levels.

    Parameters
    ----------
    n
        The levels, or how many there are.

    Returns
    -------
    DataFrame
        A matrix for `contrasts=`, with a row for each level.

    Notes
    -----
    In R: `contr.poly(n)`.

    Examples
    --------
    >>> import pystats as ps
    >>> list(ps.contr_poly(4).columns)
    ['.L', '.Q', '.C']
    """
    return _matrix(POLYNOMIAL, n)


def _levels(n: Any) -> list[Any]:
    known = list(n) if np.ndim(n) else list(range(1, whole_number("n", n, most=MAX_COLUMNS) + 1))
    if not 2 <= len(known) <= MAX_COLUMNS:
        raise DataError(f"Contrasts need from 2 to {MAX_COLUMNS:,} levels, not {len(known):,}.")
    return known


def _matrix(contrast: Contrast, n: Any) -> pd.DataFrame:
    known = _levels(n)
    labels = list(map(level_label, known))
    contrast.check("x", labels)
    return NumberFrame(contrast.coding(len(known)).T, pd.Index(known), list(contrast.suffixes(labels)))
