"""tidymodels' `autoplot`: ROC curves, error matrices and tuning results."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.factors import level_label
from pystats.base.hints import choice
from pystats.errors import ArgumentError
from pystats.pipelines.results import ResampleResults
from pystats.printing import canvas
from pystats.stats.counts import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LOG_SCALED = ("penalty", "cost_complexity", "lambda")


def _curves(points: pd.DataFrame, ax: "Axes") -> None:
    groups: Any = points.groupby(".level", sort=False) if ".level" in points else [("", points)]
    entries = {
        str(level): ax.plot(
            1 - own["specificity"], own["sensitivity"], linestyle=canvas.LINE_STYLES[place % 4]
        )[0]
        for place, (level, own) in enumerate(groups)
    }
    ax.plot([0, 1], [0, 1], ":", color="0.6")
    ax.set_aspect("equal")
    canvas.faint_grid(ax)
    canvas.caption(ax, "ROC curve", "1 - specificity", "Sensitivity")
    if len(entries) > 1:
        canvas.legend(ax, entries, "Against the rest")


def _heatmap(table: pd.DataFrame, ax: "Axes") -> None:
    counts = table.to_numpy()
    ax.imshow(counts, cmap="Blues", vmin=0)
    for (row, column), count in np.ndenumerate(counts):
        ax.text(
            column,
            row,
            f"{count:,}",
            ha="center",
            va="center",
            color="white" if count > 0.6 * counts.max() else "black",
        )
    ax.set_xticks(range(table.shape[1]), list(map(level_label, table.columns)), **canvas.LITERAL)
    ax.set_yticks(range(len(table)), list(map(level_label, table.index)), **canvas.LITERAL)
    canvas.caption(ax, "Error matrix", str(table.columns.name or ""), str(table.index.name or ""))


def plot_candidates(
    table: pd.DataFrame,
    parameters: list[str],
    score: str,
    error: str | None,
    label: str,
    ax: "Axes",
    is_last: bool = True,
) -> "Axes":
    """The parameter with the most values runs across, and each mix of the others is a line."""
    across, *others = sorted(parameters, key=lambda name: -table[name].nunique())
    groups: Any = table.groupby(others) if others else [((), table)]
    entries = {}
    for place, (values, own) in enumerate(groups):
        look: dict[str, Any] = {
            "marker": canvas.MARKERS[place % len(canvas.MARKERS)],
            "markersize": 4,
            "elinewidth": 0.6,
        }
        entries[
            ", ".join(f"{each:.3g}" if isinstance(each, float) else level_label(each) for each in values)
        ] = ax.errorbar(own[across], own[score], error and own[error], **look)[0]
    if across in _LOG_SCALED and (table[across] > 0).all():
        ax.set_xscale("log")
    canvas.faint_grid(ax)
    canvas.caption(ax, "", across if is_last else "", label)
    if others and is_last:
        canvas.legend(ax, entries, ", ".join(others))
    return ax


@public
def autoplot(
    x: pd.DataFrame | ResampleResults,
    type: str = "heatmap",
    metric: str | None = None,
    ax: "Axes | None" = None,
) -> Any:
    """Draw a ROC curve, an error matrix or the scores of tuning.

    Parameters
    ----------
    x
        The result of `roc_curve`, `conf_mat` or `tune_grid`.
    type
        For an error matrix, only "heatmap".
    metric
        For tuning, the one to draw. By default each gets a panel.
    ax
        The matplotlib axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        Or an array of them, with one for each metric.

    Notes
    -----
    In R: `autoplot(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> flow = ps.workflow("mpg ~ .", ps.linear_reg("glmnet", penalty=ps.tune()))
    >>> ps.set_seed(1)
    >>> tuned = ps.tune_grid(flow, ps.vfold_cv(cars, 4), grid={"penalty": [0.1, 0.5, 1, 4]})
    >>> ps.autoplot(tuned, metric="rmse").get_xscale()
    'log'
    """
    choice("type", type, ("heatmap",))
    if isinstance(x, ResampleResults) and x.parameters:
        import matplotlib.pyplot as plt

        names = sorted(each.name for each in x.metrics)
        names = [choice("metric", metric or x.first_metric, names)] if metric or ax else names
        axes = (
            [ax]
            if ax
            else plt.subplots(
                len(names),
                figsize=(6.4, 1.4 + 2.2 * len(names)),
                sharex=True,
                layout="constrained",
                squeeze=False,
            )[1][:, 0]
        )
        table = x.collect_metrics()
        for name, own in zip(names, axes, strict=True):
            canvas.check_axes(own)
            plot_candidates(
                table[table[".metric"] == name], x.parameters, "mean", "std_err", name, own, name == names[-1]
            )
        return axes[0] if len(names) == 1 else axes
    if not isinstance(x, Table) and not {"specificity", "sensitivity"} <= set(getattr(x, "columns", ())):
        raise ArgumentError("autoplot draws the result of roc_curve, conf_mat or tune_grid.")
    assert isinstance(x, pd.DataFrame)
    (_heatmap if isinstance(x, Table) else _curves)(x, ax := canvas.axes_for(ax, (5.4, 5.4)))
    return ax
