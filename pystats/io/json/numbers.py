"""Numbers in strict JSON. Python writes each double with digits enough to read back its very bits."""

import math
from typing import Any

import numpy as np

from pystats.base.arrays import Floats


def plain(value: Any) -> Any:
    """JSON has no NaN or infinity, so those become the text "nan", "inf" and "-inf"."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def array_of(stored: Any, *shape: int) -> Floats:
    return np.array(stored, dtype=float).reshape(shape)
