"""Warnings from many refits, given once."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from pystats.errors import SeparationWarning


@contextmanager
def recorded_warnings() -> Iterator[list[warnings.WarningMessage]]:
    """Hold warnings back, so that one given by every fold reaches the user once."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught


def group_warnings(caught: list[warnings.WarningMessage]) -> list[list[warnings.WarningMessage]]:
    """Those that are worth giving once. Each fold words its separation in its own way."""
    groups = defaultdict(list)
    for warning in caught:
        groups["" if warning.category is SeparationWarning else str(warning.message)].append(warning)
    return list(groups.values())
