"""What both kinds of cross-validation do with a fold."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from pystats.base.arrays import Ints
from pystats.errors import SeparationWarning
from pystats.formula.values import Factor


@contextmanager
def recorded_warnings() -> Iterator[list[warnings.WarningMessage]]:
    """Hold warnings back, so that one given by every fold reaches the user once."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught


def keeps_levels(factors: list[Factor], rows: Ints) -> bool:
    """Whether the rows hold every level of every factor."""
    return all(len(factor.take(rows).seen()) == len(factor.levels) for factor in factors)


def group_warnings(caught: list[warnings.WarningMessage]) -> list[list[warnings.WarningMessage]]:
    """Those that are worth giving once. Each fold words its separation in its own way."""
    groups = defaultdict(list)
    for warning in caught:
        groups["" if warning.category is SeparationWarning else str(warning.message)].append(warning)
    return list(groups.values())
