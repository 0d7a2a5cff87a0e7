"""A binomial model's S-curve over the data."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Bools, Floats
from pystats.base.factors import factor, level_label
from pystats.base.frames import column_of
from pystats.base.hints import listing
from pystats.errors import ArgumentError, DataError
from pystats.model.model import Fitted
from pystats.model.predictors import check_predictor, columns_read, discrete_columns, training_rows
from pystats.models.linear.fit import Fit, as_fit
from pystats.plots.predictors import (
    axis_values,
    check_continuous,
    grid_frame,
    held_note,
    held_values,
    ignoring_grid_warnings,
    is_number,
    value_label,
)
from pystats.printing import canvas

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

_STEPS = 400
_MOST_CURVES = 8


@public
def plot_logistic(
    fit: Fitted,
    x: str | None = None,
    *,
    by: str | None = None,
    at: Mapping[str, Any] | None = None,
    level: float | None = 0.95,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the fitted probability against one predictor, over the training rows.

    Parameters
    ----------
    fit
        A binomial `glm`.
    x
        The predictor, if the model has several.
    by
        A predictor that gets one curve for each of its values.
    at
        Values for the other predictors. By default each is at its median or its commonest value.
    level
        The level of the confidence band, which is made on the link scale. None leaves it out.
    ax
        The matplotlib axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The picture.

    Notes
    -----
    In R: like ggplot2's `geom_smooth(method = "glm", method.args = list(family = binomial))`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.plot_logistic(fit).get_xlabel()
    'wt'
    """
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    fit = as_fit(fit, "plot_logistic")
    if not fit.family.is_binomial:
        raise ArgumentError(f"plot_logistic needs a binomial glm, but this model is {fit.family.family}.")
    if level is not None and not (isinstance(level, float) and 0 < level < 1):
        raise ArgumentError(f"level must lie between 0 and 1, such as 0.95, or be None, not {level!r}.")
    rows = training_rows(fit)
    predictors, idle = columns_read(fit)
    by = None if by is None else check_predictor("by", by, predictors)
    discrete = discrete_columns(fit)
    x = _only_number(rows, predictors, {by, *discrete}) if x is None else check_predictor("x", x, predictors)
    if x == by:
        raise ArgumentError(f"x and by both name {x!r}.")
    check_continuous(x, discrete)
    across = axis_values(rows, x)
    steps = np.linspace(np.nanmin(across), np.nanmax(across), _STEPS)
    held = held_values(rows, [name for name in predictors if name not in (x, by)], at)
    still = held | held_values(rows, idle, None)
    groups = _groups(rows, by)
    curves = [_curve(fit, grid_frame({x: steps}, still | own, rows), level) for own, _ in groups]

    ax = canvas.axes_for(ax, (6.4, 4.8))
    counted = np.flatnonzero((fit.problem.prior_weights * np.ones(len(rows)) > 0) & ~np.isnan(across))
    events = fit.problem.y[counted] > 0.5
    shown = np.sort(np.concatenate(canvas.some_of_each([counted[~events], counted[events]])))
    opacity = float(np.interp(len(shown), [50, 500, 3_000], [0.6, 0.35, 0.2]))
    entries: dict[str, Artist] = {}
    for place, ((own, members), (p, *band)) in enumerate(zip(groups, curves, strict=True)):
        colour, style = f"C{place}", canvas.LINE_STYLES[place % len(canvas.LINE_STYLES)]
        name = "Fitted probability" if by is None else f"{by} = {value_label(own[by])}"
        marker = canvas.MARKERS[place]
        ax.plot(steps, p, color=colour, linestyle=style, linewidth=2, gid="curve")
        entries[name] = Line2D(
            [], [], color=colour, linestyle=style, linewidth=2, marker=marker if by else ""
        )
        if band:
            ax.fill_between(steps, band[0], band[1], color=colour, alpha=0.2, linewidth=0, gid="band")
        drawn = shown[members[shown]]
        look: dict[str, Any] = {"marker": marker, "alpha": opacity, "linewidths": 0}
        ax.scatter(across[drawn], fit.problem.y[drawn], 26, colour if by else "0.2", gid="rows", **look)
    if level is not None:
        entries[f"{100 * level:g}% confidence band"] = Patch(
            color="0.4" if by else "C0", alpha=0.2, linewidth=0
        )
    ax.set_ylim(-0.05, 1.05)
    canvas.faint_grid(ax)
    title = "Logistic regression" if fit.family.link == "logit" else f"Binomial model, {fit.family.link} link"
    notes = [*held_note(held), *canvas.thinning_note(len(shown), len(counted))]
    canvas.caption(ax, title, x, _probability_of(fit), notes)
    canvas.legend(ax, entries)
    return ax


def _only_number(rows: pd.DataFrame, predictors: list[str], others: set[str | None]) -> str:
    numeric = [name for name in predictors if name not in others and is_number(column_of(rows, name))]
    if not numeric:
        raise ArgumentError("plot_logistic needs a numeric predictor to draw along, and the model has none.")
    if len(numeric) > 1:
        raise ArgumentError(f"Name the predictor to draw along with x=: one of {listing(numeric)}.")
    return numeric[0]


def _groups(rows: pd.DataFrame, by: str | None) -> list[tuple[dict[str, Any], Bools]]:
    """For each curve, its value of `by` and its rows."""
    if by is None:
        return [({}, np.ones(len(rows), dtype=bool))]
    column = column_of(rows, by)
    if (count := column.nunique()) > _MOST_CURVES:
        raise DataError(
            f"{by!r} has {count:,} different values, and by= draws at most {_MOST_CURVES} curves. "
            "Choose one value with at=."
        )
    levels = factor(column).cat
    return [({by: value}, levels.codes.to_numpy() == code) for code, value in enumerate(levels.categories)]


def _curve(fit: Fit, grid: pd.DataFrame, level: float | None) -> list[Floats]:
    """The probability, then the band's two edges."""
    with ignoring_grid_warnings():
        link = fit.predict(grid, type="link", se_fit=True).astype(float)
    eta, error = link["fit"].to_numpy(), link["se_fit"].to_numpy()
    z = None if level is None else NormalDist().inv_cdf((1 + level) / 2)
    lines = [eta] if z is None else [eta, eta - z * error, eta + z * error]
    with np.errstate(all="ignore"):
        return [fit.family.link_function.inverse(line)[0] for line in lines]


def _probability_of(fit: Fit) -> str:
    name = fit.design.terms.plain_label(0)
    if fit.classes is None or (fit.problem.y % 1).any():
        return f"Probability: {name}"
    if len(fit.classes) > 2:
        return f"P({name} ≠ {level_label(fit.classes[0])})"
    return f"P({name} = {level_label(fit.classes[1])})"
