"""What each cutoff would cost and gain."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np

from pystats.base.arguments import public
from pystats.base.factors import level_label
from pystats.base.inputs import Values
from pystats.base.numbers import format_number
from pystats.printing import canvas
from pystats.scoring.roc import roc
from pystats.scoring.threshold import probabilities_in, threshold
from pystats.stats.columns import as_column

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

_STEPS = 2_000


@public
def plot_thresholds(
    truth: Values,
    p: Values,
    positive: Hashable | None = None,
    *,
    cutoff: float | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw sensitivity, specificity and accuracy against the cutoff.

    Parameters
    ----------
    truth
        Each row's actual class.
    p
        Each row's probability of the positive class, or any score that is higher for that class.
    positive
        The class that `p` is for. By default the truth's second level, which is the one that `glm` models.
    cutoff
        The cutoff to mark. By default the one with the largest sum of sensitivity and specificity.
    ax
        The matplotlib axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The picture.

    Notes
    -----
    In R: no counterpart; `pROC::coords` gives the numbers.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.plot_thresholds([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]).get_xlabel()
    'Cutoff'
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
