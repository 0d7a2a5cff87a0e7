"""What the confidence intervals of every kind share."""

from collections.abc import Collection
from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.hints import check_level, listing, nearest
from pystats.base.numbers import format_numbers
from pystats.errors import ArgumentError, SeparationWarning, warn


def tails_of(level: Any) -> Floats:
    check_level(level)
    return np.array([(1 - level) / 2, (1 + level) / 2])


def interval_headings(level: float) -> list[str]:
    return [f"{text.strip()} %" for text in format_numbers(100 * tails_of(level), 3)]


def chosen_positions(names: list[str], parm: Any) -> list[int]:
    """Coefficients by name, or by position from 0."""
    if parm is None:
        return list(range(len(names)))
    positions = []
    for wanted in [parm] if np.ndim(parm) == 0 else parm:
        by_position = isinstance(wanted, int | np.integer) and 0 <= wanted < len(names)
        if not by_position and wanted not in names:
            raise ArgumentError(f"The model has no coefficient {wanted!r}.{nearest(wanted, names)}")
        positions.append(int(wanted) if by_position else names.index(wanted))
    return positions


def open_bounds(estimates: Floats, names: list[str]) -> Floats:
    """A row of bounds for each estimate that separation makes infinite."""
    if names:
        message = f"Separation leaves {listing(names)} with no finite interval. R's bounds there are noise."
        warn(message, SeparationWarning)
    return np.where(estimates[:, None] > 0, [np.nan, np.inf], [-np.inf, np.nan])


def consequence(infinite: Collection[str], others: int) -> str:
    if not others:
        return (
            "The true estimates are infinite: those shown, and their errors, only mark where the fit stopped."
        )
    return (
        f"There is no finite estimate for {listing(infinite)}: the figures shown there only mark where the fit "
        "stopped. The other coefficients are sound."
    )
