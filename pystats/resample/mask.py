"""caTools' `sample.split`."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Bools, Ints
from pystats.base.inputs import Values
from pystats.errors import ArgumentError
from pystats.resample.groups import as_labels, members
from pystats.rng.arguments import number
from pystats.rng.continuous import runif
from pystats.rng.sampling import sample
from pystats.rng.stream import locked_stream

# R's 1:n reaches a whole number that n misses by less than this.
_COLON_FUZZ = float(np.finfo(np.float32).eps)


def _lowest(keys: Any, count: int) -> Bools:
    """Mark the `count` lowest keys, the earliest among ties. caTools marks one even when asked for none."""
    count = max(count, 1)
    edge = np.partition(keys, count - 1)[count - 1]
    marked: Bools = keys < edge
    marked[(keys == edge).nonzero()[0][: count - np.count_nonzero(marked)]] = True
    return marked


def _by_label(groups: list[Ints], n: int, share: float) -> Bools:
    mask = np.zeros(n, dtype=bool)
    for rows in groups:
        mask[rows] = _lowest(runif(len(rows)), round(len(rows) * share))
    return mask


def _settle_count(mask: Bools, count: int) -> None:
    """Flip rows at random until rounding within labels no longer shows in the total."""
    if surplus := int(mask.sum()) - count:
        mask[sample((mask == (surplus > 0)).nonzero()[0], abs(surplus))] = surplus < 0


@public
def sample_split(y: Values, split_ratio: float = 2 / 3) -> "pd.Series[bool] | Bools":
    """Mark rows for training at random, so that each class keeps its share.

    Parameters
    ----------
    y
        Each row's class.
    split_ratio
        The share of rows to mark, or from 1 upwards their number.

    Returns
    -------
    Series or ndarray
        True for the training rows. A Series gives a Series with the same index.

    Notes
    -----
    In R: `caTools::sample.split(Y, SplitRatio)`.

    Examples
    --------
    >>> import pystats as ps
    >>> int(ps.sample_split(ps.data("iris")["Species"], 0.8).sum())
    120
    """
    labels = as_labels(y)
    n, ratio = len(labels), number("split_ratio", split_ratio)
    if not 0 <= ratio < n or (ratio > 1 and not ratio.is_integer()):
        raise ArgumentError(
            f"split_ratio must be a share between 0 and 1, or a whole number of rows below {n:,}, "
            f"not {split_ratio}."
        )
    codes, classes = pd.factorize(labels)
    distinct = len(classes) + bool((codes < 0).any())
    with locked_stream():
        if distinct == 1 or 2 * distinct > n:
            mask = _lowest(runif(n), int(ratio if ratio >= 1 else ratio * n + _COLON_FUZZ))
        else:
            mask = _by_label(members(codes, len(classes)), n, ratio / n if ratio >= 1 else ratio)
        if ratio >= 1:
            _settle_count(mask, int(ratio))
    return pd.Series(mask, index=y.index) if isinstance(y, pd.Series) else mask
