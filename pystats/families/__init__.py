"""Links, variances, deviances and starting values."""

from pystats.families.family import (
    Family,
    Gamma,
    as_family,
    binomial,
    gaussian,
    inverse_gaussian,
    poisson,
    quasi,
    quasibinomial,
    quasipoisson,
)
from pystats.families.links import Link, power

__all__ = [
    "Family",
    "Gamma",
    "Link",
    "as_family",
    "binomial",
    "gaussian",
    "inverse_gaussian",
    "poisson",
    "power",
    "quasi",
    "quasibinomial",
    "quasipoisson",
]
