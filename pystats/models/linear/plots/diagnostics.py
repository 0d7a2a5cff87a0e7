"""R's `plot` of a `glm` or `lm`."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.hints import listing
from pystats.base.progress import progress
from pystats.errors import ArgumentError, warn
from pystats.models.linear.fit import Fit
from pystats.models.linear.plots.panels import PANELS, Panel, Rows
from pystats.plots.labels import LABEL_SIZE, label_points
from pystats.printing import canvas
from pystats.stats.lowess import smooth_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COOK_LEVELS = (0.5, 1.0)
_CELLS = 60
_MOST_TICKS = 12


@public
def plot(
    fit: Fit,
    which: int | Sequence[int] = (1, 2, 3, 5),
    *,
    id_n: int = 3,
    add_smooth: bool = True,
    ax: Any = None,
) -> Any:
    """Draw R's diagnostic panels, and label the `id_n` most extreme rows of each by the data's index.

    `which` picks from 1 residuals against fitted values, 2 Q-Q, 3 scale-location, 4 Cook's distance,
    5 residuals against leverage, and 6 Cook's distance against leverage. One number gives one Axes;
    several give a flat array of them, and `ax` must then hold as many.
    """
    numbers = list(which) if pd.api.types.is_list_like(which) else [which]  # type: ignore[arg-type]
    if not numbers or not all(isinstance(number, Integral) and number in PANELS for number in numbers):
        raise ArgumentError(f"which must be one or more of the numbers 1 to 6, not {which!r}.")
    if not isinstance(id_n, Integral) or id_n < 0:
        raise ArgumentError(f"id_n must be a count of rows to label, not {id_n!r}.")
    rows = Rows(fit)
    panels = [PANELS[number](rows) for number in numbers]
    if set(numbers) - {1} and (pinned := rows.leverage >= 1).any():
        warn(f"Not plotting observations with leverage one: {listing(rows.labels[pinned])}.")

    axes = _axes_for(ax, len(panels))
    for panel, each in progress(zip(panels, axes, strict=True), "Drawing", len(panels)):
        # As in R, a glm's smoother is not made robust, which would discard a rare class.
        _draw(each, panel, rows.labels, id_n, (3 if fit.is_lm else 0) if add_smooth else None)
    return axes if pd.api.types.is_list_like(which) else axes[0]


def _axes_for(ax: Any, count: int) -> Any:
    if ax is None:
        import matplotlib.pyplot as plt

        columns = 2 if count == 4 else min(count, 3)
        lines = math.ceil(count / columns)
        size = (6.4, 4.8) if count == 1 else (4.6 * columns, 3.7 * lines)
        figure = plt.figure(figsize=size, layout="constrained")
        ax = [figure.add_subplot(lines, columns, place + 1) for place in range(count)]
    axes = np.ravel(np.array(ax, dtype=object))
    for each in axes:
        canvas.check_axes(each)
    if len(axes) != count:
        raise ArgumentError(
            f"There are {count} panels to draw, but ax holds {len(axes)}. Pass as many, or choose with which=."
        )
    return axes


def _draw(ax: "Axes", panel: Panel, labels: pd.Index, id_n: int, iterations: int | None) -> None:
    known = np.flatnonzero(np.isfinite(panel.x) & np.isfinite(panel.y))
    x, y = panel.x[known], panel.y[known]
    extreme = _highest(np.nan_to_num(panel.extremity[known], nan=-np.inf), id_n)
    shown = np.union1d(_thinned(x, y), extreme)
    if panel.spikes:
        ax.vlines(x[shown], 0, y[shown], color="C0", linewidth=1, gid="rows")
    else:
        size, opacity = (np.interp(len(shown), [100, 3_000], ends) for ends in ([22, 8], [0.7, 0.4]))
        ax.scatter(x[shown], y[shown], size, "C0", alpha=float(opacity), linewidths=0, gid="rows")
    ax.margins(0.12 if panel.ticks else 0.05, 0.09)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())  # The points alone frame the panel.
    if panel.smooth and iterations is not None and len(known):
        ax.plot(*smooth_line(x, y, iterations), color="C3", linewidth=1.6, gid="smooth")
    if panel.line is not None:
        look: dict[str, Any] = {"color": "0.5", "linewidth": 1, "linestyle": (0, (4, 4)), "zorder": 1}
        ax.axline((0, panel.line[0]), slope=panel.line[1], gid="reference", **look)
    if panel.ticks:
        places, names = zip(*panel.ticks[:: math.ceil(len(panel.ticks) / _MOST_TICKS)], strict=True)
        ax.set_xticks(places, names, **canvas.LITERAL)
    canvas.faint_grid(ax)
    notes = canvas.thinning_note(len(shown), len(known), "outliers kept")
    if not len(known):
        notes = ["No row has a value"]
    elif panel.cook_rank:
        notes += _draw_cook_contours(ax, panel.cook_rank)
    canvas.caption(ax, panel.title, panel.x_name, panel.y_name, notes)
    points = np.column_stack([x, y])
    label_points(ax, points[extreme], labels[known[extreme]], points[shown])


def _highest(values: Floats, count: int) -> Ints:
    """The places of the highest values, the earlier first among equals."""
    count = min(count, len(values))
    if not count:
        return np.arange(0)
    candidates = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]


def _thinned(x: Floats, y: Floats) -> Ints:
    """A random sample, and one row from every occupied patch of the panel, so that no outlier is lost."""
    every = np.arange(len(x))
    if len(x) <= canvas.MOST_POINTS:
        return every
    column, line = (((v - v.min()) * ((_CELLS - 1) / (np.ptp(v) or 1))).astype(np.intp) for v in (x, y))
    occupant = np.full(_CELLS**2, -1)
    occupant[column * _CELLS + line] = every
    return np.union1d(canvas.some_of(every, canvas.MOST_POINTS), occupant[occupant >= 0])


def _draw_cook_contours(ax: "Axes", rank: int) -> list[str]:
    """Lines of equal Cook's distance, where they come into view, and a note to explain them."""
    notes = []
    right = ax.get_xlim()[1]
    low, high = ax.get_ylim()
    ax.set_xlim(-0.03 * right, right)
    leverage = np.linspace(0, min(right, 1), 201)[1:]
    for level in _COOK_LEVELS:
        residual = np.sqrt(level * rank * (1 - leverage) / leverage)
        for side in (residual, -residual):
            if low < side[-1] < high:
                ax.plot(leverage, side, color="0.45", linewidth=1, linestyle=":", gid="cook")
                look: dict[str, Any] = {"color": "0.35", "fontsize": LABEL_SIZE, "va": "center"}
                ax.annotate(
                    f"{level:g}", (leverage[-1], side[-1]), (3, 0), textcoords="offset points", **look
                )
                notes = ["Dotted lines: Cook's distance"]
    return notes
