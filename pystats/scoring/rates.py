"""The rates that follow from a square table of counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pystats.base.arrays import Floats, Ints


def ratio(part: Any, whole: Any) -> Floats:
    """Divide as R does: 0 / 0 is NaN, with no warning."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.true_divide(part, whole))


@dataclass(frozen=True)
class OneAgainstRest:
    """For each class in turn as the positive one, the four counts."""

    tp: Ints
    fn: Ints
    fp: Ints
    tn: Ints

    @classmethod
    def of(cls, counts: Ints) -> "OneAgainstRest":
        """`counts` has actual classes in rows and predicted ones in columns."""
        tp = counts.diagonal()
        fn, fp = counts.sum(axis=1) - tp, counts.sum(axis=0) - tp
        return cls(tp, fn, fp, counts.sum() - tp - fn - fp)

    @property
    def sensitivity(self) -> Floats:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Floats:
        return ratio(self.tn, self.tn + self.fp)

    @property
    def precision(self) -> Floats:
        return ratio(self.tp, self.tp + self.fp)


def f_measure(precision: Floats, recall: Floats, beta: float = 1) -> Floats:
    return ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)


def kappa(counts: Ints) -> float:
    """Cohen's kappa: agreement beyond what the two margins would give by chance."""
    shares = ratio(counts, counts.sum())
    chance = shares.sum(axis=0) @ shares.sum(axis=1)
    return float(ratio(shares.trace() - chance, 1 - chance))
