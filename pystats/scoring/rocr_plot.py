"""The picture of one of ROCR's curves."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.numbers import format_number
from pystats.errors import DataError
from pystats.printing import canvas

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GRID = 2_000
_R_NAMES = {"col": "color", "lwd": "linewidth"}


def draw_performance(
    points: Floats,
    names: tuple[str, str],
    ax: "Axes | None",
    colorize: bool,
    marked: Sequence[float],
    title: str | None,
    line: dict[str, Any],
) -> "Axes":
    """`points` has the columns x, y and cutoff."""
    from matplotlib.cbook import normalize_kwargs
    from matplotlib.collections import LineCollection
    from matplotlib.lines import Line2D

    points = points[np.isfinite(points[:, :2]).all(axis=1)]
    if not len(points):
        raise DataError(f"{names[1]} has no finite value to draw.")
    shown = _visible(points)
    ax = canvas.axes_for(ax, (6.2, 5))
    style: dict[str, Any] = {"linewidth": 2} | normalize_kwargs(
        {_R_NAMES.get(key, key): value for key, value in line.items()}, Line2D
    )
    if colorize:
        ends = np.stack([shown[:-1, :2], shown[1:, :2]], axis=1)
        curve = LineCollection(list(ends), array=shown[1:, 2], cmap="turbo", capstyle="round", **style)
        ax.figure.colorbar(ax.add_collection(curve), ax=ax, label="Cutoff")
        ax.autoscale_view()
    else:
        ax.plot(shown[:, 0], shown[:, 1], **style)
    for cutoff in marked:
        # The point that this cutoff gives: rows at or above it count as positive.
        x, y, _ = points[max(int((points[:, 2] >= cutoff).sum()) - 1, 0)]
        ax.plot(x, y, "o", color="0.2", markersize=5, markerfacecolor="white", zorder=3)
        ax.annotate(format_number(cutoff, 3), (x, y), (5, -10), textcoords="offset points", fontsize=8)
    if "label" in style:
        for text in ax.legend().get_texts():
            text.set(**canvas.LITERAL)
    canvas.faint_grid(ax)
    canvas.caption(ax, title or "", *names)
    return ax


def _visible(points: Floats) -> Floats:
    """Of a long curve, only the points that lie apart."""
    if len(points) <= _GRID:
        return points
    cells = np.floor(points[:, :2] / np.maximum(np.ptp(points[:, :2], axis=0), 1e-300) * _GRID)
    moves = np.diff(cells, axis=0).any(axis=1)
    return np.asarray(points[np.append(True, moves) | np.append(moves, True)])
