"""Naming a few points without covering the others."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.printing.canvas import LITERAL

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LABEL_SIZE = 8
_MOST_LETTERS = 24
# Where a label may start, in points from what it names. Earlier is better.
_OFFSETS = [
    (side * (10 if lines else 5), lines * (LABEL_SIZE + 1))
    for lines in (0, 1, -1, 2, -2, -3)
    for side in (1, -1)
]


def label_points(ax: "Axes", points: Floats, labels: Iterable[Any], others: Floats) -> None:
    """Put each label where it stays inside the axes and hides least. One set apart gets a leader line."""
    from matplotlib.transforms import Bbox

    unit = ax.figure.dpi / 72
    obstacles = ax.transData.transform(others)
    taken: list[Bbox] = []

    def cost(box: Bbox) -> float:
        inside = ax.bbox.contains(*box.min) and ax.bbox.contains(*box.max)
        return (
            100 * (not inside)
            + 20 * box.count_overlaps(taken)
            + min(box.padded(2 * unit).count_contains(obstacles), 10)
        )

    for point, label in zip(points, labels, strict=True):
        text = str(label)
        text = text if len(text) <= _MOST_LETTERS else text[: _MOST_LETTERS - 1] + "…"
        width, spot = 0.6 * LABEL_SIZE * len(text), ax.transData.transform(point)
        corners = [(dx + 1 if dx > 0 else dx - 1 - width, dy - LABEL_SIZE / 2) for dx, dy in _OFFSETS]
        extent = np.array([(0, 0), (width, LABEL_SIZE)])
        boxes = [Bbox(spot + (extent + corner) * unit) for corner in corners]
        best = int(np.argmin([cost(box) for box in boxes]))
        taken.append(boxes[best])
        dx, dy = _OFFSETS[best]
        leader = {"arrowstyle": "-", "color": "0.4", "linewidth": 0.6, "relpos": (dx < 0, 0.5), "shrinkA": 0}
        ax.annotate(
            text,
            tuple(point),
            (dx, dy),
            textcoords="offset points",
            arrowprops=leader if dy else None,
            ha="left" if dx > 0 else "right",
            va="center",
            fontsize=LABEL_SIZE,
            gid="label",
            **LITERAL,
        )
