"""yardstick's metrics of predicted classes, from a square table with the actual classes in rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.errors import warn
from pystats.scoring.rates import OneAgainstRest, f_measure, kappa, ratio


@dataclass(frozen=True)
class Setting:
    """The levels, how to average over them, and the position of the event among two."""

    levels: list[Any]
    estimator: str
    event: int


@dataclass(frozen=True)
class Rate:
    """A share of counts that is undefined for a class with none of either count."""

    name: str
    title: str
    counts: tuple[str, str]
    lacking: str
    instead: tuple[str, str]

    def of_each(self, each: OneAgainstRest, setting: Setting) -> Floats:
        part, rest = (getattr(each, count) for count in self.counts)
        rates = ratio(part, part + rest)
        undefined = np.flatnonzero(np.isnan(rates))
        if setting.estimator == "binary":
            undefined = undefined[undefined == setting.event]
        if len(undefined):
            self._warn(undefined, getattr(each, self.instead[0]), setting)
        return ratio(part.sum(), (part + rest).sum()).reshape(1) if setting.estimator == "micro" else rates

    def __call__(self, counts: Ints, setting: Setting) -> float:
        each = OneAgainstRest.of(counts)
        return _average(self.of_each(each, setting), each, setting)

    def _warn(self, undefined: Ints, occurred: Ints, setting: Setting) -> None:
        zero = f"(i.e. `{' + '.join(_COUNT_NAMES[count] for count in self.counts)} = 0`)"
        if setting.estimator == "binary":
            kind = "binary"
            cause, result = f"no {self.lacking} were detected", "`NA` will be returned"
        else:
            kind, cause = "multiclass", f"some levels had no {self.lacking}"
            result = "those levels will be removed from the averaged result"
        numbers = ", ".join(
            f"'{level_label(setting.levels[place])}': {occurred[place]}" for place in undefined
        )
        warn(
            f"While computing {kind} `{self.name}()`, {cause} {zero}. "
            f"{self.title} is undefined in this case, and {result}. Note that the following number of "
            f"{self.instead[1]} actually occurred for each problematic event level: {numbers}"
        )


_COUNT_NAMES = {"tp": "true_positive", "fn": "false_negative", "fp": "false_positive", "tn": "true_negative"}

sens = Rate("sens", "Sensitivity", ("tp", "fn"), "true events", ("fp", "predicted events"))
recall = Rate("recall", "Recall", ("tp", "fn"), "true events", ("fp", "predicted events"))
spec = Rate("spec", "Specificity", ("tn", "fp"), "true negatives", ("fn", "predicted negatives"))
precision = Rate("precision", "Precision", ("tp", "fp"), "predicted events", ("fn", "true events"))


def _average(values: Floats, each: OneAgainstRest, setting: Setting) -> float:
    if setting.estimator == "binary":
        return float(values[setting.event])
    weights = each.tp + each.fn if setting.estimator == "macro_weighted" else np.ones(len(values))
    defined = ~np.isnan(values)
    return float(ratio(values[defined] @ weights[defined], weights[defined].sum()))


def f_meas(counts: Ints, setting: Setting, beta: float = 1) -> float:
    each = OneAgainstRest.of(counts)
    precisions, recalls = precision.of_each(each, setting), recall.of_each(each, setting)
    return _average(
        np.where(precisions + recalls == 0, 0, f_measure(precisions, recalls, beta)), each, setting
    )


def accuracy(counts: Ints, setting: Setting) -> float:
    return float(ratio(counts.trace(), counts.sum()))


def kap(counts: Ints, setting: Setting) -> float:
    return kappa(counts)
