"""How good predictions are: classes from probabilities, the error matrix, ROC, and R's metric packages."""

from pystats.metrics.confusion_matrix import ConfusionMatrix, confusion_matrix
from pystats.metrics.error_matrix import ErrorMatrix, error_matrix
from pystats.metrics.roc import Roc, roc
from pystats.metrics.table import table
from pystats.metrics.threshold import threshold
from pystats.metrics.yardstick import (
    accuracy,
    brier_class,
    conf_mat,
    f_meas,
    kap,
    mae,
    metric_set,
    mn_log_loss,
    precision,
    recall,
    rmse,
    roc_auc,
    roc_curve,
    rsq,
    sens,
    spec,
)

__all__ = [
    "ConfusionMatrix",
    "ErrorMatrix",
    "Roc",
    "accuracy",
    "brier_class",
    "conf_mat",
    "confusion_matrix",
    "error_matrix",
    "f_meas",
    "kap",
    "mae",
    "metric_set",
    "mn_log_loss",
    "precision",
    "recall",
    "rmse",
    "roc",
    "roc_auc",
    "roc_curve",
    "rsq",
    "sens",
    "spec",
    "table",
    "threshold",
]
