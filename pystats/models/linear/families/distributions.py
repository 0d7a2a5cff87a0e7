"""What each distribution says about one row: its variance, deviance and likelihood."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pystats.base.arrays import Floats


def _y_log_ratio(y: Floats, mu: Floats) -> Any:
    """y log(y / mu), which is 0 where y is 0."""
    return y * np.log(np.fmax(y / mu, y == 0))


@dataclass(frozen=True)
class Distribution:
    variance_name: ClassVar[str]
    means: ClassVar[tuple[float, float] | None] = None
    """The open interval that R requires of fitted means, if any."""

    def variance(self, mu: Floats) -> Any:
        raise NotImplementedError

    def deviance(self, y: Floats, mu: Floats) -> Any:
        """Each row's deviance at a weight of 1."""
        raise NotImplementedError

    def start(self, y: Floats, trials: Floats | float) -> Any:
        """The means from which R starts."""
        return y

    def log_likelihood(
        self, y: Floats, mu: Floats, weights: Floats, trials: Floats, dispersion: float
    ) -> Any:
        raise NotImplementedError


class Gaussian(Distribution):
    variance_name = "constant"

    def variance(self, mu: Floats) -> Any:
        return np.ones(len(mu))

    def deviance(self, y: Floats, mu: Floats) -> Any:
        return (y - mu) ** 2

    def log_likelihood(
        self, y: Floats, mu: Floats, weights: Floats, trials: Floats, dispersion: float
    ) -> Any:
        # At the estimated dispersion, the squared errors add up to one a row.
        return -0.5 * (np.log(2 * np.pi * dispersion / weights) + 1)


class Binomial(Distribution):
    variance_name = "mu(1-mu)"
    means = (0, 1)

    def variance(self, mu: Floats) -> Any:
        return mu * (1 - mu)

    def deviance(self, y: Floats, mu: Floats) -> Any:
        failure = 1 - y
        if failure @ y == 0:  # With only 0 and 1, one logarithm does.
            chance = (y - failure) * mu
            chance += failure
            # R takes the reciprocal first, and under separation that rounding is most of the deviance.
            return 2 * np.log(np.reciprocal(chance, out=chance), out=chance)
        return 2 * (_y_log_ratio(y, mu) + _y_log_ratio(failure, 1 - mu))

    def start(self, y: Floats, trials: Floats | float) -> Any:
        return (trials * y + 0.5) / (trials + 1)

    def log_likelihood(
        self, y: Floats, mu: Floats, weights: Floats, trials: Floats, dispersion: float
    ) -> Any:
        from scipy.special import gammaln, xlog1py, xlogy

        size, successes = np.round(trials), np.round(trials * y)
        ways = (
            gammaln(size + 1) - gammaln(successes + 1) - gammaln(size - successes + 1)
            if size.max() > 1
            else 0
        )
        density = ways + xlogy(successes, mu) + xlog1py(size - successes, -mu)
        return np.where(trials > 0, weights / trials, 0) * density


class Poisson(Distribution):
    variance_name = "mu"
    means = (0, np.inf)

    def variance(self, mu: Floats) -> Any:
        return mu

    def deviance(self, y: Floats, mu: Floats) -> Any:
        return 2 * (_y_log_ratio(y, mu) - (y - mu))

    def start(self, y: Floats, trials: Floats | float) -> Any:
        return y + 0.1

    def log_likelihood(
        self, y: Floats, mu: Floats, weights: Floats, trials: Floats, dispersion: float
    ) -> Any:
        from scipy.special import gammaln, xlogy

        return weights * np.where(is_fractional(y), -np.inf, xlogy(y, mu) - mu - gammaln(y + 1))


class GammaDistribution(Distribution):
    variance_name = "mu^2"
    means = (0, np.inf)

    def variance(self, mu: Floats) -> Any:
        return mu**2

    def deviance(self, y: Floats, mu: Floats) -> Any:
        # Only quasi() lets a zero through, and R then takes its logarithm at 1.
        return np.maximum(-2 * (np.log((y + (y == 0)) / mu) - (y - mu) / mu), 0)

    def log_likelihood(
        self, y: Floats, mu: Floats, weights: Floats, trials: Floats, dispersion: float
    ) -> Any:
        # Written round the deviance, as the textbook form cancels to nothing when the shape is large.
        shape = 1 / np.float64(dispersion)
        constant = 0.5 * np.log(shape / (2 * np.pi)) - _stirling_error(shape)
        return weights * (constant - np.log(y) - shape * self.deviance(y, mu) / 2)


def _stirling_error(x: np.float64) -> Any:
    """What Stirling's formula leaves out of the logarithm of the gamma function."""
    from scipy.special import gammaln

    if x > 100:
        return 1 / (12 * x) - 1 / (360 * x**3) + 1 / (1260 * x**5)
    return gammaln(x) - (x - 0.5) * np.log(x) + x - 0.5 * np.log(2 * np.pi)


class InverseGaussian(Distribution):
    variance_name = "mu^3"

    def variance(self, mu: Floats) -> Any:
        return mu**3

    def deviance(self, y: Floats, mu: Floats) -> Any:
        return (y - mu) ** 2 / (y * mu**2)

    def log_likelihood(
        self, y: Floats, mu: Floats, weights: Floats, trials: Floats, dispersion: float
    ) -> Any:
        return -0.5 * weights * (1 + np.log(2 * np.pi * dispersion) + 3 * np.log(y))


def is_fractional(counts: Floats) -> Any:
    """Where R's `dpois` would call a count non-integer."""
    return np.abs(counts - np.round(counts)) > 1e-9 * np.maximum(counts, 1)


BY_VARIANCE = {
    distribution.variance_name: distribution
    for distribution in [Gaussian(), Binomial(), Poisson(), GammaDistribution(), InverseGaussian()]
}
