"""The one or two samples that a test of location takes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.factors import level_label
from pystats.base.frames import as_frame
from pystats.base.hints import listing
from pystats.errors import ArgumentError, DataError, FormulaError
from pystats.formula.values import Factor, numbers
from pystats.stats.columns import as_column, numbers_in
from pystats.stats.columns import paired as paired_columns
from pystats.stats.tests.result import data_name
from pystats.stats.variables import formula_variables, grouping


@dataclass(frozen=True, eq=False)
class Samples:
    values: list[Floats]
    """With no missing value. Pairs are one sample of differences."""
    name: str
    groups: tuple[str, ...] = ()


def samples_of(x: Any, y: Any, data: Any, subset: Any, paired: bool) -> Samples:
    if isinstance(x, str):
        if (y is None) == (data is None):
            raise ArgumentError('A formula needs its table, as in ("y ~ group", data).')
        if paired:
            raise ArgumentError(
                "A formula does not say which rows are pairs. Pass the two columns as x and y."
            )
        return _from_formula(x, y if data is None else data, subset)
    if data is not None or subset is not None:
        raise ArgumentError('data and subset go with a formula, such as "y ~ group".')
    if paired and y is None:
        raise ArgumentError("A paired test needs both x and y.")
    given = {"x": x} if y is None else {"x": x, "y": y}
    columns = paired_columns(**given) if paired else [as_column(each, name) for name, each in given.items()]
    values = [numbers_in(column, name) for name, column in zip(given, columns, strict=True)]
    values = [values[0] - values[1]] if paired else values
    return Samples(_known(values), " and ".join(data_name(each, name) for name, each in given.items()))


def _known(samples: list[Floats]) -> list[Floats]:
    return [values[~np.isnan(values)] if np.isnan(values.sum()) else values for values in samples]


def _from_formula(formula: str, data: Any, subset: Any) -> Samples:
    response, variables = formula_variables(formula, as_frame(data), subset)
    if response is None or len(variables) > 1:
        raise FormulaError(f'The formula must be like "y ~ group" or "y ~ 1", not {formula!r}.')
    label, value = response
    if isinstance(value, Factor):
        raise DataError(
            f"{label} must hold numbers, not {listing(value.levels, 3)}. The groups go after the ~."
        )
    values = numbers(value)
    if not variables:
        return Samples(_known([values]), label)
    ((by, groups),) = variables.items()
    known = ~np.isnan(values)
    coded, values = grouping(groups.take(known), drop_unused=True), values[known]
    if len(coded.levels) != 2:
        raise DataError(f"{by} must have exactly two groups, but has {listing(coded.levels) or 'none'}.")
    parts = [values[coded.codes == code] for code in (0, 1)]
    return Samples(parts, f"{label} by {by}", tuple(map(level_label, coded.levels)))
