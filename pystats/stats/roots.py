"""A root, found as R's `uniroot` finds it.

R stops within about 1e-4, and prints what it has to seven digits. SciPy's `brentq` takes other steps, so those
digits need Brent's (1973) own rules.
"""

import math
import sys
from collections.abc import Callable

_EPSILON = sys.float_info.epsilon


def rough_root(
    function: Callable[[float], float], low: float, high: float, tolerance: float = _EPSILON**0.25
) -> float:
    """The function must change sign between `low` and `high`."""
    # Each point is a place and its value. The root lies between `best` and `across`.
    last, best = (low, function(low)), (high, function(high))
    if not last[1]:
        return low
    across = last
    for _ in range(1000):
        stride = best[0] - last[0]
        if abs(across[1]) < abs(best[1]):
            last, best, across = best, across, best
        least, half = 2 * _EPSILON * abs(best[0]) + tolerance / 2, (across[0] - best[0]) / 2
        if abs(half) <= least or not best[1]:
            break
        step = half
        if abs(stride) >= least and abs(last[1]) > abs(best[1]):
            guess = _interpolated(last, best, across) - best[0]
            if 0 <= guess / half < 1.5 - least / (2 * abs(half)) and abs(guess) < abs(stride / 2):
                step = guess
        place = best[0] + (step if abs(step) >= least else math.copysign(least, half))
        last, best = best, (place, function(place))
        if best[1] * math.copysign(1, across[1]) > 0:
            across = last
    return best[0]


def _interpolated(*points: tuple[float, float]) -> float:
    """Where the place, as a polynomial of the value through the distinct points, has the value zero."""
    distinct = dict(points)
    if len(set(distinct.values())) < len(distinct):
        return math.nan
    return sum(
        place * math.prod(other / (other - value) for other in distinct.values() if other != value)
        for place, value in distinct.items()
    )
