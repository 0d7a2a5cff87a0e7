"""R's `runif` and `rnorm`."""

from collections.abc import Callable

import numpy as np

from pystats.base.arguments import public
from pystats.base.arrays import Bools, Floats
from pystats.base.inputs import Values
from pystats.rng.arguments import nan_where_invalid, recycled, whole_number
from pystats.rng.stream import locked_stream


def _shift_and_stretch(
    n: int, start: Floats, stretch: Floats, fixed: Bools, valid: Bools, draw: Callable[[int], Floats]
) -> Floats:
    """start + stretch × draw. As in R, a value that is fixed or invalid uses up no draw."""
    random = valid & ~fixed
    if random.all():
        values = draw(n)
        values *= stretch
        values += start
        return values
    values, random = np.broadcast_to(start, n).copy(), np.broadcast_to(random, n)
    values[random] += np.broadcast_to(stretch, n)[random] * draw(int(random.sum()))
    return nan_where_invalid(values, valid)


@public
def runif(n: int, min: Values = 0.0, max: Values = 1.0) -> Floats:
    """Draw numbers that are spread evenly between two limits.

    Parameters
    ----------
    n
        How many.
    min, max
        The limits. Each may be a vector.

    Returns
    -------
    ndarray
        The same numbers as R draws after the same seed.

    Notes
    -----
    In R: `runif(n, min, max)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> ps.runif(3, 0, 10).round(3).tolist()
    [2.655, 3.721, 5.729]
    """
    n = whole_number("n", n)
    low, high = recycled(n, min=min, max=max)
    valid = np.isfinite(low) & np.isfinite(high) & (low <= high)
    width = np.where(valid, high, 0) - low
    with locked_stream() as stream:
        return _shift_and_stretch(n, low, width, low == high, valid, stream.uniforms)


def _standard_normals(count: int) -> Floats:
    from scipy.special import ndtri

    with locked_stream() as stream:
        pairs = stream.uniforms(2 * count)
    # One uniform has too few bits for the tails, so R joins two.
    return np.asarray(ndtri((np.floor(2**27 * pairs[::2]) + pairs[1::2]) / 2**27))


@public
def rnorm(n: int, mean: Values = 0.0, sd: Values = 1.0) -> Floats:
    """Draw numbers from a normal distribution.

    Parameters
    ----------
    n
        How many.
    mean, sd
        The mean and the standard deviation. Each may be a vector.

    Returns
    -------
    ndarray
        The same numbers as R draws after the same seed.

    Notes
    -----
    In R: `rnorm(n, mean, sd)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> ps.rnorm(3).round(3).tolist()
    [-0.626, 0.184, -0.836]
    """
    n = whole_number("n", n)
    centre, spread = recycled(n, mean=mean, sd=sd)
    valid = ~np.isnan(centre) & np.isfinite(spread) & (spread >= 0)
    return _shift_and_stretch(n, centre, spread, (spread == 0) | np.isinf(centre), valid, _standard_normals)
