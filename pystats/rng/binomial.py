"""R's `rbinom`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.inputs import Values
from pystats.base.progress import progress
from pystats.errors import ArgumentError
from pystats.rng.arguments import INT_MAX, nan_where_invalid, recycled, whole_number
from pystats.rng.btpe import btpe_try
from pystats.rng.stream import Stream, as_uniforms, locked_stream

_BTPE_FROM_MEAN = 30
_LONGEST_SEARCH = 110
_BLOCK = 1 << 14


def _power(base: Floats, exponent: Ints) -> Floats:
    """By repeated squaring, which rounds as R does."""
    result = np.ones(len(base))
    for bit in range(int(exponent.max(initial=0)).bit_length()):
        result = np.where(exponent >> bit & 1, result * base, result)
        base = base * base
    return result


def _inverted(uniforms: Floats, trials: Ints, p: Floats) -> Ints:
    """Walk up from 0 until the probabilities cover each uniform; -1 where rounding left it uncovered."""
    counts = np.zeros(len(uniforms), dtype=np.int64)
    rows = np.arange(len(uniforms))
    mass, odds = _power(1 - p, trials), p / (1 - p)
    lead = odds * (trials + 1)
    for count in range(1, _LONGEST_SEARCH + 3):
        onward = (uniforms >= mass).nonzero()[0]
        rows = rows[onward]
        if not len(rows):
            break
        counts[rows] = count
        mass, odds, lead = mass[onward], odds[onward], lead[onward]
        uniforms = uniforms[onward] - mass
        mass *= lead / count - odds
    counts[rows] = -1
    return counts


def _draw_some(stream: Stream, trials: Ints, p: Floats) -> Ints:
    """Counts for as many of the first rows as one look at the stream allows."""
    counts = np.zeros(len(p), dtype=np.int64)
    large = trials * p >= _BTPE_FROM_MEAN
    rows = large.nonzero()[0]
    uniforms = as_uniforms(stream.peek(len(p) + 2 * len(rows) + 16))
    # Inversion takes one uniform. BTPE takes pairs until it succeeds, which shifts every later row.
    used = np.ones(len(p), dtype=np.int64)
    if len(rows):
        listed, shift, found, taken = uniforms.tolist(), 0, [], []
        for row, attempt in zip(
            rows.tolist(), map(btpe_try, trials[rows].tolist(), p[rows].tolist()), strict=True
        ):
            place, count = row + shift, -1
            while count < 0:
                if place + 2 > len(listed):
                    listed = as_uniforms(stream.peek(2 * place + 2)).tolist()
                count = attempt(listed[place], listed[place + 1])
                place += 2
            found.append(count)
            taken.append(place - row - shift)
            shift = place - row - 1
        counts[rows], used[rows] = found, taken
        uniforms = as_uniforms(stream.peek(len(p) + shift))
    ends = used.cumsum()
    small = (~large).nonzero()[0]
    counts[small] = _inverted(uniforms[ends[small] - 1], trials[small], p[small])
    # A failed inversion has used its uniform, and that row starts again.
    failed = (counts < 0).nonzero()[0]
    stream.advance(int(ends[failed[0] if len(failed) else -1]))
    return counts[: failed[0]] if len(failed) else counts


def _draw(trials: Ints, prob: Floats) -> Ints:
    rarer = np.minimum(prob, 1 - prob)
    counts = np.empty(len(prob), dtype=np.int64)
    starts = range(0, len(prob), _BLOCK)
    with locked_stream() as stream:
        for done in progress(starts, "Drawing", len(starts)):
            end = min(done + _BLOCK, len(prob))
            while done < end:
                some = _draw_some(stream, trials[done:end], rarer[done:end])
                counts[done : done + len(some)] = some
                done += len(some)
    return np.where(prob > 0.5, trials - counts, counts)


@public
def rbinom(n: int, size: Values, prob: Values) -> NDArray[Any]:
    """Draw counts of successes.

    Parameters
    ----------
    n
        How many counts.
    size
        The number of trials in each. It may be a vector.
    prob
        The chance of success in one trial. It may be a vector.

    Returns
    -------
    ndarray
        The same counts as R draws after the same seed.

    Notes
    -----
    In R: `rbinom(n, size, prob)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> ps.rbinom(5, 10, 0.5).tolist()
    [4, 4, 5, 7, 4]
    """
    n = whole_number("n", n)
    trials, chance = recycled(n, size=size, prob=prob)
    valid = np.isfinite(trials) & (trials >= 0) & (trials == np.floor(trials)) & (chance >= 0) & (chance <= 1)
    trials = np.where(valid, trials, 0)
    if (trials >= INT_MAX).any():
        raise ArgumentError(f"size must be less than {INT_MAX:,}.")
    # As in R, a count that is certain or invalid uses up no draw.
    random = (trials > 0) & (chance > 0) & (chance < 1)
    trials, chance, valid, random = (np.broadcast_to(part, n) for part in (trials, chance, valid, random))
    counts = np.where(chance > 0, trials, 0).astype(np.int64)
    counts[random] = _draw(counts[random], chance[random])
    return nan_where_invalid(counts, valid)
