"""Solving one iteration's least-squares problem, and finding the aliased columns as R does."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import qr_delete, solve_triangular
from scipy.linalg.lapack import dpocon, dpotrf, dpotrs

from pystats.base.arrays import Bools, Floats

# Cholesky loses digits in proportion to the condition number; up to here it keeps nine.
_LEAST_RECIPROCAL_CONDITION = 1e-7


@dataclass(frozen=True, eq=False)
class Step:
    beta: Floats
    """The new coefficients, with 0 for an aliased column."""
    estimable: Bools
    triangle: Floats
    gain: float
    """The fall in deviance that the step should bring."""
    null_space: Floats | None = None


def by_cholesky(cross: Floats, beta: Floats) -> Step | None:
    """The step from `beta`, or None where the columns are too nearly dependent for this method."""
    lengths = np.sqrt(cross.diagonal()[:-1])
    estimable = lengths > 0
    complete = estimable.all()
    if not complete:  # An empty cell of an interaction is a column of zeros.
        if not estimable.any():
            return None
        kept = np.append(estimable, True)
        cross, lengths = cross[np.ix_(kept, kept)], lengths[estimable]
    scaled = cross[:-1, :-1] / (lengths[:, None] * lengths)
    upper, failed = dpotrf(scaled)
    if failed or not dpocon(upper, np.abs(scaled).sum(axis=0).max())[0] > _LEAST_RECIPROCAL_CONDITION:
        return None
    move = dpotrs(upper, cross[:-1, -1] / lengths)[0] / lengths
    gain = float(move @ cross[:-1, -1])
    if complete:
        return Step(beta + move, estimable, upper * lengths, gain)
    moved = np.zeros(len(beta))
    moved[estimable] = beta[estimable] + move
    return Step(moved, estimable, upper * lengths, gain, np.eye(len(beta))[:, ~estimable])


def by_qr(system: Floats, beta: Floats, tolerance: float) -> Step:
    """The step from `beta`. A column is aliased when the earlier ones leave less than `tolerance` of its length."""
    full = system[:, :-1]
    lengths = np.linalg.norm(full, axis=0)
    estimable = np.ones(len(beta), dtype=bool)
    rotation: Any = None
    reduced: Any = system
    while True:
        kept = np.flatnonzero(estimable)
        weak = np.flatnonzero(np.abs(reduced.diagonal()[: len(kept)]) <= tolerance * lengths[kept])
        if not len(weak):
            break
        estimable[kept[weak[0]]] = False
        if rotation is None:
            rotation, reduced = np.eye(len(system), order="F"), system.copy(order="F")
        rotation, reduced = qr_delete(
            rotation, reduced, weak[0], which="col", overwrite_qr=True, check_finite=False
        )
    rank = len(kept)
    triangle, target = np.triu(reduced[:rank, :rank]), reduced[:rank, rank]
    null_space = None
    if rotation is not None:
        # An aliased column's coefficient goes to 0, so the others take over what it contributed.
        aliased = (rotation.T @ full[:, ~estimable])[:rank]
        target = target + aliased @ beta[~estimable]
        null_space = np.eye(len(beta))[:, ~estimable]
        null_space[estimable] = -solve_triangular(triangle, aliased, check_finite=False)
    moved = np.zeros(len(beta))
    moved[estimable] = beta[estimable] + solve_triangular(triangle, target, check_finite=False)
    return Step(moved, estimable, triangle, float(target @ target), null_space)
