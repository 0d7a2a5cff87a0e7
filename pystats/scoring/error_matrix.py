"""The error matrix of a classifier, and how it fares against always guessing the commonest class."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Ints
from pystats.base.factors import level_label
from pystats.base.hints import listing
from pystats.base.inputs import Values
from pystats.base.printout import Printout
from pystats.errors import ArgumentError, DataError
from pystats.scoring.layout import Report, left_out, percent
from pystats.scoring.matching import NAME_THE_CLASSES, match, position_of, positions
from pystats.scoring.ranking import Ranking
from pystats.scoring.rates import OneAgainstRest, ratio
from pystats.scoring.tally import tally
from pystats.stats.columns import label_key


@dataclass(frozen=True, eq=False, repr=False)
class ErrorMatrix(Printout):
    """Counts of actual (rows) against predicted (columns), and the rates that follow from them.

    With more than two classes, `tp`, `sensitivity` and the like set `positive` against the rest.
    """

    table: pd.DataFrame
    positive: Any
    n_missing: int

    @property
    def _counts(self) -> Ints:
        return self.table.to_numpy()

    @property
    def n(self) -> int:
        """The number of rows counted."""
        return int(self._counts.sum())

    @property
    def n_correct(self) -> int:
        return int(self._counts.trace())

    @property
    def accuracy(self) -> float:
        return self.n_correct / self.n

    @property
    def error_rate(self) -> float:
        return (self.n - self.n_correct) / self.n

    @property
    def base_class(self) -> Any:
        """The commonest actual class."""
        return self.table.index.tolist()[int(self._counts.sum(axis=1).argmax())]

    @property
    def base_accuracy(self) -> float:
        """The accuracy of always guessing `base_class`."""
        return self._base_correct / self.n

    @property
    def _base_correct(self) -> int:
        return int(self._counts.sum(axis=1).max())

    @property
    def by_class(self) -> pd.DataFrame:
        """Each class's rows and rates, taking it as positive against the rest."""
        each = OneAgainstRest.of(self._counts)
        columns = {
            "n": each.tp + each.fn,
            "error_rate": ratio(each.fn, each.tp + each.fn),
            "sensitivity": each.sensitivity,
            "specificity": each.specificity,
            "precision": each.precision,
        }
        return pd.DataFrame(columns, index=self.table.index)

    def _of_positive(self, field: str) -> Any:
        if self.positive is None:
            raise ArgumentError(
                f"With {len(self.table)} classes, {field} needs a positive class. "
                "Pass positive= to error_matrix, or see .by_class."
            )
        place = self.table.index.tolist().index(self.positive)
        return getattr(OneAgainstRest.of(self._counts), field)[place]

    @property
    def tn(self) -> int:
        return int(self._of_positive("tn"))

    @property
    def fn(self) -> int:
        return int(self._of_positive("fn"))

    @property
    def fp(self) -> int:
        return int(self._of_positive("fp"))

    @property
    def tp(self) -> int:
        return int(self._of_positive("tp"))

    @property
    def sensitivity(self) -> float:
        """The share of actual positives that are predicted positive."""
        return float(self._of_positive("sensitivity"))

    @property
    def specificity(self) -> float:
        """The share of actual negatives that are predicted negative."""
        return float(self._of_positive("specificity"))

    @property
    def precision(self) -> float:
        """The share of predicted positives that are actually positive."""
        return float(self._of_positive("precision"))

    @property
    def verdict(self) -> str:
        """One plain line on whether the model beats the base case."""
        errors, base_errors = self.n - self.n_correct, self.n - self._base_correct
        made = f"{errors:,} error{'s' * (errors != 1)}"
        if errors == base_errors:
            return f"The model only ties the base case: {made} each."
        outcome = "beats" if errors < base_errors else "loses to"
        return f"The model {outcome} the base case: {made} against {base_errors:,}."

    def _report(self) -> Report:
        names = [level_label(label) for label in self.table.index]
        rows = [
            [name, *(f"{count:,}" for count in [*counts, counts.sum()]), percent(error)]
            for name, counts, error in zip(names, self._counts, self.by_class["error_rate"], strict=True)
        ]
        totals = (f"{count:,}" for count in [*self._counts.sum(axis=0), self.n])
        rows.append(["Total", *totals, percent(self.error_rate)])

        def share(name: str, part: int, whole: int, what: str) -> tuple[str, str, str]:
            return name, percent(part / whole if whole else np.nan), f"{part:,} of {whole:,} {what}"

        figures = [
            share("Accuracy", self.n_correct, self.n, "right"),
            share("Overall error", self.n - self.n_correct, self.n, "wrong"),
        ]
        title = f"Error matrix ({len(names)} classes)"
        if self.positive is not None:
            title = f"Error matrix (positive class: {level_label(self.positive)})"
            figures += [
                share("Sensitivity", self.tp, self.tp + self.fn, "actual positives found"),
                share("Specificity", self.tn, self.tn + self.fp, "actual negatives found"),
                share("Precision", self.tp, self.tp + self.fp, "predicted positives right"),
            ]
        guess = f"right by always guessing {level_label(self.base_class)}"
        figures.append(share("Base case", self._base_correct, self.n, guess))
        notes = [self.verdict, *left_out(self.n_missing)]
        return Report(title, ["Actual", *names, "Total", "Error"], rows, figures, notes, over="Predicted")

    def __str__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        return self._report().html()


