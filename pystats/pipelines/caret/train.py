"""caret's `train`: resample each candidate, and fit the best to all the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.frames import as_frame
from pystats.base.hints import choice, listing
from pystats.base.inputs import Data
from pystats.errors import ArgumentError, DataError, FitError, warn
from pystats.formula.frame import ModelFrame
from pystats.formula.values import Factor, Numeric, Value, as_factor
from pystats.model.arguments import refuse_trace
from pystats.model.fitting import fit_request, quick_engine, request_for
from pystats.model.learner import frames, plain_columns
from pystats.model.model import Model
from pystats.pipelines.caret.control import TrainControl, train_control
from pystats.pipelines.caret.inputs import OUTCOME, Inputs
from pystats.pipelines.caret.methods import METHODS, Method
from pystats.pipelines.caret.result import SMALLER_IS_BETTER, Train
from pystats.pipelines.columns import dtype_of
from pystats.pipelines.fold_fits import Predicted, Trial, predicted_by_votes
from pystats.pipelines.loop import Assessment, assess, scores
from pystats.resample.split import Split
from pystats.rng.arguments import INT_MAX, whole_number
from pystats.rng.r_seed import stream_left_alone
from pystats.rng.sampling import sample_positions
from pystats.rng.stream import locked_stream, set_seed
from pystats.scoring import yardstick

_SUMMARIES: dict[str, dict[str, Any]] = {
    "numbers": {"RMSE": yardstick.rmse, "Rsquared": yardstick.rsq, "MAE": yardstick.mae},
    "defaultSummary": {"Accuracy": yardstick.accuracy, "Kappa": yardstick.kap},
    "twoClassSummary": {"ROC": yardstick.roc_auc, "Sens": yardstick.sens, "Spec": yardstick.spec},
}
_LARGEST_SEED = 1_000_000


@dataclass(frozen=True, eq=False)
class _Problem:
    method: Method
    inputs: Inputs
    x: Floats
    outcome: Value
    arguments: dict[str, Any]
    index: pd.Index

    @property
    def y(self) -> Any:
        outcome = self.outcome
        return (
            pd.Categorical.from_codes(outcome.codes, dtype=dtype_of(outcome))
            if isinstance(outcome, Factor)
            else outcome.values
        )

    def fit(self, rows: Ints | slice, scales: bool = True, **arguments: Any) -> tuple[Inputs, Model]:
        inputs = self.inputs.learned_from(self.x[rows]) if scales else self.inputs
        table = inputs.table(self.x[rows], self.index[rows]).assign(**{OUTCOME: self.y[rows]})
        request = request_for(self.method.kind, f"{OUTCOME} ~ .", table, **self.arguments | arguments)
        return inputs, fit_request(replace(request, engine=quick_engine(request), data_name="dat"))

    def models(
        self, rows: Ints | slice, candidates: pd.DataFrame, is_last: bool = False
    ) -> tuple[Inputs, list[Model]]:
        """The candidates differ only in the method's shared argument."""
        method, first = self.method, candidates.to_dict("records")[0]
        own = {
            str(name): value
            for name, value in first.items()
            if name not in (method.shared, "parameter", "intercept")
        }
        values = candidates[method.shared].tolist() if method.shared else [0]
        # caret grows its last tree whole, and then prunes it.
        inputs, model = self.fit(rows, **own, **method.shared_fit([0] if is_last else values))
        return inputs, [method.variant(model, value) for value in values]

    def trial(self, candidates: pd.DataFrame, seeds: dict[Split, int], with_probabilities: bool) -> Trial:
        def on_fold(split: Split) -> list[Predicted]:
            set_seed(seeds[split])
            inputs, models = self.models(split.in_id, candidates)
            rows, truth = inputs.table(self.x[split.out_id]), self.outcome.take(split.out_id)
            if isinstance(truth, Factor):
                return [predicted_by_votes(model, rows, truth, with_probabilities) for model in models]
            return [Predicted(truth, model.means(rows)) for model in models]

        return on_fold


def _problem(method: Method, frame: ModelFrame, inputs: Inputs, arguments: dict[str, Any]) -> _Problem:
    outcome, label = frame.response, frame.design.terms.variable_labels[0]
    if isinstance(outcome, Factor) and method.takes_classes:
        outcome = as_factor(outcome)
        if empty := [level for level in outcome.levels if level not in outcome.seen()]:
            raise DataError(f"{label} has no rows of {listing(empty)}. Drop the unused levels.")
        if method.has_family and len(outcome.levels) != 2:
            raise DataError(
                f'{method.kind} takes two classes, and {label} has {len(outcome.levels)}. Use method="multinom".'
            )
    elif not isinstance(outcome, Numeric) or outcome.kind == "logical" or not method.takes_numbers:
        raise DataError(
            f"This method needs {label} to be "
            f"{'a factor. Convert it with ps.factor' if method.takes_classes else 'numbers'}."
        )
    elif len(np.unique(outcome.values)) == 2:
        warn(
            f"{label} has only two values, and is modelled as a number. For classification, make it a factor."
        )
    if method.has_family:
        arguments = {"family": "binomial" if isinstance(outcome, Factor) else "gaussian"} | arguments
    return _Problem(
        method, inputs, plain_columns(frame.design, frame.matrix).to_array(), outcome, arguments, frame.index
    )


def _grid(problem: _Problem, tune_grid: Data | None, length: int) -> pd.DataFrame:
    method = problem.method
    if tune_grid is None:
        return (
            method.grid(lambda **arguments: problem.fit(slice(None), False, **arguments)[1], length)
            .drop_duplicates()
            .reset_index(drop=True)
        )
    grid = as_frame(tune_grid, "tune_grid").rename(columns=lambda name: str(name).strip("._"))
    if grid.empty or (method.kind != "r_model" and set(grid.columns) != set(method.simplest_first)):
        raise ArgumentError(
            "tune_grid should have the columns "
            f"{listing(sorted(method.simplest_first)) or 'of a method that has some'}."
        )
    return grid[sorted(grid.columns)].drop_duplicates().reset_index(drop=True)


