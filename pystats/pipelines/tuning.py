"""Tuning over a grid, choosing a candidate, and the last fit."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame
from pystats.base.hints import choice, listing
from pystats.base.inputs import Data
from pystats.errors import ArgumentError, FitError, warn
from pystats.pipelines.fit_resamples import Metrics, as_workflow, resampled
from pystats.pipelines.recipes.recipe import Recipe
from pystats.pipelines.results import ResampleResults, checked_results
from pystats.pipelines.specs import ModelSpec
from pystats.pipelines.workflow import Workflow
from pystats.resample.resamples import Resamples
from pystats.resample.split import Split, training
from pystats.rng.arguments import whole_number
from pystats.rng.r_seed import stream_left_alone


@public
def tune_grid(
    model: Workflow | ModelSpec,
    preprocessor: Recipe | str | Resamples | None = None,
    resamples: Resamples | None = None,
    *,
    grid: Data,
    metrics: Metrics = None,
) -> ResampleResults:
    """Resample each candidate in a grid.

    Parameters
    ----------
    model
        A workflow, or a specification.
    preprocessor
        For a specification, a recipe or a formula. Leave it out for a workflow.
    resamples
        From `vfold_cv` or the like.
    grid
        A table with a column for each argument that is marked with `tune()`.
    metrics
        As for `fit_resamples`.

    Returns
    -------
    ResampleResults
        For `collect_metrics`, `select_best` and `autoplot`.

    Notes
    -----
    In R: `tune::tune_grid(model, resamples, grid = grid)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> flow = ps.workflow("mpg ~ .", ps.linear_reg("glmnet", penalty=ps.tune()))
    >>> ps.set_seed(1)
    >>> tuned = ps.tune_grid(flow, ps.vfold_cv(cars, 4), grid={"penalty": [0.1, 0.5, 1, 4]})
    >>> ps.collect_metrics(tuned).shape
    (8, 7)
    """
    if isinstance(preprocessor, Resamples) and resamples is None:
        preprocessor, resamples = None, preprocessor
    flow = as_workflow(model, preprocessor)
    if isinstance(grid, int | float):
        raise ArgumentError("grid must list its candidates, as grid_regular(ps.penalty(), levels=10) does.")
    table, names = as_frame(grid, "grid"), [name for stage in reversed(flow.waiting) for name in stage]
    if len(set(names)) < len(names):
        raise ArgumentError(
            f'Two arguments are tuned under one name, among {listing(names)}. Name them, as in tune("knots").'
        )
    if set(table.columns) != set(names) or table.empty:
        raise ArgumentError(
            f"grid needs values for {listing(names) or 'arguments marked with tune()'}, and has "
            f"{listing(table.columns)}."
        )
    return resampled(
        flow,
        resamples,
        table[names]
        .drop_duplicates()
        .sort_values([*flow.waiting[0], *flow.waiting[1]])
        .reset_index(drop=True),
        metrics,
    )


@public
def last_fit(
    model: Workflow | ModelSpec,
    preprocessor: Recipe | str | Split | None = None,
    split: Split | None = None,
    metrics: Metrics = None,
) -> ResampleResults:
    """Fit to the training rows of a split, and score on its test rows.

    Parameters
    ----------
    model
        A workflow, or a specification.
    preprocessor
        For a specification, a recipe or a formula. Leave it out for a workflow.
    split
        From `initial_split`.
    metrics
        As for `fit_resamples`.

    Returns
    -------
    ResampleResults
        For `collect_metrics`, `collect_predictions` and `extract_workflow`.

    Notes
    -----
    In R: `tune::last_fit(model, split)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> final = ps.last_fit(ps.linear_reg(), "mpg ~ wt", ps.initial_split(ps.data("mtcars")))
    >>> ps.collect_metrics(final)[".estimate"].round(2).tolist()
    [3.38, 0.74]
    """
    if isinstance(preprocessor, Split) and split is None:
        preprocessor, split = None, preprocessor
    if not isinstance(split, Split):
        raise ArgumentError(f"split must come from initial_split, not {type(split).__name__}.")
    flow, once = (
        as_workflow(model, preprocessor),
        Resamples((split,), pd.DataFrame({"id": ["train/test split"]}), "Manual resampling"),
    )
    with stream_left_alone():
        fitted = flow.fit(training(split))
    return replace(resampled(flow, once, pd.DataFrame(index=[0]), metrics), workflow=fitted)


def _ranked(x: ResampleResults, metric: str | None) -> tuple[pd.DataFrame, int]:
    """One metric's means, the best first, and the sign that makes them losses."""
    directions = {each.name: each.direction for each in checked_results(x).metrics}
    if metric is None and len(directions) > 1:
        warn(f"No value of metric was given, so {x.first_metric} is used.")
    name = choice("metric", metric or x.first_metric, directions)
    table, sign = x.collect_metrics(), -1 if directions[name] == "maximize" else 1
    if "mean" not in table:
        raise ArgumentError("The result of last_fit has no candidates to choose among.")
    table = table[(table[".metric"] == name) & table["mean"].notna()]
    if table.empty:
        raise FitError(f"No candidate has a value of {name}. See collect_notes.")
    return table.iloc[np.argsort(sign * table["mean"].to_numpy(), kind="stable")].reset_index(drop=True), sign


