"""One engine's account of a model, in a form that any two engines can be compared in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pystats.base.arrays import Floats, Ints
from pystats.formula.syntax import Name, deparse
from pystats.model.probabilities import by_class
from pystats.model.referee import referee_of

_FIGURES = {
    "deviance": "Residual deviance",
    "null_deviance": "Null deviance",
    "aic": "AIC",
    "df_residual": "Residual df",
    "iter": "Iterations",
    "penalised": "Penalised log-likelihood",
}


@dataclass(frozen=True, eq=False)
class Side:
    engine: str
    rows: Ints
    """The positions of the rows used."""
    levels: Mapping[str, Sequence[str]]
    """Of each factor; the response's stand under ""."""
    terms: Sequence[str]
    names: Sequence[str]
    coefficients: Floats
    errors: Floats
    figures: Mapping[str, float]
    predictions: Floats
    """On the scale of the response; for a multinom, a column for each class."""
    groups: Mapping[str, Floats] = field(default_factory=dict)
    """In place of coefficients and errors, the model's `key_figures`."""


def native_side(fit: Any) -> Side:
    """A model of ours, with its fitted values as predictions."""
    frame, design, terms = fit.frame, fit.design, fit.design.terms
    levels = {}
    for place in sorted({0, *terms.used}):
        node, variable = terms.variables[place], design.variables[place]
        if variable.kind in ("factor", "ordered"):
            label = node.name if isinstance(node, Name) else deparse(node)
            levels[label if place else ""] = list(variable.levels)
    rows = np.arange(len(frame.data_index)) if frame.rows.kept is None else frame.rows.kept
    if groups := {name: group.to_numpy() for name, group in fit.key_figures().items() if len(group)}:
        return Side(
            fit.engine, rows, levels, terms.labels, [], np.empty(0), np.empty(0), {}, fit.fitted_means, groups
        )
    covariance = fit.vcov()
    return Side(
        fit.engine,
        rows,
        levels,
        terms.labels,
        list(covariance.index),
        np.ravel(fit.coefficients),
        np.sqrt(np.diag(covariance)),
        {_FIGURES[name]: float(getattr(fit, name)) for name in referee_of(fit.request.kind).figures},
        fit.fitted_means,
    )


def as_means(from_r: Floats) -> Floats:
    """R gives a matrix for classes, but of two only the second column."""
    return by_class(from_r) if from_r.ndim == 2 else from_r


def r_side(found: Mapping[str, Any], kind: str, rows: int) -> Side:
    """What the referee's R functions found, on a table of so many rows."""
    used = np.arange(rows) if found["rows"] is None else np.asarray(found["rows"])
    levels = {name: list(values) for name, values in dict(found["levels"] or {}).items()}
    if len(found["classes"]):
        levels[""] = list(found["classes"])
    fitted = np.asarray(found["mu"], dtype=float)
    return Side(
        "r",
        used,
        levels,
        list(found["terms"]),
        list(found.get("names", ())),
        np.asarray(found.get("coefficients", ()), dtype=float),
        np.asarray(found.get("errors", ()), dtype=float),
        {_FIGURES[name]: float(found[name]) for name in referee_of(kind).figures},
        as_means(fitted),
        {name: np.asarray(values, dtype=float) for name, values in found.get("numbers", {}).items()},
    )
