"""The training rows along an `lda`'s discriminants."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.factors import level_label
from pystats.printing import canvas

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@public
def plot_discriminants(fit: Any, ax: "Axes | None" = None) -> "Axes":
    """Each class's histogram along the only discriminant, or the rows on the first two."""
    scores = fit.other_predictions(None)["x"].dropna().to_numpy(dtype=float)
    members = [np.flatnonzero(fit.observed == place) for place in range(len(fit.classes))]
    ax, entries = canvas.axes_for(ax, (6.4, 5)), {}
    is_line = scores.shape[1] == 1
    drawn = members if is_line else canvas.some_of_each(members)
    edges = np.histogram_bin_edges(scores[:, 0], "sturges")
    for place, (label, rows) in enumerate(zip(fit.classes, drawn, strict=True)):
        if is_line:
            heights = np.histogram(scores[rows, 0], edges, density=True)[0]
            ax.stairs(heights, edges, fill=True, alpha=0.2, color=f"C{place}")
            artist: Any = ax.stairs(
                heights, edges, color=f"C{place}", linewidth=1.8, linestyle=canvas.LINE_STYLES[place % 4]
            )
        else:
            artist = ax.scatter(
                scores[rows, 0], scores[rows, 1], s=18, marker=canvas.MARKERS[place % len(canvas.MARKERS)]
            )
        entries[level_label(label)] = artist
    notes = canvas.thinning_note(sum(map(len, drawn)), len(scores))
    canvas.caption(ax, "Linear discriminants", "LD1", "Density" if is_line else "LD2", notes)
    canvas.legend(ax, entries, fit.design.terms.variable_labels[0])
    return ax
