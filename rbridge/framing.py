"""Messages on the pipe: a count, each buffer's type and size, then the buffers.

Both ends import this, so it uses only the standard library.
"""

import errno
import struct
from collections.abc import Callable, Sequence
from typing import IO

# R's own type codes.
LOGICAL, INTEGER, DOUBLE, COMPLEX, RAW = 10, 13, 14, 15, 24
ITEM_SIZES = {LOGICAL: 4, INTEGER: 4, DOUBLE: 8, COMPLEX: 16, RAW: 1}
# Ends whatever the worker's Python printed while starting.
GREETING = b"rbridge worker\n"

Buffers = Sequence[tuple[int, memoryview]]

_COUNT = struct.Struct("=I")
_ENTRY = struct.Struct("=IQ")


def send(pipe: IO[bytes], buffers: Buffers) -> None:
    """Write one message. One with no buffers means "still working"."""
    try:
        pipe.write(_COUNT.pack(len(buffers)))
        for code, buffer in buffers:
            pipe.write(_ENTRY.pack(code, buffer.nbytes))
        for _, buffer in buffers:
            pipe.write(buffer)
        pipe.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # how Windows says that the other end has gone
            raise BrokenPipeError from error
        raise


def receive(pipe: IO[bytes], allocate: Callable[[int, int], memoryview]) -> None:
    """Read one message straight into the memory that `allocate(type, bytes)` hands out."""
    (count,) = _COUNT.unpack(_read(pipe, _COUNT.size))
    for code, size in _ENTRY.iter_unpack(_read(pipe, count * _ENTRY.size)):
        _fill(pipe, allocate(code, size))


def _read(pipe: IO[bytes], size: int) -> memoryview:
    return _fill(pipe, memoryview(bytearray(size)))


def _fill(pipe: IO[bytes], buffer: memoryview) -> memoryview:
    if pipe.readinto(buffer) != buffer.nbytes:  # type: ignore[attr-defined]
        raise EOFError
    return buffer
