"""R's model frame: the formula's variables on the rows that a model uses."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools, Floats, Ints
from pystats.base.hints import listing
from pystats.base.missing import keeping_missing
from pystats.base.positions import is_positions, mask_of
from pystats.base.threads import in_order
from pystats.errors import ArgumentError, DataError
from pystats.formula.columns import value_of
from pystats.formula.contrasts import Contrasts
from pystats.formula.design import Design
from pystats.formula.evaluate import Evaluator, aligned
from pystats.formula.learn import learn_design
from pystats.formula.matrix import ModelMatrix
from pystats.formula.parser import parse_expression
from pystats.formula.repeats import Learned
from pystats.formula.syntax import Name, Node
from pystats.formula.terms import Terms
from pystats.formula.values import (
    Factor,
    Numeric,
    Value,
    ValueProblem,
    as_stored,
    is_missing,
    logical,
    numbers,
    picked,
)

_COPIED_CELLS = 1_000_000
_THREADED_ROWS = 400_000


@dataclass(frozen=True, eq=False)
class RowOptions:
    """The arguments that choose, weigh and encode rows. Each of the first three is an array, R text or None."""

    weights: Any = None
    subset: Any = None
    offset: Any = None
    na_action: str = "omit"
    env: Mapping[str, Any] = field(default_factory=dict)
    contrasts: Contrasts = field(default_factory=Contrasts)

    def expression(self, argument: str, columns: Any) -> Node | None:
        """The argument's tree, where it was given as text. A column's name needs no backticks."""
        given = getattr(self, argument)
        if not isinstance(given, str):
            return None
        return Name(given) if given in columns else parse_expression(given)


@dataclass(frozen=True, eq=False)
class CompleteRows:
    """The variables on the rows that pass `subset` and have no missing value."""

    values: tuple[Value, ...]
    weights: Floats | None
    offset: Floats | None
    kept: Ints | None
    """The rows' positions in the data; None when all are kept."""
    omitted: Ints
    """The positions of the rows left out for a missing value."""
    learned: Learned = field(default_factory=Learned)
    chosen: Ints | None = None
    """Where `subset` gave positions: those, which may repeat and come in any order."""

    def __len__(self) -> int:
        return len(self.values[0])

    def are_at(self, positions: Any) -> bool:
        """Whether these are the same rows; None stands for all, as in `kept`."""
        ours, theirs = (np.arange(len(self)) if each is None else each for each in (self.kept, positions))
        return np.array_equal(ours, theirs)

    @property
    def in_subset(self) -> Ints:
        """The positions of the complete and the incomplete rows together, in the model's order."""
        if self.kept is None:
            return np.arange(len(self))
        return np.union1d(self.kept, self.omitted) if self.chosen is None else self.chosen

    def padded(self, result: Any, index: pd.Index) -> Any:
        """A result for these rows under the data's index, with the incomplete rows put back as missing."""
        if self.kept is None:
            return result.set_axis(index)
        every = self.in_subset
        complete = np.flatnonzero(~np.isin(every, self.omitted))
        return keeping_missing(result.set_axis(complete).reindex(range(len(every))).set_axis(index[every]))

    def take(self, places: Ints) -> "CompleteRows":
        """Some of these rows."""
        weights, offset = (None if each is None else each[places] for each in (self.weights, self.offset))
        kept = places if self.kept is None else self.kept[places]
        values = tuple(value.take(places) for value in self.values)
        return CompleteRows(values, weights, offset, kept, self.omitted[:0], self.learned, kept)


@dataclass(frozen=True, eq=False)
class ModelFrame:
    design: Design
    rows: CompleteRows
    """Its factors have the design's levels."""
    data_index: pd.Index

    @property
    def response(self) -> Value:
        return self.rows.values[0]

    @cached_property
    def index(self) -> pd.Index:
        """The labels of the rows used."""
        return self.data_index if self.rows.kept is None else self.data_index[self.rows.kept]

    @cached_property
    def matrix(self) -> ModelMatrix:
        return self.design.matrix(self.rows.values, len(self.rows))


def model_frame(
    terms: Terms,
    data: pd.DataFrame,
    options: RowOptions,
    makes_matrix: bool = True,
    as_declared: Container[int] = (),
) -> ModelFrame:
    """The variables at the places `as_declared` keep all their levels, even those that no row has."""
    if not len(data.index):
        raise DataError("The data has no rows.")
    rows = complete_rows(terms, data, options)
    design, values = learn_design(
        terms, rows.values, rows.learned, None, makes_matrix, options.contrasts, as_declared
    )
    return ModelFrame(design, replace(rows, values=values), data.index)


