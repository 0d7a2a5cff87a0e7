"""Firth's (1993) penalised likelihood: its maximum, and its profile (Heinze and Schemper, 2002)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri
from scipy.special import expit

from pystats.base.arrays import Bools, Floats
from pystats.base.threads import quiet_blas, sum_over
from pystats.errors import FitError
from pystats.models.linear.engines.problem import Problem

_MOST_ROUNDS = 1_000
_MOST_HALVINGS = 40
_MEMORY = 6
# A step that would gain less than this is under 1e-10 standard errors long.
_LAST_GAIN = 1e-20


@dataclass(frozen=True, eq=False)
class Point:
    beta: Floats
    value: float
    """The log-likelihood, plus half the log determinant of the information."""
    score: Floats
    information: Floats
    """Of the rotated columns, with each row's weight raised by its leverage."""


@dataclass(frozen=True, eq=False)
class Likelihood:
    problem: Problem
    rotation: Floats
    """The model matrix times this has orthonormal columns, on which the units of the data do not matter."""

    @cached_property
    def _blocks(self) -> list[tuple[Floats, Problem]]:
        blocks = [self.problem.take(rows) for rows in self.problem.matrix.slices(written_out=True)]
        return [(self.rotation.T @ block.matrix.to_array().T, block) for block in blocks]

    @cached_property
    def inverse(self) -> Floats:
        """From coefficients to those of the rotated columns."""
        return np.asarray(dtrtri(self.rotation)[0])

    def at(self, beta: Floats) -> Point | None:
        """None where the information has vanished."""
        position, kept = self.inverse @ beta, {}

        def first_pass(place: int) -> Floats:
            x, block = self._blocks[place]
            eta = position @ x if block.offset is None else position @ x + block.offset
            p, weights = expit(eta), 1.0 if block.weights is None else block.weights
            variance = p * expit(-eta)
            kept[place] = p, variance, weights
            value = (weights * (block.y * eta - np.maximum(eta, 0) + np.log(np.maximum(p, 1 - p)))).sum()
            return np.append((x * (weights * variance)) @ x.T, value)

        sums = sum_over(range(len(self._blocks)), first_pass)
        upper, failed = dpotrf(sums[:-1].reshape(len(beta), -1))
        if failed:
            return None
        root = dtrtri(upper)[0]

        def second_pass(place: int) -> Floats:
            (x, block), (p, variance, weights) = self._blocks[place], kept[place]
            hat = weights * variance * np.square(root.T @ x).sum(axis=0)
            return np.vstack(
                [x @ (weights * (block.y - p) + hat * (0.5 - p)), (x * ((weights + hat) * variance)) @ x.T]
            )

        found = sum_over(range(len(self._blocks)), second_pass)
        penalty = np.log(np.abs(upper.diagonal() / self.rotation.diagonal())).sum()
        return Point(beta, float(sums[-1] + penalty), found[0], found[1:])

    def maximum(self, start: Floats, free: Bools) -> Point:
        """The coefficients that are not free stay where they start."""
        with quiet_blas(self.problem.matrix.rows * len(start)):
            return self._climb(start, free)

    def _climb(self, start: Floats, free: Bools) -> Point:
        point = self.at(start) or self.at(np.where(free, 0.0, start))
        if point is None:
            raise FitError("The penalised likelihood cannot be computed this far from its maximum.")
        if not free.any():
            return point
        basis, triangle = np.linalg.qr(self.inverse[:, free])
        moves = np.zeros((len(start), len(triangle)))
        moves[free] = dtrtri(triangle)[0]
        history: list[tuple[Floats, Floats]] = []
        for _ in range(_MOST_ROUNDS):
            score = point.score @ basis
            step = _quasi_newton(basis.T @ point.information @ basis, score, history[-_MEMORY:])
            if step @ score < _LAST_GAIN:
                return point
            for _ in range(_MOST_HALVINGS):
                trial = self.at(point.beta + moves @ step)
                if trial is not None and trial.value >= point.value - 1e-12 * (1 + abs(point.value)):
                    break
                step = step / 2
            else:
                break
            # Where the likelihood bends the wrong way, the earlier steps would mislead.
            history = [*history, (step, fall)] if step @ (fall := score - trial.score @ basis) > 0 else []
            point = trial
        raise FitError("logistf did not converge. Columns of like scale, or fewer terms, may help.")

    def bound(self, top: Point, covariance: Floats, place: int, reach: float) -> float:
        """Where the signed root of twice the fall in the profile is `reach`: Newton's method, kept in a bracket."""
        free, pace = (
            np.arange(len(top.beta)) != place,
            covariance[place] / np.sqrt(covariance[place, place]) * np.sign(reach),
        )
        near, far, distance, last, reached = 0.0, np.inf, abs(reach), top, 0.0
        for _ in range(_MOST_HALVINGS * 2):
            last, reached = self.maximum(last.beta + (distance - reached) * pace, free), distance
            root = np.sqrt(max(2 * (top.value - last.value), 0))
            near, far = (distance, far) if root < abs(reach) else (near, distance)
            slope = -(last.score @ self.inverse[:, place]) * pace[place] / max(root, 1e-300)
            move = (abs(reach) - root) / slope if slope > 0 else np.inf
            if abs(move) < 1e-5 or far - near < 1e-9:
                return float(top.beta[place] + (distance + (move if abs(move) < 1e-5 else 0)) * pace[place])
            is_inside = near < distance + move < min(far, 3 * distance)
            distance = distance + move if is_inside else min((near + far) / 2, 3 * distance)
        return np.nan


def _quasi_newton(information: Floats, score: Floats, history: list[tuple[Floats, Floats]]) -> Floats:
    """The information leaves out the penalty's own curvature, which the last few steps reveal (BFGS)."""
    for step, fall in history:
        pushed = information @ step
        information = (
            information - np.outer(pushed, pushed) / (step @ pushed) + np.outer(fall, fall) / (step @ fall)
        )
    return np.asarray(np.linalg.solve(information, score), dtype=float)
