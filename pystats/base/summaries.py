"""R's arithmetic for a mean and for quantiles. Its last bit decides the side of a value that equals one."""

import numpy as np

from pystats.base.arrays import Floats


def precise_mean(values: Floats) -> float:
    """R sums in the widest type that the machine has, and then adds the mean of what is left over."""
    if not len(values):
        return np.nan
    first = values.sum(dtype=np.longdouble) / len(values)
    return float(first + (values - first).sum() / len(values) if np.isfinite(first) else first)


def quantiles(ordered: Floats, probs: Floats) -> Floats:
    """R's default quantiles, type 7, of sorted values."""
    rank = 1 + (len(ordered) - 1) * probs
    below, above = ordered[np.floor(rank).astype(int) - 1], ordered[np.ceil(rank).astype(int) - 1]
    between = below != above
    part = (rank % 1)[between]
    below[between] = (1 - part) * below[between] + part * above[between]
    return np.asarray(below)
