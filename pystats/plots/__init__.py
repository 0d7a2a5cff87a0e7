"""Pictures of models. Each takes `ax=`, returns matplotlib axes, and leaves showing them to the caller."""

from pystats.plots.decision_regions import plot_decision_regions
from pystats.plots.diagnostics import plot
from pystats.plots.logistic import plot_logistic
from pystats.plots.thresholds import plot_thresholds

__all__ = ["plot", "plot_decision_regions", "plot_logistic", "plot_thresholds"]
