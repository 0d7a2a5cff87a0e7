"""Pieces of error messages that point to the cure."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from pystats.errors import ArgumentError


def nearest(name: object, known: Iterable[object], cutoff: float = 0.6) -> str:
    """Return " Did you mean 'x'?" for the closest known name, or nothing."""
    by_folded = {str(other).casefold(): str(other) for other in known}
    matches = get_close_matches(str(name).casefold(), by_folded, n=1, cutoff=cutoff)
    return f" Did you mean {by_folded[matches[0]]!r}?" if matches else ""


def listing(values: Iterable[object], most: int = 8) -> str:
    """Quote the first few values, and count the rest."""
    shown = [repr(str(value)) if isinstance(value, str) else str(value) for value in values]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def choice(argument: str, value: object, allowed: Collection[str]) -> str:
    """The allowed value that was given, in full. As in R, its first letters are enough."""
    if isinstance(value, str) and value in allowed:
        return value
    matches = [each for each in allowed if isinstance(value, str) and value and each.startswith(value)]
    if len(matches) != 1:
        raise ArgumentError(f"{argument} must be one of {listing(allowed, 20)}, not {value!r}.")
    return matches[0]


def check_level(level: object) -> None:
    """For the confidence level of an interval."""
    if not isinstance(level, float) or not 0 < level < 1:
        raise ArgumentError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
