"""Probabilities to classes."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.frames import is_dask
from pystats.base.hints import listing
from pystats.base.inputs import Values
from pystats.base.provenance import Memory, memory_of, remember
from pystats.errors import ArgumentError, DataError
from pystats.stats.columns import Column, as_column, derived, label_key, numbers_in

_CURE = 'Get probabilities with predict(..., type="response"), or convert log-odds with plogis().'


@public
def threshold(
    p: Values, cutoff: float = 0.5, labels: Sequence[Any] | None = None, inclusive: bool = False
) -> Column:
    """Turn probabilities into classes.

    Parameters
    ----------
    p
        The probabilities, as from `predict(fit, newdata, type="response")`.
    cutoff
        A probability above this gives 1, and any other gives 0.
    labels
        Two classes to use in place of 0 and 1.
    inclusive
        Whether a probability equal to the cutoff counts as above it.

    Returns
    -------
    Series
        A missing probability gives a missing class. A Dask Series gives a Dask Series.

    Notes
    -----
    In R: `ifelse(p > cutoff, 1, 0)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.threshold([0.2, 0.7], labels=["No", "Yes"]).tolist()
    ['No', 'Yes']
    """
    if isinstance(cutoff, bool) or not isinstance(cutoff, Real) or not 0 <= cutoff <= 1:
        raise ArgumentError(f"cutoff must be a probability between 0 and 1, not {cutoff!r}.")
    pair = None if labels is None else _two_labels(labels)
    if is_dask(p):
        meta = _classify_partition(p._meta, cutoff, pair, inclusive)
        lazy: Column = p.map_partitions(
            _classify_partition, cutoff, pair, inclusive, meta=meta, enforce_metadata=False
        )
        return lazy
    return _classify([p] if isinstance(p, Real) else p, cutoff, pair, inclusive)


def probabilities_in(p: Column, memory: Memory | None = None) -> Floats:
    """The values as floats, once it is sure that they are not log-odds."""
    if (memory or memory_of(p)).is_link:
        raise DataError(f"p holds log-odds, which predict gives by default, not probabilities. {_CURE}")
    values = numbers_in(p, "p")
    refuse_log_odds(values, "p")
    return values


def refuse_log_odds(values: Floats, name: str) -> None:
    low, high = np.fmin.reduce(values, None, initial=np.inf), np.fmax.reduce(values, None, initial=-np.inf)
    if low < 0 or high > 1:
        raise DataError(
            f"{name} runs from {low:.4g} to {high:.4g}, outside [0, 1], so it looks like log-odds. {_CURE}"
        )


def _two_labels(labels: Any) -> list[Any]:
    ordered = pd.api.types.is_list_like(labels, allow_sets=False) and not isinstance(labels, dict)
    pair = list(labels) if ordered else []
    if len(pair) != 2 or label_key(pair[0]) == label_key(pair[1]) or pd.isna(pair).any():
        raise ArgumentError(
            f"labels must be two different values, for below the cutoff and above it, not {labels!r}."
        )
    return pair


def _classify(p: Any, cutoff: float, labels: list[Any] | None, inclusive: bool) -> Column:
    column = as_column(p, "p")
    memory = memory_of(column)
    values, classes = probabilities_in(column, memory), memory.classes
    above = values >= cutoff if inclusive else values > cutoff
    missing = np.isnan(values)
    if labels is None:
        codes: Any = above.astype(np.int64)
        result = derived(pd.arrays.IntegerArray(codes, missing) if missing.any() else codes, column)
        remember(result, Memory(classes))
        return result
    if classes and list(map(label_key, labels)) == list(map(label_key, reversed(classes))):
        raise ArgumentError(
            f"p is the probability of {listing(classes[1:])}, so these labels would swap the classes. "
            f"The class below the cutoff comes first: labels=[{listing(classes)}]."
        )
    codes = above.view(np.int8) - missing.view(np.int8)
    return derived(pd.Categorical.from_codes(codes, pd.Index(labels), validate=False), column)


def _classify_partition(p: Column, cutoff: float, labels: list[Any] | None, inclusive: bool) -> Column:
    # All partitions need one dtype, and any of them may hold a missing value.
    result = _classify(p, cutoff, labels, inclusive)
    return result if labels else result.astype("Int64")
