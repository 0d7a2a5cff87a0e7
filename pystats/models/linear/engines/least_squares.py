"""Solving one iteration's least-squares problem, and finding the aliased columns as R does."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import qr_delete, solve_triangular
from scipy.linalg.lapack import dpocon, dpotrf, dpotrs

from pystats.base.arrays import Bools, Floats

# Cholesky loses digits in proportion to the condition number; up to here it keeps nine.
_LEAST_RECIPROCAL_CONDITION = 1e-7
# A column with less than this share left is dependent by construction, whatever the weights.
ROUNDING_ONLY = 1e-13
# The square of a shorter column underflows.
_SHORTEST = 1e-140


@dataclass(frozen=True, eq=False)
class Step:
    beta: Floats
    """The new coefficients, with 0 for an aliased column."""
    estimable: Bools
    triangle: Floats
    gain: float
    """The fall in deviance that the step should bring."""
    null_space: Floats | None = None
    dependent: Bools | None = None
    """The aliased columns that will stay so in later iterations."""


def by_cholesky(cross: Floats, beta: Floats, dependent: Bools | None = None) -> Step | None:
    """The step from `beta`, or None where the columns are too nearly dependent for this method."""
    lengths = np.sqrt(cross.diagonal()[:-1])
    # An empty cell of an interaction is a column of zeros.
    estimable = lengths > _SHORTEST if dependent is None else (lengths > _SHORTEST) & ~dependent
    square, target, aliased = cross[:-1, :-1], cross[:-1, -1], None
    if np.count_nonzero(estimable) < len(estimable):
        if not estimable.any() or cross[:-1][lengths <= _SHORTEST].any():
            return None
        aliased = square[np.ix_(estimable, ~estimable)]
        square, lengths = square[np.ix_(estimable, estimable)], lengths[estimable]
        target = target[estimable] + aliased @ beta[~estimable]
    scaled = square / (lengths[:, None] * lengths)
    upper, failed = dpotrf(scaled)
    if failed or not dpocon(upper, np.abs(scaled).sum(axis=0).max())[0] > _LEAST_RECIPROCAL_CONDITION:
        return None
    move = dpotrs(upper, target / lengths)[0] / lengths
    triangle, gain = upper * lengths, float(move @ target)
    if aliased is None:
        return Step(beta + move, estimable, triangle, gain)
    rotated = solve_triangular(triangle, aliased, trans="T", check_finite=False)
    return _without_aliased(beta, move, estimable, triangle, gain, rotated, dependent)


def by_qr(system: Floats, beta: Floats, tolerance: float, dependent: Bools | None = None) -> Step:
    """The step from `beta`. A column is aliased when the earlier ones leave less than `tolerance` of its length."""
    lengths = column_lengths(system[:, :-1])
    estimable = np.ones(len(beta), dtype=bool)
    dependent = ~estimable if dependent is None else dependent.copy()
    rotation: Any = None
    reduced: Any = system
    while True:
        kept = np.flatnonzero(estimable)
        left = np.abs(reduced.diagonal()[: len(kept)])
        weak = np.flatnonzero((left <= tolerance * lengths[kept]) | dependent[kept])
        if not len(weak):
            break
        # Its neighbours go with it while they too have nothing left, as all do once the rows run out.
        first, later = int(weak[0]), kept[weak[0] :]
        left = column_lengths(reduced[first:, first : len(kept)])
        goes = (left <= tolerance * lengths[later]) | dependent[later]
        count = max(int(np.append(goes, False).argmin()), 1)
        estimable[later[:count]] = False
        dependent[later[:count]] |= (left <= ROUNDING_ONLY * lengths[later])[:count]
        if rotation is None:
            rotation, reduced = np.eye(len(system), order="F"), system.copy(order="F")
        rotation, reduced = qr_delete(
            rotation, reduced, first, count, which="col", overwrite_qr=True, check_finite=False
        )
    rank = len(kept)
    triangle, target = np.triu(reduced[:rank, :rank]), reduced[:rank, rank]
    if rotation is None:
        move = solve_triangular(triangle, target, check_finite=False)
        return Step(beta + move, estimable, triangle, float(target @ target))
    aliased = (rotation.T @ system[:, :-1][:, ~estimable])[:rank]
    # An aliased column's coefficient goes to 0, so the others take over what it contributed.
    target = target + aliased @ beta[~estimable]
    move = solve_triangular(triangle, target, check_finite=False)
    return _without_aliased(beta, move, estimable, triangle, float(target @ target), aliased, dependent)


def column_lengths(columns: Floats) -> Floats:
    """Scaled first, so that the squares of very large or small numbers stay in range."""
    largest = np.abs(columns).max(axis=0, initial=_SHORTEST**2)
    return np.asarray(largest * np.linalg.norm(columns / largest, axis=0))


def _without_aliased(
    beta: Floats,
    move: Any,
    estimable: Bools,
    triangle: Floats,
    gain: float,
    aliased: Any,
    dependent: Bools | None,
) -> Step:
    """`aliased` holds the aliased columns under the rotation that gave the triangle."""
    moved = np.zeros(len(beta))
    moved[estimable] = beta[estimable] + move
    null_space = np.eye(len(beta))[:, ~estimable]
    null_space[estimable] = -solve_triangular(triangle, aliased, check_finite=False)
    return Step(moved, estimable, triangle, gain, null_space, dependent)
