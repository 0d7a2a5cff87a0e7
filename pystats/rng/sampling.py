"""R's `sample` and `sample.int`."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.inputs import Values
from pystats.base.positions import Positions, RowNumbers
from pystats.errors import ArgumentError
from pystats.rng.arguments import flag, numbers, whole_number
from pystats.rng.positions import with_replacement, without_replacement
from pystats.rng.stream import locked_stream
from pystats.rng.weighted import weighted

_LARGEST_POPULATION = 4_500_000_000_000_000


def _weights(prob: Any, n: int, distinct: int) -> Floats:
    weights = numbers("prob", prob)
    if len(weights) != n:
        raise ArgumentError(f"prob has {len(weights):,} values for {n:,} items. Give one for each.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ArgumentError("prob holds a missing, infinite or negative value.")
    if (positive := np.count_nonzero(weights)) < max(distinct, 1):
        raise ArgumentError(f"prob has {positive:,} positive values; the draw needs {max(distinct, 1):,}.")
    return weights


def sample_positions(n: int, size: float | None = None, replace: bool = False, prob: Any = None) -> Ints:
    """R's `sample.int(n, size, replace, prob) - 1`: positions from 0 to n - 1."""
    n = whole_number("The number of items", n, most=_LARGEST_POPULATION)
    size = whole_number("size", n if size is None else size)
    replace = flag("replace", replace)
    if size and not n:
        raise ArgumentError("There are no items to sample from.")
    if size > n and not replace:
        raise ArgumentError(f"Cannot take {size:,} of {n:,} items. Lower size, or pass replace=True.")
    weights = None if prob is None else _weights(prob, n, 0 if replace else size)
    if not size:
        return np.empty(0, dtype=np.int64)
    with locked_stream() as stream:
        if weights is not None:
            return weighted(stream, weights, size, replace)
        return (with_replacement if replace else without_replacement)(stream, n, size)


def _population(x: Any) -> Any:
    if isinstance(x, Real):
        raise ArgumentError(
            f"sample needs a sequence, not the number {x}. Use range({x}) for row positions, "
            f"or range(1, {x} + 1) for the values that R gives."
        )
    if isinstance(x, pd.DataFrame):
        raise ArgumentError("To sample a frame's rows, use data.iloc[sample(range(len(data)), size)].")
    if isinstance(x, range | pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return x
    if isinstance(x, Sequence) and not isinstance(x, str):
        # NumPy would turn [1, "a"] into text, and pairs into a matrix.
        kinds = {type(item) for item in x}
        alike = all(issubclass(kind, Real) for kind in kinds) or kinds == {str}
        return np.array(x) if alike else np.fromiter(x, dtype=object, count=len(x))
    if np.ndim(x) != 1:
        raise ArgumentError(f"x must be a flat sequence with a fixed order, not this {type(x).__name__}.")
    return np.asarray(x)


@public
def sample(x: Values, size: float | None = None, replace: bool = False, prob: Values | None = None) -> Any:
    """Draw items at random, or shuffle them.

    Parameters
    ----------
    x
        The items. For row positions pass `range(len(data))`; those can then be a model's `subset`, and
        `complement` gives the other rows.
    size
        How many to draw. By default all.
    replace
        Whether an item can be drawn again.
    prob
        A weight for each item.

    Returns
    -------
    ndarray, Series or Index
        A Series gives a Series with the labels of the drawn rows. An Index gives an Index.

    Notes
    -----
    In R: `sample(x, size, replace, prob)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> ps.sample(range(1, 11), 4).tolist()
    [9, 4, 7, 1]
    """
    items = _population(x)
    positions = sample_positions(len(items), size, replace, prob)
    drawn = items.start + items.step * positions if isinstance(items, range) else items.take(positions)
    if isinstance(items, pd.RangeIndex) and (items.start, items.step) == (0, 1):
        return pd.Index(positions.view(Positions), name=items.name, copy=False)
    if _counts_from(items, 0):
        return np.asarray(drawn).view(Positions)
    # With replacement, 1 to n is as likely a die.
    return np.asarray(drawn).view(RowNumbers) if not replace and _counts_from(items, 1) else drawn


def _counts_from(items: Any, first: int) -> bool:
    if isinstance(items, range):
        return items.start == first and items.step == 1
    if not isinstance(items, np.ndarray) or items.dtype.kind != "i" or items[:1].tolist() != [first]:
        return False
    return np.array_equal(items, np.arange(first, first + len(items)))