@public
def show_best(x: ResampleResults, metric: str | None = None, n: int = 5) -> pd.DataFrame:
    """The best candidates, with their scores.

    Parameters
    ----------
    x
        The result of `tune_grid`.
    metric
        The name of the metric to judge by.
    n
        How many.

    Returns
    -------
    pandas.DataFrame
        The best comes first.

    Notes
    -----
    In R: `tune::show_best(x, metric = )`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> flow = ps.workflow("mpg ~ .", ps.linear_reg("glmnet", penalty=ps.tune()))
    >>> ps.set_seed(1)
    >>> tuned = ps.tune_grid(flow, ps.vfold_cv(cars, 4), grid={"penalty": [0.1, 0.5, 1, 4]})
    >>> ps.show_best(tuned, "rmse", n=2)["penalty"].tolist()
    [1.0, 0.5]
    """
    return _ranked(x, metric)[0].head(whole_number("n", n, 1))


@public
def select_best(x: ResampleResults, metric: str | None = None) -> pd.DataFrame:
    """The candidate with the best mean score.

    Parameters
    ----------
    x
        The result of `tune_grid`.
    metric
        The name of the metric to judge by.

    Returns
    -------
    pandas.DataFrame
        One row, for `finalize_workflow`.

    Notes
    -----
    In R: `tune::select_best(x, metric = )`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> flow = ps.workflow("mpg ~ .", ps.linear_reg("glmnet", penalty=ps.tune()))
    >>> ps.set_seed(1)
    >>> tuned = ps.tune_grid(flow, ps.vfold_cv(cars, 4), grid={"penalty": [0.1, 0.5, 1, 4]})
    >>> ps.select_best(tuned, "rmse")["penalty"].tolist()
    [1.0]
    """
    return _ranked(x, metric)[0].head(1)[list(x.grid)]


@public
def select_by_one_std_err(
    x: ResampleResults, *simplest_first: str, metric: str | None = None
) -> pd.DataFrame:
    """The simplest candidate within one standard error of the best.

    Parameters
    ----------
    x
        The result of `tune_grid`.
    *simplest_first
        The arguments to sort by. With a minus, as in "-penalty", large values are the simple ones.
    metric
        The name of the metric to judge by.

    Returns
    -------
    pandas.DataFrame
        One row, for `finalize_workflow`.

    Notes
    -----
    In R: `tune::select_by_one_std_err(x, desc(penalty), metric = )`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> flow = ps.workflow("mpg ~ .", ps.linear_reg("glmnet", penalty=ps.tune()))
    >>> ps.set_seed(1)
    >>> tuned = ps.tune_grid(flow, ps.vfold_cv(cars, 4), grid={"penalty": [0.1, 0.5, 1, 4]})
    >>> ps.select_by_one_std_err(tuned, "-penalty", metric="rmse")["penalty"].tolist()
    [1.0]
    """
    table, sign = _ranked(x, metric)
    if not simplest_first:
        raise ArgumentError('Say which candidates are simplest, as in select_by_one_std_err(x, "-penalty").')
    keys = [
        choice("Each sorting column", str(name).removeprefix("-"), x.parameters) for name in simplest_first
    ]
    losses = sign * table["mean"]
    near: pd.DataFrame = table[losses <= losses[0] + np.nan_to_num(table["std_err"][0])]
    rising = [not name.startswith("-") for name in simplest_first]
    return (
        near.sort_values([*keys, ".config"], ascending=[*rising, True])
        .head(1)[list(x.grid)]
        .reset_index(drop=True)
    )


@public
def finalize_workflow(x: Workflow, parameters: Data | Mapping[str, Any]) -> Workflow:
    """Put chosen values in place of the marks of `tune()`.

    Parameters
    ----------
    x
        The workflow.
    parameters
        One row, as from `select_best`, or a dict.

    Returns
    -------
    Workflow
        A new one, ready to fit.

    Notes
    -----
    In R: `tune::finalize_workflow(x, parameters)`.

    Examples
    --------
    >>> import pystats as ps
    >>> flow = ps.workflow("mpg ~ .", ps.linear_reg("glmnet", penalty=ps.tune()))
    >>> ps.finalize_workflow(flow, {"penalty": 0.5}).spec.arguments
    {'penalty': 0.5}
    """
    if not isinstance(x, Workflow):
        raise ArgumentError(
            f"Expected a workflow, not {type(x).__name__}. For a specification, use set_args."
        )
    rows: list[Any] = as_frame(parameters, "parameters").to_dict("records")
    if len(rows) != 1:
        raise ArgumentError(f"parameters must be one row, as from select_best, and has {len(rows)}.")
    return x.filled(rows[0])
