"""The likelihoods of several fits to the same rows, each with its own weights."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit, xlogy

from pystats.base.arrays import Floats, Ints
from pystats.base.gram import gram
from pystats.base.threads import sum_over
from pystats.models.glmnet.quadratic import Hessian

_BLOCK_CELLS = 60_000
_MOST_GRAM_COLUMNS = 300
_SURE = 700.0
LINKS = {"gaussian": "identity", "binomial": "logit", "poisson": "log"}


def mean_of(family: str, eta: Floats) -> Floats:
    return np.asarray(expit(eta) if family == "binomial" else np.exp(eta) if family == "poisson" else eta)


@dataclass(frozen=True, eq=False)
class Likelihoods:
    """Coefficients and results have a row for each fit."""

    family: str
    x: Floats
    """A row for each column, the intercept first."""
    y: Floats
    weights: Floats
    """A row for each fit, which adds up to 1."""

    @cached_property
    def _blocks(self) -> list[tuple[Floats, Floats]]:
        size = max(_BLOCK_CELLS // max(len(self.weights), len(self.x) // 4), 500)
        starts = range(0, len(self.y), size)
        return [(self.x[:, at : at + size].copy(), self.weights[:, at : at + size].copy()) for at in starts]

    @cached_property
    def _products(self) -> Floats:
        return (self.weights * self.y) @ self.x.T

    @cached_property
    def _saturated(self) -> Floats:
        if self.family == "binomial":
            return np.zeros(len(self.weights))
        return self.weights @ (self.y**2 / 2 if self.family == "gaussian" else xlogy(self.y, self.y) - self.y)

    @cached_property
    def _gram(self) -> Floats | None:
        """For least squares, no pass over the rows is needed after this one."""
        if self.family != "gaussian" or len(self.x) > min(_MOST_GRAM_COLUMNS, len(self.y)):
            return None
        return self._curvature(np.zeros((len(self.weights), len(self.x))), np.arange(len(self.x)))

    def at(self, beta: Floats) -> tuple[Floats, Floats]:
        """Half the deviance, and the slope of the log-likelihood."""

        def of_block(block: tuple[Floats, Floats]) -> Floats:
            (x, weights), eta = block, beta @ block[0]
            if self.family == "binomial":
                mu = np.exp(np.minimum(eta, _SURE))
                growth = mu + 1
                mu /= growth
                integral: Any = np.maximum(np.log(growth, out=growth), eta, out=growth)
            else:
                mu = mean_of(self.family, eta)
                integral = mu if self.family == "poisson" else eta * eta / 2
            return np.column_stack(
                [np.einsum("ij,ij->i", weights, integral), np.multiply(mu, weights, out=mu) @ x.T]
            )

        if self._gram is None:
            sums = sum_over(self._blocks, of_block)
            integrals, expected = sums[:, 0], sums[:, 1:]
        else:
            expected = (self._gram @ beta[..., None])[..., 0]
            integrals = (expected * beta).sum(axis=1) / 2
        return self._saturated + integrals - (self._products * beta).sum(axis=1), self._products - expected

    def curvature(self, beta: Floats, columns: Ints) -> Hessian:
        if self._gram is not None:
            return Hessian(self._gram[:, columns[:, None], columns])
        if len(columns) > len(self.y):
            return Hessian(self.x[columns] * self._roots(beta, self.x, self.weights)[:, None], is_root=True)
        return Hessian(self._curvature(beta, columns))

    def _roots(self, beta: Floats, x: Floats, weights: Floats) -> Floats:
        if self.family == "gaussian":
            return np.sqrt(weights)
        eta = beta @ x
        variances = np.exp(eta if self.family == "poisson" else -np.abs(eta))
        if self.family == "binomial":
            variances /= np.square(variances + 1)
        return np.asarray(np.sqrt(weights * variances))

    def _curvature(self, beta: Floats, columns: Ints) -> Floats:
        def of_block(block: tuple[Floats, Floats]) -> Floats:
            x = block[0][columns]
            scaled = np.empty_like(x)
            return np.array([gram(np.multiply(x, root, out=scaled)) for root in self._roots(beta, *block)])

        return sum_over(self._blocks, of_block)
