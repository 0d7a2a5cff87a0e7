"""tune's `fit_resamples`."""

from collections import defaultdict
from typing import Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.hints import listing
from pystats.base.progress import progress
from pystats.engines.multinomial import Choices, newton
from pystats.engines.native import solve_natively
from pystats.engines.problem import LEAST_SQUARES, Control, Problem
from pystats.engines.request import Request
from pystats.errors import (
    ArgumentError,
    ConvergenceWarning,
    DataError,
    FormulaError,
    PystatsError,
    PystatsWarning,
    warn,
)
from pystats.families import Family, binomial, gaussian
from pystats.formula.frame import RowOptions, complete_rows
from pystats.formula.terms import terms_of
from pystats.formula.values import Factor, numbers
from pystats.metrics import accuracy, brier_class, metric_set, rmse, roc_auc, rsq
from pystats.metrics.columns import Coded
from pystats.metrics.metric import Metric
from pystats.metrics.yardstick import MetricSet
from pystats.models.fit import Fit
from pystats.models.fitting import announce
from pystats.models.multinom_fit import Multinom, probabilities_of
from pystats.models.multinom_separation import warn_of_separation
from pystats.models.parsnip import ModelSpec, both_classes, likeliest, spread_over
from pystats.models.prediction import doubtful_rows
from pystats.resample import Resamples, Split
from pystats.validation.encoding import Encoding, Rows, encode
from pystats.validation.folds import means_of, recorded_warnings
from pystats.validation.results import Assessment, ResampleResults

_DEFAULT_METRICS = {"classification": (accuracy, roc_auc, brier_class), "regression": (rmse, rsq)}


@public
def fit_resamples(
    model: ModelSpec, formula: str, resamples: Resamples, metrics: Any = None
) -> ResampleResults:
    """tune's `fit_resamples`: fit to each split's analysis set, and score on its assessment set.

    `metrics` is a `metric_set`. A fold that fails gives a warning, and has no part in the means.
    """
    if not isinstance(model, ModelSpec):
        raise ArgumentError(
            f"model must be a specification such as logistic_reg(), not {type(model).__name__}. "
            "To cross-validate a fitted glm, use cv_glm."
        )
    if not isinstance(resamples, Resamples) or not len(resamples):
        raise ArgumentError(
            f"resamples must come from vfold_cv or bootstraps, not {type(resamples).__name__}."
        )
    if model.engine == "r":
        raise ArgumentError('fit_resamples does not run on the "r" engine. Leave the engine at "auto".')
    chosen, data = _metrics(metrics, model), resamples[0].data
    outcome = model.outcome(formula, data)
    terms = terms_of(formula, data.columns)
    if terms.offsets and model.name == "multinom_reg":
        raise FormulaError("multinom_reg takes no offset().")
    complete_rows(terms, data, RowOptions())  # It refuses infinite values, and a table with no complete row.
    whole = encode(terms, data, outcome)

    folds = []
    issues: dict[tuple[str, type[Warning]], list[str]] = defaultdict(list)
    for name, split in progress(zip(resamples.ids, resamples, strict=True), "Resampling", len(resamples)):
        failure = []
        with recorded_warnings() as caught:
            try:
                found = _assess(model, whole, split, chosen)
            except PystatsError as error:
                failure, found = [("error", str(error))], Assessment([])
                issues[f"The fold failed, and has no part in the metrics: {error}", PystatsWarning].append(
                    name
                )
        for key in dict.fromkeys((str(w.message), w.category) for w in caught):
            found.notes.append(("warning", key[0]))
            issues[key].append(name)
        found.notes.extend(failure)
        folds.append(found)
    for (message, category), names in issues.items():
        warn(f"In {listing(names, 5)}: {message}", category)
    return ResampleResults(model, terms.variable_labels[0], resamples, tuple(folds))


def _metrics(metrics: Any, model: ModelSpec) -> list[Any]:
    if metrics is None:
        metrics = _DEFAULT_METRICS[model.mode]
    several = isinstance(metrics, MetricSet | list | tuple)
    chosen: list[Metric] = sorted(
        metric_set(*(metrics if several else [metrics])), key=lambda each: each.kind
    )
    if (chosen[0].kind == "numeric") != (model.mode == "regression"):
        raise ArgumentError(f"{chosen[0].name} is not a metric for a {model.mode} model.")
    return chosen


