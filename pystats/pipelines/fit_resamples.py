"""tune's `fit_resamples`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from pystats.base.arguments import public
from pystats.base.hints import listing
from pystats.base.progress import progress
from pystats.base.warning_groups import recorded_warnings
from pystats.errors import ArgumentError, DataError, PystatsError, PystatsWarning, warn
from pystats.formula.values import Factor, is_missing, numbers
from pystats.metrics.metric import Metric
from pystats.metrics.yardstick import MetricSet, accuracy, brier_class, kap, metric_set, rmse, roc_auc, rsq
from pystats.model.arguments import check_formula
from pystats.model.model import Fitted, as_model, is_fitted
from pystats.pipelines.fold_fits import Predicted, repeated_folds, specified_folds
from pystats.pipelines.results import Assessment, ResampleResults
from pystats.pipelines.specs import ModelSpec
from pystats.resample.resamples import Resamples
from pystats.stats.columns import Coded

_DEFAULT_METRICS = {"classification": (accuracy, roc_auc, brier_class), "regression": (rmse, rsq)}


@public
def fit_resamples(
    model: ModelSpec | Fitted,
    formula: str | Resamples | None = None,
    resamples: Resamples | None = None,
    metrics: Metric | MetricSet | Sequence[Metric] | None = None,
) -> ResampleResults:
    """Fit a model to each split's analysis rows, and score it on the rows held out.

    A fold that fails gives a warning, and is left out of the means.

    Parameters
    ----------
    model
        A specification such as `logistic_reg()`. Or a fitted model of any kind, which is fitted again in the
        same way.
    formula
        The formula. A fitted model needs none, so the resamples may come second.
    resamples
        From `vfold_cv` or `bootstraps`.
    metrics
        A metric or a `metric_set`. By default `accuracy`, `roc_auc` and `brier_class`, or `rmse` and `rsq`.

    Returns
    -------
    ResampleResults
        For `collect_metrics`, `collect_predictions` and `collect_notes`.

    Notes
    -----
    In R: `tune::fit_resamples(model, formula, resamples)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> folds = ps.vfold_cv(ps.data("mtcars"), v=4)
    >>> results = ps.fit_resamples(ps.linear_reg(), "mpg ~ wt", folds)
    >>> ps.collect_metrics(results)["mean"].round(3).tolist()
    [3.057, 0.821]
    """
    if isinstance(formula, Resamples) and resamples is None:
        formula, resamples = None, formula
    if not isinstance(resamples, Resamples) or not len(resamples):
        raise ArgumentError(
            f"resamples must come from vfold_cv or bootstraps, not {type(resamples).__name__}."
        )
    data, formula = resamples[0].data, cast(str | None, formula)
    if isinstance(model, ModelSpec):
        predict_fold, name = specified_folds(model, check_formula(formula), data)
        chosen = _metrics(metrics, model.mode)
    elif is_fitted(model):
        fit = as_model(model)
        mode = "classification" if fit.outcomes else "regression"
        if metrics is None and fit.outcomes and not fit.has_probabilities:
            metrics = (accuracy, kap)
        chosen = _metrics(metrics, mode)
        predict_fold, name = repeated_folds(fit, formula, data, any(each.kind == "prob" for each in chosen))
    else:
        raise ArgumentError(
            f"model must be a specification such as logistic_reg(), or a fitted model, not {type(model).__name__}."
        )
    folds = []
    issues: dict[tuple[str, type[Warning]], list[str]] = defaultdict(list)
    for label, split in progress(zip(resamples.ids, resamples, strict=True), "Resampling", len(resamples)):
        failure = []
        with recorded_warnings() as caught:
            try:
                found = _scored(predict_fold(split), chosen)
            except PystatsError as error:
                failure, found = [("error", str(error))], Assessment([])
                issues[f"The fold failed, and has no part in the metrics: {error}", PystatsWarning].append(
                    label
                )
        for key in dict.fromkeys((str(w.message), w.category) for w in caught):
            found.notes.append(("warning", key[0]))
            issues[key].append(label)
        found.notes.extend(failure)
        folds.append(found)
    for (message, category), names in issues.items():
        warn(f"In {listing(names, 5)}: {message}", category)
    return ResampleResults(name, resamples, tuple(folds))


def _metrics(metrics: Any, mode: str) -> list[Any]:
    if metrics is None:
        metrics = _DEFAULT_METRICS[mode]
    several = isinstance(metrics, MetricSet | list | tuple)
    chosen: list[Metric] = sorted(
        metric_set(*(metrics if several else [metrics])), key=lambda each: each.kind
    )
    if (chosen[0].kind == "numeric") != (mode == "regression"):
        raise ArgumentError(f"{chosen[0].name} is not a metric for a {mode} model.")
    return chosen


def _scored(fold: Predicted, metrics: list[Any]) -> Assessment:
    outcome, means, codes = fold
    truth: Any
    if isinstance(outcome, Factor) and codes is not None:
        truth, unpredicted = Coded(outcome.codes, list(outcome.levels), declared=True), codes < 0
        # Of two levels, yardstick's event is the first.
        event = means[:, 0] if means is not None and len(truth.levels) == 2 else means
        estimates = {"class": Coded(codes, truth.levels, declared=True), "prob": event}
    else:
        assert means is not None
        truth, estimates, unpredicted = numbers(outcome), {"numeric": means}, np.isnan(means)
    if (unpredicted | is_missing(outcome)).all():
        raise DataError("No complete row is left to assess.")
    return Assessment(
        [], [(metric.name, *metric.score(truth, estimates[metric.kind])) for metric in metrics], fold
    )
