"""Equally likely positions, drawn in bulk yet using the very words that R uses one by one."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pystats.base.arrays import Floats
from pystats.rng.arguments import INT_MAX
from pystats.rng.stream import Stream, Words, as_uniforms

Positions = NDArray[np.int64]

_BLOCK = 1 << 15
# Above this population, R draws up to half of it by redrawing repeats.
_REDRAW_ABOVE = 10**7


def _bits(n: int) -> int:
    return math.ceil(math.log2(n))


def _words_per_try(bits: int) -> int:
    return bits // 16 + 1


def _joined(words: Words, bits: int, stride: int) -> Positions:
    """Numbers below 2^bits, made of the high halves of consecutive words, from every stride-th word."""
    width = _words_per_try(bits)
    halves = (words >> 16).view(np.int64)
    starts = len(words) - width + 1
    values = halves[:starts:stride]
    for place in range(1, width):
        values = values << 16 | halves[place : starts + place : stride]
    return values & (1 << bits) - 1


def _candidates(stream: Stream, bits: int, tries: int) -> Positions:
    """Peek at the next tries."""
    width = _words_per_try(bits)
    return _joined(stream.peek(tries * width), bits, width)


def _rounded(stream: Stream, n: int, size: int, bounds: int | Positions) -> Positions:
    """R before 3.6: scale a uniform draw, or two of them where one has too few bits."""
    if n <= INT_MAX:
        return (bounds * stream.uniforms(size)).astype(np.int64)
    pairs = stream.uniforms(2 * size)
    return (bounds * ((np.floor(2**25 * pairs[::2]) + pairs[1::2]) / 2**25)).astype(np.int64)


def with_replacement(stream: Stream, n: int, size: int) -> Positions:
    """Independent draws below n."""
    if stream.rounding:
        return _rounded(stream, n, size, n)
    drawn = np.empty(size, dtype=np.int64)
    bits, done = _bits(n), 0
    while done < size:
        values = _candidates(stream, bits, min(2 * (size - done) + 8, _BLOCK))
        kept = (values < n).nonzero()[0][: size - done]
        drawn[done : done + len(kept)] = values[kept]
        done += len(kept)
        stream.advance((int(kept[-1]) + 1 if done == size else len(values)) * _words_per_try(bits))
    return drawn


@cache
def _walks(width: int) -> tuple[list[int], NDArray[np.uint8]]:
    """A walk over eight words, for each number of words to skip first and each pattern of tries that would pass.

    Both tables are read at 256 * skip + pattern. They give 256 * the next skip, and the pattern of the tries kept.
    """
    skip, pattern = np.divmod(np.arange(256 * (width + 1)), 256)
    kept = np.zeros_like(pattern)
    for bit in range(7, -1, -1):
        passes = (skip == 0) & (pattern >> bit & 1)
        kept |= passes << bit
        skip = np.where(skip == 0, width + passes, skip) - 1
    return (256 * skip).tolist(), kept.astype(np.uint8)


def each_with_uniform(stream: Stream, n: int, size: int) -> tuple[Positions, Floats]:
    """Independent draws below n by rejection, each followed in the stream by one uniform draw."""
    drawn, uniforms = np.empty(size, dtype=np.int64), np.empty(size)
    bits, done = _bits(n), 0
    width = _words_per_try(bits)
    next_skip, kept = _walks(width)
    while done < size:
        # A success shifts where the next try starts, so try at every word and walk through the outcomes.
        starts = min(8 * (size - done), _BLOCK)
        words = stream.peek(starts + width)
        values = _joined(words[:-1], bits, 1)
        patterns, skip = np.packbits(values < n), 0
        skips = np.array([0, *[skip := next_skip[skip + pattern] for pattern in patterns.tobytes()]])
        places = np.unpackbits(kept[skips[:-1] + patterns]).view(bool).nonzero()[0][: size - done]
        drawn[done : done + len(places)] = values[places]
        uniforms[done : done + len(places)] = as_uniforms(words[places + width])
        done += len(places)
        stream.advance(int(places[-1]) + width + 1 if done == size else starts + skip // 256)
    return drawn, uniforms


def _accepted(values: Positions, bound: int) -> Positions:
    """Which tries fall below a bound that drops by one at each success."""
    passed = values < bound - len(values)
    # Only the few values just under the bound depend on how many passed before them.
    doubtful = ((values < bound) ^ passed).nonzero()[0]
    margins = bound - values[doubtful] - passed.nonzero()[0].searchsorted(doubtful)
    late: list[int] = []
    for place, margin in zip(doubtful.tolist(), margins.tolist(), strict=True):
        if len(late) < margin:
            late.append(place)
    passed[late] = True
    return passed.nonzero()[0]


def _shrinking_draws(stream: Stream, n: int, size: int) -> Positions:
    """One draw below n, the next below n - 1, and so on."""
    if stream.rounding:
        return _rounded(stream, n, size, np.arange(n, n - size, -1))
    drawn = np.empty(size, dtype=np.int64)
    done = 0
    while done < size:
        bound = n - done
        bits = _bits(bound)
        # Once the bound reaches the next power of two, tries have one bit fewer.
        wanted = min(size - done, bound - (1 << bits) // 2)
        values = _candidates(stream, bits, min(2 * wanted + 4, 12 * math.isqrt(bound), _BLOCK))
        kept = _accepted(values, bound)[:wanted]
        drawn[done : done + len(kept)] = values[kept]
        done += len(kept)
        stream.advance((int(kept[-1]) + 1 if len(kept) == wanted else len(values)) * _words_per_try(bits))
    return drawn


def _contents(slots: Positions, n: int) -> Positions:
    """What each step finds in its slot, when every step refills its slot from the end of the pool.

    Slot s starts with item s, and step i moves the item in slot n - 1 - i. So a slot drawn before holds
    what its previous visitor moved there, which is found by following such moves back to an unvisited slot.
    """
    size = len(slots)
    visits = slots << 32 | np.arange(size)
    visits.sort()
    slot, step = visits >> 32, visits & 0xFFFFFFFF
    again = slot[1:] == slot[:-1]

    # For each step, the last step to refill the slot that it moves from.
    tail = int(slot.searchsorted(n - size))
    final = tail + np.append(~again[tail:], tail < size).nonzero()[0]
    refiller = np.full(size, -1, dtype=np.int32)
    refiller[n - 1 - slot[final]] = step[final]

    repeats = again.nonzero()[0]
    mover = step[repeats]
    unsettled = np.arange(len(repeats))
    while len(unsettled):
        earlier = refiller[mover[unsettled]]
        refilled = (earlier >= 0).nonzero()[0]
        unsettled = unsettled[refilled]
        mover[unsettled] = earlier[refilled]
    slots[step[repeats + 1]] = n - 1 - mover
    return slots


def _redrawing_repeats(stream: Stream, n: int, size: int) -> Positions:
    """The first `size` distinct values among independent draws."""
    rounds = []
    seen: list[Positions] = []
    while size:
        values = with_replacement(stream, n, size)
        distinct, first = np.unique(values, return_index=True)
        for earlier in seen:
            new = earlier.take(earlier.searchsorted(distinct), mode="clip") != distinct
            distinct, first = distinct[new], first[new]
        if len(distinct):
            seen.append(distinct)
            rounds.append(values[np.sort(first)])
            size -= len(distinct)
    return np.concatenate(rounds)


def without_replacement(stream: Stream, n: int, size: int) -> Positions:
    """Distinct draws below n, in the order drawn."""
    if size < 2:
        return with_replacement(stream, n, size)
    if n > _REDRAW_ABOVE and size <= n / 2:
        return _redrawing_repeats(stream, n, size)
    return _contents(_shrinking_draws(stream, n, size), n)