def complete_rows(
    terms: Terms, data: pd.DataFrame, options: RowOptions, partial: bool = False
) -> CompleteRows:
    """As in R, variables are computed on whole columns, before any row is left out."""
    evaluator = Evaluator(data, options.env, partial=partial)
    values = [evaluator.column(node) for node in terms.variables]
    extras = {name: row_argument(name, options, evaluator) for name in ("weights", "offset", "subset")}
    subset = extras.pop("subset")
    chosen = np.asarray(options.subset) if is_positions(options.subset) else None
    evaluator.refuse_if_partial()
    named = [
        *zip(terms.variable_labels, values, strict=True),
        *((k, v) for k, v in extras.items() if v is not None),
    ]
    each = in_order if len(data) > _THREADED_ROWS else map
    flawed = list(compress(named, each(_is_flawed, [value for _, value in named])))
    kept: Ints | None = None
    omitted: Ints = np.empty(0, dtype=np.intp)
    if flawed or subset is not None:
        # R's na.rpart takes the weights for a predictor.
        action = "pass" if options.na_action == "rpart" and options.weights is not None else options.na_action
        needed = _needed(flawed, terms, action, len(data))
        kept, omitted = _choose_rows(needed, subset, len(data), options.na_action, partial)
        in_model = {terms.variable_labels[place] for place in (0, *terms.used, *terms.offsets)} | set(extras)
        _refuse_infinite([(label, value) for label, value in flawed if label in in_model], kept, data.index)
        if chosen is not None:
            kept, omitted = chosen[np.isin(chosen, kept)], chosen[np.isin(chosen, omitted)]
        elif len(kept) == len(data):
            kept = None
    if kept is not None:
        is_large = len(kept) * len(values) > _COPIED_CELLS
        values = [picked(value, kept) if is_large else value.take(kept) for value in values]
        extras = {name: None if value is None else value.take(kept) for name, value in extras.items()}
    weights = None if extras["weights"] is None else extras["weights"].values
    if weights is not None and (weights < 0).any():
        raise DataError(f"Weights cannot be negative, but one is {weights.min():g}.")
    offset = total_offset([*(values[place] for place in terms.offsets), extras["offset"]])
    return CompleteRows(tuple(values), weights, offset, kept, omitted, evaluator.learned, chosen)


def row_argument(
    argument: str, options: RowOptions, evaluator: Evaluator, learned: Learned | None = None
) -> Numeric | None:
    """`weights`, `subset` or `offset`, for every row of the data. On new data, pass what was `learned`."""
    given, data = getattr(options, argument), evaluator.data
    if given is None:
        return None
    if (node := options.expression(argument, data.columns)) is not None:
        value = evaluator.column(node if learned is None else learned.repeat(node))
    elif argument == "subset" and is_positions(given):
        value = logical(mask_of(given, len(data)))
    else:
        value = value_of(aligned(given, data, argument), argument)
    if argument == "subset" and (not isinstance(value, Numeric) or value.kind != "logical"):
        raise ArgumentError(
            'subset must be logical, such as "Year < 2005" or a mask, or positions from '
            "sample(range(len(data))). Other row numbers could count from 0 or from 1. "
            "If they count from 0, pass ps.positions(rows), or data.iloc[rows] as the data."
        )
    if len(value) != len(data):
        raise DataError(f"{argument} has {len(value):,} values, but the data has {len(data):,} rows.")
    try:
        return Numeric(numbers(value))
    except ValueProblem as problem:
        raise DataError(f"Cannot use {argument}: {problem}.") from None


def total_offset(parts: Sequence[Value | None]) -> Floats | None:
    given = [numbers(part) for part in parts if part is not None]
    return sum(given[1:], start=given[0]) if given else None


def _is_flawed(value: Value) -> bool:
    """Whether something may be missing or infinite. It is quick, and never misses one."""
    if isinstance(value, Factor):
        return bool(len(value) and value.codes.min() < 0)
    stored = as_stored(value)
    return stored.dtype.kind == "f" and not math.isfinite(np.einsum("i->", stored.ravel()))


def _needed(
    flawed: list[tuple[str, Value]], terms: Terms, na_action: str, rows: int
) -> list[tuple[str, Value]]:
    """The values that a row must have. Under "pass" it needs no predictor, and under "rpart" any one."""
    if na_action not in ("pass", "rpart"):
        return flawed
    predictors = terms.variable_labels[1:]
    gaps = [is_missing(value) for label, value in flawed if label in predictors]
    is_blank = (
        np.logical_and.reduce(gaps)
        if na_action == "rpart" and 0 < len(gaps) == len(predictors)
        else np.zeros(rows)
    )
    others = [(label, value) for label, value in flawed if label not in predictors]
    return [*others, ("every predictor", Numeric(np.where(is_blank, np.nan, 0)))]


def _choose_rows(
    flawed: list[tuple[str, Value]], subset: Numeric | None, count: int, na_action: str, partial: bool
) -> tuple[Ints, Ints]:
    chosen: Bools = np.ones(count, dtype=bool) if subset is None else subset.values != 0
    # R turns a row whose subset is NA into a row of NAs.
    checked = flawed if subset is None else [*flawed, ("subset", subset)]
    gaps = {label: is_missing(value) & chosen for label, value in checked}
    incomplete = np.logical_or.reduce(list(gaps.values()))
    kept = np.flatnonzero(chosen & ~incomplete)
    if (na_action == "fail" and incomplete.any()) or not (len(kept) or partial):
        if not chosen.any():
            raise DataError("subset leaves no rows.")
        counts = sorted(((int(gap.sum()), label) for label, gap in gaps.items() if gap.any()), reverse=True)
        where = ", ".join(f"{label} ({missing:,} of {chosen.sum():,})" for missing, label in counts[:6])
        lead = 'na_action is "fail"' if len(kept) else "No row is complete"
        raise DataError(f"{lead}, and values are missing in {where}. Fill them in, or leave that column out.")
    return kept, np.flatnonzero(incomplete)


def _refuse_infinite(values: list[tuple[str, Value]], kept: Ints, index: pd.Index) -> None:
    for label, value in values:
        if isinstance(value, Factor) or not (infinite := np.isinf(np.atleast_2d(value.values))).any():
            continue
        if len(rows := kept[infinite[:, kept].any(axis=0)]):
            raise DataError(
                f"{label} is infinite in rows {listing(index[rows], 4)}. Leave those rows out, or recode them."
            )