def _pooled(folds: list[Assessment], metrics: dict[str, Any]) -> list[float]:
    """Leaving out one row at a time, the predictions are scored all together."""
    parts = [fold.predicted for fold in folds if fold.predicted is not None]
    if not parts:
        return [np.nan] * len(metrics)
    truths, means, codes = zip(*parts, strict=True)
    field = "codes" if isinstance(truths[0], Factor) else "values"
    truth = replace(truths[0], **{field: np.concatenate([getattr(each, field) for each in truths])})
    joined: list[Any] = [None if each[0] is None else np.concatenate(each) for each in (means, codes)]
    return [value for *_, value in scores(Predicted(truth, *joined), list(metrics.values()))]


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
    refuse_trace(arguments.pop("trace", False))
    if "::" in str(method):
        chosen, arguments = Method("r_model", method, takes_numbers=True), {"function": method, **arguments}
    else:
        chosen = METHODS[choice("method", method, METHODS)]
    request = replace(request_for("lda", formula, data, subset=subset, na_action=na_action), kind="train")
    frame = frames(first_declared=0)(request)
    steps = tuple(
        choice("each of pre_process", step, ("center", "scale"))
        for step in ([pre_process] if isinstance(pre_process, str) else pre_process)
    )
    problem = _problem(chosen, frame, Inputs(frame.design, request.options, steps), arguments)
    metrics = _metrics(problem.outcome, control)
    metric = choice(
        "metric", metric or next(iter(metrics)), {**metrics, **({"ROC": None} if "Kappa" in metrics else {})}
    )
    if metric not in metrics:
        raise ArgumentError(
            'The metric ROC needs train_control(class_probs=True, summary_function="twoClassSummary").'
        )

    seed = int(sample_positions(INT_MAX, 1)[0]) + 1
    with stream_left_alone():
        set_seed(seed)
        folds = control.resamples(pd.DataFrame(index=frame.index), pd.Series(problem.y))
    grid = _grid(problem, tune_grid, whole_number("tune_length", tune_length or (3 if len(folds) else 1), 1))
    if not len(folds) and len(grid) > 1:
        raise ArgumentError("With no resampling there can be only one candidate.")
    others = [name for name in grid if name != chosen.shared]
    groups = [part for _, part in grid.groupby(others, sort=bool(chosen.shared))] if others else [grid]
    seeds = (sample_positions(_LARGEST_SEED, len(folds) * len(groups) + 1 if folds else 0) + 1).tolist()
    trials = [
        (
            problem.trial(
                part, dict(zip(folds, seeds[place :: len(groups)], strict=False)), "ROC" in metrics
            ),
            part.index.tolist(),
        )
        for place, part in enumerate(groups)
    ]
    is_pooled = control.method == "LOOCV"
    found = assess(folds, trials, [] if is_pooled else list(metrics.values()))
    by_fold = [
        pd.DataFrame(
            [[value for *_, value in fold.scores] or [np.nan] * len(metrics) for fold in own],
            columns=list(metrics),
        )
        for own in found
    ]
    if is_pooled:
        results = grid.join(pd.DataFrame([_pooled(own, metrics) for own in found], columns=list(metrics)))
    else:
        results = grid.join(
            pd.DataFrame([{**each.mean(), **each.std().add_suffix("SD")} for each in by_fold])
        )
    best = _best(results, chosen, metric, found) if found else 0
    if seeds:
        set_seed(seeds[-1])
    else:
        _draw_as_caret_does(problem.outcome, control)
    inputs, (model,) = problem.models(slice(None), grid.loc[[best]], is_last=True)
    resample = by_fold[best].assign(Resample=folds.ids) if found and not is_pooled else pd.DataFrame()
    results, sizes = (
        results.sort_values(list(grid.columns)).reset_index(drop=True),
        [len(split.in_id) for split in folds],
    )
    return Train(
        chosen.label,
        model,
        inputs,
        control,
        metric,
        results,
        grid.loc[[best]].reset_index(drop=True),
        resample,
        sizes,
        method,
    )


def _metrics(outcome: Value, control: TrainControl) -> dict[str, Any]:
    if control.summary_function == "twoClassSummary" and not (
        control.class_probs and len(getattr(outcome, "levels", ())) == 2
    ):
        raise ArgumentError("twoClassSummary needs class_probs=True, and an outcome of two classes.")
    return _SUMMARIES[control.summary_function if isinstance(outcome, Factor) else "numbers"]


def _draw_as_caret_does(outcome: Value, control: TrainControl) -> None:
    """It tries its summary on ten random rows. With resampling, a later seed hides those draws."""
    count, classes = min(10, len(outcome)), len(getattr(outcome, "levels", ()))
    for _ in range(2):
        sample_positions(count if classes else len(outcome), count)
    with locked_stream() as stream:
        stream.uniforms(count * classes * control.class_probs)
    sample_positions(len(outcome), count)


def _best(results: pd.DataFrame, method: Method, metric: str, found: list[list[Assessment]]) -> int:
    if results[metric].isna().all():
        raise FitError(
            f"No candidate has a value of {metric}. {' '.join(note for _, note in found[0][0].notes[-1:])}"
        )
    ordered: Any = results.sort_values(
        list(method.simplest_first), ascending=list(method.simplest_first.values())
    )[metric].round(13)
    return int(ordered.idxmin() if metric in SMALLER_IS_BETTER else ordered.idxmax())
