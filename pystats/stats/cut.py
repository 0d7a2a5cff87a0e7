"""R's `cut`, outside a formula."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.factors import level_label
from pystats.base.inputs import Values
from pystats.base.missing import keeping_missing
from pystats.errors import DataError
from pystats.formula import categorical
from pystats.formula.values import Factor, Numeric, ValueProblem, logical, numbers, text
from pystats.rng.arguments import numbers as number_vector
from pystats.stats.columns import as_column, derived, numbers_in


@public
def cut(
    x: Values,
    breaks: Values,
    labels: Sequence[Any] | Literal[False] | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> "pd.Series[Any]":
    """Sort numbers into intervals.

    Parameters
    ----------
    x
        The numbers.
    breaks
        The edges, or how many intervals of equal width.
    labels
        A name for each interval, or False for their numbers from 1.
    include_lowest
        Whether the outermost open end is closed too.
    right
        Whether an interval holds its right end, rather than its left.
    dig_lab
        Digits in the default names.
    ordered_result
        Whether the factor is ordered.

    Returns
    -------
    Series
        A categorical. A value outside the breaks is missing.

    Notes
    -----
    In R: `cut(x, breaks)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.cut([1, 5, 9], [0, 5, 10]).tolist()
    ['(0,5]', '(0,5]', '(5,10]']
    """
    column = as_column(x, "x")
    values, edges = Numeric(numbers_in(column, "x")), Numeric(number_vector("breaks", breaks))
    given = [labels] if isinstance(labels, str) else [] if labels is None or labels is False else list(labels)
    names = (
        logical(np.array([False]))
        if labels is False
        else text(list(map(level_label, given)))
        if given
        else None
    )
    try:
        found = categorical.cut(values, edges, names, include_lowest, right, dig_lab, ordered_result)
    except ValueProblem as problem:
        raise DataError(f"Cannot cut {'x' if column.name is None else column.name}: {problem}.") from None
    if not isinstance(found, Factor):
        places: pd.Series[Any] = keeping_missing(derived(numbers(found), column))
        return places.astype("Int64" if places.hasnans else int)
    levels = pd.Index(list(dict.fromkeys(given)) or list(found.levels))
    return derived(pd.Categorical.from_codes(found.codes, levels, ordered_result), column)
