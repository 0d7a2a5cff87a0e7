"""Which class a model predicts at each point of a plane, under the real rows."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.base.frames import column_of
from pystats.base.hints import listing
from pystats.base.inputs import Data
from pystats.errors import ArgumentError, DataError
from pystats.model.model import Fitted, as_model, is_fitted
from pystats.model.predictors import check_predictor, named_by_text
from pystats.plots.classifiers import Classifier, Scores, from_estimator, from_model, from_pipeline
from pystats.plots.predictors import (
    axis_values,
    check_continuous,
    grid_frame,
    held_note,
    held_values,
    is_number,
)
from pystats.printing import canvas
from pystats.scoring.threshold import threshold

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

# Region, points, hatching. The first two are R's tomato with red3, and springgreen3 with green4.
# Those regions are the same grey in print, so each class also has its own hatching and marker,
# and every other region is paler.
_LOOKS = [
    ("#FF6347", "#CD0000", ""),
    ("#00CD66", "#008B00", "//"),
    ("#6495ED", "#00008B", ".."),
    ("#FFD700", "#8B6914", "\\\\"),
    ("#BA55D3", "#68228B", "--"),
    ("#00CDCD", "#006868", "||"),
    ("#CD853F", "#5C3317", "xx"),
    ("#FF82AB", "#8B0A50", "++"),
    ("#A0A0A0", "#202020", "o"),
    ("#9ACD32", "#445522", "*"),
]
_POINTS_IN_A_LAYER = 600
_MOST_RESOLUTION = 2_000

Limits = tuple[float, float]


class Estimator(Protocol):
    """A classifier in the manner of scikit-learn."""

    def predict(self, X: Any, /) -> Any: ...


@public
def plot_decision_regions(
    model: Fitted | Estimator,
    data: Data,
    x: str | None = None,
    y: str | None = None,
    response: str | None = None,
    *,
    cutoff: float | None = None,
    at: Mapping[str, Any] | None = None,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    resolution: int = 300,
    title: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Colour the plane of two predictors by the predicted class, and draw the rows on top.

    Parameters
    ----------
    model
        A classifier of ours, or any object with a scikit-learn `predict`.
    data
        The rows to draw.
    x, y, response
        The columns for the axes and the classes, where the model does not settle them.
    cutoff
        For two classes, the probability that parts them. By default the model's own choice, which for a `glm`
        is 0.5.
    at
        Values for the other predictors. By default each is at its median or its commonest value.
    xlim, ylim
        The limits of the axes.
    resolution
        How many points are predicted along each axis.
    title
        The picture's title.
    ax
        The matplotlib axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The picture.

    Notes
    -----
    In R: no counterpart; it is drawn by hand from `expand.grid` and `predict`.

    Examples
    --------
    >>> import pystats as ps
    >>> ads = ps.data("suv_ads")  # simulated
    >>> ps.plot_decision_regions(ps.glm("Purchased ~ .", ads, "binomial"), ads).get_xlabel()
    'Age'
    """
    if cutoff is not None:
        threshold([], cutoff)
    if not isinstance(resolution, Integral) or not 2 <= resolution <= _MOST_RESOLUTION:
        raise ArgumentError(f"resolution must be a whole number from 2 to {_MOST_RESOLUTION:,}.")
    data = named_by_text(data)
    if data.empty:
        raise DataError("The data has no rows.")
    classifier = _classifier(model, data, (x, y, response), cutoff)
    x, y = _axis_names(classifier, data, x, y)
    across, up = axis_values(data, x), axis_values(data, y)
    xs = np.linspace(*_limits(across, xlim, "xlim"), resolution)
    ys = np.linspace(*_limits(up, ylim, "ylim"), resolution)

    rows = classifier.typical_rows
    held = held_values(rows, [name for name in classifier.predictors if name not in (x, y)], at)
    plane = {x: np.tile(xs, resolution), y: np.repeat(ys, resolution)}
    scores = classifier.score(grid_frame(plane, held | held_values(rows, classifier.idle, None), rows))
    if len(scores.classes) > len(_LOOKS):
        raise DataError(f"The picture can tell {len(_LOOKS)} classes apart, not {len(scores.classes):,}.")
    actual = classifier.actual(scores.classes)
    actual[np.isnan(across + up)] = -1

    ax = canvas.axes_for(ax, (6.4, 5.6))
    regions = _draw_regions(ax, xs, ys, scores)
    points, shown = _draw_points(ax, across, up, actual, scores.classes)
    ax.set(xlim=(xs[0], xs[-1]), ylim=(ys[0], ys[-1]))
    complete = int(np.count_nonzero(actual >= 0))
    notes = [*held_note(held), *canvas.thinning_note(shown, complete)]
    if complete < len(data):
        notes.append(f"{len(data) - complete:,} of {len(data):,} rows left out for a missing value")
    if title is None:
        title = "Decision regions" + ("" if cutoff is None else f" at cutoff {cutoff:.3g}")
    canvas.caption(ax, str(title), x, y, notes)
    _draw_legend(ax, regions, points, classifier.response)
    return ax


def _classifier(model: Any, data: pd.DataFrame, names: tuple[Any, ...], cutoff: float | None) -> Classifier:
    if not all(map(pd.api.types.is_scalar, names)):
        raise ArgumentError("x, y and response must be names of columns in the data, not their values.")
    *axes, response = (None if name is None else str(name) for name in names)
    if getattr(model, "prepares_rows", False):
        return from_pipeline(model, data, response, cutoff)
    if is_fitted(model):
        return from_model(as_model(model), data, response, cutoff)
    return from_estimator(model, data, [name for name in axes if name is not None], response, cutoff)


