"""What both kinds of cross-validation do with a fold."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from pystats.base.arrays import Floats, Ints
from pystats.engines.threads import join_over
from pystats.errors import SeparationWarning
from pystats.families import Family
from pystats.formula.matrix import ModelMatrix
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


def means_of(matrix: ModelMatrix, offset: Floats | None, beta: Floats, family: Family) -> Floats:
    eta = join_over(matrix.blocks(), lambda block: block.times(beta))
    with np.errstate(all="ignore"):
        means: Floats = family.link_function.inverse(eta if offset is None else eta + offset)[0]
    return means


def group_warnings(caught: list[warnings.WarningMessage]) -> list[list[warnings.WarningMessage]]:
    """Those that are worth giving once. Each fold words its separation in its own way."""
    groups = defaultdict(list)
    for warning in caught:
        groups["" if warning.category is SeparationWarning else str(warning.message)].append(warning)
    return list(groups.values())
