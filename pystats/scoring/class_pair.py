"""Truth and estimate on one set of levels, as yardstick and caret require."""

import numpy as np
import pandas as pd

from pystats.base.arrays import Ints
from pystats.errors import ArgumentError
from pystats.scoring.matching import mismatch
from pystats.stats.columns import Coded, cross_count, label_key
from pystats.stats.counts import Table


def on_common_levels(truth: Coded, estimate: Coded, names: tuple[str, str]) -> tuple[Coded, Coded]:
    """Recode both to the truth's levels, or to the estimate's where the truth merely lacks some."""
    actual, predicted = (set(map(label_key, side.levels)) for side in (truth, estimate))
    if predicted <= actual:
        return truth, _recoded(estimate, truth)
    if not truth.declared and actual < predicted and (estimate.declared or len(predicted) == 2):
        return _recoded(truth, estimate), estimate
    strangers = [level for level in estimate.levels if label_key(level) not in actual]
    raise mismatch(names[1], strangers, names[0], truth.levels)


def declared_differently(truth: Coded, estimate: Coded) -> bool:
    """Whether both are categoricals, with other levels or another order."""
    actual, predicted = (list(map(label_key, side.levels)) for side in (truth, estimate))
    return truth.declared and estimate.declared and actual != predicted


def _recoded(column: Coded, like: Coded) -> Coded:
    if column.levels == like.levels:
        return Coded(column.codes, like.levels, column.declared)
    place = {label_key(level): position for position, level in enumerate(like.levels)}
    recode = np.array([*(place[label_key(level)] for level in column.levels), -1])
    return Coded(recode[column.codes], like.levels, column.declared)


def square_counts(truth: Coded, estimate: Coded) -> Ints:
    """Actual classes in rows and predicted ones in columns, without the incomplete rows."""
    return cross_count(truth, estimate)[1:, 1:]


def prediction_table(truth: Coded, estimate: Coded, dnn: tuple[str, str]) -> Table:
    """The counts as both packages show them, with the predictions in rows."""
    if not isinstance(dnn, list | tuple) or len(dnn) != 2:
        raise ArgumentError(f"dnn must be two names, for the predictions and the truth, not {dnn!r}.")
    axes = (pd.Index(truth.levels, name=name) for name in dnn)
    return Table(square_counts(truth, estimate).T, *axes)
