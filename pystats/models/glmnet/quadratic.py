"""The exact minimum of a quadratic with a lasso penalty. The first axis of each array counts the problems."""

from typing import NamedTuple

import numpy as np

from pystats.base.arrays import Bools, Floats


class Hessian(NamedTuple):
    matrix: Floats
    is_root: bool = False
    """With more columns than rows, `matrix` is the weighted table, and the Hessian its cross-product."""

    def times(self, vectors: Floats) -> Floats:
        inner = self.matrix.swapaxes(1, 2) @ vectors[..., None] if self.is_root else vectors[..., None]
        return np.asarray((self.matrix @ inner)[..., 0])

    def solve(self, diagonal: Floats, active: Bools, targets: Floats) -> Floats:
        """With the diagonal added, and only the active rows and columns."""
        solution, used = np.zeros_like(targets), np.flatnonzero(active.any(axis=0))
        part = self.matrix if len(used) == active.shape[1] else self.matrix[:, used]
        diagonal, active = diagonal[:, used], active[:, used]
        targets = np.where(active, targets[:, used], 0)[..., None]
        if (
            self.is_root and len(used) > 2 * part.shape[2]
        ):  # Woodbury's identity needs only a system for the rows.
            roots = np.sqrt(active / diagonal)[..., None]
            scaled, targets = part * roots, targets * roots
            turned = scaled.swapaxes(1, 2)
            inner = np.linalg.solve(np.eye(part.shape[2]) + turned @ scaled, turned @ targets)
            solution[:, used] = (roots * (targets - scaled @ inner))[..., 0]
        else:
            square = (part @ part.swapaxes(1, 2) if self.is_root else part[:, :, used]) * (
                active[:, :, None] & active[:, None, :]
            )
            square += np.eye(len(used)) * np.where(active, diagonal, 1)[:, None]
            solution[:, used] = np.linalg.solve(square, targets)[..., 0]
        return solution


def penalised_minimum(
    hessian: Hessian, diagonal: Floats, slope: Floats, lasso: Floats, start: Floats
) -> Floats:
    """Minimise s'(H + diagonal)s / 2 - slope's + sum(lasso |b|), where s = b - start.

    With the signs of b held, this is a linear system. A coefficient that would change sign on the way to its
    solution stops at zero and leaves; at the solution, any other whose slope beats its penalty joins.
    """
    beta, is_free, pull = start.copy(), lasso == 0, slope
    signs, is_solved = np.sign(beta), np.ones((len(beta), 1), dtype=bool)
    for turn in range(50 + 10 * start.shape[1]):
        joins = is_solved & (signs == 0) & ~is_free & (np.abs(pull) > lasso * (1 + 1e-11))
        if turn and is_solved.all() and not joins.any():
            break
        signs = np.where(joins, np.sign(pull), signs)
        step = hessian.solve(diagonal, is_free | (signs != 0), pull - lasso * signs)
        reach = np.where(~is_free & (step * signs < 0), -beta / step, np.inf)
        length = np.minimum(reach.min(axis=1, keepdims=True), 1)
        leaves = reach <= length
        beta, signs, is_solved = (
            np.where(leaves, 0, beta + length * step),
            np.where(leaves, 0, signs),
            length == 1,
        )
        pull = slope - hessian.times(beta - start) - diagonal * (beta - start)
    return beta
