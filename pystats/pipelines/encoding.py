"""Folds as numbers, encoded as tune does it: the columns are made first, and the model sees only them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools, Ints
from pystats.base.hints import listing
from pystats.errors import DataError, warn
from pystats.formula.design import Design
from pystats.formula.evaluate import Evaluator
from pystats.formula.frame import CompleteRows, ModelFrame, RowOptions, total_offset
from pystats.formula.learn import learn_design
from pystats.formula.matrix import ModelMatrix
from pystats.formula.newdata import NewRows, encode_new, response_on
from pystats.formula.syntax import Name
from pystats.formula.terms import Terms
from pystats.formula.values import Factor, Numeric, Value, is_missing, keeps_levels
from pystats.resample.split import Split


@dataclass(frozen=True, eq=False)
class Encoding:
    """One table's design, and all its rows under it."""

    data: pd.DataFrame
    design: Design
    rows: CompleteRows
    """A missing level stands as the first."""
    predictable: Bools
    """The rows with no missing predictor."""
    learned_levels: list[Factor]
    """The variables whose levels are those that the rows happen to hold. A categorical keeps all of its own."""

    @cached_property
    def _matrix(self) -> ModelMatrix:
        return self.design.matrix(self.rows.values, len(self.rows))

    @cached_property
    def _complete(self) -> Bools:
        return self.predictable & ~is_missing(self.rows.values[0])

    def fold(self, split: Split) -> tuple[ModelFrame, NewRows, Value]:
        """The complete rows to fit to; all the rows to assess, and their outcome."""
        outcome, held_out = self.rows.values[0], split.out_id
        if not self.design.learned.whole_column and keeps_levels(self.learned_levels, split.in_id):
            offset = None if self.rows.offset is None else self.rows.offset[held_out]
            assessed = NewRows(self._matrix.take(held_out), offset, ~self.predictable[held_out])
            return self._frame(split.in_id), assessed, outcome.take(held_out)
        own = encode(self.design.terms, self.data.take(split.in_id), outcome.take(split.in_id))
        data = self.data.take(held_out)
        truth = outcome.take(held_out) if isinstance(outcome, Factor) else response_on(own.design, data, {})
        return own._frame(np.arange(len(split.in_id))), own._new_rows(data), truth

    def _frame(self, places: Ints) -> ModelFrame:
        rows = self.rows.take(places[self._complete[places]])
        if not len(rows):
            raise DataError("No complete row is left to fit to.")
        if isinstance(outcome := rows.values[0], Factor):
            rows = replace(rows, values=(outcome.with_levels(outcome.seen()), *rows.values[1:]))
        return ModelFrame(self.design, rows, self.data.index)

    def _new_rows(self, data: pd.DataFrame) -> NewRows:
        terms = self.design.terms
        for place, (node, variable) in enumerate(zip(terms.variables, self.design.variables, strict=True)):
            if place and isinstance(node, Name) and variable.kind == "factor":
                data = _without_novel_levels(data, node.name, list(variable.levels), place in terms.used)
        return encode_new(self.design, data, RowOptions())


def _without_novel_levels(data: pd.DataFrame, name: str, known: list[str], used: bool) -> pd.DataFrame:
    data = data.rename(columns=str)
    column = data[name]
    if isinstance(column.dtype, pd.CategoricalDtype):
        return data
    novel = column.notna() & ~column.isin(known)
    if used and novel.any():
        warn(
            f"Novel level found in column {name!r}: {listing(column[novel].unique())}. "
            "Those rows have no prediction, and the metrics leave them out."
        )
    return data.assign(**{name: column.mask(novel)})


def encode(terms: Terms, data: pd.DataFrame, outcome: Value) -> Encoding:
    """`outcome` is used as it is where it holds classes, so that every fold has the same ones."""
    evaluator = Evaluator(data, {})
    values = [evaluator.column(node) for node in terms.variables]
    declared = {
        place
        for place, (node, value) in enumerate(zip(terms.variables, values, strict=True))
        if isinstance(node, Name) and isinstance(value, Factor) and value.kind != "text"
    }
    samples = [
        replace(value, codes=np.arange(len(value.levels)))
        if isinstance(value, Factor) and place in declared
        else value
        for place, value in enumerate(values)
    ]
    design = learn_design(terms, samples, evaluator.learned, len(data))[0]
    gaps = np.zeros(len(data), dtype=bool)
    learned = []
    for place in (*terms.used, *terms.offsets):
        value, missing = values[place], is_missing(values[place])
        gaps |= missing
        if isinstance(value, Factor):
            value = value.with_levels(design.variables[place].levels)
            if place not in declared:
                learned.append(value)
            values[place] = replace(value, codes=np.maximum(value.codes, 0))
        elif isinstance(value, Numeric) and value.kind == "logical":
            values[place] = Numeric(np.nan_to_num(value.values), "logical")
    offset = total_offset([values[place] for place in terms.offsets])
    if isinstance(outcome, Factor):
        values[0] = outcome
    return Encoding(
        data, design, CompleteRows(tuple(values), None, offset, None, np.arange(0)), ~gaps, learned
    )
