"""Cleveland's robust local-line smoother, with the defaults and the numbers of R's `lowess`."""

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.inputs import Values
from pystats.base.progress import progress
from pystats.base.threads import join_over
from pystats.errors import ArgumentError, DataError
from pystats.printing.frames import NumberFrame
from pystats.rng.arguments import number, whole_number
from pystats.stats.columns import numbers_in, paired

_EXACT_ROWS = 10_000
_GROUPS = 5_000
_BLOCK_CELLS = 2**16


@public
def lowess(
    x: Values, y: Values | None = None, f: float = 2 / 3, iter: int = 3, delta: float | None = None
) -> pd.DataFrame:
    """A smooth line through a scatter of points.

    Parameters
    ----------
    x, y
        The points. With `x` alone, its values are smoothed against 1, 2, 3 and so on.
    f
        The share of the points that shape the line at each place.
    iter
        How many times outliers are given less weight. Use 0 for a response of 0 and 1.
    delta
        The line is straight between points this close. By default a hundredth of the range.

    Returns
    -------
    DataFrame
        The columns `x` and `y`, in rising order of `x`, each row under its own index.

    Notes
    -----
    In R: `lowess(x, y)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> ps.lowess(cars["wt"], cars["mpg"])["y"].round(1).tolist()[:3]
    [31.5, 30.6, 28.7]
    """
    columns = paired(x=x) if y is None else paired(x=x, y=y)
    values = [numbers_in(column, name) for name, column in zip("xy", columns, strict=False)]
    if not len(values[0]) or not np.isfinite(values).all():
        raise DataError("lowess needs rows with no missing or infinite value. Drop the others first.")
    if number("f", f) <= 0 or (delta is not None and number("delta", delta) < 0):
        raise ArgumentError("f must be above 0, and delta 0 or more.")
    across = np.arange(1.0, len(values[0]) + 1) if y is None else values[0]
    corners = smooth_line(across, values[-1], whole_number("iter", iter), f, delta, pooled=False)
    order = np.argsort(across, kind="stable")
    return NumberFrame({"x": across[order], "y": np.interp(across[order], *corners)}, columns[0].index[order])


def smooth_line(
    x: Floats, y: Floats, iterations: int, span: float = 2 / 3, step: float | None = None, pooled: bool = True
) -> tuple[Floats, Floats]:
    """The corners of the smooth line. Each of the `iterations` gives outliers less weight."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    corners = _corners(x, (x[-1] - x[0]) / 100 if step is None else step)
    starts = _group_starts(x) if pooled else np.arange(len(x))
    centres = np.add.reduceat(x - x[0], starts) / np.diff(starts, append=len(x))
    reach, own = _reach(x, x[corners], span), x[corners] - x[0]
    size = max(_BLOCK_CELLS // len(starts), 1)
    blocks = [slice(start, start + size) for start in range(0, len(corners), size)]

    def moments(block: slice) -> Floats:
        """For each corner, the sums of the weights and of the weighted y, times each power of the offset up to 2."""
        ends = (own[block] - reach[block]).min(), (own[block] + reach[block]).max()
        first, last = max(centres.searchsorted(ends[0]) - 1, 0), centres.searchsorted(ends[1], "right") + 1
        sums = np.zeros((len(own[block]), 3, 2))
        for start in range(first, last, _BLOCK_CELLS):
            near = slice(start, min(start + _BLOCK_CELLS, last))
            # One row for each corner, one column for each group of points.
            offsets = centres[near] - own[block, None]
            terms = _taper(np.abs(offsets), reach[block, None], 3)
            for power in range(3):
                sums[:, power] += np.dot(
                    np.multiply(terms, offsets, out=terms) if power else terms, weights[near]
                )
        return sums

    trust = np.ones(len(x))
    for remaining in progress(range(iterations, -1, -1), "Smoothing", iterations + 1):
        weights = np.column_stack([np.add.reduceat(trust, starts), np.add.reduceat(trust * y, starts)])
        smooth = _local_lines(join_over(blocks, moments), x[-1] - x[0])
        smooth = np.where(np.isnan(smooth), y[corners], smooth)
        if not remaining:
            break
        misses = np.abs(y - np.interp(x, x[corners], smooth))
        limit = 6 * np.median(misses)
        if limit <= 1e-7 * misses.mean():
            break
        trust = _taper(misses, limit, 2)
    return x[corners], smooth


def _corners(x: Floats, step: float) -> Ints:
    """Where a line is fitted: at points about a step apart."""
    places = [0]
    while (here := x[places[-1]]) < x[-1]:
        following, beyond = np.searchsorted(x, [here, here + step], side="right")
        places.append(max(following, beyond - 1))
    return np.array(places)


def _group_starts(x: Floats) -> Ints:
    """For a picture, many points are pooled with close neighbours, which moves the line by far less than its width."""
    if len(x) <= _EXACT_ROWS:
        return np.arange(len(x))
    by_width = np.searchsorted(x, np.linspace(x[0], x[-1], _GROUPS))
    return np.union1d(by_width, np.arange(0, len(x), len(x) // _GROUPS))


def _reach(x: Floats, centres: Floats, span: float) -> Floats:
    """How far from each centre the nearest share of the points extends."""
    count = min(max(int(span * len(x) + 1e-7), 2), len(x))
    first = np.searchsorted(x[: len(x) - count] + x[count:], 2 * centres)
    return np.maximum(centres - x[first], x[first + count - 1] - centres)


def _taper(distances: Floats, limit: Floats | np.floating, power: int) -> Floats:
    """The biweight or the tricube, cut off as in R within a thousandth of either end."""
    with np.errstate(all="ignore"):
        share = distances / limit
        weights: Floats = share * share
        if power == 3:
            weights *= share
        rest = np.subtract(1, weights, out=share)
        np.multiply(rest, rest, out=weights)
        if power == 3:
            weights *= rest
    weights[distances > 0.999 * limit] = 0
    weights[distances <= 0.001 * limit] = 1
    return weights


def _local_lines(moments: Floats, span: float) -> Floats:
    """Each corner's weighted line at the corner itself; a weighted mean where x hardly varies."""
    with np.errstate(all="ignore"):
        (_, centre, square), (mean, product, _) = (moments / moments[:, :1, :1]).T
        variance = square - centre**2
        slope = np.where(np.sqrt(variance) > 0.001 * span, (product - centre * mean) / variance, 0)
    heights: Floats = mean - slope * centre
    return heights
