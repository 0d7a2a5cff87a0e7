"""The variables of a formula that describes a table or a test, rather than a model."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.positions import is_positions
from pystats.errors import FormulaError
from pystats.formula.evaluate import Evaluator
from pystats.formula.frame import RowOptions, row_argument
from pystats.formula.terms import terms_of
from pystats.formula.values import Value, as_factor
from pystats.stats.columns import Coded


def formula_variables(
    formula: str, data: pd.DataFrame, subset: Any
) -> tuple[tuple[str, Value] | None, dict[str, Value]]:
    """Any response with its label, and the variables on the right by theirs, on the chosen rows."""
    terms, evaluator = terms_of(formula, data.columns), Evaluator(data, {})
    if any(len(term) > 1 for term in terms.members):
        raise FormulaError(f"Join the variables of {formula!r} with +. Interactions are not allowed here.")
    has_response = terms.formula.response is not None
    places = [0, *sorted(terms.used)] if has_response else sorted(terms.used)
    values = [
        (terms.variable_labels[place].strip("`"), evaluator.column(terms.variables[place]))
        for place in places
    ]
    if (chosen := row_argument("subset", RowOptions(subset=subset), evaluator)) is not None:
        rows = np.asarray(subset) if is_positions(subset) else np.flatnonzero(chosen.values == 1)
        values = [(label, value.take(rows)) for label, value in values]
    return (values[0], dict(values[1:])) if has_response else (None, dict(values))


def grouping(value: Value, drop_unused: bool) -> Coded:
    factor = as_factor(value)
    factor = factor.with_levels(factor.seen()) if drop_unused else factor
    return Coded(factor.codes, list(factor.originals or factor.levels), declared=True)
