"""caret's `confusionMatrix`."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from rich.cells import cell_len

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.base.hints import choice, listing
from pystats.base.inputs import Values
from pystats.base.numbers import format_number, format_numbers
from pystats.base.printout import Printout
from pystats.base.provenance import memory_of
from pystats.errors import ArgumentError, DataError, warn
from pystats.printing.grids import matrix_lines, pad, printable
from pystats.scoring.class_pair import declared_differently, on_common_levels, prediction_table
from pystats.scoring.matching import as_model_classes, position_of
from pystats.scoring.rates import OneAgainstRest, f_measure, kappa, ratio
from pystats.stats.columns import encode, label_key, paired
from pystats.stats.counts import Table

_HIDDEN_IN_MODE = {
    "sens_spec": ["Precision", "Recall", "F1"],
    "prec_recall": ["Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"],
    "everything": [],
}
# caret gives NaN for 0 / 0 in these three, and NA where their inputs are missing.
_INPUTS = {
    "Pos Pred Value": ["Sensitivity", "Specificity"],
    "Neg Pred Value": ["Sensitivity", "Specificity"],
    "F1": ["Precision", "Recall"],
}


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix(Printout):
    """caret's result. `by_class` is a Series for two classes, and has a row per class for more."""

    table: Table
    positive: Any
    overall: "pd.Series[float]"
    by_class: Any
    mode: str

    def _cells(self, statistics: "pd.Series[float]") -> dict[str, str]:
        shown = statistics.drop(_HIDDEN_IN_MODE[self.mode])
        cells = dict(zip(shown.index, format_numbers(shown, 4), strict=True))
        for name, inputs in _INPUTS.items():
            if name in cells and math.isnan(statistics[name]) and statistics[inputs].notna().all():
                cells[name] = "NaN"
        width = max(map(len, cells.values()))
        return {name: cell.rjust(width) for name, cell in cells.items()}

    def _overall_lines(self) -> list[tuple[str, str]]:
        rounded = {name: _four_decimals(value) for name, value in self.overall.items()}
        against_null, mcnemar = _p_values([self.overall["AccuracyPValue"], self.overall["McnemarPValue"]])
        return [
            ("Accuracy", rounded["Accuracy"]),
            ("95% CI", f"({rounded['AccuracyLower']}, {rounded['AccuracyUpper']})"),
            ("No Information Rate", rounded["AccuracyNull"]),
            ("P-Value [Acc > NIR]", against_null),
            ("", ""),
            ("Kappa", rounded["Kappa"]),
            ("", ""),
            ("Mcnemar's Test P-Value", mcnemar),
        ]

    def __str__(self) -> str:
        lines = ["Confusion Matrix and Statistics", "", repr(self.table)]
        if len(self.table) == 2:
            positive = ("'Positive' Class", printable(level_label(self.positive)))
            pairs = [
                *self._overall_lines(),
                ("", ""),
                *self._cells(self.by_class).items(),
                ("", ""),
                positive,
            ]
            return "\n".join([*lines, *_named_lines([*pairs, ("", "")])])
        columns = [self._cells(statistics) for _, statistics in self.by_class.iterrows()]
        grid = matrix_lines(
            [list(cells.values()) for cells in columns], list(columns[0]), list(self.by_class.index)
        )
        overall = _named_lines(self._overall_lines())
        return "\n".join([*lines, "", "Overall Statistics", *overall, "", "Statistics by Class:", "", *grid])


def _named_lines(pairs: list[tuple[str, str]]) -> list[str]:
    cells = [(name and f"{name} :", value) for name, value in [("", ""), *pairs]]
    left, right = (max(map(cell_len, column)) for column in zip(*cells, strict=True))
    return [f" {name:>{left}} {pad(value, right)}" for name, value in cells]


def _four_decimals(value: float) -> str:
    if math.isnan(value):
        return "NaN"
    # R's round takes the nearer candidate in floating point, and the even one on a tie.
    down = math.floor(value * 1e4)
    nearest = min(down, down + 1, key=lambda digits: (abs(digits / 1e4 - value), digits % 2))
    return format_number(nearest / 1e4, 15)


def _p_values(values: list[float]) -> list[str]:
    eps = np.finfo(float).eps
    texts: dict[float, str] = {}
    for group in ([v for v in values if v >= 1e-4], [v for v in values if eps <= v < 1e-4]):
        texts.update(zip(group, format_numbers(group, 4), strict=True))
    width = max(map(len, texts.values()), default=8)
    tiny = "< 2.2e-16" if width >= 8 else "< 2e-16" if width == 7 else "<2e-16"
    return ["NA" if math.isnan(value) else texts.get(value, tiny) for value in values]


def _overall(counts: Ints) -> "pd.Series[float]":
    from scipy.special import betainc, betaincinv

    rows, right = int(counts.sum()), int(counts.trace())
    null = counts.sum(axis=1).max() / rows
    statistics = {
        "Accuracy": right / rows,
        "Kappa": kappa(counts),
        "AccuracyLower": betaincinv(right, rows - right + 1, 0.025) if right else 0,
        "AccuracyUpper": betaincinv(right + 1, rows - right, 0.975) if right < rows else 1,
        "AccuracyNull": null,
        "AccuracyPValue": betainc(right, rows - right + 1, null) if right else 1,
        "McnemarPValue": _mcnemar(counts),
    }
    return pd.Series(statistics, dtype=float)


