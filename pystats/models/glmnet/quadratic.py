"""The exact minimum of a quadratic with a lasso penalty. The first axis of each array counts the problems."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.linalg.lapack import dpotrs

from pystats.base.arrays import Bools, Floats

Solver = Callable[[Floats], Floats]


def _solver(squares: Floats, diagonal: Floats | float) -> Solver:
    """For each matrix plus its diagonal. It overwrites them."""
    squares.reshape(len(squares), -1)[:, :: squares.shape[1] + 1] += diagonal
    try:
        lowers = np.linalg.cholesky(squares)
    except np.linalg.LinAlgError:  # Rounding can outweigh the damping.
        return lambda targets: np.asarray(np.linalg.solve(squares, targets[..., None])[..., 0], float)
    return lambda targets: np.array(
        [dpotrs(lower.T, each)[0] for lower, each in zip(lowers, targets, strict=True)]
    )


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray((matrices @ vectors[..., None])[..., 0])


@dataclass(frozen=True, eq=False)
class Hessian:
    matrix: Floats
    is_root: bool = False
    """With more columns than rows, `matrix` is the weighted table, and the Hessian its cross-product."""
    _factored: dict[bytes, Solver] = field(default_factory=dict)
    """The last system, as the next iteration mostly poses it again."""

    def times(self, vectors: Floats) -> Floats:
        return _times(self.matrix, _times(self.matrix.swapaxes(1, 2), vectors) if self.is_root else vectors)

    def solve(self, diagonal: Floats, active: Bools, targets: Floats) -> Floats:
        """With the diagonal added, and only the active rows and columns."""
        if (key := active.tobytes() + diagonal.tobytes()) not in self._factored:
            self._factored.clear()
            self._factored[key] = self._factor(diagonal, active)
        return self._factored[key](np.where(active, targets, 0))

    def _factor(self, diagonal: Floats, active: Bools) -> Solver:
        if self.is_root and active.sum(axis=1).max() > 2 * self.matrix.shape[2]:
            # Woodbury's identity needs only a system for the rows.
            roots = np.sqrt(active / diagonal)
            scaled = self.matrix * roots[..., None]
            turned = scaled.swapaxes(1, 2)
            inner = _solver(turned @ scaled, 1)
            return lambda targets: (
                roots * (roots * targets - _times(scaled, inner(_times(turned, roots * targets))))
            )
        used = np.flatnonzero(active.any(axis=0))
        part, active = self.matrix.take(used, axis=1), active[:, used]
        squares = part @ part.swapaxes(1, 2) if self.is_root else part.take(used, axis=2)
        squares[~active], squares.swapaxes(1, 2)[~active] = 0, 0
        among_used = _solver(squares, np.where(active, diagonal[:, used], 1))

        def solve(targets: Floats) -> Floats:
            targets[:, used] = among_used(targets[:, used])
            return targets

        return solve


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
