"""Splits and folds that pick the very rows that R picks."""

from pystats.resample.bootstrap import bootstraps
from pystats.resample.folds import vfold_cv
from pystats.resample.holdout import initial_split
from pystats.resample.mask import sample_split
from pystats.resample.partition import create_data_partition
from pystats.resample.resamples import Resamples
from pystats.resample.split import Split, analysis, assessment, testing, training

__all__ = [
    "Resamples",
    "Split",
    "analysis",
    "assessment",
    "bootstraps",
    "create_data_partition",
    "initial_split",
    "sample_split",
    "testing",
    "training",
    "vfold_cv",
]
