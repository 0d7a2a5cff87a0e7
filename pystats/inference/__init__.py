"""Everything after the fit, written once for all engines."""

from pystats.inference import multinom
from pystats.inference.generic import register
from pystats.inference.influence import cooks_distance, hatvalues, rstandard, rstudent
from pystats.inference.summaries import summary
from pystats.models.multinom_fit import Multinom

register(summary, Multinom, multinom.summarise)

__all__ = ["cooks_distance", "hatvalues", "rstandard", "rstudent", "summary"]
