"""The report's pictures, as PNG text to embed."""

import base64
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import pystats as ps
from pystats.base.factors import level_label
from pystats.cli.glm.workflow import Results
from pystats.errors import PystatsError, warn
from pystats.model.predictors import columns_read
from pystats.printing import canvas

_SIZE = (5.6, 4.8)
_DIAGNOSTICS = {
    1: "Residuals against fitted values",
    2: "Q-Q plot of residuals",
    3: "Scale and location",
    5: "Leverage",
}


@dataclass(frozen=True)
class Picture:
    caption: str
    png: str


def pictures(results: Results) -> list[Picture]:
    from matplotlib.figure import Figure

    drawn = []
    for caption, draw in _drawings(results):
        figure = Figure(_SIZE, layout="constrained")
        try:
            draw(ax=figure.add_subplot())
        except PystatsError as error:
            warn(f"The report lacks a picture ({caption}). {error}")
            continue
        figure.savefig(png := io.BytesIO(), format="png", dpi=160)
        drawn.append(Picture(caption, base64.b64encode(png.getvalue()).decode()))
    return drawn


def _drawings(results: Results) -> Iterator[tuple[str, Callable[..., Any]]]:
    fit, rows, matrix = results.fit, f"{results.scored_set} rows", results.error_matrix
    if matrix is None:
        yield f"Actual against predicted, {rows}", partial(_actual_against_predicted, results)
    else:
        scores, positive = (results.actual, results.estimate), matrix.positive
        cutoff = results.plan.cutoff
        yield f"ROC curve, {rows}", lambda ax: ps.roc(*scores, positive=positive).plot(ax=ax)
        yield f"Rates at every cutoff, {rows}", partial(ps.plot_thresholds, *scores, positive, cutoff=cutoff)
        yield f"Calibration, {rows}", partial(ps.plot_calibration, *scores, positive)
        numeric = [name for name in columns_read(fit)[0] if _is_measurement(results.scored[name])]
        if numeric:
            yield (
                f"Probability against {numeric[0]}, training rows",
                partial(ps.plot_logistic, fit, numeric[0]),
            )
        if len(numeric) > 1:
            regions = partial(
                ps.plot_decision_regions, fit, results.scored, *numeric[:2], cutoff=results.model_cutoff
            )
            modelled = level_label(results.modelled_class)
            yield f"Decision regions, {rows}; the cutoff is on the probability of {modelled}", regions
    for number in (1, 5) if matrix else _DIAGNOSTICS:
        yield f"{_DIAGNOSTICS[number]}, training rows", partial(ps.plot, fit, number)


def _is_measurement(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind in "iuf" and column.nunique() > 2


def _actual_against_predicted(results: Results, ax: Any) -> None:
    complete = np.flatnonzero(results.actual.notna() & results.estimate.notna())
    rows = canvas.some_of(complete, canvas.MOST_POINTS)
    ax.scatter(results.estimate.iloc[rows], results.actual.iloc[rows], s=14, alpha=0.6, linewidths=0)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    ax.axline((0, 0), slope=1, color="0.4", linestyle="--", linewidth=1)
    canvas.faint_grid(ax)
    response = results.fit.design.terms.variable_labels[0]
    notes = canvas.thinning_note(len(rows), len(complete))
    canvas.caption(ax, "Actual vs Predicted", f"Predicted {response}", f"Actual {response}", notes)
