"""yardstick's metrics of probabilities: one column for the event, or one for each level."""

from itertools import permutations

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.errors import DataError, warn
from pystats.scoring.class_scores import Setting
from pystats.scoring.ranking import Ranking
from pystats.scoring.rates import ratio


def _events(p: Floats, setting: Setting) -> list[tuple[int, Floats]]:
    """Each level that has a column, with that column."""
    return [(setting.event, p[:, 0])] if p.shape[1] == 1 else list(enumerate(p.T))


def _rank(truth: Ints, event: int, scores: Floats, setting: Setting) -> Ranking:
    is_event = truth == event
    if not is_event.any():
        name = level_label(setting.levels[event])
        raise DataError(f"No event observations were detected in `truth` with event level '{name}'.")
    if is_event.all():
        name = level_label(setting.levels[1 - event]) if len(setting.levels) == 2 else "..other"
        raise DataError(f"No control observations were detected in `truth` with control level '{name}'.")
    return Ranking.of(scores.compress(is_event), scores.compress(~is_event))


def _area(truth: Ints, event: int, scores: Floats, setting: Setting) -> float:
    try:
        return _rank(truth, event, scores, setting).auc
    except DataError as error:
        warn(str(error))
        return np.nan


def _hand_till(truth: Ints, p: Floats, setting: Setting) -> float:
    """The mean area over all ordered pairs of the classes that occur."""
    groups = {level: p[truth == level] for level in np.unique(truth).tolist()}
    absent = [level_label(level) for place, level in enumerate(setting.levels) if place not in groups]
    if absent:
        warn(
            f"No observations were detected in `truth` for level{'s' * (len(absent) > 1)}: "
            f"{', '.join(absent)}. Computation will proceed by ignoring those levels."
        )
    areas = [Ranking.of(groups[a][:, a], groups[b][:, a]).auc for a, b in permutations(groups, 2)]
    return float(ratio(sum(areas), len(areas)))


def roc_auc(truth: Ints, p: Floats, setting: Setting) -> float:
    if setting.estimator == "hand_till":
        return _hand_till(truth, p, setting)
    areas = np.array([_area(truth, event, scores, setting) for event, scores in _events(p, setting)])
    if setting.estimator != "macro_weighted":
        return float(areas.mean())
    sizes = np.bincount(truth, minlength=len(areas))
    return float(ratio(areas[sizes > 0] @ sizes[sizes > 0], len(truth)))


def roc_curve(truth: Ints, p: Floats, setting: Setting) -> pd.DataFrame:
    curves = []
    for event, scores in _events(p, setting):
        ranking = _rank(truth, event, scores, setting)
        level = {} if p.shape[1] == 1 else {".level": level_label(setting.levels[event])}
        points = {
            ".threshold": np.concatenate([[-np.inf], ranking.scores, [np.inf]]),
            "specificity": np.append(0, ranking.specificity),
            "sensitivity": np.append(1, ranking.sensitivity),
        }
        curves.append(pd.DataFrame(level | points))
    return pd.concat(curves, ignore_index=True)


def brier_class(truth: Ints, p: Floats, setting: Setting) -> float:
    squares = sum(((scores - (truth == event)) ** 2).sum() for event, scores in _events(p, setting))
    # With a column for each level, yardstick halves the sum so that two levels give the usual score.
    return float(ratio(squares, len(truth) * min(p.shape[1], 2)))


def mn_log_loss(truth: Ints, p: Floats, setting: Setting) -> float:
    if p.shape[1] == 1:
        of_truth = np.where(truth == setting.event, p[:, 0], 1 - p[:, 0])
    else:
        of_truth = p[np.arange(len(truth)), truth]
    tiny = np.finfo(float).eps
    return float(ratio(-np.log(np.clip(of_truth, tiny, 1 - tiny)).sum(), len(truth)))
