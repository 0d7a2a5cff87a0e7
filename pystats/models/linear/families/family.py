"""R's family objects: a distribution with a link."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.hints import choice, listing, nearest
from pystats.base.printout import Printout
from pystats.errors import ArgumentError
from pystats.models.linear.families.distributions import BY_VARIANCE, Binomial, Distribution, Gaussian
from pystats.models.linear.families.links import LINKS, Link, Power, power


@dataclass(frozen=True, repr=False)
class Family(Printout):
    family: str
    """R's name, such as "binomial" or "inverse.gaussian"."""
    link_function: Link
    distribution: Distribution

    @property
    def link(self) -> str:
        return self.link_function.name

    @property
    def has_likelihood(self) -> bool:
        return not self.family.startswith("quasi")

    @property
    def has_fixed_dispersion(self) -> bool:
        return self.family in ("binomial", "poisson")

    @property
    def is_binomial(self) -> bool:
        return self.family in ("binomial", "quasibinomial")

    @property
    def is_least_squares(self) -> bool:
        return self.family == "gaussian" and self.link == "identity"

    def start(self, y: Floats, trials: Floats | float) -> Any:
        """The means from which R starts."""
        if self.family != "quasi" or isinstance(self.distribution, Gaussian):
            return self.distribution.start(y, trials)
        return np.clip(y, 0.001, 0.999) if isinstance(self.distribution, Binomial) else y + 0.1 * (y == 0)

    def accepts(self, lowest: float, highest: float) -> bool:
        """Whether R allows fitted means over this range."""
        means = self.distribution.means
        if self.family == "quasi" and self.distribution.variance_name == "mu^3":
            means = (0, np.inf)  # inverse.gaussian() itself checks nothing.
        return means is None or (means[0] < lowest and highest < means[1])

    def r_code(self) -> str:
        """The family as it is written in a call to R's `glm`."""
        link = self.link_function
        argument = f"link = power({link.exponent!r})" if isinstance(link, Power) else f'link = "{link.name}"'
        if self.family == "quasi":
            return f'quasi({argument}, variance = "{self.distribution.variance_name}")'
        return self.family if self == _FAMILIES[self.family]() else f"{self.family}({argument})"

    def __str__(self) -> str:
        return f"\nFamily: {self.family} \nLink function: {self.link} \n"


def _family(name: str, link: str | Link, variance: str) -> Family:
    function = link if isinstance(link, Link) else LINKS[choice("link", link, LINKS)]
    return Family(name, function, BY_VARIANCE[choice("variance", variance, BY_VARIANCE)])


@public
def binomial(link: str | Link = "logit") -> Family:
    """For a yes/no response, or successes out of trials."""
    return _family("binomial", link, "mu(1-mu)")


@public
def quasibinomial(link: str | Link = "logit") -> Family:
    """Binomial, with the dispersion estimated."""
    return _family("quasibinomial", link, "mu(1-mu)")


@public
def poisson(link: str | Link = "log") -> Family:
    """For counts."""
    return _family("poisson", link, "mu")


@public
def quasipoisson(link: str | Link = "log") -> Family:
    """Poisson, with the dispersion estimated."""
    return _family("quasipoisson", link, "mu")


@public
def gaussian(link: str | Link = "identity") -> Family:
    """For a response with constant variance."""
    return _family("gaussian", link, "constant")


@public
def Gamma(link: str | Link = "inverse") -> Family:
    """For a positive response whose spread grows with its mean."""
    return _family("Gamma", link, "mu^2")


@public
def inverse_gaussian(link: str | Link = "1/mu^2") -> Family:
    """For a positive response whose variance grows with the cube of its mean."""
    return _family("inverse.gaussian", link, "mu^3")


@public
def quasi(link: str | Link = "identity", variance: str = "constant") -> Family:
    """Any link with any of the variances "constant", "mu(1-mu)", "mu", "mu^2" and "mu^3"."""
    return _family("quasi", link, variance)


_MAKERS: list[Callable[[], Family]] = [
    binomial,
    quasibinomial,
    poisson,
    quasipoisson,
    gaussian,
    Gamma,
    inverse_gaussian,
    quasi,
]
_FAMILIES = {make().family: make for make in _MAKERS}


def as_family(family: object) -> Family:
    """A family from R's name, or from one of the functions above, bare or called."""
    if isinstance(family, Family):
        return family
    for name, make in _FAMILIES.items():
        if family is make or (isinstance(family, str) and family.replace("_", ".") == name):
            return make()
    shown = repr(family) if isinstance(family, str) else f"A {type(family).__name__}"
    raise ArgumentError(
        f"{shown} is not a family.{nearest(family, _FAMILIES) if isinstance(family, str) else ''} "
        f'The families are {listing(_FAMILIES)}; choose a link as in ps.binomial(link="probit").'
    )


def family_of(name: str, link: str | float, variance: str | None) -> Family:
    """From plain values, as a file holds them. A number is the exponent of a power link."""
    usual = as_family(name)
    own = variance if usual.family == "quasi" and variance else usual.distribution.variance_name
    return _family(usual.family, link if isinstance(link, str) else power(link), own)
