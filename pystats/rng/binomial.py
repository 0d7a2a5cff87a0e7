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
from pystats.rng.btpe import btpe_tries
from pystats.rng.stream import Stream, as_uniforms, locked_stream

_BTPE_FROM_MEAN = 30
_LONGEST_SEARCH = 110
_BLOCK = 1 << 14
# Unlike binomials are tried in groups, each one at every place that the earlier ones' failures could shift it to.
_GROUP, _SHIFTS = 96, 24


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


def _draw_alike(stream: Stream, trials: Ints, p: Floats) -> Ints:
    """Counts for the first rows, all of one large binomial: they are the stream's successful tries, in order."""
    pairs = as_uniforms(stream.peek(2 * len(p) + len(p) // 2 * 2 + 16))
    tries: Ints = btpe_tries(trials[:1], p[:1], pairs[None, ::2], pairs[None, 1::2])[0]
    kept = np.flatnonzero(tries >= 0)[: len(p)]
    stream.advance(2 * (int(kept[-1]) + 1 if len(kept) == len(p) else len(tries)))
    return tries.take(kept)


def _draw_unlike(stream: Stream, trials: Ints, p: Floats, starts: Ints) -> tuple[list[int], list[int]]:
    """Each large binomial's count, and the failures up to its end. `starts` are its places if no try fails."""
    counts: list[int] = []
    failures, failed = [], 0
    while len(counts) < len(p):
        group, before = slice(len(counts), len(counts) + _GROUP), failed
        places = starts[group, None] + 2 * np.arange(before, before + _SHIFTS)
        words = stream.peek(int(places[-1, -1]) + 2)
        pairs = as_uniforms(words[places]), as_uniforms(words[places + 1])
        for tries in btpe_tries(trials[group], p[group], *pairs).tolist():
            while failed < before + _SHIFTS and tries[failed - before] < 0:
                failed += 1
            if failed == before + _SHIFTS:
                break
            counts.append(tries[failed - before])
            failures.append(failed)
    return counts, failures


def _draw_some(stream: Stream, trials: Ints, p: Floats) -> Ints:
    """Counts for as many of the first rows as one look at the stream allows."""
    large = trials * p >= _BTPE_FROM_MEAN
    if large[0] and (trials == trials[0]).all() and (p == p[0]).all():
        return _draw_alike(stream, trials, p)
    # Inversion takes one uniform. BTPE takes pairs until it succeeds, which shifts every later row.
    counts, used = np.zeros(len(p), dtype=np.int64), large + 1
    if len(rows := large.nonzero()[0]):
        counts[rows], failures = _draw_unlike(stream, trials[rows], p[rows], used.cumsum()[rows] - 2)
        used[rows] += 2 * np.diff(failures, prepend=0)
    ends = used.cumsum()
    small = (~large).nonzero()[0]
    counts[small] = _inverted(
        as_uniforms(stream.peek(int(ends[-1]))[ends[small] - 1]), trials[small], p[small]
    )
    # A failed inversion has used its uniform, and that row starts again.
    failed = (counts < 0).nonzero()[0]
    stream.advance(int(ends[failed[0] if len(failed) else -1]))
    return counts[: failed[0]] if len(failed) else counts


def _draw(trials: Ints, prob: Floats) -> Ints:
    counts = np.empty(len(prob), dtype=np.int64)
    starts = range(0, len(prob), _BLOCK)
    with locked_stream() as stream:
        for done in progress(starts, "Drawing", len(starts)):
            end = min(done + _BLOCK, len(prob))
            while done < end:
                size, p = trials[done:end], prob[done:end]
                some = _draw_some(stream, size, np.minimum(p, 1 - p))
                count = len(some)
                counts[done : done + count] = np.where(p[:count] > 0.5, size[:count] - some, some)
                done += count
    return counts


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
    sizes = np.broadcast_to(trials.astype(np.int64), n)
    chance, valid, random = (np.broadcast_to(part, n) for part in (chance, valid, random))
    if random.all():
        return _draw(sizes, chance)
    counts = np.where(chance > 0, sizes, 0)
    counts[random] = _draw(counts[random], chance[random])
    return nan_where_invalid(counts, valid)