def _assess(model: ModelSpec, whole: Encoding, split: Split, metrics: list[Any]) -> Assessment:
    analysis, assessment = whole.fold(split)
    if not analysis.matrix.rows or not assessment.complete.any():
        raise DataError(f"No complete row is left to {'assess' if analysis.matrix.rows else 'fit to'}.")
    if model.name == "multinom_reg":
        predicted = _predict_multinom(analysis, assessment)
    else:
        predicted = _predict_glm(model, whole, analysis, assessment)
    predicted[~assessment.predictable] = np.nan
    outcome = assessment.outcome
    truth: Any
    if isinstance(outcome, Factor):
        truth = Coded(outcome.codes, list(outcome.levels), declared=True)
        classes = Coded(likeliest(predicted, model), truth.levels, declared=True)
        # Of two levels, yardstick's event is the first.
        estimates = {"class": classes, "prob": predicted[:, 0] if len(truth.levels) == 2 else predicted}
    else:
        truth, estimates = numbers(outcome), {"numeric": predicted}
    scores = [(metric.name, *metric.score(truth, estimates[metric.kind])) for metric in metrics]
    return Assessment([], scores, outcome, predicted)


def _request(function: str, rows: Rows, family: Family, control: Control) -> Request:
    return Request(function, rows.design.terms.formula.text(), None, family, RowOptions(), control)


def _predict_glm(model: ModelSpec, whole: Encoding, analysis: Rows, assessment: Rows) -> Floats:
    outcome, control = analysis.outcome, Control()
    if isinstance(outcome, Factor):
        family, modelled = binomial(), whole.classes
        y = (outcome.codes == modelled[1]).astype(float)
    else:
        family, y = gaussian(), numbers(outcome)
        control = control if model.engine == "glm" else LEAST_SQUARES
    problem = Problem(analysis.matrix, y, family, None, analysis.offset)
    solution = solve_natively(problem, control, "statsmodels" if model.engine == "statsmodels" else "fast")[0]
    if control is not LEAST_SQUARES:
        request = _request("glm", analysis, family, control)
        announce(Fit(request, analysis.design, analysis.frame, "fast", None, solution, problem))
    if solution.null_space is not None:
        _warn_if_doubtful(solution.null_space, assessment)
    means = means_of(assessment.matrix, assessment.offset, solution.beta, family)
    if not isinstance(outcome, Factor):
        return means
    return spread_over(both_classes(means), modelled, len(outcome.levels))


def _predict_multinom(analysis: Rows, assessment: Rows) -> Floats:
    outcome = analysis.outcome
    assert isinstance(outcome, Factor)
    seen, codes = np.unique(outcome.codes, return_inverse=True)
    if len(seen) < 2:
        raise DataError("multinom needs two or more classes, and the rows to fit to have one.")
    if empty := [level for place, level in enumerate(outcome.levels) if place not in seen]:
        warn(f"The rows to fit to have no {listing(empty)}, which is therefore never predicted.")
    choices = Choices(analysis.matrix, codes, len(seen), None)
    estimates = newton(choices, 100)
    if estimates.converged:
        request = _request("multinom", analysis, binomial(), Control())
        classes = [outcome.levels[place] for place in seen]
        warn_of_separation(
            Multinom(request, analysis.design, analysis.frame, "fast", classes, choices, estimates)
        )
    else:
        warn("multinom did not converge.", ConvergenceWarning)
    if choices.columns.null_space is not None:
        _warn_if_doubtful(choices.columns.null_space, assessment)
    return spread_over(probabilities_of(assessment.matrix, estimates.coefficients), seen, len(outcome.levels))


def _warn_if_doubtful(null_space: Floats, assessment: Rows) -> None:
    if doubtful_rows(null_space, assessment.matrix.take(assessment.predictable)).any():
        warn(
            "Prediction from a rank-deficient fit: some assessment rows are unlike any row that was fitted, "
            "as when a level is held out entirely, so their predictions are arbitrary."
        )