def _refuse_reversed(counts: Ints, classes: list[Any]) -> None:
    """Nothing says which class 1 stands for, so estimates far worse than chance are likely for the other."""
    controls, cases = (np.cumsum([0, *row]) for row in counts)
    if cases[-1] and controls[-1] and Ranking(np.array([0.0, 1.0]), cases, controls).is_clearly_reversed:
        raise ArgumentError(
            f"If an estimate of 1 means {listing(classes[1:])}, the estimates are clearly worse than chance, "
            f"so it may mean {listing(classes[:1])}. {NAME_THE_CLASSES}"
        )


@public
def error_matrix(truth: Values, estimate: Values, positive: Hashable | None = None) -> ErrorMatrix:
    """Count actual classes against predicted ones, and work out the usual rates.

    Rows with a missing value are left out, and the printout says how many. Both columns may be Dask Series.

    Parameters
    ----------
    truth
        Each row's actual class.
    estimate
        Each row's predicted class. Or 0 and 1, where 1 is the truth's second level, which `glm` models.
    positive
        The positive class. By default the truth's second level.

    Returns
    -------
    ErrorMatrix
        It prints the table and its rates, and has each, such as `accuracy`, as an attribute.

    Notes
    -----
    In R: `table(truth, estimate)`, with the rates worked out by hand.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.error_matrix([0, 0, 1, 1], [0, 1, 1, 1]).accuracy
    0.75
    """
    raw = tally(truth, estimate)
    if not raw.counts.any():
        raise DataError("No row has both a truth and an estimate.")
    matching = match(raw.truth, raw.estimate, raw.model_classes, positive)
    classes = matching.classes
    counts = np.zeros((len(classes), len(classes)), dtype=np.int64)
    rows, columns = (
        positions(raw.truth.levels, matching.truth),
        positions(raw.estimate.levels, matching.estimate),
    )
    np.add.at(counts, np.ix_(rows, columns), raw.counts)
    is_code = not set(map(label_key, raw.estimate.levels)) <= set(map(label_key, classes))
    if is_code and positive is None and raw.model_classes is None:
        _refuse_reversed(counts, classes)
    table = pd.DataFrame(counts, pd.Index(classes, name="Actual"), pd.Index(classes, name="Predicted"))
    if positive is not None:
        positive = classes[position_of(positive, classes)]
    elif len(classes) == 2:
        positive = classes[1]
    return ErrorMatrix(table, positive, raw.rows - int(counts.sum()))