def _axis_names(classifier: Classifier, data: pd.DataFrame, x: str | None, y: str | None) -> tuple[str, str]:
    predictors = classifier.predictors
    given = {
        key: check_predictor(key, name, predictors) for key, name in (("x", x), ("y", y)) if name is not None
    }
    if len(set(given.values())) < len(given):
        raise ArgumentError(f"x and y both name {x!r}. The picture needs two different predictors.")
    free = [name for name in predictors if name not in given.values()]
    if len(predictors) > 2:
        text = [name for name in free if name in data.columns and not is_number(column_of(data, name))]
        free = [name for name in free if name not in (*text, *classifier.discrete)]
    wanted = [key for key in "xy" if key not in given]
    if len(free) < len(wanted):
        raise ArgumentError(
            f"Decision regions need two numeric predictors, but the model has {listing(predictors) or 'none'}. "
            "For one, use plot_logistic."
        )
    if wanted and len(free) > len(wanted):
        raise ArgumentError(
            f"The model has the predictors {listing(predictors)}. Name two with x= and y=; "
            "the others are then held at typical values."
        )
    given |= dict(zip(wanted, free, strict=False))
    for name in given.values():
        check_continuous(name, classifier.discrete)
    return given["x"], given["y"]


def _limits(values: Floats, given: Any, argument: str) -> Limits:
    if given is not None:
        ends = [end if isinstance(end, Real) else np.nan for end in given] if np.iterable(given) else []
        if len(ends) != 2 or not -np.inf < float(ends[0]) < float(ends[1]) < np.inf:
            raise ArgumentError(f"{argument} must be two numbers, the lower first, not {given!r}.")
        return float(ends[0]), float(ends[1])
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    # The customary margin of 1 suits scaled values. It would vanish beside salaries, and swamp rates.
    span = high - low
    margin = 1 if 1.5 <= span <= 50 else (span or abs(low) or 20) / 20
    return low - margin, high + margin


def _draw_regions(ax: "Axes", xs: Floats, ys: Floats, scores: Scores) -> dict[str, "Artist"]:
    """Fill where each class leads. Its lead over the runner-up places the edge between the grid's points."""
    from matplotlib.colors import to_rgba
    from matplotlib.patches import Patch

    values = scores.values.reshape(-1, len(ys), len(xs))
    unknown = np.isnan(values).any(axis=0)
    winner = values.argmax(axis=0)
    entries: dict[str, Artist] = {}
    for place, (label, (fill, ink, hatch)) in enumerate(zip(scores.classes, _LOOKS, strict=False)):
        face, edge = to_rgba(fill, 0.48 if place % 2 else 0.33), to_rgba(ink, 0.3)
        entries[f"Predicted {level_label(label)}"] = Patch(fc=face, ec=edge, hatch=hatch * 2)
        wins = (winner == place) & ~unknown
        if not wins.any():
            continue
        gap = np.abs(values[place] - np.delete(values, place, axis=0).max(axis=0, initial=0))
        lead = np.ma.array(np.where(wins, 1, -1) * np.maximum(gap, 1e-12), mask=unknown)
        region = ax.contourf(xs, ys, lead, levels=[0, np.inf], colors=[face], hatches=[hatch or None])
        region.set(edgecolor=edge, linewidth=0, gid="region")
        if lead.min() < 0:
            ax.contour(xs, ys, lead, levels=[0], colors="0.15", linewidths=1.2, zorder=3.5).set_gid(
                "boundary"
            )
    if unknown.any():
        entries["No prediction"] = Patch(fc=ax.get_facecolor(), ec="0.6")
    return entries


def _draw_points(
    ax: "Axes", across: Floats, up: Floats, actual: Ints, classes: list[Any]
) -> tuple[dict[str, "Artist"], int]:
    from matplotlib.lines import Line2D

    members = [np.flatnonzero(actual == place) for place in range(len(classes))]
    drawn = canvas.some_of_each(members)
    shown = sum(map(len, drawn))
    layers = 1 + shown // _POINTS_IN_A_LAYER
    entries: dict[str, Artist] = {}
    for label, rows, (_, ink, _), marker in zip(classes, drawn, _LOOKS, canvas.MARKERS, strict=False):
        name = f"Actual {level_label(label)}"
        size = float(np.interp(np.sqrt(shown * len(rows)), [300, 2_000, canvas.MOST_POINTS], [34, 16, 6]))
        entries[name] = Line2D([], [], color=ink, marker=marker, linestyle="")
        look: dict[str, Any] = {
            "marker": marker,
            "edgecolors": "white",
            "linewidths": size / 60,
            "label": name,
        }
        area = size if marker in "osD" else 1.3 * size
        # The classes take turns, the rarer last, so that none buries another.
        for layer in range(layers):
            part, height = rows[layer::layers], (layer + 1 - len(rows) / (shown + 1)) / layers
            ax.scatter(across[part], up[part], area, ink, zorder=2 + height, **look)
    return entries, shown


def _draw_legend(
    ax: "Axes", regions: dict[str, "Artist"], points: dict[str, "Artist"], response: str
) -> None:
    """A column for each class, its region above its points; where those would not fit, a row for each."""
    if canvas.legend_columns(ax, regions) < len(regions):
        canvas.legend(ax, regions | points, response, 2)
        return
    paired = {
        name: artist for pair in zip(regions.items(), points.items(), strict=False) for name, artist in pair
    }
    canvas.legend(ax, paired | regions, response, len(regions))
