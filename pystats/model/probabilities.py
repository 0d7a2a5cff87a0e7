"""From a classifier's probabilities to its classes."""

import numpy as np

from pystats.base.arrays import Floats, Ints


def by_class(probabilities: Floats) -> Floats:
    """A column for each class. One probability for each row is that of the second of two."""
    if probabilities.ndim == 2 and probabilities.shape[1] > 1:
        return probabilities
    second = probabilities.ravel()
    return np.stack([1 - second, second]).T


def one_mean(means: Floats) -> Floats:
    """Of two classes, the probability of the second. Numbers, and more classes, stay as they are."""
    return means[:, -1] if means.ndim == 2 and means.shape[1] <= 2 else means


def likeliest(probabilities: Floats, last_wins_tie: bool = False) -> Ints:
    """Each row's class, or -1 where it has no prediction."""
    if last_wins_tie:
        codes = probabilities.shape[1] - 1 - probabilities[:, ::-1].argmax(axis=1)
    else:
        codes = probabilities.argmax(axis=1)
    return np.where(np.isnan(probabilities[:, 0]), -1, codes)


def from_log_scores(scores: Floats) -> Floats:
    """Probabilities with a column for each class, from unscaled logs with a row for each. It overwrites those."""
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores.T
