"""Checks of the numbers that draws and splits are given."""

import math
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pystats.base.arrays import Bools, Floats
from pystats.errors import ArgumentError, warn

INT_MAX = 2**31 - 1


def number(argument: str, value: Any) -> float:
    """One finite number."""
    with suppress(OverflowError):
        if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
            return float(value)
    shown = repr(value) if value is None or np.isscalar(value) else type(value).__name__
    raise ArgumentError(f"{argument} must be one finite number, not {shown}.")


def whole_number(argument: str, value: Any, least: int = 0, most: int = INT_MAX) -> int:
    """One number in a range. R drops a fraction, as in `sample(n, 0.7 * n)`."""
    whole = math.trunc(number(argument, value))
    if not least <= whole <= most:
        raise ArgumentError(f"{argument} must be between {least:,} and {most:,}, not {value}.")
    return whole


def exact_count(argument: str, value: Any, least: int) -> int:
    """One whole number, where R refuses a fraction."""
    if not number(argument, value).is_integer():
        raise ArgumentError(f"{argument} must be a whole number, not {value}.")
    return whole_number(argument, value, least)


def flag(argument: str, value: Any) -> bool:
    """True or False. Anything else is most likely an argument in the wrong place."""
    if not isinstance(value, int | np.bool_) or value not in (0, 1):
        raise ArgumentError(f"{argument} must be True or False, not {type(value).__name__}.")
    return bool(value)


def numbers(argument: str, values: Any) -> Floats:
    """A number or a vector of them, as a vector."""
    try:
        vector = np.atleast_1d(np.asarray(values, dtype=float))
    except (TypeError, ValueError):
        raise ArgumentError(f"{argument} must be a number or a sequence of numbers.") from None
    if values is None or vector.ndim != 1 or not len(vector):
        raise ArgumentError(f"{argument} must be a number or a flat, non-empty sequence of numbers.")
    return vector


def recycled(n: int, **parameters: Any) -> list[Floats]:
    """Each parameter with one value, or repeated to n values as R recycles it."""
    vectors = [numbers(name, values) for name, values in parameters.items()]
    return [vector if len(vector) in (1, n) else np.resize(vector, n) for vector in vectors]


def nan_where_invalid(values: NDArray[Any], valid: Bools) -> NDArray[Any]:
    """R's answer to a parameter out of range: a missing value and a warning."""
    if valid.all():
        return values
    warn("NAs produced: some parameters are missing or out of range.")
    return np.where(valid, values, np.nan)
