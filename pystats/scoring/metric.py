"""The three kinds of yardstick metric. Call one on a frame, or use its `score` on arrays.

`kind` says what a metric wants as its estimate: "class", "prob" or "numeric". Every `score` returns the
estimator and the value, and takes classes as `Coded` columns, whose codes are -1 where missing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.base.frames import as_frame, column_of
from pystats.base.hints import choice, listing
from pystats.base.inputs import Data
from pystats.errors import ArgumentError, DataError
from pystats.scoring.class_pair import declared_differently, on_common_levels
from pystats.scoring.class_scores import Setting, f_meas
from pystats.scoring.ranking import Ranking
from pystats.scoring.threshold import refuse_log_odds
from pystats.stats.columns import Coded, Column, cross_count, encode, numbers_in

Score = tuple[str, float]
_EVENTS = ("first", "second")


def _columns(data: Any, *names: Any) -> list[Column]:
    if isinstance(data, pd.Series | np.ndarray) or not all(map(pd.api.types.is_scalar, names)):
        raise ArgumentError(
            'Pass a frame and the names of its columns, as in accuracy(data, "y", ".pred_class"). '
            "For two bare columns, see error_matrix and roc."
        )
    frame = as_frame(data)
    return [column_of(frame, name) for name in names]


def class_columns(data: Any, truth: str, estimate: str) -> tuple[Coded, Coded]:
    """Two columns of classes, on the same levels."""
    actual, predicted = map(encode, _columns(data, truth, estimate), ("truth", "estimate"))
    if declared_differently(actual, predicted):
        raise DataError(
            f"truth and estimate levels must be equivalent, but truth has {listing(actual.levels)} and "
            f"estimate has {listing(predicted.levels)}. Give both the same with factor(x, levels=...)."
        )
    return on_common_levels(actual, predicted, ("truth", "estimate"))


def probability_columns(
    data: Any, truth: str, estimate: Any, more: tuple[str, ...], event_level: str | None
) -> tuple[Coded, Floats]:
    """The truth, and the named columns of probabilities side by side, once each is for the right class."""
    names = [*(estimate if isinstance(estimate, list | tuple | pd.Index) else [estimate]), *more]
    if not names:
        raise ArgumentError("estimate must name at least one column of probabilities.")
    actual, *columns = _columns(data, truth, *names)
    coded = encode(actual, "truth")
    p = np.stack([numbers_in(column, f"Column {column.name!r}") for column in columns]).T
    labels = list(map(level_label, coded.levels))
    # parsnip calls a class's column .pred_Yes, and predict(type="prob") calls it Yes.
    classes = [level_label(name).removeprefix(".pred_") for name in names]
    if len(names) == len(labels) and any(
        a != b and a in labels for a, b in zip(classes, labels, strict=True)
    ):
        raise ArgumentError(f"The columns must be in the order of truth's levels: {listing(labels)}.")
    if len(names) == 1 and len(labels) == 2:
        event = _event(event_level)
        other = f'event_level="{_EVENTS[1 - event]}"'
        if classes[0] == labels[1 - event]:
            raise ArgumentError(
                f"{names[0]} is the probability of {classes[0]!r}, but the event is the {_EVENTS[event]} level, "
                f"{labels[event]!r}. Pass {other}, or that level's column."
            )
        if event_level is None and classes[0] != labels[0] and _is_clearly_reversed(coded, p[:, 0]):
            raise ArgumentError(
                f"The event is the first level, {labels[0]!r}, and as its probability {names[0]} is clearly worse "
                f'than chance. If it is for {labels[1]!r}, pass {other}; if not, pass event_level="first".'
            )
    return coded, p


def _is_clearly_reversed(truth: Coded, p: Floats) -> bool:
    cases, controls = (p[(truth.codes == code) & ~np.isnan(p)] for code in (0, 1))
    return bool(len(cases) and len(controls)) and Ranking.of(cases, controls).is_clearly_reversed


def _event(event_level: str | None) -> int:
    return _EVENTS.index(choice("event_level", event_level or "first", _EVENTS))


def setting_for(
    truth: Coded, estimators: tuple[str, ...], estimator: str | None, event_level: str | None
) -> Setting:
    """Settle the estimator: binary for two levels, else the first of `estimators`."""
    event, count = _event(event_level), len(truth.levels)
    if count < 2:
        raise DataError(
            f"truth needs at least two levels, but has {listing(truth.levels) or 'none'}. "
            "Give it all of them with factor(x, levels=...)."
        )
    if estimator is None:
        estimator = "binary" if count == 2 else estimators[0]
    elif (estimator := choice("estimator", estimator, ("binary", *estimators))) == "binary" and count > 2:
        raise ArgumentError(f"estimator is binary, but truth has {count} levels ({listing(truth.levels)}).")
    return Setting(truth.levels, estimator, event)


def complete_rows(truth: Coded, p: Floats, setting: Setting) -> tuple[Ints, Floats]:
    """The rows with nothing missing, once it is sure that there are the right number of columns."""
    p = p[:, None] if p.ndim == 1 else p
    if setting.estimator == "binary" and p.shape[1] != 1:
        raise ArgumentError(
            f"With two levels, pass one column: the probability of {listing([truth.levels[setting.event]])}."
        )
    if setting.estimator != "binary" and p.shape[1] != len(truth.levels):
        raise ArgumentError(
            f"Pass one column of probabilities for each level of truth ({listing(truth.levels)}), "
            f"not {p.shape[1]}."
        )
    complete = (truth.codes >= 0) & ~np.isnan(p).any(axis=1)
    return (truth.codes, p) if complete.all() else (truth.codes[complete], p[complete])


@dataclass(frozen=True, repr=False)
class Metric:
    """What all metrics share."""

    name: str
    direction: str
    kind: ClassVar[str]

    @property
    def __name__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<{self.kind} metric {self.name}, to {self.direction}>"

    def _row(self, score: Score) -> pd.DataFrame:
        return pd.DataFrame({".metric": [self.name], ".estimator": [score[0]], ".estimate": [score[1]]})


@dataclass(frozen=True, repr=False)
class ClassMetric(Metric):
    """A metric of predicted classes. The first level is the event unless `event_level="second"`."""

    compute: Callable[[Ints, Setting], float]
    estimators: tuple[str, ...] = ("macro", "macro_weighted", "micro")
    kind = "class"

    def score(
        self,
        truth: Coded,
        estimate: Coded,
        *,
        estimator: str | None = None,
        na_rm: bool = True,
        event_level: str | None = None,
    ) -> Score:
        """The two columns must have the same levels."""
        setting = setting_for(truth, self.estimators, estimator, event_level)
        counts = cross_count(truth, estimate)[1:, 1:]
        usable = na_rm or counts.sum() == len(truth.codes)
        return setting.estimator, self.compute(counts, setting) if usable else np.nan

    @public
    def __call__(
        self,
        data: Data,
        truth: str,
        estimate: str,
        *,
        estimator: str | None = None,
        na_rm: bool = True,
        event_level: str | None = None,
    ) -> pd.DataFrame:
        columns = class_columns(data, truth, estimate)
        return self._row(self.score(*columns, estimator=estimator, na_rm=na_rm, event_level=event_level))


@dataclass(frozen=True, repr=False)
class FMeasure(ClassMetric):
    """The F measure, in which recall counts `beta` times as much as precision."""

    @public
    def __call__(
        self,
        data: Data,
        truth: str,
        estimate: str,
        *,
        beta: float = 1,
        estimator: str | None = None,
        na_rm: bool = True,
        event_level: str | None = None,
    ) -> pd.DataFrame:
        if not isinstance(beta, Real) or not 0 <= float(beta) < np.inf:
            raise ArgumentError(f"beta must be a number from 0, not {beta!r}.")
        weighted = ClassMetric(self.name, self.direction, partial(f_meas, beta=beta))
        return weighted(data, truth, estimate, estimator=estimator, na_rm=na_rm, event_level=event_level)


@dataclass(frozen=True, repr=False)
class ProbabilityMetric(Metric):
    """A metric of the event's probability or, with more than two levels, of one column for each level."""

    compute: Callable[[Ints, Floats, Setting], float]
    estimators: tuple[str, ...] = ("multiclass",)
    only_ranks: bool = False
    """Whether any score will do, as only its order counts."""
    kind = "prob"

    def score(
        self,
        truth: Coded,
        estimate: Floats,
        *,
        estimator: str | None = None,
        na_rm: bool = True,
        event_level: str | None = None,
    ) -> Score:
        setting = setting_for(truth, self.estimators, estimator, event_level)
        codes, p = complete_rows(truth, estimate, setting)
        if not self.only_ranks:
            refuse_log_odds(p, "The estimate")
        usable = na_rm or len(codes) == len(estimate)
        return setting.estimator, self.compute(codes, p, setting) if usable else np.nan

    @public
    def __call__(
        self,
        data: Data,
        truth: str,
        estimate: str | list[str],
        *more: str,
        estimator: str | None = None,
        na_rm: bool = True,
        event_level: str | None = None,
    ) -> pd.DataFrame:
        columns = probability_columns(data, truth, estimate, more, event_level)
        return self._row(self.score(*columns, estimator=estimator, na_rm=na_rm, event_level=event_level))


@dataclass(frozen=True, repr=False)
class NumericMetric(Metric):
    """A metric of numeric predictions."""

    compute: Callable[[Floats, Floats], float]
    kind = "numeric"

    def score(self, truth: Floats, estimate: Floats, *, na_rm: bool = True) -> Score:
        complete = ~(np.isnan(truth) | np.isnan(estimate))
        if complete.all():
            return "standard", self.compute(truth, estimate)
        return "standard", self.compute(truth[complete], estimate[complete]) if na_rm else np.nan

    @public
    def __call__(self, data: Data, truth: str, estimate: str, *, na_rm: bool = True) -> pd.DataFrame:
        actual, predicted = map(numbers_in, _columns(data, truth, estimate), ("truth", "estimate"))
        return self._row(self.score(actual, predicted, na_rm=na_rm))
