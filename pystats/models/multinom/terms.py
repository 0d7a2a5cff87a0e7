"""A `multinom` refitted with some terms more or fewer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools, Floats
from pystats.base.hints import choice
from pystats.base.progress import progress
from pystats.errors import ArgumentError, ConvergenceWarning, DataError, warn
from pystats.model.single_terms import Columns, candidates
from pystats.model.term_tests import likelihood_ratio_table, nested_columns
from pystats.models.multinom.fit import MultinomFit
from pystats.models.multinom.newton import Choices, newton
from pystats.stats.tails import chi_squared_tail


def criterion(fit: MultinomFit, k: float) -> float:
    return fit.deviance + k * fit.parameters


def _refit(fit: MultinomFit, choices: Choices, columns: Bools) -> tuple[float, int]:
    """The deviance and the count of parameters."""
    if not columns.any():
        return 2 * choices.total * float(np.log(choices.classes)), 0
    smaller = replace(choices, matrix=choices.matrix.select(columns))
    found = newton(smaller, fit.request.settings.maxit)
    if not found.converged:
        warn("A refit of the multinom did not converge. Raise maxit.", ConvergenceWarning)
    return found.deviance, smaller.columns.rank * (choices.classes - 1)


def _table(fit: MultinomFit, choices: Choices, variants: Iterable[Bools], test: str, k: float) -> Columns:
    tested = choice("test", test, ("none", "Chisq", "LRT")) != "none"
    refits = [_refit(fit, choices, columns) for columns in progress(variants, "Refitting")]
    deviances, counts = np.array([(fit.deviance, fit.parameters), *refits]).T
    table: dict[str, Floats] = {"Df": counts, "AIC": deviances + k * counts}
    if tested:
        table["LRT"] = np.append(np.nan, np.abs(deviances[1:] - fit.deviance))
        table["Pr(>Chi)"] = chi_squared_tail(table["LRT"], np.abs(counts - fit.parameters))
    return table


def without_terms(fit: MultinomFit, labels: Sequence[str], test: str, k: float) -> Columns:
    design = fit.design
    return _table(
        fit, fit.choices, (design.assign != design.terms.labels.index(label) + 1 for label in labels), test, k
    )


def with_terms(fit: MultinomFit, labels: Sequence[str], test: str, k: float) -> Columns:
    frame, _, variants = candidates(fit, labels)
    if not frame.rows.are_at(fit.frame.rows.kept):
        raise DataError(
            "The new terms have missing values, so their models would have other rows. Drop those rows first."
        )
    return _table(fit, replace(fit.choices, matrix=frame.matrix), variants.values(), test, k)


def term_tests(fit: MultinomFit, type: int, test_statistic: Any) -> pd.DataFrame:
    if test_statistic not in (None, "LR"):
        raise ArgumentError(
            "The terms of a multinom have only likelihood-ratio tests. Leave test_statistic out."
        )
    pairs = nested_columns(fit.design, type)
    return likelihood_ratio_table(fit, type, pairs, lambda columns: _refit(fit, fit.choices, columns))
