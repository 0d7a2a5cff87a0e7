"""What a prediction remembers of its model, in `Series.attrs`.

pandas copies `attrs` through arithmetic and onto other columns, so a memory holds only beside the very values
that it was made for, in any order. Even then it may only stop a call, or settle one that would stop.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.missing import floats_of

_KEY = "pystats_prediction"


class Memory(NamedTuple):
    classes: Sequence[Any] | None = None
    """The response's classes as the data spells them: the reference, then those modelled."""
    is_link: bool = False
    """Whether the values are log-odds or the like, even if they happen to lie between 0 and 1."""


def _digest(values: Floats) -> int:
    bits = values.view(np.uint64)
    mixed = bits ^ (bits >> np.uint64(31))
    return int(np.einsum("i,i->", mixed, mixed))


def _fingerprint(values: "pd.Series[Any]", in_order: bool | None = None) -> tuple[bool, str]:
    """Where `1 - values` holds the same numbers, only their order can tell the two apart."""
    known = floats_of(values)
    if np.isnan(total := known.sum()):
        known = known[~np.isnan(known)]
        total = known.sum()
    digest = _digest(known)
    if in_order is None:
        in_order = bool(np.isclose(2 * total, len(known))) and digest == _digest(1 - known)
    return in_order, f"{len(known)}:{digest:x}:{known[: 32 if in_order else 0].tobytes().hex()}"


def remember(values: "pd.Series[Any]", memory: Memory) -> None:
    if memory != Memory():
        # Plain values, since pandas compares attrs and writes them to Parquet.
        classes = None if memory.classes is None else list(memory.classes)
        values.attrs[_KEY] = [classes, memory.is_link, *_fingerprint(values)]


def memory_of(values: object) -> Memory:
    """Empty unless these are the very values that `remember` saw."""
    if isinstance(values, pd.Series) and _KEY in values.attrs and values.dtype.kind in "fiub":
        classes, is_link, in_order, fingerprint = values.attrs[_KEY]
        if _fingerprint(values, in_order)[1] == fingerprint:
            return Memory(classes, is_link)
    return Memory()
