"""Proving columns aliased from the cross-product, which on a large table spares a QR decomposition."""

from functools import partial

import numpy as np
from scipy.linalg.lapack import dpstrf

from pystats.base.arrays import Bools, Floats, Ints
from pystats.models.linear.engines.least_squares import ROUNDING_ONLY, Step, by_qr
from pystats.models.linear.engines.problem import BlockedRows, Problem
from pystats.models.linear.engines.sweep import triangle_of

# A cross-product keeps half the digits, so it can only suggest that a column has this little left.
_SUSPECT = 1e-6


def exactly_dependent(table: BlockedRows, cross: Floats) -> Bools | None:
    """The columns that earlier ones determine; None if there are none, or if the rows do not bear one out."""
    lengths = np.sqrt(cross.diagonal()[:-1])
    if cross[:-1][lengths == 0].any():  # A square has underflowed.
        return None
    scale = np.where(lengths > 0, lengths, 1.0)
    upper, order, rank, _ = dpstrf(cross[:-1, :-1] / (scale[:, None] * scale), tol=_SUSPECT**2)
    root = np.zeros((len(cross), len(cross)), order="F")
    root[:rank, order - 1] = np.triu(upper[:rank])
    found = by_qr(triangle_of(root), np.zeros(len(scale)), _SUSPECT)
    if found.null_space is None:
        return None
    aliased = ~found.estimable
    mixes = found.null_space / scale[:, None] * scale[aliased]
    # Dummies and copies depend on each other through whole numbers, which rounding has only blurred.
    whole = np.round(mixes)
    mixes = np.where(np.abs(mixes - whole) * scale[:, None] < _SUSPECT * scale[aliased], whole, mixes)
    tested = lengths[aliased] > 0
    return (
        aliased if _vanish(table, mixes[:, tested], np.flatnonzero(aliased)[tested], ROUNDING_ONLY) else None
    )


def lasting_dependence(table: BlockedRows, step: Step) -> Bools | None:
    """The step's dependent columns, unless it was only one iteration's extreme weights that made them so."""
    if step.dependent is None or step.null_space is None or not step.dependent.any():
        return None
    mixes = step.null_space[:, step.dependent[~step.estimable]]
    return step.dependent if _vanish(table, mixes, np.flatnonzero(step.dependent), _SUSPECT) else None


def _vanish(table: BlockedRows, mixes: Floats, columns: Ints, share: float) -> bool:
    """Whether, under the prior weights, each mix has at most this share of its own column's length."""
    own = np.eye(len(mixes))[columns]
    left, size = table.total(partial(_squared_lengths, mixes=np.stack([mixes.T, own])))
    return bool((left <= share**2 * size).all())


def _squared_lengths(block: Problem, mixes: Floats) -> Floats:
    matrix, weights = block.matrix, block.prior_weights
    products = matrix.write_products(np.empty((len(matrix.products), matrix.rows)))
    return np.array([[weights @ matrix.times(mix, products) ** 2 for mix in group] for group in mixes])
