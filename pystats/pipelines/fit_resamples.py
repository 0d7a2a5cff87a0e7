"""tune's `fit_resamples`."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, cast

import pandas as pd

from pystats.base.arguments import public
from pystats.base.hints import listing
from pystats.errors import ArgumentError
from pystats.formula.terms import terms_of
from pystats.model.arguments import check_formula
from pystats.model.model import Fitted, as_model, is_fitted
from pystats.pipelines.fold_fits import formula_trial, recipe_trial, repeated_folds
from pystats.pipelines.loop import assess
from pystats.pipelines.recipes.recipe import Recipe
from pystats.pipelines.results import ResampleResults
from pystats.pipelines.specs import ModelFit, ModelSpec
from pystats.pipelines.workflow import Workflow, workflow
from pystats.resample.resamples import Resamples
from pystats.resample.split import Split, testing, training
from pystats.rng.r_seed import stream_left_alone
from pystats.scoring.metric import Metric
from pystats.scoring.yardstick import MetricSet, accuracy, brier_class, kap, metric_set, rmse, roc_auc, rsq

Metrics = Metric | MetricSet | Sequence[Metric] | None
_DEFAULT_METRICS = {"classification": (accuracy, roc_auc, brier_class), "regression": (rmse, rsq)}


@public
def fit_resamples(
    model: Workflow | ModelSpec | Fitted,
    formula: str | Recipe | Resamples | None = None,
    resamples: Resamples | None = None,
    metrics: Metrics = None,
) -> ResampleResults:
    """Fit a model to each split's analysis rows, and score it on the rows held out.

    A fold that fails gives a warning, and is left out of the means.

    Parameters
    ----------
    model
        A workflow, or a specification such as `logistic_reg()`. Or a fitted model of any kind, which is
        fitted again in the same way.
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
    if (
        not is_fitted(model)
        or isinstance(formula, Recipe)
        or (isinstance(model, ModelFit) and model.spec.arguments)
    ):
        formula = model.fit.formula if isinstance(model, ModelFit) and formula is None else formula
        return resampled(as_workflow(model, formula), resamples, pd.DataFrame(index=[0]), metrics)
    fit, folds = as_model(model), _checked(resamples)
    if metrics is None and fit.outcomes and not fit.has_probabilities:
        metrics = (accuracy, kap)
    chosen = _metrics(metrics, "classification" if fit.outcomes else "regression")
    trial, name = repeated_folds(
        fit, cast(str | None, formula), folds[0].data, any(each.kind == "prob" for each in chosen)
    )
    return ResampleResults(
        name,
        folds,
        assess(folds, [(trial, [0])], chosen),
        chosen,
        pd.DataFrame({".config": ["pre0_mod0_post0"]}),
    )


def _checked(resamples: object) -> Resamples:
    if not isinstance(resamples, Resamples) or not len(resamples):
        raise ArgumentError(
            f"resamples must come from vfold_cv or bootstraps, not {type(resamples).__name__}."
        )
    return resamples


def as_workflow(model: Any, preprocessor: Any) -> Workflow:
    if not isinstance(model, Workflow):
        if not isinstance(model, ModelSpec) and not is_fitted(model):
            raise ArgumentError(
                "model must be a workflow, a specification such as logistic_reg(), or a fitted model, not "
                f"{type(model).__name__}."
            )
        return workflow(
            preprocessor if isinstance(preprocessor, Recipe) else check_formula(preprocessor), model
        )
    if preprocessor is not None:
        raise ArgumentError("A workflow already has its recipe or formula.")
    return model


def _preparation(recipe: Recipe) -> Callable[[Split], tuple[Recipe, pd.DataFrame]]:
    @lru_cache(maxsize=1)  # All the models of a fold share it.
    def prepare(split: Split) -> tuple[Recipe, pd.DataFrame]:
        trained = recipe.prep(training(split))
        return trained, trained.bake(testing(split))

    return prepare


def _ranks(grid: pd.DataFrame, names: list[str]) -> list[str]:
    """Each candidate's number among the distinct values of these columns, as tune writes it."""
    places = grid.groupby(names, dropna=False).ngroup() + 1 if names else pd.Series(0, grid.index)
    return [str(place).zfill(len(str(places.max()))) for place in places]


def resampled(flow: Workflow, resamples: object, grid: pd.DataFrame, metrics: Any) -> ResampleResults:
    """Each row of the grid is a candidate."""
    folds, source, (of_recipe, of_model) = _checked(resamples), flow.extract_preprocessor(), flow.waiting
    if missing := [name for name in of_recipe + of_model if name not in grid]:
        raise ArgumentError(
            f"{listing(missing)} is marked with tune(), and needs values in the grid of tune_grid."
        )
    stages = _ranks(grid, of_recipe), _ranks(grid, of_model)
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    candidates = [flow.filled(values) for values in grid.to_dict("records") or [{}]]  # type: ignore[arg-type]
    specs = [each.extract_spec_parsnip() for each in candidates]
    for place, spec in enumerate(specs):
        spec.check()
        groups[stages[0][place], repr(spec.set_args(**{spec.path_argument or "": None}).arguments)].append(
            place
        )
    chosen, data = _metrics(metrics, specs[0].mode), folds[0].data
    recipes = {
        stage: _preparation(each.preprocessor)
        for stage, each in zip(stages[0], candidates, strict=True)
        if isinstance(each.preprocessor, Recipe)
    }
    trials = []
    for (stage, _), places in sorted(groups.items()):
        own = [specs[place] for place in places]
        trials.append(
            (
                formula_trial(own, source, data)
                if isinstance(source, str)
                else recipe_trial(own, recipes[stage]),
                places,
            )
        )
    name = (
        terms_of(source, data.columns).variable_labels[0]
        if isinstance(source, str)
        else "".join(source.named("outcome"))
    )
    with stream_left_alone():  # As tune leaves it.
        found = assess(folds, trials, chosen)
    configs = [f"pre{first}_mod{second}_post0" for first, second in zip(*stages, strict=True)]
    return ResampleResults(name, folds, found, chosen, grid.assign(**{".config": configs}))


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
