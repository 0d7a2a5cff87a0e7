"""P-values and their stars, as R writes them."""

import math
import sys
from collections.abc import Sequence

from pystats.base.numbers import format_number, format_numbers

LEGEND = "---\nSignif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"
_STARS = [(0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (1, " ")]


def stars(p: float) -> str:
    return next((mark for limit, mark in _STARS if p <= limit), "")


def format_p_values(
    values: Sequence[float], digits: int, smallest: float = sys.float_info.epsilon
) -> list[str]:
    """R's `format.pval`. Values from 0.0001 share one notation, and smaller ones another."""
    texts = ["NA"] * len(values)
    for low, high in ((max(1e-4, smallest), math.inf), (smallest, 1e-4)):
        places = [place for place, value in enumerate(values) if low <= value < high]
        for place, text in zip(
            places, format_numbers([values[place] for place in places], digits), strict=True
        ):
            texts[place] = text
    widths = [len(text) for text, value in zip(texts, values, strict=True) if value >= smallest]
    # The bound gives up digits, and then its space, to fit the column.
    digits = max(digits - 2, 1)
    if widths and digits + 6 > max(widths):
        digits = max(max(widths) - 7, 1) if digits > 1 else 1
    tight = digits == 1 and max(widths, default=0) <= 6
    bound = ("<" if tight else "< ") + format_number(smallest, digits)
    return [bound if value < smallest else text for text, value in zip(texts, values, strict=True)]
