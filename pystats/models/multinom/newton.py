"""The multinomial logit by Newton's method, over blocks of rows."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from pystats.base.arrays import Floats, Ints
from pystats.base.progress import progress
from pystats.base.threads import single_threaded_blas, sum_over
from pystats.formula.matrix import ModelMatrix
from pystats.models.linear.engines.fast import fisher_scoring
from pystats.models.linear.engines.problem import Control, Problem, Solution
from pystats.models.linear.families.family import gaussian

# Newton's method squares its error, so a step that gains only this share of the deviance is the last.
_LAST_GAIN = 1e-11
_MOST_HALVINGS = 50
_BLOCK_CELLS = 2**17


def softmax(logits: Floats) -> tuple[Floats, Floats]:
    """The probabilities and their logarithms, a row for each class, from the logits against the first."""
    logs = np.zeros((len(logits) + 1, logits.shape[1]))
    logs[1:] = logits
    logs -= logs.max(axis=0)
    probabilities = np.exp(logs)
    total = probabilities.sum(axis=0)
    probabilities /= total
    logs -= np.log(total)
    return probabilities, logs


def row_blocks(matrix: ModelMatrix, classes: int) -> list[slice]:
    size = max(_BLOCK_CELLS // (matrix.width * (classes - 1) + classes), 512)
    return [slice(start, start + size) for start in range(0, max(matrix.rows, 1), size)]


@dataclass(frozen=True, eq=False)
class Choices:
    """The model matrix, and how often each row chose each class."""

    matrix: ModelMatrix
    outcome: Ints | Floats
    """Each row's class, or a row of counts for each class."""
    classes: int
    weights: Floats | None
    decay: float = 0.0
    """The penalty on each squared coefficient, the intercepts too."""

    def counts(self, rows: slice = slice(None)) -> Floats:
        """Weighted, with a row for each class."""
        given = self.outcome[..., rows]
        counts = given if given.ndim == 2 else given == np.arange(self.classes)[:, None]
        return np.multiply(counts, 1.0 if self.weights is None else self.weights[rows])

    @cached_property
    def total(self) -> float:
        if self.outcome.ndim == 2:
            return float(self.counts().sum())
        return float(self.matrix.rows if self.weights is None else self.weights.sum())

    @cached_property
    def columns(self) -> Solution:
        """A least-squares fit, for its aliased columns and its triangle."""
        weights = self.counts().sum(axis=0) if self.outcome.ndim == 2 else self.weights
        problem = Problem(self.matrix, np.zeros(self.matrix.rows), gaussian(), weights)
        return fisher_scoring(problem, Control(maxit=1, rank_tolerance=1e-7))

    @cached_property
    def rotation(self) -> Floats:
        """The matrix times this has orthonormal columns, on which the units of the data do not matter."""
        rotation = np.zeros((self.matrix.width, self.columns.rank))
        rotation[self.columns.estimable] = self.columns.root
        return rotation

    def rotated(self, rows: slice) -> Floats:
        return self.rotation.T @ self.matrix.take(rows).to_array().T

    @property
    def blocks(self) -> list[slice]:
        return row_blocks(self.matrix, self.classes)


@dataclass(frozen=True, eq=False)
class Estimates:
    coefficients: Floats
    """A row for each class but the first."""
    covariance: Floats
    deviance: float
    converged: bool
    next_step: Floats
    """Where one more iteration would go: nowhere, unless the data is separated."""


@dataclass(frozen=True, eq=False)
class _State:
    deviance: float
    score: Floats
    pairs: Floats
    """For each class and each later one, the cross-product weighted by both their probabilities."""

    def __add__(self, other: "_State") -> "_State":
        return _State(self.deviance + other.deviance, self.score + other.score, self.pairs + other.pairs)

    @cached_property
    def information(self) -> Floats:
        # Summing over pairs never forms p - p^2, which loses its digits as p nears 1.
        blocks = -(self.pairs + self.pairs.swapaxes(0, 1))
        each = np.arange(len(blocks))
        blocks[each, each] = -blocks.sum(axis=1)
        information: Floats = blocks[1:, 1:].swapaxes(1, 2).reshape(self.score.size, -1)
        return information

    @cached_property
    def root(self) -> Floats:
        return inverse_root(self.information)

    @cached_property
    def step(self) -> Floats:
        return (self.root @ (self.score.ravel() @ self.root)).reshape(self.score.shape)


def inverse_root(information: Floats) -> Floats:
    """A matrix whose product with its transpose is the inverse. A flat direction gets a huge variance."""
    from scipy.linalg.lapack import dpotrf, dtrtri

    upper, failed = dpotrf(information)
    if not failed:
        return np.asarray(dtrtri(upper)[0])
    values, vectors = np.linalg.eigh(information)
    return np.asarray(vectors / np.sqrt(np.maximum(values, 1e-15 * values[-1] + 1e-300)))


def _block_state(rows: slice, choices: Choices, position: Floats) -> _State:
    x, counts = choices.rotated(rows), choices.counts(rows)
    probabilities, logs = softmax(position @ x)
    expected = probabilities * counts.sum(axis=0)
    classes, width = choices.classes, len(x)
    pairs = np.zeros((classes, classes, width, width))
    for first in range(classes - 1):
        weighted = (expected[first] * probabilities[first + 1 :])[:, None] * x
        pairs[first, first + 1 :] = (weighted.reshape(-1, x.shape[1]) @ x.T).reshape(-1, width, width)
    return _State(-2 * float(np.vdot(counts, logs)), (counts[1:] - expected[1:]) @ x.T, pairs)


def _state(choices: Choices, position: Floats) -> _State:
    state = sum_over(choices.blocks, partial(_block_state, choices=choices, position=position))
    if not choices.decay:
        return state
    curvature = 2 * choices.decay * choices.rotation.T @ choices.rotation
    pairs = np.zeros_like(state.pairs)
    pairs[0, 1:] = curvature
    return state + _State(float(np.vdot(position @ curvature, position)), -position @ curvature, pairs)


@single_threaded_blas()
def newton(choices: Choices, maxit: int) -> Estimates:
    rotation = choices.rotation
    position = np.zeros((choices.classes - 1, rotation.shape[1]))
    state, converged = _state(choices, position), False
    floor = 0.1 * choices.total / choices.matrix.rows
    for _ in progress(range(maxit), "Fitting"):
        step, slack = state.step, _LAST_GAIN * (state.deviance + floor)
        converged = float(np.vdot(step, state.score)) < slack
        for _ in range(_MOST_HALVINGS):
            if (trial := _state(choices, position + step)).deviance <= state.deviance + slack:
                break
            step = step / 2
        else:
            break
        position, state = position + step, trial
        if converged:
            break
    return Estimates(
        position @ rotation.T,
        covariance_from(
            _state(replace(choices, decay=0), position).root if choices.decay else state.root, rotation
        ),
        state.deviance,
        converged,
        state.step @ rotation.T,
    )


def covariance_from(root: Floats, rotation: Floats) -> Floats:
    """The coefficients' covariance, from the root of that of the rotated ones."""
    turned = (rotation @ root.reshape(-1, rotation.shape[1], len(root))).reshape(-1, len(root))
    covariance: Floats = turned @ turned.T
    return covariance
