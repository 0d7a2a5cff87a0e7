"""ROCR's `prediction` and `performance`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.hints import choice, listing
from pystats.base.inputs import Values
from pystats.base.levels import sort_levels
from pystats.base.printout import Printout
from pystats.errors import ArgumentError, DataError
from pystats.printing.frames import NumberFrame
from pystats.scoring.roc import Roc, roc
from pystats.scoring.rocr_plot import draw_performance
from pystats.stats.columns import encode, paired

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Printout):
    """The counts at each cutoff, from the highest down. As in R, each is a list that holds one array."""

    curve: Roc
    cutoffs: list[Floats]
    tp: list[Floats]
    fp: list[Floats]
    tn: list[Floats]
    fn: list[Floats]

    def __str__(self) -> str:
        return f"A prediction instance\n  with {self.curve.n_cases + self.curve.n_controls} data points"


@dataclass(frozen=True, eq=False, repr=False)
class Performance(Printout):
    """As in R, the values are lists of one item: `y_values[0]` is `y.values[[1]]`. `table` has them all."""

    x_name: str
    y_name: str
    alpha_name: str
    x_values: list[Floats]
    y_values: list[Any]
    alpha_values: list[Floats]

    @property
    def table(self) -> pd.DataFrame:
        named = {self.alpha_name: self.alpha_values, self.x_name: self.x_values, self.y_name: self.y_values}
        return NumberFrame({name: np.atleast_1d(values[0]) for name, values in named.items() if values})

    def __float__(self) -> float:
        if self.x_values:
            raise ArgumentError(f"{self.y_name} has a value at each cutoff. They are in .table.")
        return float(self.y_values[0])

    @public
    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        colorize: bool = False,
        print_cutoffs_at: Sequence[float] = (),
        main: str | None = None,
        **line: Any,
    ) -> "Axes":
        """Draw the curve. Other keywords, such as `color` or `label`, go to matplotlib."""
        if not self.x_values:
            raise ArgumentError(
                f'{self.y_name} is one number. For a curve, use performance(pred, "tpr", "fpr").'
            )
        points = np.column_stack(
            [self.x_values[0], self.y_values[0], (self.alpha_values or self.x_values)[0]]
        )
        return draw_performance(
            points, (self.x_name, self.y_name), ax, colorize, print_cutoffs_at, main, line
        )

    def __str__(self) -> str:
        if not self.x_values:
            return f"A performance instance\n  '{self.y_name}'\n"
        return (
            f"A performance instance\n  '{self.x_name}' vs. '{self.y_name}' (alpha: '{self.alpha_name}')\n"
            f"  with {len(self.x_values[0])} data points"
        )


@public
def prediction(p: Values, truth: Values, label_ordering: Sequence[Any] | None = None) -> Prediction:
    """Count the right and wrong predictions at every cutoff, for `performance`.

    Parameters
    ----------
    p
        Each row's probability of the positive class, or any score that is higher for it.
    truth
        Each row's actual class. Note that it comes second, as in ROCR.
    label_ordering
        The negative class, then the positive one. By default they are sorted.

    Returns
    -------
    Printout
        With `cutoffs`, `tp`, `fp`, `tn` and `fn`.

    Notes
    -----
    In R: `ROCR::prediction(predictions, labels)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.prediction([0.1, 0.6, 0.4, 0.9], [0, 0, 1, 1]).tp[0].tolist()
    [0.0, 1.0, 1.0, 2.0, 2.0]
    """
    scores, actual = paired(p=p, truth=truth)
    if scores.hasnans or actual.hasnans:
        raise DataError(
            f"{'p' if scores.hasnans else 'truth'} has missing values. Drop those rows, or use roc, which does."
        )
    levels = encode(actual, "truth").levels
    if (
        label_ordering is None
        and not getattr(actual.dtype, "ordered", False)
        and levels != sort_levels(levels)
    ):
        raise ArgumentError(
            f"The levels of truth are {listing(levels)}, but ROCR would sort them, so the positive class is unclear. "
            "Pass label_ordering=[negative, positive]."
        )
    try:
        curve = roc(actual, scores, levels=label_ordering)
    except ArgumentError as error:
        if "positive=" not in str(error):
            raise
        cause = str(error).split(". ")[0]
        raise ArgumentError(f"{cause}. Name the classes with label_ordering=[negative, positive].") from None
    ranking = curve._ranking
    fn, tn = ranking.cases_below[::-1].astype(float), ranking.controls_below[::-1].astype(float)
    return Prediction(
        curve, [np.append(np.inf, ranking.scores[::-1])], [fn[0] - fn], [tn[0] - tn], [tn], [fn]
    )


def _phi(tp: Floats, fp: Floats, tn: Floats, fn: Floats) -> Any:
    return (tp * tn - fp * fn) / np.sqrt((tp + fn) * (tn + fp) * (tp + fp) * (tn + fn))


# Each formula with ROCR's names for it.
_MEASURES: list[tuple[Callable[..., Any], dict[str, str]]] = [
    (
        lambda tp, fp, tn, fn: tp / (tp + fn),
        {"tpr": "True positive rate", "rec": "Recall", "sens": "Sensitivity"},
    ),
    (lambda tp, fp, tn, fn: fp / (fp + tn), {"fpr": "False positive rate", "fall": "Fallout"}),
    (lambda tp, fp, tn, fn: tn / (fp + tn), {"tnr": "True negative rate", "spec": "Specificity"}),
    (lambda tp, fp, tn, fn: fn / (tp + fn), {"fnr": "False negative rate", "miss": "Miss"}),
    (lambda tp, fp, tn, fn: tp / (tp + fp), {"ppv": "Positive predictive value", "prec": "Precision"}),
    (lambda tp, fp, tn, fn: tn / (tn + fn), {"npv": "Negative predictive value"}),
    (lambda tp, fp, tn, fn: (tp + tn) / (tp + fp + tn + fn), {"acc": "Accuracy"}),
    (lambda tp, fp, tn, fn: (fp + fn) / (tp + fp + tn + fn), {"err": "Error Rate"}),
    (lambda tp, fp, tn, fn: (tp + fp) / (tp + fp + tn + fn), {"rpp": "Rate of positive predictions"}),
    (lambda tp, fp, tn, fn: (tn + fn) / (tp + fp + tn + fn), {"rnp": "Rate of negative predictions"}),
    (lambda tp, fp, tn, fn: tp / (tp + fn) / ((tp + fp) / (tp + fp + tn + fn)), {"lift": "Lift value"}),
    (lambda tp, fp, tn, fn: 2 / ((tp + fp) / tp + (tp + fn) / tp), {"f": "Precision-Recall F measure"}),
    (lambda tp, fp, tn, fn: tp * tn / (fn * fp), {"odds": "Odds ratio"}),
    (_phi, {"phi": "Phi correlation coefficient", "mat": "Matthews correlation coefficient"}),
]
_BY_KEY = {key: (name, formula) for formula, names in _MEASURES for key, name in names.items()}


@public
def performance(pred: Prediction, measure: str, x_measure: str | None = None) -> Performance:
    """A measure of a classifier at every cutoff, or one measure against another.

    Parameters
    ----------
    pred
        The result of `prediction`.
    measure, x_measure
        "tpr", "fpr", "tnr", "fnr", "sens", "spec", "rec", "prec", "ppv", "npv", "acc", "err", "lift", "rpp",
        "rnp", "f", "odds", "phi", "mat", "fall" or "miss". `measure` may also be "auc". By default
        `x_measure` is the cutoff.

    Returns
    -------
    Printout
        Its `table` has the values, and `plot` draws them, with `colorize=True` by cutoff. For "auc", `float`
        gives the area.

    Notes
    -----
    In R: `ROCR::performance(pred, "tpr", "fpr")`.

    Examples
    --------
    >>> import pystats as ps
    >>> float(ps.performance(ps.prediction([0.1, 0.6, 0.4, 0.9], [0, 0, 1, 1]), "auc"))
    0.75
    """
    if not isinstance(pred, Prediction):
        raise ArgumentError("performance takes the result of prediction(p, truth).")
    measure = choice("measure", measure, ("auc", *_BY_KEY))
    x_measure = choice("x_measure", x_measure or "cutoff", ("cutoff", *_BY_KEY))
    if measure == "auc":
        if x_measure != "cutoff":
            raise ArgumentError("The area is one number, so it has no x_measure.")
        return Performance("None", "Area under the ROC curve", "none", [], [pred.curve.auc], [])

    def values(key: str) -> list[Floats]:
        with np.errstate(all="ignore"):
            return [_BY_KEY[key][1](pred.tp[0], pred.fp[0], pred.tn[0], pred.fn[0])]

    name, cutoffs = _BY_KEY[measure][0], [pred.cutoffs[0].copy()]
    if x_measure == "cutoff":
        return Performance("Cutoff", name, "none", cutoffs, values(measure), [])
    return Performance(_BY_KEY[x_measure][0], name, "Cutoff", values(x_measure), values(measure), cutoffs)
