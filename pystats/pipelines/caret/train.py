"""caret's `train`: resample each candidate, and fit the best to all the rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame
from pystats.base.hints import choice
from pystats.base.inputs import Data
from pystats.errors import ArgumentError
from pystats.formula.values import Value
from pystats.model.arguments import refuse_trace, row_options
from pystats.model.learner import frames
from pystats.model.request import Request, Settings
from pystats.pipelines.caret.control import TrainControl, train_control
from pystats.pipelines.caret.inputs import Inputs
from pystats.pipelines.caret.methods import METHODS, Method
from pystats.pipelines.caret.problem import Problem, candidates_for, pose
from pystats.pipelines.caret.result import Train
from pystats.pipelines.caret.scores import best_of, by_resample, metrics_for, summarised
from pystats.pipelines.loop import Assessment, assess
from pystats.resample.resamples import Resamples
from pystats.rng.arguments import INT_MAX, whole_number
from pystats.rng.r_seed import stream_left_alone
from pystats.rng.sampling import sample_positions
from pystats.rng.stream import locked_stream, set_seed

_LARGEST_SEED = 1_000_000


@public
def train(
    formula: str,
    data: Data,
    method: str,
    *,
    pre_process: str | Sequence[str] = (),
    metric: str | None = None,
    tr_control: TrainControl | None = None,
    tune_grid: Data | None = None,
    tune_length: int | None = None,
    subset: Any = None,
    na_action: str = "fail",
    **arguments: Any,
) -> Train:
    """Choose a model's settings by resampling, and fit the best to all the rows.

    Parameters
    ----------
    formula
        R's formula, as text. A factor or text outcome gives a classifier.
    data
        The table.
    method
        "glm", "lm", "multinom", "lda", "qda", "knn", "rpart" or "glmnet"; or an R function, as for `r_model`.
    pre_process
        "center", "scale" or both. They are learned anew in each resample.
    metric
        What to choose by: "Accuracy", "Kappa", "ROC", "Sens", "Spec"; or "RMSE", "Rsquared", "MAE".
    tr_control
        From `train_control`. By default 25 bootstrap samples.
    tune_grid, tune_length
        The candidates; or how many values of each argument caret's own grid has (3).
    subset, na_action
        As for `glm`, but a missing value is an error by default.
    **arguments
        For the model, such as `family`.

    Returns
    -------
    Train
        With `results`, `best_tune`, `resample` and `final_model`. Pass it to `predict`.

    Notes
    -----
    In R: `caret::train(formula, data, method = )`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> fit = ps.train("Species ~ .", ps.data("iris"), "knn", tr_control=ps.train_control("cv", 5))
    >>> fit.results["Accuracy"].round(3).tolist()
    [0.96, 0.98, 0.973]
    """
    control = tr_control or train_control()
    if not isinstance(control, TrainControl):
        raise ArgumentError("tr_control must come from train_control.")
    options = row_options(None, subset, None, na_action, None)
    problem = _posed(
        Request("train", formula, as_frame(data), options, Settings()), method, pre_process, arguments
    )
    metrics = metrics_for(problem.outcome, control)
    if metric == "ROC" and "Kappa" in metrics:
        raise ArgumentError(
            'The metric ROC needs train_control(class_probs=True, summary_function="twoClassSummary").'
        )
    metric = choice("metric", metric or next(iter(metrics)), metrics)

    seed = int(sample_positions(INT_MAX, 1)[0]) + 1
    with stream_left_alone():
        set_seed(seed)
        folds = control.resamples(pd.DataFrame(index=problem.index), pd.Series(problem.y))
    grid = candidates_for(
        problem, tune_grid, whole_number("tune_length", tune_length or (3 if folds else 1), 1)
    )
    results, best, resample = grid, 0, pd.DataFrame()
    if folds:
        is_pooled = control.method == "LOOCV"
        found = _assessed(problem, grid, folds, [] if is_pooled else list(metrics.values()), "ROC" in metrics)
        results = grid.join(summarised(found, metrics, is_pooled))
        best = best_of(results, problem.method, metric, found)
        resample = resample if is_pooled else by_resample(found[best], metrics).assign(Resample=folds.ids)
    elif len(grid) > 1:
        raise ArgumentError("With no resampling there can be only one candidate.")
    else:
        _draw_as_caret_does(problem.outcome, control)
    best_tune = grid.loc[[best]].reset_index(drop=True)
    inputs, model = problem.last_fit(best_tune)
    results = results.sort_values(list(grid.columns)).reset_index(drop=True)
    sizes = [len(split.in_id) for split in folds]
    return Train(
        problem.method.label, model, inputs, control, metric, results, best_tune, resample, sizes, method
    )


def _posed(
    request: Request, method: str, pre_process: str | Sequence[str], arguments: dict[str, Any]
) -> Problem:
    refuse_trace(arguments.pop("trace", False))
    if "::" in str(method):
        chosen, arguments = Method("r_model", method, takes_numbers=True), {"function": method, **arguments}
    else:
        chosen = METHODS[choice("method", method, METHODS)]
    asked = [pre_process] if isinstance(pre_process, str) else pre_process
    steps = tuple(choice("each of pre_process", step, ("center", "scale")) for step in asked)
    frame = frames(first_declared=0)(request)
    return pose(chosen, frame, Inputs(frame.design, request.options, steps), arguments)


def _assessed(
    problem: Problem, grid: pd.DataFrame, folds: Resamples, metrics: list[Any], with_probabilities: bool
) -> list[list[Assessment]]:
    """As in caret, each fit has a seed of its own, and one more is left set for the last fit."""
    shared = problem.method.shared
    others = [name for name in grid if name != shared]
    groups = [part for _, part in grid.groupby(others, sort=bool(shared))] if others else [grid]
    fits = len(grid) if problem.method.seeds_each_value else len(groups)
    seeds = sample_positions(_LARGEST_SEED, len(folds) * fits + 1) + 1
    trials = []
    for part, own in zip(groups, np.hsplit(seeds[:-1].reshape(-1, fits), len(groups)), strict=True):
        by_fold = dict(zip(folds, own.tolist(), strict=True))
        trials.append((problem.trial(part, by_fold, with_probabilities), part.index.tolist()))
    found = assess(folds, trials, metrics)
    set_seed(int(seeds[-1]))
    return found


def _draw_as_caret_does(outcome: Value, control: TrainControl) -> None:
    """It tries its summary on ten random rows. With resampling, a later seed hides those draws."""
    count, classes = min(10, len(outcome)), len(getattr(outcome, "levels", ()))
    for _ in range(2):
        sample_positions(count if classes else len(outcome), count)
    with locked_stream() as stream:
        stream.uniforms(count * classes * control.class_probs)
    sample_positions(len(outcome), count)
