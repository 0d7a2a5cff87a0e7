"""How well a model predicts rows that it never saw: boot's `cv_glm` and tune's `fit_resamples`."""

from pystats.validation.cv_glm import CrossValidation, cv_glm
from pystats.validation.fit_resamples import fit_resamples
from pystats.validation.results import ResampleResults, collect_metrics, collect_notes, collect_predictions

__all__ = [
    "CrossValidation",
    "ResampleResults",
    "collect_metrics",
    "collect_notes",
    "collect_predictions",
    "cv_glm",
    "fit_resamples",
]
