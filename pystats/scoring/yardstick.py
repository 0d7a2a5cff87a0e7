"""yardstick's functions, each taking a frame and the names of its columns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame, column_of
from pystats.base.inputs import Data
from pystats.errors import ArgumentError, DataError
from pystats.scoring import class_scores, numeric_scores, probability_scores
from pystats.scoring.class_pair import prediction_table
from pystats.scoring.metric import (
    ClassMetric,
    FMeasure,
    Metric,
    NumericMetric,
    ProbabilityMetric,
    class_columns,
    complete_rows,
    probability_columns,
    setting_for,
)
from pystats.scoring.metric_help import documented
from pystats.stats.counts import Table

accuracy = documented(
    ClassMetric("accuracy", "maximize", class_scores.accuracy, ("multiclass",)),
    "The share of rows whose class is predicted rightly.",
    0.75,
)
kap = documented(
    ClassMetric("kap", "maximize", class_scores.kap, ("multiclass",)),
    "Cohen's kappa: accuracy, rescaled so that guessing gives 0.",
    0.5,
)
sens = documented(
    ClassMetric("sens", "maximize", class_scores.sens),
    "Sensitivity: the share of events that are found.",
    0.667,
)
spec = documented(
    ClassMetric("spec", "maximize", class_scores.spec),
    "Specificity: the share of non-events that are predicted as such.",
    1.0,
)
precision = documented(
    ClassMetric("precision", "maximize", class_scores.precision),
    "The share of predicted events that really are events.",
    1.0,
)
recall = documented(
    ClassMetric("recall", "maximize", class_scores.recall), "The share of events that are found.", 0.667
)
f_meas = documented(
    FMeasure("f_meas", "maximize", class_scores.f_meas), "The harmonic mean of precision and recall.", 0.8
)

roc_auc = documented(
    ProbabilityMetric(
        "roc_auc",
        "maximize",
        probability_scores.roc_auc,
        ("hand_till", "macro", "macro_weighted"),
        only_ranks=True,
    ),
    "The area under the ROC curve: the chance that an event scores higher than a non-event.",
    0.667,
)
brier_class = documented(
    ProbabilityMetric("brier_class", "minimize", probability_scores.brier_class),
    "The Brier score: the mean squared error of the probabilities.",
    0.188,
)
mn_log_loss = documented(
    ProbabilityMetric("mn_log_loss", "minimize", probability_scores.mn_log_loss),
    "The mean of minus the log of the probability given to the actual class.",
    0.544,
)

mae = documented(NumericMetric("mae", "minimize", numeric_scores.mae), "The mean absolute error.", 0.75)
rmse = documented(
    NumericMetric("rmse", "minimize", numeric_scores.rmse),
    "The square root of the mean squared error.",
    1.118,
)
rsq = documented(
    NumericMetric("rsq", "maximize", numeric_scores.rsq),
    "The squared correlation of the predictions with the truth.",
    0.98,
)

# doctest finds the docstrings of objects only here.
__test__ = {name: value.__doc__ for name, value in list(globals().items()) if isinstance(value, Metric)}


@public
def conf_mat(
    data: Data, truth: str, estimate: str, *, dnn: tuple[str, str] = ("Prediction", "Truth")
) -> Table:
    """Count predicted classes against actual ones, from two columns of a table.

    Parameters
    ----------
    data
        The table.
    truth
        The name of the column of actual classes.
    estimate
        The name of the column of predicted classes.
    dnn
        Headings for the rows and the columns.

    Returns
    -------
    DataFrame
        The counts, with a row for each predicted class.

    Notes
    -----
    In R: `yardstick::conf_mat(data, truth, estimate)`.

    Examples
    --------
    >>> import pystats as ps
    >>> scored = {"y": ["a", "a", "b"], "guess": ["a", "b", "b"]}
    >>> ps.conf_mat(scored, "y", "guess").to_numpy().tolist()
    [[1, 0], [1, 1]]
    """
    return prediction_table(*class_columns(data, truth, estimate), dnn)


@public
def roc_curve(
    data: Data,
    truth: str,
    estimate: str | list[str],
    *more: str,
    na_rm: bool = True,
    event_level: str | None = None,
) -> pd.DataFrame:
    """The points of a ROC curve, from columns of a table.

    Parameters
    ----------
    data
        The table.
    truth
        The name of the column of actual classes.
    estimate, *more
        The name of the column with the event's probability. With more than two classes, a column for each.
    na_rm
        Whether to leave out rows with a missing value.
    event_level
        Which level is the event: "first", the default, or "second".

    Returns
    -------
    DataFrame
        `specificity` and `sensitivity` at each `.threshold`; with more than two classes, for each `.level`.

    Notes
    -----
    In R: `yardstick::roc_curve(data, truth, estimate)`.

    Examples
    --------
    >>> import pystats as ps
    >>> scored = {"y": ["a", "b"], ".pred_a": [0.8, 0.3]}
    >>> ps.roc_curve(scored, "y", ".pred_a")["sensitivity"].tolist()
    [1.0, 1.0, 1.0, 0.0]
    """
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
        self, data: Data, truth: str, *columns: str, estimate: str | None = None, **options: Any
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
    """Combine several metrics into one function.

    Parameters
    ----------
    *metrics
        Metrics of classes and probabilities, or else metrics of numbers.

    Returns
    -------
    MetricSet
        Call it as you call a metric, or pass it to `fit_resamples`.

    Notes
    -----
    In R: `yardstick::metric_set(...)`.

    Examples
    --------
    >>> import pystats as ps
    >>> both = ps.metric_set(ps.mae, ps.rmse)
    >>> both({"y": [1, 2], "guess": [1, 4]}, "y", "guess")
      .metric .estimator  .estimate
    0     mae   standard   1.000000
    1    rmse   standard   1.414214
    """
    if not metrics or not all(
        isinstance(metric, ClassMetric | ProbabilityMetric | NumericMetric) for metric in metrics
    ):
        raise ArgumentError(
            "metric_set takes the metrics themselves, as in metric_set(ps.accuracy, ps.roc_auc)."
        )
    if len({metric.kind == "numeric" for metric in metrics}) > 1:
        raise ArgumentError("Metrics of numbers cannot share a set with metrics of classes or probabilities.")
    return MetricSet(metrics)


@public
def metrics(data: Data, truth: str, estimate: str, *probabilities: str) -> pd.DataFrame:
    """yardstick's usual metrics of a table of predictions.

    Parameters
    ----------
    data
        The table.
    truth, estimate
        The columns of actual and predicted values.
    *probabilities
        For classes, the columns of probabilities, as for `roc_auc`.

    Returns
    -------
    pandas.DataFrame
        Accuracy and kappa, with log loss and the area if there are probabilities. For numbers: RMSE, R
        squared and MAE.

    Notes
    -----
    In R: `yardstick::metrics(data, truth, estimate)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.metrics({"y": [1, 2, 4], "guess": [1, 3, 4]}, "y", "guess")[".estimate"].round(3).tolist()
    [0.577, 0.862, 0.333]
    """
    if pd.api.types.is_any_real_numeric_dtype(column_of(as_frame(data), truth).dtype):
        return metric_set(rmse, rsq, mae)(data, truth, *probabilities, estimate=estimate)
    chosen = metric_set(accuracy, kap, mn_log_loss, roc_auc) if probabilities else metric_set(accuracy, kap)
    return chosen(data, truth, *probabilities, estimate=estimate)
