"""caret's summaries of held-out predictions, and its choice of the best candidate."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.errors import ArgumentError, FitError
from pystats.formula.values import Factor, Value
from pystats.pipelines.caret.control import TrainControl
from pystats.pipelines.caret.methods import Method
from pystats.pipelines.caret.result import SMALLER_IS_BETTER
from pystats.pipelines.fold_fits import Predicted
from pystats.pipelines.loop import Assessment, scores
from pystats.scoring import yardstick

_SUMMARIES: dict[str, dict[str, Any]] = {
    "numbers": {"RMSE": yardstick.rmse, "Rsquared": yardstick.rsq, "MAE": yardstick.mae},
    "defaultSummary": {"Accuracy": yardstick.accuracy, "Kappa": yardstick.kap},
    "twoClassSummary": {"ROC": yardstick.roc_auc, "Sens": yardstick.sens, "Spec": yardstick.spec},
}


def metrics_for(outcome: Value, control: TrainControl) -> dict[str, Any]:
    if control.summary_function == "twoClassSummary" and not (
        control.class_probs and len(getattr(outcome, "levels", ())) == 2
    ):
        raise ArgumentError("twoClassSummary needs class_probs=True, and an outcome of two classes.")
    return _SUMMARIES[control.summary_function if isinstance(outcome, Factor) else "numbers"]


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


def _values(folds: list[Assessment], metrics: dict[str, Any]) -> list[list[float]]:
    return [[value for *_, value in fold.scores] or [np.nan] * len(metrics) for fold in folds]


def by_resample(folds: list[Assessment], metrics: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(np.array(_values(folds, metrics)), columns=list(metrics))


def summarised(candidates: list[list[Assessment]], metrics: dict[str, Any], is_pooled: bool) -> pd.DataFrame:
    if is_pooled:
        return pd.DataFrame([_pooled(folds, metrics) for folds in candidates], columns=list(metrics))
    values = np.array([_values(folds, metrics) for folds in candidates])
    with warnings.catch_warnings(action="ignore"):  # NumPy warns where every fold failed.
        figures = np.hstack([np.nanmean(values, axis=1), np.nanstd(values, axis=1, ddof=1)])
    return pd.DataFrame(figures, columns=[*metrics, *(f"{name}SD" for name in metrics)])


def best_of(results: pd.DataFrame, method: Method, metric: str, found: list[list[Assessment]]) -> int:
    if results[metric].isna().all():
        raise FitError(
            f"No candidate has a value of {metric}. {' '.join(note for _, note in found[0][0].notes[-1:])}"
        )
    ordered: Any = results.sort_values(
        list(method.simplest_first), ascending=list(method.simplest_first.values())
    )[metric].round(13)
    return int(ordered.idxmin() if metric in SMALLER_IS_BETTER else ordered.idxmax())
