"""Cleveland's robust local-line smoother, with the defaults and the numbers of R's `lowess`."""

import numpy as np

from pystats.base.arrays import Floats, Ints

_SPAN = 2 / 3
_EXACT_ROWS = 10_000
_GROUPS = 5_000


def lowess(x: Floats, y: Floats, iterations: int) -> tuple[Floats, Floats]:
    """The corners of the smooth line. Each of the `iterations` gives outliers less weight."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    corners = _corners(x)
    starts = _group_starts(x)
    sizes = np.diff(starts, append=len(x))
    # One row for each corner, one column for each group of points.
    offsets = np.add.reduceat(x - x[0], starts) / sizes - (x[corners, None] - x[0])
    reach = _reach(x, x[corners])
    nearness = _taper(np.abs(offsets), reach[:, None], 3)

    trust = np.ones(len(x))
    for remaining in range(iterations, -1, -1):
        weights, weighted_y = np.add.reduceat(trust, starts), np.add.reduceat(trust * y, starts)
        smooth = _local_lines(offsets, nearness, weights, weighted_y, x[-1] - x[0])
        smooth = np.where(np.isnan(smooth), y[corners], smooth)
        if not remaining:
            break
        misses = np.abs(y - np.interp(x, x[corners], smooth))
        limit = 6 * np.median(misses)
        if limit <= 1e-7 * misses.mean():
            break
        trust = _taper(misses, limit, 2)
    return x[corners], smooth


def _corners(x: Floats) -> Ints:
    """Where a line is fitted: at points about a hundredth of the range apart."""
    step = (x[-1] - x[0]) / 100
    places = [0]
    while (here := x[places[-1]]) < x[-1]:
        following, beyond = np.searchsorted(x, [here, here + step], side="right")
        places.append(max(following, beyond - 1))
    return np.array(places)


def _group_starts(x: Floats) -> Ints:
    """Many points are pooled with close neighbours, which moves the line by far less than its width."""
    if len(x) <= _EXACT_ROWS:
        return np.arange(len(x))
    by_width = np.searchsorted(x, np.linspace(x[0], x[-1], _GROUPS))
    return np.union1d(by_width, np.arange(0, len(x), len(x) // _GROUPS))


def _reach(x: Floats, centres: Floats) -> Floats:
    """How far from each centre the nearest two thirds of the points extend."""
    count = min(max(int(_SPAN * len(x) + 1e-7), 2), len(x))
    first = np.searchsorted(x[: len(x) - count] + x[count:], 2 * centres)
    return np.maximum(centres - x[first], x[first + count - 1] - centres)


def _taper(distances: Floats, limit: Floats | np.floating, power: int) -> Floats:
    """The biweight or the tricube, cut off as in R within a thousandth of either end."""
    with np.errstate(all="ignore"):
        weights = (1 - (distances / limit) ** power) ** power
    return np.where(distances <= 0.001 * limit, 1, np.where(distances <= 0.999 * limit, weights, 0))


def _local_lines(
    offsets: Floats, nearness: Floats, weights: Floats, weighted_y: Floats, span: float
) -> Floats:
    """Each corner's weighted line at the corner itself; a weighted mean where x hardly varies."""
    with np.errstate(all="ignore"):
        shares = nearness / (nearness @ weights)[:, None]
        centre = (shares * offsets) @ weights
        centred = offsets - centre[:, None]
        variance = (shares * centred**2) @ weights
        slope = np.where(np.sqrt(variance) > 0.001 * span, (shares * centred) @ weighted_y / variance, 0)
    heights: Floats = shares @ weighted_y - slope * centre
    return heights
