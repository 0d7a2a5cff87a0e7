"""Shares and sums of a table."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.stats.counts import Counts, Dimensions, TableLike


@public
def prop_table(x: TableLike, margin: Dimensions | None = None) -> Any:
    """Turn counts into shares.

    Parameters
    ----------
    x
        A table of counts.
    margin
        1 makes each row add up to 1, and 2 each column, as in R. A dimension's name works too. By default the
        whole table adds up to 1.

    Returns
    -------
    Series or DataFrame
        A table of the same shape.

    Notes
    -----
    In R: `prop.table(x, margin)`, or `proportions`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.prop_table(ps.xtabs("~ am + vs", ps.data("mtcars")), 1).round(2)
       vs
    am     0    1
      0 0.63 0.37
      1 0.46 0.54
    """
    counts = Counts.of(x)
    kept = [] if margin is None else counts.positions(margin, "margin")
    summed = tuple(axis for axis in range(len(counts.axes)) if axis not in kept)
    with np.errstate(invalid="ignore", divide="ignore"):
        return Counts(counts.values / counts.values.sum(axis=summed, keepdims=True), counts.axes).as_table()


@public
def margin_table(x: TableLike, margin: Dimensions | None = None) -> Any:
    """Add up a table over some of its dimensions.

    Parameters
    ----------
    x
        A table of counts.
    margin
        The dimensions to keep, by name or, as in R, by number from 1. By default none.

    Returns
    -------
    number, Series or DataFrame
        The sums.

    Notes
    -----
    In R: `margin.table(x, margin)`, or `marginSums`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.margin_table(ps.xtabs("~ am + vs", ps.data("mtcars")), 1).tolist()
    [19, 13]
    """
    counts = Counts.of(x)
    if not (kept := [] if margin is None else counts.positions(margin, "margin")):
        return counts.values.sum().item()
    ordered = np.moveaxis(counts.values, kept, range(len(kept)))
    sums = ordered.sum(axis=tuple(range(len(kept), ordered.ndim)))
    return Counts(sums, [counts.axes[axis] for axis in kept]).as_table()


@public
def addmargins(x: TableLike, margin: Dimensions | None = None) -> Any:
    """Add sums to the edges of a table.

    Parameters
    ----------
    x
        A table of counts or shares.
    margin
        The dimensions that gain a level "Sum", by name or, as in R, by number from 1. By default all.

    Returns
    -------
    Series or DataFrame
        The larger table.

    Notes
    -----
    In R: `addmargins(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.addmargins(ps.xtabs("~ am + vs", ps.data("mtcars")))
         vs
    am     0  1 Sum
      0   12  7  19
      1    6  7  13
      Sum 18 14  32
    """
    counts = Counts.of(x)
    values, axes = counts.values, list(counts.axes)
    for axis in range(len(axes)) if margin is None else counts.positions(margin, "margin"):
        values = np.concatenate([values, values.sum(axis=axis, keepdims=True)], axis=axis)
        axes[axis] = pd.Index([*axes[axis], "Sum"], name=axes[axis].name)
    return Counts(values, axes).as_table()
