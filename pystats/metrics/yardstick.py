"""yardstick's functions, each taking a frame and the names of its columns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from pystats.base.arguments import public
from pystats.errors import ArgumentError, DataError
from pystats.metrics import class_scores, numeric_scores, probability_scores
from pystats.metrics.class_pair import prediction_table
from pystats.metrics.metric import (
    ClassMetric,
    FMeasure,
    NumericMetric,
    ProbabilityMetric,
    class_columns,
    complete_rows,
    probability_columns,
    setting_for,
)
from pystats.metrics.table import Table

accuracy = ClassMetric("accuracy", "maximize", class_scores.accuracy, ("multiclass",))
kap = ClassMetric("kap", "maximize", class_scores.kap, ("multiclass",))
sens = ClassMetric("sens", "maximize", class_scores.sens)
spec = ClassMetric("spec", "maximize", class_scores.spec)
precision = ClassMetric("precision", "maximize", class_scores.precision)
recall = ClassMetric("recall", "maximize", class_scores.recall)
f_meas = FMeasure("f_meas", "maximize", class_scores.f_meas)

roc_auc = ProbabilityMetric(
    "roc_auc",
    "maximize",
    probability_scores.roc_auc,
    ("hand_till", "macro", "macro_weighted"),
    only_ranks=True,
)
brier_class = ProbabilityMetric("brier_class", "minimize", probability_scores.brier_class)
mn_log_loss = ProbabilityMetric("mn_log_loss", "minimize", probability_scores.mn_log_loss)

mae = NumericMetric("mae", "minimize", numeric_scores.mae)
rmse = NumericMetric("rmse", "minimize", numeric_scores.rmse)
rsq = NumericMetric("rsq", "maximize", numeric_scores.rsq)


@public
def conf_mat(
    data: Any, truth: str, estimate: str, *, dnn: tuple[str, str] = ("Prediction", "Truth")
) -> Table:
    """The counts, with the predictions in rows and the truth in columns."""
    return prediction_table(*class_columns(data, truth, estimate), dnn)


@public
def roc_curve(
    data: Any,
    truth: str,
    estimate: str | list[str],
    *more: str,
    na_rm: bool = True,
    event_level: str | None = None,
) -> pd.DataFrame:
    """Specificity and sensitivity at each `.threshold`; with more than two levels, for each `.level`."""
    actual, every = probability_columns(data, truth, estimate, more, event_level)
    setting = setting_for(actual, ("multiclass",), None, event_level)
    codes, p = complete_rows(actual, every, setting)
    if not na_rm and len(p) < len(every):
        raise DataError("Missing values were detected and na_rm=False, so there is no curve.")
    return probability_scores.roc_curve(codes, p, setting)


@dataclass(frozen=True)
class MetricSet:
    """Several metrics, called as one. Iterating gives the metrics."""

    metrics: tuple[ClassMetric | ProbabilityMetric | NumericMetric, ...]

    def __iter__(self) -> Any:
        return iter(self.metrics)

    def __len__(self) -> int:
        return len(self.metrics)

    def __repr__(self) -> str:
        return f"metric_set({', '.join(metric.name for metric in self.metrics)})"

    def __call__(
        self, data: Any, truth: str, *columns: str, estimate: str | None = None, **options: Any
    ) -> pd.DataFrame:
        """`estimate` names the predicted classes or numbers, and `columns` the probabilities."""
        if estimate is None and len(columns) == 1 and all(metric.kind != "prob" for metric in self):
            estimate = columns[0]
        if estimate is None and any(metric.kind != "prob" for metric in self):
            raise ArgumentError("Name the column of predictions with estimate=.")
        # yardstick lists the class metrics before those of probabilities.
        rows = [
            metric(data, truth, list(columns) if metric.kind == "prob" else estimate, **options)
            for metric in sorted(self, key=lambda metric: metric.kind)
        ]
        frame: pd.DataFrame = pd.concat(rows, ignore_index=True)
        return frame


@public
def metric_set(*metrics: ClassMetric | ProbabilityMetric | NumericMetric) -> MetricSet:
    """Combine metrics of classes and probabilities, or metrics of numbers."""
    if not metrics or not all(
        isinstance(metric, ClassMetric | ProbabilityMetric | NumericMetric) for metric in metrics
    ):
        raise ArgumentError(
            "metric_set takes the metrics themselves, as in metric_set(ps.accuracy, ps.roc_auc)."
        )
    if len({metric.kind == "numeric" for metric in metrics}) > 1:
        raise ArgumentError("Metrics of numbers cannot share a set with metrics of classes or probabilities.")
    return MetricSet(metrics)
