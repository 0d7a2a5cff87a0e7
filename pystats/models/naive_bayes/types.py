"""A fitted `naive_bayes`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.base.hints import choice, listing
from pystats.base.numbers import format_numbers
from pystats.base.threads import join_over
from pystats.errors import ArgumentError
from pystats.formula.newdata import NewRows
from pystats.formula.syntax import Name
from pystats.formula.values import Factor, Value, numbers
from pystats.model.columns import new_columns
from pystats.model.learner import Learner, labelled
from pystats.model.model import RObjectCode
from pystats.model.probabilities import from_log_scores
from pystats.printing.frames import NumberFrame
from pystats.printing.grids import matrix_lines
from pystats.rng.arguments import number
from pystats.stats.counts import Counts

_BLOCK_ROWS = 20_000
# Below the first log a density loses digits, and beyond the second distance R's dnorm is zero.
_FAINT, _FARTHEST = -700.0, 38.56804


def codes_of(value: Value) -> Ints:
    """A factor's or a logical's levels, with -1 where missing."""
    return value.codes if isinstance(value, Factor) else np.nan_to_num(value.values, nan=-1).astype(np.intp)


@dataclass(frozen=True, eq=False, repr=False)
class NaiveBayes(Learner):
    """A naive Bayes classifier, from `naive_bayes`."""

    classes: list[Any]
    sizes: Ints
    cells: list[Floats]
    """For each term, a row for each class: its mean and standard deviation, or its levels' probabilities."""
    threshold: float = 0.001
    eps: float = 0.0

    @property
    def needs_complete_rows(self) -> bool:
        return False

    @property
    def nobs(self) -> int:
        return int(self.sizes.sum())

    @property
    def apriori(self) -> Any:
        return Counts(self.sizes, [pd.Index(self.classes, name="Y")]).as_table()

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        found: dict[str, pd.DataFrame] = {}
        for (place,), cells in zip(self.design.terms.members, self.cells, strict=True):
            found[self.design.terms.plain_label(place)] = NumberFrame(
                cells, self.classes, list(self.design.variables[place].levels or ("mean", "sd")), copy=True
            )
        return found

    def _floored(self, values: Floats) -> Floats:
        return np.where(values <= self.eps, self.threshold, values)

    def _log_chances(self, value: Value, cells: Floats, is_number: bool) -> Floats:
        """A row for each class. A missing value counts for nothing."""
        if not is_number:
            return np.asarray(
                np.log(np.column_stack([self._floored(cells), np.ones(len(cells))]))[:, codes_of(value)]
            )
        x, spread = numbers(value), self._floored(cells[:, 1:])
        z = x - cells[:, :1]
        z /= spread
        logs: Floats = np.square(z)
        logs *= -0.5
        logs -= np.log(spread * np.sqrt(2 * np.pi))
        floor = max(_FAINT, np.log(self.eps))
        if not logs.min(initial=0) > floor or max(z.max(initial=0), -z.min(initial=0)) > _FARTHEST:
            is_far = np.abs(z) > _FARTHEST
            faint = is_far | (logs <= floor)
            logs[faint] = np.log(self._floored(np.where(is_far[faint], 0, np.exp(logs[faint]))))
            logs[:, np.isnan(x)] = 0
        return logs

    def block_means(self, rows: NewRows) -> Floats:
        def of_block(start: int) -> Floats:
            part: Any = slice(start, start + _BLOCK_ROWS)
            scores: Any = np.log(self.sizes)[:, None]
            for (place,), cells in zip(self.design.terms.members, self.cells, strict=True):
                scores = scores + self._log_chances(
                    rows.values[place].take(part), cells, not self.design.variables[place].levels
                )
            return from_log_scores(scores)

        return np.asarray(join_over(range(0, max(rows.matrix.rows, 1), _BLOCK_ROWS), of_block))

    def as_asked(self, **options: Any) -> "NaiveBayes":
        asked = {name: number(name, options[name]) for name in ("threshold", "eps") if name in options}
        if min(asked.values(), default=0) < 0:
            raise ArgumentError("threshold and eps cannot be negative.")
        changed = self.but(**asked)
        vars(changed).pop("fitted_means", None)
        return self if all(getattr(self, name) == value for name, value in asked.items()) else changed

    @property
    def referee_options(self) -> dict[str, Any]:
        return {"threshold": self.threshold, "eps": self.eps}

    @public
    def predict(
        self, newdata: Any = None, type: str | None = None, threshold: float = 0.001, eps: float = 0.0
    ) -> Any:
        """The "class", or the "raw" probabilities. A probability of at most `eps` counts as `threshold`."""
        wanted, table = (
            choice("type", type or "class", ("class", "raw", "prob")),
            new_columns(self.design, newdata),
        )
        return self.classified(self.as_asked(threshold=threshold, eps=eps).row_means(table), table, wanted)

    def key_figures(self) -> "dict[str, pd.Series[float]]":
        cells = [labelled(table, [name], self.classes, list(table)) for name, table in self.tables.items()]
        return {"Rows": labelled(self.sizes, self.classes), "Table": pd.concat(cells)}

    def stored_numbers(self) -> dict[str, Any]:
        return {
            "settings": self.request.settings.arguments(),
            "sizes": self.sizes,
            "cells": np.concatenate(self.cells, axis=None),
        }

    def r_object_code(self) -> RObjectCode:
        terms = self.design.terms
        if computed := [
            terms.variable_labels[at] for (at,) in terms.members if not isinstance(terms.variables[at], Name)
        ]:
            raise ArgumentError(
                f"R's naiveBayes would ignore {listing(computed)} when it predicts. Compute it as a column first."
            )
        return super().r_object_code()

    def __str__(self) -> str:
        labels = list(map(level_label, self.classes))
        lines = [
            "\nNaive Bayes Classifier for Discrete Predictors\n",
            "Call:\nnaiveBayes.default(x = X, y = Y, laplace = laplace)\n",
            f"A-priori probabilities:\n{self.apriori / self.nobs!r}\n",
            "Conditional probabilities:",
        ]
        for (place,), (name, table) in zip(self.design.terms.members, self.tables.items(), strict=True):
            if self.design.variables[place].levels:
                lines.append(
                    str(Counts(table.to_numpy(), [table.index.rename("Y"), table.columns.rename(name)]))
                )
            else:
                lines += matrix_lines(
                    list(map(format_numbers, table.to_numpy().T)), labels, ["[,1]", "[,2]"], ("Y", name)
                )
            lines.append("")
        return "\n".join(lines)
