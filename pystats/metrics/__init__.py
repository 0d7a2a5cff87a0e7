"""How good predictions are: classes from probabilities, the error matrix, ROC, and R's metric packages."""

from pystats.metrics.error_matrix import ErrorMatrix, error_matrix
from pystats.metrics.threshold import threshold

__all__ = ["ErrorMatrix", "error_matrix", "threshold"]
