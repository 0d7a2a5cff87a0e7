"""Folds as numbers, encoded as tune does it: the columns are made first, and the model sees only them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools, Floats, Ints
from pystats.base.hints import listing
from pystats.errors import warn
from pystats.formula.design import Design
from pystats.formula.evaluate import Evaluator
from pystats.formula.frame import CompleteRows, ModelFrame, RowOptions, total_offset
from pystats.formula.learn import learn_design
from pystats.formula.matrix import ModelMatrix
from pystats.formula.newdata import encode_new, response_on
from pystats.formula.syntax import Name
from pystats.formula.terms import Terms
from pystats.formula.values import Factor, Numeric, Value, is_missing
from pystats.resample import Split
from pystats.validation.folds import keeps_levels


@dataclass(frozen=True, eq=False)
class Rows:
    matrix: ModelMatrix
    offset: Floats | None
    outcome: Value
    predictable: Bools
    """The rows with no missing predictor."""
    design: Design
    values: tuple[Value, ...] = ()
    """The formula's variables, for rows that may be fitted."""

    def take(self, rows: Ints) -> "Rows":
        offset = None if self.offset is None else self.offset[rows]
        values = tuple(value.take(rows) for value in self.values)
        return Rows(
            self.matrix.take(rows),
            offset,
            self.outcome.take(rows),
            self.predictable[rows],
            self.design,
            values,
        )

    @property
    def frame(self) -> ModelFrame:
        rows = CompleteRows(self.values, None, self.offset, None, np.empty(0, np.intp))
        return ModelFrame(self.design, rows, pd.RangeIndex(self.matrix.rows))

    @cached_property
    def complete(self) -> Bools:
        return self.predictable & ~is_missing(self.outcome)


@dataclass(frozen=True, eq=False)
class Encoding:
    """One table's design, and all its rows under it."""

    data: pd.DataFrame
    design: Design
    rows: Rows
    learned_levels: list[Factor]
    """The variables whose levels are those that the rows happen to hold. A categorical keeps all of its own."""

    @cached_property
    def classes(self) -> Ints:
        """The places of the outcome's levels that some complete row has."""
        assert isinstance(self.rows.outcome, Factor)
        return np.bincount(self.rows.outcome.codes[self.rows.complete]).nonzero()[0]

    def fold(self, split: Split) -> tuple[Rows, Rows]:
        """The complete rows to fit to, and all the rows to assess."""
        if not self.design.learned.whole_column and keeps_levels(self.learned_levels, split.in_id):
            return self._complete(split.in_id), self.rows.take(split.out_id)
        own = encode(self.design.terms, self.data.take(split.in_id), self.rows.outcome.take(split.in_id))
        assessed = own._new_rows(self.data.take(split.out_id), self.rows.outcome.take(split.out_id))
        return own._complete(np.arange(len(split.in_id))), assessed

    def _complete(self, rows: Ints) -> Rows:
        return self.rows.take(rows[self.rows.complete[rows]])

    def _new_rows(self, data: pd.DataFrame, outcome: Value) -> Rows:
        terms = self.design.terms
        for place, (node, variable) in enumerate(zip(terms.variables, self.design.variables, strict=True)):
            if place and isinstance(node, Name) and variable.kind == "factor":
                data = _without_novel_levels(data, node.name, list(variable.levels), place in terms.used)
        if not isinstance(outcome, Factor):
            outcome = response_on(self.design, data, {})
        new = encode_new(self.design, data, RowOptions())
        gaps = np.isnan(new.matrix.times(np.ones(new.matrix.width)))
        predictable = ~(gaps if new.lacks_level is None else gaps | new.lacks_level)
        return Rows(new.matrix, new.offset, outcome, predictable, self.design)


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
            values[place] = replace(value, values=np.nan_to_num(value.values))
    offset = total_offset([values[place] for place in terms.offsets])
    outcome = outcome if isinstance(outcome, Factor) else values[0]
    return Encoding(
        data,
        design,
        Rows(design.matrix(values, len(data)), offset, outcome, ~gaps, design, tuple(values)),
        learned,
    )
