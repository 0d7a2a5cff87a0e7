"""The error of each penalty on held-out rows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from pystats.base.arrays import Floats, Ints
from pystats.errors import DataError, warn
from pystats.models.glmnet.likelihood import mean_of
from pystats.models.glmnet.path import Path

MEASURES = {
    "gaussian": {"mse": "Mean-Squared Error", "deviance": "Mean-squared Error", "mae": "Mean Absolute Error"},
    "binomial": {
        "deviance": "Binomial Deviance",
        "class": "Misclassification Error",
        "auc": "AUC",
        "mse": "Mean-Squared Error",
        "mae": "Mean Absolute Error",
    },
    "poisson": {"deviance": "Poisson Deviance", "mse": "Mean-Squared Error", "mae": "Mean Absolute Error"},
}
_LEAST_PROBABILITY = 1e-5
_FEWEST_TO_GROUP, _FEWEST_FOR_AN_AREA = 3, 10


@dataclass(frozen=True, eq=False)
class Validation:
    measure: str
    means: Floats
    errors: Floats

    @property
    def chosen(self) -> tuple[int, int]:
        """The places of the best penalty, and of the largest within one standard error of it."""
        losses = -self.means if self.measure == "auc" else self.means
        best = int(losses.argmin())
        return best, int((losses <= losses[best] + self.errors[best]).argmax())


def _losses(family: str, measure: str, y: Floats, mu: Floats) -> Floats:
    if measure == "class":
        return np.where(mu > 0.5, 1 - y, y)
    if measure != "deviance" or family == "gaussian":
        # R adds up the errors of both classes.
        return (np.abs(y - mu) if measure == "mae" else np.square(y - mu)) * (
            2 if family == "binomial" else 1
        )
    if family == "poisson":
        return np.asarray(2 * (xlogy(y, y / mu) - (y - mu)))
    return np.asarray(
        -2 * np.log(np.where(y == 1, mu, 1 - mu).clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
    )


def _areas(y: Floats, weights: Floats, mu: Floats) -> Floats:
    if np.ptp(y) == 0:
        return np.full(len(mu), np.nan)
    areas = []
    for scores in mu:
        own = np.unique(scores, return_inverse=True)[1]
        ones, zeros = np.bincount(own, weights * y), np.bincount(own, weights * (1 - y))
        areas.append(ones @ (zeros.cumsum() - zeros / 2) / (ones.sum() * zeros.sum()))
    return np.array(areas)


def validate(
    family: str, measure: str, x: Floats, y: Floats, weights: Floats, folds: Ints, paths: list[Path]
) -> Validation:
    """The first path is that of all the rows, and the others each lack one fold."""
    size = len(y) / folds.max()
    if measure == "auc" and size < _FEWEST_FOR_AN_AREA:
        warn(
            f"A fold needs {_FEWEST_FOR_AN_AREA} rows for an area under the curve, so the deviance is used. "
            "Try fewer folds."
        )
        measure = "deviance"
    if size < _FEWEST_TO_GROUP:
        warn(
            f"A fold has fewer than {_FEWEST_TO_GROUP} rows, so the standard errors are over rows, not folds."
        )
    parts, masses = [], []
    for fold, path in enumerate(paths[1:], 1):
        rows, beta = np.flatnonzero(folds == fold), path.at(paths[0].penalties)
        mu, own = mean_of(family, beta[:, :1] + beta[:, 1:] @ x[:, rows]), weights[rows]
        if size < _FEWEST_TO_GROUP:
            parts += list(_losses(family, measure, y[rows], mu).T)
            masses += own.tolist()
        else:
            parts.append(
                _areas(y[rows], own, mu)
                if measure == "auc"
                else _losses(family, measure, y[rows], mu) @ own / own.sum()
            )
            masses.append(own.sum())
    if np.isnan(parts).any():
        raise DataError(
            "A fold has only one class, or no weight, so it has no score. Use fewer folds, or choose them with foldid."
        )
    means = np.average(parts, axis=0, weights=masses)
    return Validation(
        measure,
        means,
        np.sqrt(np.average(np.square(parts - means), axis=0, weights=masses) / (len(parts) - 1)),
    )
