"""Link functions. Like R's, they keep the mean and its slope at least one epsilon from zero."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.numbers import format_number

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Link:
    name: str

    def forward(self, mu: Floats) -> Any:
        """The linear predictor at a mean."""
        raise NotImplementedError

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        """The mean at a linear predictor, and its slope there."""
        raise NotImplementedError

    def accepts(self, eta: Floats) -> bool:
        return True


class _PositiveLink(Link):
    def accepts(self, eta: Floats) -> bool:
        return bool(((eta > 0) & (eta < np.inf)).all())


class Logit(Link):
    """eta = log(mu / (1 - mu))"""

    def forward(self, mu: Floats) -> Any:
        return np.log(mu / (1 - mu))

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        far = np.abs(eta) > 30
        any_far = np.count_nonzero(far)
        # Past 30, R jumps straight to the limit.
        odds = np.exp(np.where(far, 0, eta) if any_far else eta)
        if any_far:
            odds[far] = np.where(eta[far] < 0, EPSILON, 1 / EPSILON)
        total = odds + 1
        mu = odds / total
        slope = np.divide(odds, np.square(total, out=total), out=odds)
        if any_far:
            slope[far] = EPSILON
        return mu, slope


class Probit(Link):
    """eta = qnorm(mu)"""

    def forward(self, mu: Floats) -> Any:
        from scipy.special import ndtri

        return ndtri(mu)

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        from scipy.special import ndtr, ndtri

        edge = -ndtri(EPSILON)
        return ndtr(np.clip(eta, -edge, edge)), np.maximum(
            np.exp(-0.5 * eta**2) / math.sqrt(2 * math.pi), EPSILON
        )


class Cauchit(Link):
    """eta = tan(pi (mu - 1/2))"""

    def forward(self, mu: Floats) -> Any:
        return np.tan(np.pi * (mu - 0.5))

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        tail = np.maximum(np.arctan2(1, np.abs(eta)) / np.pi, EPSILON)
        return np.where(eta > 0, 1 - tail, tail), np.maximum(1 / (np.pi * (1 + eta**2)), EPSILON)


class Cloglog(Link):
    """eta = log(-log(1 - mu))"""

    def forward(self, mu: Floats) -> Any:
        return np.log(-np.log(1 - mu))

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        rate = np.exp(np.minimum(eta, 700))
        return np.clip(-np.expm1(-rate), EPSILON, 1 - EPSILON), np.maximum(rate * np.exp(-rate), EPSILON)


class Identity(Link):
    """eta = mu"""

    def forward(self, mu: Floats) -> Any:
        return mu

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        return eta, np.ones(len(eta))


class Log(Link):
    """eta = log(mu)"""

    def forward(self, mu: Floats) -> Any:
        return np.log(mu)

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        mu = np.maximum(np.exp(eta), EPSILON)
        return mu, mu


class Sqrt(_PositiveLink):
    """eta = sqrt(mu)"""

    def forward(self, mu: Floats) -> Any:
        return np.sqrt(mu)

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        return eta**2, 2 * eta


class InverseSquare(_PositiveLink):
    """eta = 1 / mu^2"""

    def forward(self, mu: Floats) -> Any:
        return 1 / mu**2

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        return 1 / np.sqrt(eta), -1 / (2 * eta**1.5)


class Inverse(Link):
    """eta = 1 / mu"""

    def forward(self, mu: Floats) -> Any:
        return 1 / mu

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        return 1 / eta, -1 / eta**2

    def accepts(self, eta: Floats) -> bool:
        return bool((np.isfinite(eta) & (eta != 0)).all())


@dataclass(frozen=True)
class Power(_PositiveLink):
    """eta = mu^exponent"""

    exponent: float

    def forward(self, mu: Floats) -> Any:
        return mu**self.exponent

    def inverse(self, eta: Floats) -> tuple[Any, Any]:
        root = 1 / self.exponent
        return np.maximum(eta**root, EPSILON), np.maximum(root * eta ** (root - 1), EPSILON)


LINKS = {
    link.name: link
    for link in [
        Logit("logit"),
        Probit("probit"),
        Cauchit("cauchit"),
        Cloglog("cloglog"),
        Identity("identity"),
        Log("log"),
        Sqrt("sqrt"),
        InverseSquare("1/mu^2"),
        Inverse("inverse"),
    ]
}


@public
def power(exponent: float = 1) -> Link:
    """A link that raises the mean to a power.

    Parameters
    ----------
    exponent
        The power. As in R, zero or less gives the log link.

    Returns
    -------
    Link
        For the `link` argument of a family.

    Notes
    -----
    In R: `power(lambda)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.quasi(ps.power(1 / 3), "mu").link
    'mu^0.333'
    """
    if exponent <= 0 or exponent == 1:
        return LINKS["identity" if exponent == 1 else "log"]
    return Power(f"mu^{format_number(round(exponent, 3))}", float(exponent))
