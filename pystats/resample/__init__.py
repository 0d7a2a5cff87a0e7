"""Splits and folds that pick the very rows that R picks."""

from pystats.resample.holdout import initial_split
from pystats.resample.split import Split, analysis, assessment, testing, training

__all__ = ["Split", "analysis", "assessment", "initial_split", "testing", "training"]
