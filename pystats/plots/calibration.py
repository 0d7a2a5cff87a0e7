"""Whether events happen as often as their probabilities say: a picture, and Hosmer and Lemeshow's test."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.factors import level_label
from pystats.base.inputs import Values
from pystats.base.summaries import quantiles
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.categorical import interval_names
from pystats.model.model import Fitted, as_model, is_fitted
from pystats.model.probabilities import one_mean
from pystats.printing import canvas
from pystats.rng.arguments import whole_number
from pystats.scoring.roc import roc
from pystats.scoring.threshold import probabilities_in
from pystats.stats.columns import as_column
from pystats.stats.counts import Table
from pystats.stats.tails import chi_squared_tail
from pystats.stats.tests.result import TestResult, data_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class _Groups:
    """Rows of like probability, in groups of about equal size."""

    names: list[str]
    sizes: Floats
    events: Floats
    expected: Floats
    positive: Any


def _groups(truth: Any, p: Any, positive: Hashable | None, count: int) -> _Groups:
    if is_fitted(truth) == (p is not None):
        raise ArgumentError("Pass a fitted model alone, or the actual classes and their probabilities.")
    if is_fitted(truth):
        model = as_model(truth)
        weights = model.frame.rows.weights
        if len(model.outcomes or ()) != 2 or not np.isin(model.observed, (0, 1)).all() or weights is not None:
            raise ArgumentError(
                "This needs a model of two classes, with one unweighted row for each outcome."
            )
        if positive is not None:
            raise ArgumentError("A model's probabilities are of its second class. Leave positive out.")
        classes, scores, positive = model.observed, one_mean(model.means(None)), (model.outcomes or [])[1]
        scores = scores[~np.isnan(scores)]  # na_action="exclude" keeps places for the incomplete rows.
    else:
        probabilities_in(as_column(p, "p"))
        curve = roc(truth, p, positive)
        known = curve._rows[0] >= 0
        classes, scores, positive = curve._rows[0][known], curve._rows[1][known], curve.positive
    edges = np.unique(quantiles(np.sort(scores), np.minimum(np.arange(count + 1) * (1 / count), 1)))
    if len(edges) < 2:
        raise DataError("Every row has the same probability, so there are no groups to compare.")
    codes = np.clip(edges.searchsorted(scores) - 1, 0, len(edges) - 2)
    sums = np.array(
        [np.bincount(codes, each, len(edges) - 1) for each in (None, classes, scores)], dtype=float
    )
    names = np.array(interval_names(edges, 3, closed_right=True, closed_ends=True))[sums[0] > 0].tolist()
    sizes, events, expected = sums[:, sums[0] > 0]
    return _Groups(names, sizes, events, expected, positive)


@public
def hoslem_test(
    x: Values | Fitted, y: Values | None = None, g: int = 10, positive: Hashable | None = None
) -> TestResult:
    """Hosmer and Lemeshow's test of whether events happen as often as their probabilities say.

    Parameters
    ----------
    x, y
        The actual classes and their probabilities; or a fitted model alone.
    g
        How many groups of like probability.
    positive
        The class that the probabilities are for. By default the second.

    Returns
    -------
    TestResult
        It also has the tables `observed` and `expected`.

    Notes
    -----
    In R: `ResourceSelection::hoslem.test(fit$y, fitted(fit))`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("low ~ lwt + age + smoke", ps.data("birthwt"), "binomial")
    >>> round(ps.hoslem_test(fit).p_value, 3)
    0.513
    """
    groups = _groups(x, y, positive, whole_number("g", g, 3, 10_000))
    if (count := len(groups.sizes)) < 3:
        raise DataError(f"The probabilities fall into only {count} groups, and the test needs three or more.")
    if count < g:
        warn(
            f"Tied probabilities leave {count} groups, not {g}. The test has {count - 2} degrees of freedom."
        )
    observed, expected = (
        np.column_stack([groups.sizes - each, each]) for each in (groups.events, groups.expected)
    )
    with np.errstate(all="ignore"):
        statistic = float(np.nansum((observed - expected) ** 2 / expected))
    return TestResult(
        "Hosmer and Lemeshow goodness of fit (GOF) test",
        data_name(x, "x") + ("" if y is None else f", {data_name(y, 'y')}"),
        float(chi_squared_tail(statistic, count - 2)),
        {"X-squared": statistic, "df": count - 2},
        observed=Table(observed.astype(int), pd.Index(groups.names), ["y0", "y1"]),
        expected=Table(expected, pd.Index(groups.names), ["yhat0", "yhat1"]),
    )


@public
def plot_calibration(
    truth: Values | Fitted,
    p: Values | None = None,
    positive: Hashable | None = None,
    *,
    g: int = 10,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw how often the event happened against its predicted probability.

    Parameters
    ----------
    truth, p
        The actual classes and their probabilities; or a fitted model alone.
    positive
        The class that `p` is for. By default the second.
    g
        How many groups of like probability. They are those of `hoslem_test`.
    ax
        The matplotlib axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        Each group has Clopper and Pearson's 95 % interval.

    Notes
    -----
    In R: drawn by hand, or `probably::cal_plot_breaks`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("low ~ lwt + age + smoke", ps.data("birthwt"), "binomial")
    >>> ps.plot_calibration(fit).get_title()
    'Calibration'
    """
    groups = _groups(truth, p, positive, whole_number("g", g, 2, 10_000))
    events, others = groups.events, groups.sizes - groups.events
    predicted, observed = groups.expected / groups.sizes, events / groups.sizes
    low = np.where(events > 0, betaincinv(np.maximum(events, 1), others + 1, 0.025), 0)
    high = np.where(others > 0, betaincinv(events + 1, np.maximum(others, 1), 0.975), 1)
    ax = canvas.axes_for(ax, (5.6, 5.8))
    ideal = ax.axline((0, 0), (1, 1), color="0.5", linewidth=1, linestyle=(0, (4, 4)), zorder=1)
    points: Any = ax.errorbar(
        predicted, observed, [observed - low, high - observed], fmt="o", capsize=2, elinewidth=1
    )
    top = min(1.0, 1.05 * max(high.max(), predicted.max()))
    ax.set(xlim=(-0.02 * top, 1.02 * top), ylim=(-0.02 * top, 1.02 * top), aspect="equal")
    canvas.faint_grid(ax)
    label = level_label(groups.positive)
    note = f"{groups.sizes.sum():,.0f} rows in {len(events)} groups of like probability"
    canvas.caption(
        ax, "Calibration", f"Predicted probability of {label}", f"Observed share of {label}", [note]
    )
    canvas.legend(ax, {"Group, with its 95 % interval": points, "Perfect calibration": ideal})
    return ax
