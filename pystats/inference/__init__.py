"""Everything after the fit, written once for all engines."""

from pystats.inference import multinom, parsnip  # noqa: F401  These register their models with the functions below.
from pystats.inference.anova import anova
from pystats.inference.broom import augment, glance, tidy
from pystats.inference.confint import confint, confint_default
from pystats.inference.influence import cooks_distance, hatvalues, rstandard, rstudent
from pystats.inference.odds import odds_ratios, tradeoff
from pystats.inference.single_terms import add1, drop1
from pystats.inference.step import step
from pystats.inference.summary import summary
from pystats.inference.vif import vif

__all__ = [
    "add1",
    "anova",
    "augment",
    "confint",
    "confint_default",
    "cooks_distance",
    "drop1",
    "glance",
    "hatvalues",
    "odds_ratios",
    "rstandard",
    "rstudent",
    "step",
    "summary",
    "tidy",
    "tradeoff",
    "vif",
]
