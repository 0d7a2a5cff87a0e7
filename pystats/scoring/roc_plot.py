"""The picture of a ROC curve."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.numbers import format_number
from pystats.scoring.ranking import Ranking

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CURVE = "pystats-roc"
_STYLES = ("-", "--", "-.", ":")
_MARKERS = "osD^v"
_GRID = 4_000


def _literal(text: str) -> str:
    """Keep matplotlib from reading a user's text as maths."""
    return text.replace("$", r"\$")


def _visible(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Drop the points of a long curve that lie too close together to see."""
    if len(x) <= _GRID:
        return x, y
    moves = np.diff(np.floor((x + y) * _GRID)) != 0
    keep = np.append(True, moves) | np.append(moves, True)
    return x[keep], y[keep]


def _frame(ax: "Axes") -> None:
    ax.axline((0, 0), (1, 1), color="0.6", linewidth=1, linestyle=(0, (4, 4)), zorder=1)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    ax.set_xlabel("1 − specificity (false positive rate)")
    ax.set_ylabel("Sensitivity (true positive rate)")
    ax.grid(color="0.92")
    ax.set_axisbelow(True)


def draw_roc(
    ranking: Ranking,
    positive: str,
    best: tuple[float, float, float] | None,
    ax: "Axes | None",
    label: str | None,
    line: dict[str, Any],
) -> "Axes":
    """Add one curve to the axes. `best` is a cutoff to mark, with its sensitivity and specificity."""
    from matplotlib.cbook import normalize_kwargs
    from matplotlib.lines import Line2D

    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(figsize=(5.5, 5.5), layout="constrained")[1]
    earlier = sum(drawn.get_gid() == _CURVE for drawn in ax.lines)
    title = _literal(f"ROC curve (positive class: {positive})")
    if not earlier:
        _frame(ax)
        ax.set_title(ax.get_title() or title)
    elif ax.get_title().startswith("ROC curve (") and ax.get_title() != title:
        ax.set_title("ROC curves")

    x, y = _visible(1 - ranking.specificity, ranking.sensitivity)
    legend = f"AUC {ranking.auc:.3f}" if label is None else f"{_literal(str(label))}: AUC {ranking.auc:.3f}"
    style: dict[str, Any] = {"linewidth": 2, "linestyle": _STYLES[earlier % len(_STYLES)]}
    if best is not None:
        cutoff, sensitivity, specificity = best
        # The marker belongs to the curve, so that one legend entry explains both.
        place = int(np.count_nonzero((x >= 1 - specificity) & (y >= sensitivity)))
        x, y = np.insert(x, place, 1 - specificity), np.insert(y, place, sensitivity)
        style |= {"marker": _MARKERS[earlier % len(_MARKERS)], "markevery": [place]}
        style |= {"markersize": 8, "markeredgecolor": "white"}
        legend += f", best cutoff {format_number(cutoff, 3)}"
    ax.plot(x, y, gid=_CURVE, label=legend, **(style | normalize_kwargs(line, Line2D)))
    ax.legend(loc="lower right" if ranking.auc >= 0.5 or earlier else "upper left", handlelength=3.5)
    return ax
