"""R's default generator: one Mersenne Twister stream for the whole process."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import numpy as np
from numpy.typing import NDArray

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.hints import choice
from pystats.rng.arguments import INT_MAX, whole_number

Words = NDArray[np.uint64]

STATE_WORDS = 624
# R discards this many steps of its seeding recurrence before the first word of the state.
_WARM_UP = 51
# The recurrence is x -> 69069 x + 1 modulo 2^32, so step k is 69069^k x plus a geometric sum.
_POWERS = np.cumprod([1, *[69069] * (_WARM_UP + STATE_WORDS)], dtype=np.uint32)
_SUMS = np.cumsum(_POWERS, dtype=np.uint32)
# R never returns exactly 0; this takes its place.
_SMALLEST_UNIFORM = 0.5 * 2.328306437080797e-10


def as_uniforms(words: Words) -> Floats:
    """The uniform draw that R makes of each word."""
    values: Floats = np.multiply(words.view(np.int64), 2.0**-32)
    np.maximum(values, _SMALLEST_UNIFORM, out=values)
    return values


class Stream:
    """32-bit words in R's order. Rejection methods `peek` at many, then `advance` past those they used."""

    def __init__(self) -> None:
        self.rounding = False
        self._twister = np.random.MT19937(0)
        self.restart(None)

    def restart(self, seed: int | None) -> None:
        """Take the state that R's `set.seed` gives; None picks a fresh seed."""
        start = np.uint32(secrets.randbits(32) if seed is None else seed % 2**32)
        key = _POWERS[_WARM_UP + 1 :] * start + _SUMS[_WARM_UP:-1]
        self.resume(key, STATE_WORDS)

    def resume(self, key: NDArray[np.uint32], position: int) -> None:
        self._twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": position}}
        self._ahead: Words = np.empty(0, dtype=np.uint64)

    def peek(self, count: int) -> Words:
        """The next words, which stay in the stream."""
        if count > len(self._ahead):
            fresh = self._twister.random_raw(max(count - len(self._ahead), STATE_WORDS))
            self._ahead = np.concatenate([self._ahead, fresh]) if len(self._ahead) else fresh
        return self._ahead[:count]

    def advance(self, count: int) -> None:
        """Drop words that `peek` has shown."""
        rest = self._ahead[count:]
        # An empty view would keep a large block alive.
        self._ahead = rest if len(rest) else rest.copy()

    def uniforms(self, count: int) -> Floats:
        """The next draws from (0, 1)."""
        values = as_uniforms(self.peek(count))
        self.advance(count)
        return values


_STREAM = Stream()
_LOCK = RLock()


@contextmanager
def locked_stream() -> Iterator[Stream]:
    """The stream, held so that one call's draws are consecutive whatever other threads do."""
    with _LOCK:
        yield _STREAM


@public
def set_seed(seed: int | None, sample_kind: str | None = None) -> None:
    """Set the random seed, so that the draws and splits that follow are the ones R makes.

    NumPy's own generators are not touched.

    Parameters
    ----------
    seed
        A whole number. None picks a fresh seed.
    sample_kind
        "Rejection", or "Rounding" to match R before 3.6. As in R, the choice stays until you change it.

    Returns
    -------
    None
        The next draw starts from this seed.

    Notes
    -----
    In R: `set.seed(seed)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> ps.runif(2).round(7).tolist()
    [0.2655087, 0.3721239]
    """
    start = None if seed is None else whole_number("seed", seed, -INT_MAX, INT_MAX)
    if sample_kind is not None:
        sample_kind = choice("sample_kind", sample_kind, ("Rejection", "Rounding"))
    with locked_stream() as stream:
        stream.restart(start)
        if sample_kind is not None:
            stream.rounding = sample_kind == "Rounding"
