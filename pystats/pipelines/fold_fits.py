"""Fitting to a fold's analysis rows, and predicting its assessment rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.errors import ArgumentError, FormulaError
from pystats.formula.frame import RowOptions, complete_rows
from pystats.formula.newdata import response_on
from pystats.formula.terms import terms_of
from pystats.formula.values import Factor, Value, as_factor
from pystats.model.fitting import fit_request, quick_engine
from pystats.model.model import Model
from pystats.model.probabilities import by_class, likeliest
from pystats.model.registry import kind_named
from pystats.pipelines.columns import spread_over
from pystats.pipelines.encoding import encode
from pystats.pipelines.specs import ModelSpec
from pystats.resample.split import Split


class Predicted(NamedTuple):
    truth: Value
    means: Floats | None
    """Numbers, or a column of probabilities for each level of the truth."""
    codes: Ints | None = None
    """The predicted level."""


Folds = tuple[Callable[[Split], Predicted], str]
"""How to predict a fold, and the name of the outcome."""


def _places(fit: Model, truth: Factor) -> list[int]:
    labels = list(map(level_label, truth.originals or truth.levels))
    return [labels.index(level_label(label)) for label in fit.outcomes or ()]


def specified_folds(spec: ModelSpec, formula: str, data: pd.DataFrame) -> Folds:
    """As in tune, the columns are made first, and the model sees only them."""
    if spec.engine == "r":
        raise ArgumentError('fit_resamples does not run on the "r" engine. Leave the engine at "auto".')
    outcome, terms, request = (
        spec.outcome(formula, data),
        terms_of(formula, data.columns),
        spec.request(formula, data),
    )
    if terms.offsets and spec.name == "multinom_reg":
        raise FormulaError("multinom_reg takes no offset().")
    if request.engine == "auto":
        request = replace(request, engine=quick_engine(request))
    complete_rows(terms, data, RowOptions())  # It refuses infinite values, and a table with no complete row.
    whole = encode(terms, data, outcome)

    def predict(split: Split) -> Predicted:
        frame, assessed, truth = whole.fold(split)
        fit = fit_request(request, frame)
        means = fit.block_means(assessed)
        if not isinstance(truth, Factor):
            return Predicted(truth, means)
        means = spread_over(by_class(means), _places(fit, truth), len(truth.levels))
        return Predicted(truth, means, likeliest(means, spec.model_type.last_wins_tie))

    return predict, terms.variable_labels[0]


def repeated_folds(model: Model, formula: str | None, data: pd.DataFrame, with_probabilities: bool) -> Folds:
    """The model's own call, on each fold's rows."""
    request = replace(model.request, data=data, engine=quick_engine(model.request))
    request = request if formula is None else replace(request, formula=formula)
    for name in ("weights", "subset", "offset"):
        if not isinstance(getattr(request.options, name), str | None):
            raise ArgumentError(
                f"To resample this model, give its {name} as a column's name, not as an array."
            )
    if model.outcomes != model.classes:
        raise ArgumentError(
            "To resample a classifier, its response must be one column of the classes it predicts."
        )
    design, env = kind_named(request.kind).frame(request).design, request.options.env
    classes = as_factor(response_on(design, data, env)) if model.outcomes else None

    def predict(split: Split) -> Predicted:
        fit, assessed = fit_request(replace(request, data=data.take(split.in_id))), data.take(split.out_id)
        if classes is None:
            return Predicted(response_on(fit.design, assessed, env), fit.means(assessed))
        places = _places(fit, classes)
        codes = np.array([*places, -1])[fit.class_codes(assessed)]
        means = (
            spread_over(fit.probabilities(assessed), places, len(classes.levels))
            if with_probabilities
            else None
        )
        return Predicted(classes.take(split.out_id), means, codes)

    return predict, design.terms.variable_labels[0]
