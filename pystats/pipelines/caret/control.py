"""How `train` resamples: its settings, and caret's folds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Ints
from pystats.base.factors import factor
from pystats.base.hints import choice
from pystats.base.inputs import Values
from pystats.base.positions import Positions
from pystats.base.summaries import quantiles
from pystats.errors import ArgumentError, DataError
from pystats.formula.categorical import interval_names
from pystats.resample.groups import as_labels, classes_by_text, is_numeric, members
from pystats.resample.resamples import Resamples, numbered
from pystats.resample.split import Split
from pystats.rng.arguments import flag, whole_number
from pystats.rng.sampling import sample_positions

_TITLES = {
    "boot": "Bootstrapped ({number} reps)",
    "cv": "Cross-Validated ({number} fold)",
    "repeatedcv": "Cross-Validated ({number} fold, repeated {repeats} times)",
    "LOOCV": "Leave-One-Out Cross-Validation",
    "none": "None",
}


def _strata(y: "pd.Series[Any]", k: int) -> list[Ints]:
    """Classes, or up to four bins of a number, in the order of their text."""
    codes: Any
    if is_numeric(y):
        x = y.to_numpy(dtype=float)
        edges = np.unique(quantiles(np.sort(x), np.linspace(0, 1, min(max(len(x) // k, 2), 5))))
        codes, labels = (
            np.searchsorted(edges[1:-1], x),
            pd.Index(interval_names(edges, 3, True, True) if len(edges) > 1 else [""]),
        )
    else:
        classes = (y if isinstance(y.dtype, pd.CategoricalDtype) else factor(y)).cat
        codes, labels = np.asarray(classes.codes), classes.categories
    return members(*classes_by_text(codes, labels, np.bincount(codes, minlength=len(labels)) > 0))


def _dealt(y: "pd.Series[Any]", k: int) -> Ints:
    folds = np.arange(len(y))
    for rows in _strata(y, k) if k < len(y) else ():
        rounds, spare = divmod(len(rows), k)
        deck = np.concatenate([np.tile(np.arange(k), rounds), sample_positions(k, spare)])
        folds[rows] = deck[sample_positions(len(deck))] if rounds else deck
    return folds


@public
def create_folds(y: Values, k: int = 10, list: bool = True, return_train: bool = False) -> Any:
    """Deal the rows of each class into folds.

    Parameters
    ----------
    y
        The outcomes. Numbers are first cut into up to four bins.
    k
        The number of folds.
    list
        If False, the result is each row's fold, from 1.
    return_train
        Whether each fold lists the rows that it fits on, in place of those that it holds out.

    Returns
    -------
    dict
        0-based positions under the names Fold1, Fold2 and so on.

    Notes
    -----
    In R: `caret::createFolds(y, k)`.

    Examples
    --------
    >>> import pystats as ps
    >>> [len(rows) for rows in ps.create_folds(ps.data("iris")["Species"], k=5).values()]
    [30, 30, 30, 30, 30]
    """
    labels = as_labels(y).infer_objects()
    if labels.isna().any() or labels.empty:
        raise DataError("y must have values, and none may be missing.")
    folds = _dealt(labels, whole_number("k", k, 2))
    if not flag("list", list):
        return folds + 1
    used, wanted = np.unique(folds), not flag("return_train", return_train)
    return {
        name: np.flatnonzero((folds == fold) == wanted).view(Positions)
        for name, fold in zip(numbered("Fold", len(used)), used, strict=True)
    }


@dataclass(frozen=True)
class TrainControl:
    method: str
    number: int
    repeats: int
    class_probs: bool
    summary_function: str

    @property
    def title(self) -> str:
        return _TITLES[self.method].format(number=self.number, repeats=self.repeats)

    def resamples(self, table: pd.DataFrame, y: "pd.Series[Any]") -> Resamples:
        if self.method == "boot":
            index = {
                name: np.sort(sample_positions(len(y), replace=True))
                for name in numbered("Resample", self.number)
            }
        elif self.method == "repeatedcv":
            repeats = numbered("Rep", self.repeats)
            index = {
                f"{name}.{repeat}": rows
                for repeat in repeats
                for name, rows in create_folds(y, self.number, return_train=True).items()
            }
        else:
            index = (
                {}
                if self.method == "none"
                else create_folds(y, len(y) if self.method == "LOOCV" else self.number, return_train=True)
            )
        return Resamples(
            tuple(Split(table, rows) for rows in index.values()),
            pd.DataFrame({"Resample": [*index]}),
            self.title,
        )


@public
def train_control(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    *,
    class_probs: bool = False,
    summary_function: str = "defaultSummary",
) -> TrainControl:
    """Say how `train` resamples and scores.

    Parameters
    ----------
    method
        "boot", "cv", "repeatedcv", "LOOCV" or "none".
    number
        The number of bootstrap samples (25) or of folds (10).
    repeats
        For "repeatedcv".
    class_probs, summary_function
        For the metric ROC, pass True and "twoClassSummary". The first class is the event.

    Returns
    -------
    TrainControl
        For `tr_control`.

    Notes
    -----
    In R: `caret::trainControl(method, number)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.train_control("cv", 5).title
    'Cross-Validated (5 fold)'
    """
    chosen = choice("method", "LOOCV" if str(method).lower() == "loocv" else method, _TITLES)
    if repeats is not None and chosen != "repeatedcv":
        raise ArgumentError('repeats is only for method="repeatedcv".')
    count = (
        (25 if chosen == "boot" else 10)
        if number is None
        else whole_number("number", number, 1 if chosen == "boot" else 2)
    )
    summary = choice("summary_function", summary_function, ("defaultSummary", "twoClassSummary"))
    return TrainControl(
        chosen, count, whole_number("repeats", repeats or 1, 1), flag("class_probs", class_probs), summary
    )
