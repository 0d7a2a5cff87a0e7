"""New rows, encoded as the training rows were."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools, Floats
from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.design import Design, Variable
from pystats.formula.evaluate import Evaluator
from pystats.formula.frame import RowOptions, row_argument, total_offset
from pystats.formula.matrix import ModelMatrix
from pystats.formula.syntax import Call, walk
from pystats.formula.values import Factor, Matrix, Numeric, Value, as_labelled, is_missing


@dataclass(frozen=True, eq=False)
class NewRows:
    matrix: ModelMatrix
    """A missing number is NaN in it; a row with a missing level has the first level, and is flagged below."""
    offset: Floats | None
    lacks_level: Bools | None
    gaps: Mapping[int, Bools] = field(default_factory=dict)
    """The same rows, by variable."""
    values: Mapping[int, Value] = field(default_factory=dict)
    """Each predictor as it came, with the training levels."""


def encode_new(design: Design, data: pd.DataFrame, options: RowOptions, partial: bool = False) -> NewRows:
    if options.offset is not None and not isinstance(options.offset, str):
        raise ArgumentError(
            "The model's offset was an array, which belongs to the training rows. "
            "To predict new data, put offset(...) in the formula and fit again."
        )
    terms = design.terms
    evaluator = Evaluator(data, options.env, what="new data", partial=partial)
    values: dict[int, Value] = {}
    gaps, raw = {}, {}
    for place in range(1, len(terms.variables)):
        variable = design.variables[place]
        given = _repeated(design, place, evaluator)
        value = raw[place] = conform(given, variable, terms.variable_labels[place], place in terms.used)
        if variable.kind != "numeric" and place in terms.used and (gap := is_missing(value)).any():
            gaps[place] = gap
            value = Factor(np.where(gap, 0, _level_numbers(value)).astype(np.intp), variable.levels)
        values[place] = value
    offset = total_offset(
        [
            *(values[place] for place in terms.offsets),
            row_argument("offset", options, evaluator, design.learned),
        ]
    )
    evaluator.refuse_other_units(design.learned.units)
    if evaluator.whole_column:
        raise DataError(
            f"{listing(evaluator.whole_column)} depends on the whole training column, which this model does not "
            "remember, and would mean something else on new data. Compute it as a column, and fit again."
        )
    nodes = [*terms.variables[1:], options.expression("offset", data.columns)]
    repeats = [repeat for node, repeat in design.learned.repeats.items() if node in nodes]
    if forgotten := dict.fromkeys(call for repeat in repeats for call in repeat.forgotten):
        warn(
            f"These predictions keep what {', '.join(forgotten)} was in training. "
            "R computes it afresh on the new data, so R's predictions differ."
        )
    return NewRows(
        design.matrix(values, len(data)),
        offset,
        np.logical_or.reduce(list(gaps.values())) if gaps else None,
        gaps,
        raw,
    )


def _repeated(design: Design, place: int, evaluator: Evaluator) -> Value:
    """A variable as training computed it. A level that training lacked must not pass for a missing value."""
    written = design.terms.variables[place]
    repeat = design.learned.repeat(written)
    for call in walk(repeat) if repeat is not written else ():
        if isinstance(call, Call) and call.function in ("factor", "ordered") and call not in walk(written):
            given = as_labelled(evaluator.column(call.operands[0]))
            if new := given.take(is_missing(evaluator.column(call))).seen():
                label = design.terms.variable_labels[place]
                raise DataError(f"{label} has new levels that the model never saw: {listing(new)}.")
    return evaluator.column(repeat)


def response_on(design: Design, data: pd.DataFrame, env: Mapping[str, Any]) -> Value:
    """The response of new rows, computed as it was in training."""
    return Evaluator(data, env, what="new data").column(design.learned.repeat(design.terms.variables[0]))


def _level_numbers(value: Value) -> np.ndarray:
    return value.codes if isinstance(value, Factor) else value.values


def conform(value: Value, variable: Variable, label: str, used: bool = True) -> Value:
    """The value with the training levels, or an error where R gives one."""
    trained = {"numeric": "numbers", "logical": "logicals"}.get(variable.kind, "text or a factor")
    given = "text or a factor" if isinstance(value, Factor) else "numbers"
    if isinstance(value, Numeric) and value.kind == "logical":
        given = "logicals"
    if given != trained:
        if not is_missing(value).all():
            cure = f" Its levels are {listing(variable.levels)}: pass those as text, or use ps.factor."
            raise DataError(
                f"{label} held {trained} in training, but holds {given} in the new data."
                + (cure if variable.kind in ("factor", "ordered") else "")
            )
        # A column with no values has no type of its own in pandas.
        if variable.kind in ("numeric", "logical"):
            return Numeric(np.full(len(value), np.nan))
        return Factor(np.full(len(value), -1), variable.levels)
    if isinstance(value, Matrix) and len(value.names) != len(variable.headings):
        raise DataError(
            f"{label} has {len(value.names)} columns in the new data, but had {len(variable.headings)}."
        )
    if not isinstance(value, Factor) or not variable.levels:
        return value
    known = set(variable.levels)
    if not known.issuperset(value.levels) and (
        new := [level for level in value.seen() if level not in known]
    ):
        cure = nearest(new[0], variable.levels[:1000]) or f" It knows {listing(variable.levels)}."
        if not used:
            cure = " R checks even a column that the formula subtracts: drop it from the data before fitting."
        raise DataError(f"{label} has new levels that the model never saw: {listing(new)}.{cure}")
    return value.with_levels(variable.levels)
