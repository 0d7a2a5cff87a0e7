"""The docstrings of yardstick's metrics, which are objects and differ only in a few lines."""

import inspect
from typing import TypeVar

from pystats.scoring.metric import Metric

AnyMetric = TypeVar("AnyMetric", bound=Metric)

_PARAMETERS = {
    "data": ("data : Data", "The table."),
    "truth": ("truth : str", "The name of the column of actual values."),
    "estimate": ("estimate : str", "The name of the column {estimate}."),
    "more": (
        "*more : str",
        "With more than two classes, the other classes' columns, in the order of the levels.",
    ),
    "beta": ("beta : float", "How many times as much recall counts as precision."),
    "estimator": ("estimator : str", "How more than two classes are averaged, as in yardstick."),
    "na_rm": (
        "na_rm : bool",
        "Whether to leave out rows with a missing value. If not, such a row gives NaN.",
    ),
    "event_level": (
        "event_level : str",
        'Which of two levels is the event: "first", the default, or "second".',
    ),
}
# For each kind of metric: what it scores, and the example's truth and estimate.
_KINDS = {
    "class": ("of predicted classes", '["a", "a", "a", "b"]', "guess", '["a", "a", "b", "b"]'),
    "prob": ("with the event's probability", '["a", "a", "a", "b"]', ".pred_a", "[0.9, 0.7, 0.3, 0.4]"),
    "numeric": ("of predicted numbers", "[1, 2, 3, 4]", "guess", "[1, 2, 4, 6]"),
}
_TEMPLATE = """{summary}

Parameters
----------
{parameters}

Returns
-------
DataFrame
    One row, with the columns `.metric`, `.estimator` and `.estimate`.

Notes
-----
In R: `yardstick::{name}(data, truth, estimate)`.

Examples
--------
>>> import pystats as ps
>>> scored = {{"y": {truth}, "{column}": {values}}}
>>> ps.{name}(scored, "y", "{column}")[".estimate"].round(3).item()
{result}
"""


def documented(metric: AnyMetric, summary: str, result: float) -> AnyMetric:
    """`result` is what the example gives."""
    estimate, truth, column, values = _KINDS[metric.kind]
    names = inspect.signature(metric.__call__).parameters  # type: ignore[operator]
    parameters = "\n".join("\n    ".join(_PARAMETERS[name]) for name in names)
    vars(metric)["__doc__"] = _TEMPLATE.format(
        summary=summary,
        parameters=parameters.format(estimate=estimate),
        name=metric.name,
        truth=truth,
        column=column,
        values=values,
        result=result,
    )
    return metric
