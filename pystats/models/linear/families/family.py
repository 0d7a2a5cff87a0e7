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
    """The family for a yes-or-no response, or for successes out of trials.

    Parameters
    ----------
    link
        A name such as "log", or a link from `power`.

    Returns
    -------
    Family
        For the `family` argument of `glm`.

    Notes
    -----
    In R: `binomial(link = "logit")`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), ps.binomial("probit"))
    >>> ps.coef(fit).round(3).tolist()
    [6.726, -2.258]
    """
    return _family("binomial", link, "mu(1-mu)")


@public
def quasibinomial(link: str | Link = "logit") -> Family:
    """The binomial family, with the dispersion estimated from the data.

    Parameters
    ----------
    link
        A name such as "log", or a link from `power`.

    Returns
    -------
    Family
        For the `family` argument of `glm`.

    Notes
    -----
    In R: `quasibinomial()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), ps.quasibinomial())
    >>> ps.coef(fit).round(3).tolist()
    [12.04, -4.024]
    """
    return _family("quasibinomial", link, "mu(1-mu)")


@public
def poisson(link: str | Link = "log") -> Family:
    """The family for counts.

    Parameters
    ----------
    link
        A name such as "log", or a link from `power`.

    Returns
    -------
    Family
        For the `family` argument of `glm`.

    Notes
    -----
    In R: `poisson()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("carb ~ wt", ps.data("mtcars"), ps.poisson())
    >>> ps.coef(fit).round(3).tolist()
    [0.239, 0.239]
    """
    return _family("poisson", link, "mu")


@public
def quasipoisson(link: str | Link = "log") -> Family:
    """The Poisson family, with the dispersion estimated from the data.

    Parameters
    ----------
    link
        A name such as "log", or a link from `power`.

    Returns
    -------
    Family
        For the `family` argument of `glm`.

    Notes
    -----
    In R: `quasipoisson()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("carb ~ wt", ps.data("mtcars"), ps.quasipoisson())
    >>> ps.coef(fit).round(3).tolist()
    [0.239, 0.239]
    """
    return _family("quasipoisson", link, "mu")


@public
def gaussian(link: str | Link = "identity") -> Family:
    """The family for a response with constant variance.

    Parameters
    ----------
    link
        A name such as "log", or a link from `power`.

    Returns
    -------
    Family
        For the `family` argument of `glm`.

    Notes
    -----
    In R: `gaussian()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("mpg ~ wt", ps.data("mtcars"), ps.gaussian("log"))
    >>> ps.coef(fit).round(3).tolist()
    [3.905, -0.294]
    """
    return _family("gaussian", link, "constant")


@public
def Gamma(link: str | Link = "inverse") -> Family:
    """The family for a positive response whose spread grows with its mean.

    Parameters
    ----------
    link
        A name such as "log", or a link from `power`.

    Returns
    -------
    Family
        For the `family` argument of `glm`.

    Notes
    -----
    In R: `Gamma()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("mpg ~ wt", ps.data("mtcars"), ps.Gamma("log"))
    >>> ps.coef(fit).round(3).tolist()
    [3.832, -0.269]
    """
    return _family("Gamma", link, "mu^2")


@public
def inverse_gaussian(link: str | Link = "1/mu^2") -> Family:
    """The family for a positive response whose variance grows with the cube of its mean.

    Parameters
    ----------
    link
        A name such as "log", or a link from `power`.

    Returns
    -------
    Family
        For the `family` argument of `glm`.

    Notes
    -----
    In R: `inverse.gaussian()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("mpg ~ wt", ps.data("mtcars"), ps.inverse_gaussian("log"))
    >>> ps.coef(fit).round(3).tolist()
    [3.79, -0.256]
    """
    return _family("inverse.gaussian", link, "mu^3")


@public
def quasi(link: str | Link = "identity", variance: str = "constant") -> Family:
    """A family with any link and any variance function.

    Parameters
    ----------
    link
        A name such as "log", or a link from `power`.
    variance
        "constant", "mu(1-mu)", "mu", "mu^2" or "mu^3".

    Returns
    -------
    Family
        For the `family` argument of `glm`.

    Notes
    -----
    In R: `quasi(link, variance)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("mpg ~ wt", ps.data("mtcars"), ps.quasi("log", "mu"))
    >>> ps.coef(fit).round(3).tolist()
    [3.873, -0.282]
    """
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