def _mcnemar(counts: Ints) -> float:
    from scipy.special import chdtrc

    pairs = np.triu_indices(len(counts), 1)
    gaps = np.abs(counts - counts.T)[pairs].astype(float)
    if len(counts) == 2 and gaps.any():
        gaps -= 1
    return float(chdtrc(len(gaps), ratio(gaps**2, (counts + counts.T)[pairs]).sum()))


def _by_class(counts: Ints, given: Floats | None) -> pd.DataFrame:
    each, rows = OneAgainstRest.of(counts), counts.sum()
    sens, spec = each.sensitivity, each.specificity
    prevalence = (each.tp + each.fn) / rows if given is None else given
    hits, false_alarms = sens * prevalence, (1 - spec) * (1 - prevalence)
    rejections, misses = spec * (1 - prevalence), (1 - sens) * prevalence
    statistics = {
        "Sensitivity": sens,
        "Specificity": spec,
        "Pos Pred Value": ratio(hits, hits + false_alarms),
        "Neg Pred Value": ratio(rejections, rejections + misses),
        "Precision": each.precision,
        "Recall": sens,
        "F1": f_measure(each.precision, sens),
        "Prevalence": prevalence,
        "Detection Rate": each.tp / rows,
        "Detection Prevalence": (each.tp + each.fp) / rows,
        "Balanced Accuracy": (sens + spec) / 2,
    }
    return pd.DataFrame(statistics)


def _prevalences(prevalence: Any, levels: list[Any], positive: int) -> Floats | None:
    """For each class. With two, the one number given is the positive class's."""
    if prevalence is None:
        return None
    if len(levels) == 2 and isinstance(prevalence, Real):
        shares: Floats = np.where(np.arange(2) == positive, float(prevalence), 1 - float(prevalence))
    elif len(levels) > 2 and isinstance(prevalence, Mapping | pd.Series):
        shares = np.array([prevalence.get(level, np.nan) for level in levels], dtype=float)
    else:
        shares = np.array([np.nan])
    if not ((shares >= 0) & (shares <= 1)).all():
        raise ArgumentError(
            "prevalence must be one share between 0 and 1 for two classes, or for more a dict with one for each."
        )
    return shares


@public
def confusion_matrix(
    data: Values | pd.DataFrame,
    reference: Values | None = None,
    positive: Hashable | None = None,
    *,
    dnn: tuple[str, str] = ("Prediction", "Reference"),
    prevalence: float | Mapping[Any, float] | None = None,
    mode: str = "sens_spec",
) -> ConfusionMatrix:
    """caret's table of predicted against actual classes, with its statistics.

    Parameters
    ----------
    data
        The predicted classes, or `table(predicted, actual)`.
    reference
        The actual classes.
    positive
        The positive class. As in caret, the default is the first level.
    dnn
        Headings for the rows and the columns.
    prevalence
        The positive class's share, to use for the predictive values in place of its share in the data.
    mode
        Which statistics to print: "sens_spec", "prec_recall" or "everything".

    Returns
    -------
    ConfusionMatrix
        It prints as caret's does, and has `table`, `overall` and `by_class`.

    Notes
    -----
    In R: `caret::confusionMatrix(data, reference)`.

    Examples
    --------
    >>> import pystats as ps
    >>> found = ps.confusion_matrix(["a", "b", "b", "b"], ["a", "a", "b", "b"])
    >>> float(found.by_class["Sensitivity"])
    0.5
    """
    mode = choice("mode", mode, _HIDDEN_IN_MODE)
    table = _given_table(data) if reference is None else _table_of(data, reference, dnn)
    levels, counts = table.columns.tolist(), table.to_numpy().T
    if len(levels) < 2:
        raise DataError(
            f"There must be at least 2 classes, not just {listing(levels) or 'none'}. "
            "Give both columns all the levels with factor(x, levels=...)."
        )
    if not counts.any():
        raise DataError("No row has both a prediction and a reference.")
    place = 0 if positive is None else position_of(positive, levels)
    by_class = _by_class(counts, _prevalences(prevalence, levels, place))
    if len(levels) == 2:
        return ConfusionMatrix(
            table, levels[place], _overall(counts), by_class.iloc[place].rename(None), mode
        )
    by_class.index = pd.Index([f"Class: {level_label(level)}" for level in levels])
    return ConfusionMatrix(table, positive, _overall(counts), by_class, mode)


def _table_of(data: Any, reference: Any, dnn: tuple[str, str]) -> Table:
    data, reference = paired(data=data, reference=reference)
    truth, estimate = encode(reference, "reference"), encode(data, "data")
    estimate = as_model_classes(estimate, memory_of(data).classes, truth)
    common = on_common_levels(truth, estimate, ("reference", "data"))
    if declared_differently(truth, estimate):
        warn("Levels are not in the same order for reference and data. Refactoring data to match.")
    return prediction_table(*common, dnn)


def _given_table(data: Any) -> Table:
    if (
        not isinstance(data, pd.DataFrame)
        or data.to_numpy().dtype.kind not in "iu"
        or (data < 0).any(axis=None)
    ):
        raise ArgumentError("Pass the predictions and the reference, or one table(predictions, reference).")
    if list(map(label_key, data.index)) != list(map(label_key, data.columns)):
        raise DataError(
            f"The table must have the same classes in the same order, not {listing(data.index)} in its rows "
            f"and {listing(data.columns)} in its columns."
        )
    return Table(data.copy())
