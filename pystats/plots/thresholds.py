"""What each cutoff would cost and gain."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.factors import level_label
from pystats.base.numbers import format_number
from pystats.metrics.columns import as_column
from pystats.metrics.roc import roc
from pystats.metrics.threshold import probabilities_in, threshold
from pystats.plots import canvas

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

_STEPS = 2_000


@public
def plot_thresholds(
    truth: Any, p: Any, positive: Any = None, *, cutoff: float | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Draw the sensitivity, specificity and accuracy of `threshold(p, cutoff)` for every cutoff.

    A line marks `cutoff`, or else the best one by Youden's rule. The positive class is that of `roc`.
    """
    if cutoff is not None:
        threshold([], cutoff)
    probabilities_in(as_column(p, "p"))
    curve = roc(truth, p, positive)
    ranking, total = curve._ranking, curve.n_cases + curve.n_controls
    # The rates change only at the scores. With very many, an even grid is exact at each point drawn.
    steps = ranking.scores if len(ranking.scores) <= _STEPS else np.linspace(0, 1, _STEPS + 1)
    cutoffs = np.union1d(steps, [0, 1])
    below = np.searchsorted(ranking.scores, cutoffs, side="right")
    hits, passes = curve.n_cases - ranking.cases_below[below], ranking.controls_below[below]
    rates = {
        "Sensitivity": hits / curve.n_cases,
        "Specificity": passes / curve.n_controls,
        "Accuracy": (hits + passes) / total,
    }

    ax = canvas.axes_for(ax, (6.4, 4.8))
    entries: dict[str, Artist] = {}
    for (name, values), style in zip(rates.items(), canvas.LINE_STYLES, strict=False):
        (entries[name],) = ax.step(cutoffs, values, where="post", linestyle=style, linewidth=2, label=name)
    base = max(curve.n_cases, curve.n_controls) / total
    entries[f"Base case {base:.1%}"] = ax.axhline(
        base, color="0.6", linewidth=1, linestyle=(0, (4, 4)), zorder=1
    )
    marked = curve.best_cutoff() if cutoff is None else cutoff
    name = f"{'Best cutoff' if cutoff is None else 'Cutoff'} {format_number(marked, 3)}"
    entries[name] = ax.axvline(marked, color="0.2", linewidth=1.2, linestyle=":", label=name)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    canvas.faint_grid(ax)
    notes = [f"Rows left out for a missing value: {curve.n_missing:,}"] if curve.n_missing else []
    title = f"Choosing a cutoff (positive class: {level_label(curve.positive)})"
    canvas.caption(ax, title, "Cutoff", "Share classified correctly", notes)
    canvas.legend(ax, entries)
    return ax
