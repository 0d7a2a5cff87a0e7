"""Fitting to a fold's analysis rows, and predicting its assessment rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.errors import ArgumentError, FormulaError
from pystats.formula.frame import ModelFrame, RowOptions, complete_rows
from pystats.formula.newdata import NewRows, encode_new, response_on
from pystats.formula.terms import terms_of
from pystats.formula.values import Factor, Value, as_factor
from pystats.model.fitting import fit_request, quick_engine
from pystats.model.model import Model
from pystats.model.probabilities import by_class, likeliest
from pystats.model.registry import kind_named
from pystats.model.request import Request
from pystats.pipelines.columns import spread_over
from pystats.pipelines.encoding import encode
from pystats.pipelines.recipes.recipe import Recipe
from pystats.pipelines.specs import ModelSpec
from pystats.pipelines.workflow import model_inputs
from pystats.resample.split import Split


class Predicted(NamedTuple):
    truth: Value
    means: Floats | None
    """Numbers, or a column of probabilities for each level of the truth."""
    codes: Ints | None = None
    """The predicted level."""


Trial = Callable[[Split], list[Predicted]]
"""One fit to a fold, and the predictions of each candidate that it serves."""


def _places(fit: Model, truth: Factor) -> list[int]:
    labels = list(map(level_label, truth.originals or truth.levels))
    return [labels.index(level_label(label)) for label in fit.outcomes or ()]


def _predicted(fit: Model, rows: NewRows | pd.DataFrame, truth: Value, last_wins_tie: bool) -> Predicted:
    if (
        isinstance(rows, pd.DataFrame)
        and isinstance(truth, Factor)
        and (fit.votes or not fit.has_probabilities)
    ):
        return predicted_by_votes(fit, rows, truth, fit.has_probabilities)
    means = fit.any_means(rows)
    if isinstance(rows, NewRows) and rows.lacks_level is not None:
        means[rows.lacks_level] = np.nan
    if not isinstance(truth, Factor):
        return Predicted(truth, means)
    means = spread_over(by_class(means), _places(fit, truth), len(truth.levels))
    return Predicted(truth, means, likeliest(means, last_wins_tie))


def predicted_by_votes(
    fit: Model, rows: pd.DataFrame | NewRows, truth: Factor, with_probabilities: bool
) -> Predicted:
    places = _places(fit, truth)
    codes = np.array([*places, -1])[fit.class_codes(rows)]
    means = spread_over(fit.probabilities(rows), places, len(truth.levels)) if with_probabilities else None
    return Predicted(truth, means, codes)


def _quick(request: Request) -> Request:
    if request.engine == "r" and kind_named(request.kind).referee is not None:
        raise ArgumentError('Resampling does not run on the "r" engine. Leave the engine at "auto".')
    return replace(request, engine=quick_engine(request)) if request.engine == "auto" else request


def _fold_fit(request: Request, frame: ModelFrame | None = None) -> Model:
    """A tree's own cross-validation changes no prediction, so it is left out."""
    return fit_request(request, frame, keeps_folds=request.kind == "rpart")


def formula_trial(specs: Sequence[ModelSpec], formula: str, data: pd.DataFrame) -> Trial:
    """The `specs` differ at most in their penalty. As in tune, the columns are made first."""
    spec, terms = specs[0], terms_of(formula, data.columns)
    outcome, request = spec.outcome(formula, data), _quick(spec.request(formula, data))
    if terms.offsets and request.kind not in ("glm", "lm"):
        raise FormulaError(f"{spec.name} takes no offset().")
    kind = kind_named(request.kind)
    if kind.encoding == "raw" or spec.own_type:
        env = request.options.env

        def by_columns(split: Split) -> list[Predicted]:
            fit, rows = _fold_fit(replace(request, data=data.take(split.in_id))), data.take(split.out_id)
            truth = (
                outcome.take(split.out_id)
                if isinstance(outcome, Factor)
                else response_on(fit.design, rows, env)
            )
            return [_predicted(fit, rows, truth, spec.last_wins_tie)]

        return by_columns
    complete_rows(terms, data, RowOptions())  # It refuses infinite values, and a table with no complete row.
    whole = encode(terms, data, outcome)

    def by_matrix(split: Split) -> list[Predicted]:
        frame, assessed, truth = whole.fold(split)
        fit = _fold_fit(request, frame)
        return [_predicted(each.at_penalty(fit), assessed, truth, spec.last_wins_tie) for each in specs]

    return by_matrix


def recipe_trial(
    specs: Sequence[ModelSpec], prepare: Callable[[Split], tuple[Recipe, pd.DataFrame]]
) -> Trial:
    """`prepare` gives the recipe prepped on a fold's analysis rows, and its assessment rows baked."""

    def trial(split: Split) -> list[Predicted]:
        (recipe, assessed), spec = prepare(split), specs[0]
        formula, analysed = model_inputs(recipe, recipe.bake())
        spec.outcome(formula, analysed)
        fit = _fold_fit(_quick(spec.request(formula, analysed)))
        truth = response_on(fit.design, assessed, {})
        rows = encode_new(fit.design, assessed, fit.request.options) if spec.path_argument else assessed
        return [_predicted(each.at_penalty(fit), rows, truth, spec.last_wins_tie) for each in specs]

    return trial


def repeated_folds(
    model: Model, formula: str | None, data: pd.DataFrame, with_probabilities: bool
) -> tuple[Trial, str]:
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

    def predict(split: Split) -> list[Predicted]:
        fit, assessed = fit_request(replace(request, data=data.take(split.in_id))), data.take(split.out_id)
        if classes is None:
            return [Predicted(response_on(fit.design, assessed, env), fit.means(assessed))]
        return [predicted_by_votes(fit, assessed, classes.take(split.out_id), with_probabilities)]

    return predict, design.terms.variable_labels[0]
