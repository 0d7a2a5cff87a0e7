"""The stream as R's `.Random.seed`, so that R can draw from it and hand it back."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from pystats.errors import FitError
from pystats.rng.stream import STATE_WORDS, Stream, locked_stream

# R's codes for the Mersenne Twister with normals by inversion, under each way of sampling.
_REJECTION, _ROUNDING = 10403, 403
_MIDDLE, _TWIST = 397, 0x9908B0DF


def _untempered(words: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Undo the four shifts that make an output of a word of the state."""
    for shift, mask in ((18, 0xFFFFFFFF), (-15, 0xEFC60000), (-7, 0x9D2C5680), (11, 0xFFFFFFFF)):
        before = words
        for _ in range(32 // abs(shift)):
            shifted = before >> np.uint32(shift) if shift > 0 else before << np.uint32(-shift)
            before = words ^ (shifted & np.uint32(mask))
        words = before
    return words


def as_r_seed(stream: Stream) -> NDArray[np.float64]:
    """A state with the same next outputs. The stream reads ahead, so its twister's own state is too late."""
    coming = _untempered(stream.peek(STATE_WORDS).astype(np.uint32))
    # R cannot start at word 0. Of the word before the next, only the top bit matters, and the last word shows it.
    mixed = int(coming[-1] ^ coming[_MIDDLE - 1]) ^ (_TWIST if coming[0] & 1 else 0)
    state = np.array([(mixed << 1) & 0x80000000, *coming[:-1]], dtype=np.uint32).view(np.int32)
    # As doubles, since one integer stands for NA in R.
    return np.concatenate([[_ROUNDING if stream.rounding else _REJECTION, 1], state]).astype(float)


def resume_from_r_seed(stream: Stream, seed: NDArray[np.float64]) -> None:
    if seed[0] not in (_REJECTION, _ROUNDING):
        raise FitError("R changed to a random number generator that pystats lacks.")
    stream.rounding = seed[0] == _ROUNDING
    stream.resume(np.asarray(seed[2:]).astype(np.int64).astype(np.uint32), int(seed[1]))


@contextmanager
def stream_left_alone() -> Iterator[None]:
    """Take back whatever is drawn inside."""
    with locked_stream() as stream:
        before = as_r_seed(stream)
        try:
            yield
        finally:
            resume_from_r_seed(stream, before)
