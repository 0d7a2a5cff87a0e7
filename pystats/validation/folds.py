"""What both kinds of cross-validation do with a fold."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from pystats.base.arrays import Floats, Ints
from pystats.engines.problem import Solution
from pystats.engines.threads import join_over
from pystats.errors import ConvergenceWarning, SeparationWarning, warn
from pystats.families import Family
from pystats.formula.matrix import ModelMatrix
from pystats.formula.values import Factor
from pystats.models.separation import limit_reached


@contextmanager
def recorded_warnings() -> Iterator[list[warnings.WarningMessage]]:
    """Hold warnings back, so that one given by every fold reaches the user once."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught


def warn_of_troubles(solution: Solution, family: Family) -> None:
    for trouble in solution.troubles:
        warn(trouble, ConvergenceWarning)
    if solution.reaches_limit:
        warn(limit_reached(family), SeparationWarning)


def keeps_levels(factors: list[Factor], rows: Ints) -> bool:
    """Whether the rows hold every level of every factor."""
    return all(len(factor.take(rows).seen()) == len(factor.levels) for factor in factors)


def means_of(matrix: ModelMatrix, offset: Floats | None, beta: Floats, family: Family) -> Floats:
    eta = join_over(matrix.blocks(), lambda block: block.times(beta))
    with np.errstate(all="ignore"):
        means: Floats = family.link_function.inverse(eta if offset is None else eta + offset)[0]
    return means
