"""Numbers as R writes them."""

import math
from collections.abc import Iterable

import numpy as np

from pystats.base.arrays import Floats


def _significant(value: float, digits: int) -> tuple[int, int]:
    """The power of ten, and the fewest digits that show the value as well as `digits` would."""
    mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
    return int(exponent), max(len(mantissa.replace(".", "").rstrip("0")), 1)


def _whole_digits(value: float, power: int, digits: int) -> int:
    """Digits before the point. Rounding 99999 to 1e+05 raises its power, but it is written with five."""
    short = 0 < power <= 22 and abs(value) < 10.0**power - 0.5 / 10 ** max(digits - power, 0)
    return max(power + 1 - short, 1)


def _special(value: float) -> str:
    return "NA" if math.isnan(value) else "Inf" if value > 0 else "-Inf"


def format_numbers(values: Iterable[float], digits: int = 7, nsmall: int = 0) -> list[str]:
    """R's `format` of a vector: one notation, one count of decimals and one width for all."""
    numbers = [float(value) + 0.0 for value in values]
    finite = [(value, *_significant(value, digits)) for value in numbers if math.isfinite(value)]
    spec, least_width = "", 0
    if finite:
        decimals = max(0, *(needed - power - 1 for _, power, needed in finite))
        whole = max((value < 0) + _whole_digits(value, power, digits) for value, power, _ in finite)
        mantissa = max(needed for _, _, needed in finite) - 1
        exponent = 5 if any(abs(power) >= 100 for _, power, _ in finite) else 4
        fixed_width = whole + (decimals and decimals + 1)
        scientific_width = (
            any(value < 0 for value, _, _ in finite) + 1 + (mantissa and mantissa + 1) + exponent
        )
        if fixed_width <= scientific_width:
            spec = f".{max(decimals, nsmall)}f"
        else:
            spec, least_width = f".{mantissa}e", scientific_width
    texts = [format(value, spec) if math.isfinite(value) else _special(value) for value in numbers]
    width = max([least_width, *map(len, texts)])
    return [text.rjust(width) for text in texts]


def format_number(value: float, digits: int = 7) -> str:
    """R's `format` of one number. At 15 digits it is R's `as.character` and `deparse`."""
    return format_numbers([value], digits)[0]


def rounded(values: Floats, decimals: int) -> Floats:
    """R picks whichever neighbour is nearer as a double, so round(0.15, 1) is 0.1 and round(0.45, 1) is 0.5."""
    with np.errstate(all="ignore"):
        sizes, power = np.abs(values), 10.0 ** np.float64(decimals)
        floor = np.floor(sizes * power)
        down, up = floor / power, np.ceil(sizes * power) / power
        below, above = sizes - down, up - sizes
        nearer = np.where((below < above) | ((below == above) & (floor % 2 == 0)), down, up)
        return np.where(floor < 1e15, np.sign(values) * nearer, values)


def significant(values: Floats, digits: int) -> Floats:
    """R's `signif`. It scales first, which can make a near half an exact one."""
    with np.errstate(all="ignore"):
        shift = float(digits) - 1 - np.floor(np.log10(np.abs(values)))
        up, down = 10.0 ** np.maximum(shift, 0), 10.0 ** np.maximum(-shift, 0)
        return np.where(np.isfinite(shift), np.rint(values * up / down) / up * down, values)
