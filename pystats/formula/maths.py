"""The numeric functions that a formula may call. Parameters stand in R's order, under R's names."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.hints import listing
from pystats.base.numbers import rounded, significant
from pystats.base.spelling import plain_number
from pystats.base.summaries import precise_mean
from pystats.errors import warn
from pystats.formula.times import in_units, unit_of
from pystats.formula.values import (
    Factor,
    Matrix,
    Numeric,
    Value,
    ValueProblem,
    as_labelled,
    common_length,
    is_missing,
    labels_of,
    logical,
    numbers,
    scalar,
    text,
)


def elementwise(function: Callable[[Floats], Floats]) -> Callable[[Value], Value]:
    def apply(x: Value) -> Value:
        given = x.values if isinstance(x, Matrix) else numbers(x)
        result = function(given)
        if lost := np.count_nonzero(np.isnan(result)) - np.count_nonzero(np.isnan(given)):
            warn(f"NaNs produced: {lost:,} values are outside a function's domain, and count as missing.")
        return Matrix(result, x.names) if isinstance(x, Matrix) else Numeric(result)

    return apply


def _in_unit_of(result: Floats, *values: Value) -> Numeric:
    """A result that is one of these dates, times or durations, or lies among them."""
    measured = [value for value in values if isinstance(value, Numeric) and value.unit]
    if len(units := sorted({value.unit for value in measured})) > 1:
        raise ValueProblem(f"it mixes {' and '.join(units)}. Convert them to one kind")
    return replace(measured[0], values=result) if measured else Numeric(result)


def absolute(x: Value) -> Value:
    if isinstance(x, Numeric) and x.kind != "double":
        return Numeric(np.abs(x.values), "integer")
    return _in_unit_of(np.abs(numbers(x)), x) if unit_of(x) else elementwise(np.abs)(x)


def log(x: Value, base: Value | None = None) -> Value:
    if base is None:
        return elementwise(np.log)(x)
    radix = scalar(base, "base")
    exact: dict[float, Callable[[Floats], Floats]] = {2: np.log2, 10: np.log10}
    return elementwise(exact.get(radix, lambda values: np.log(values) / np.log(radix)))(x)


def round_to(x: Value, digits: Value | float = 0) -> Value:
    places = round(scalar(digits, "digits"))
    return elementwise(lambda values: rounded(values, places))(x)


def signif(x: Value, digits: Value | float = 6) -> Value:
    places = max(round(scalar(digits, "digits")), 1)
    return elementwise(lambda values: significant(values, places))(x)


def _widest_kind(*values: Value) -> Any:
    kinds = {value.kind if isinstance(value, Numeric) else "double" for value in values}
    return next((kind for kind in ("double", "integer") if kind in kinds), "logical")


def _codes_for_factor(value: Value) -> Value:
    """Where R drops a factor's levels, its codes are left."""
    if isinstance(value, Factor) and value.kind != "text":
        return Numeric(value.spread(np.arange(1.0, len(value.levels) + 1)), "integer")
    return value


def ifelse(test: Value, yes: Value, no: Value) -> Value:
    if common_length(test, yes, no) != len(test):
        raise ValueProblem("its test is a single value, so R would return a single value")
    condition, missing = numbers(test) != 0, is_missing(test)
    yes, no = _codes_for_factor(yes), _codes_for_factor(no)
    if isinstance(yes, Factor) or isinstance(no, Factor):
        branches = as_labelled(yes), as_labelled(no)
        levels = list(dict.fromkeys([*branches[0].levels, *branches[1].levels]))
        first, second = (branch.with_levels(levels).codes for branch in branches)
        return Factor(np.where(missing, -1, np.where(condition, first, second)), levels, "text")
    chosen = np.where(missing, np.nan, np.where(condition, numbers(yes), numbers(no)))
    return Numeric(chosen, _widest_kind(yes, no))


def parallel(strict: Any, skipping: Any) -> Callable[..., Value]:
    """`pmin` or `pmax`, from the ufuncs that keep and that skip NaN."""

    def apply(*values: Value, na_rm: Value | float = False) -> Value:
        common_length(*values)
        if not values:
            raise ValueProblem("it needs at least one argument")
        result = reduce(skipping if scalar(na_rm, "na.rm") else strict, map(numbers, values))
        kind: Any = "double" if _widest_kind(*values) == "double" else "integer"
        return replace(_in_unit_of(result, *values), kind=kind)

    return apply


def combine(*values: Value) -> Value:
    if any(isinstance(value, Factor) for value in values):
        return text([label for value in values for label in labels_of(value)])
    joined = np.concatenate([np.empty(0), *map(numbers, values)])
    return replace(_in_unit_of(joined, *values), kind=_widest_kind(*values))


def cbind(*values: Value, _names: list[str]) -> Matrix:
    rows = common_length(*values)
    columns: list[Floats] = []
    headings: list[str] = []
    for value, name in zip(values, _names, strict=True):
        columns += list(value.values) if isinstance(value, Matrix) else [numbers(_codes_for_factor(value))]
        headings += value.names if isinstance(value, Matrix) else [name]
    if not columns:
        raise ValueProblem("it needs at least one argument")
    if not any(headings):
        headings = [str(place + 1) for place in range(len(columns))]
    return Matrix(np.array([np.broadcast_to(column, rows) for column in columns]), tuple(headings))


def _summarise(
    statistic: Callable[[Floats], Any], x: Value, na_rm: Value | float, fewest: int = 1
) -> Numeric:
    values = numbers(x)
    if scalar(na_rm, "na.rm"):
        values = values[~np.isnan(values)]
    return _in_unit_of(np.array([statistic(values) if len(values) >= fewest else np.nan], dtype=float), x)


def mean(x: Value, *, na_rm: Value | float = False) -> Value:
    return _summarise(precise_mean, x, na_rm)


def median(x: Value, na_rm: Value | float = False) -> Value:
    return _summarise(np.median, x, na_rm)


def sd(x: Value, na_rm: Value | float = False) -> Value:
    return _summarise(lambda values: values.std(ddof=1), Numeric(numbers(x)), na_rm, fewest=2)


def extreme(statistic: Callable[[Floats], Any]) -> Callable[..., Value]:
    def apply(*values: Value, na_rm: Value | float = False) -> Value:
        return _summarise(statistic, combine(*values), na_rm)

    return apply


def as_numeric(x: Value, *, units: Value | None = None) -> Numeric:
    if units is not None:
        return Numeric(in_units(x, units))
    if not isinstance(x, Factor) or x.kind != "text":
        return Numeric(numbers(_codes_for_factor(x)))
    readable = pd.to_numeric(pd.Series(x.levels, dtype=object), errors="coerce").notna()
    values = x.spread([float(level) if ok else np.nan for level, ok in zip(x.levels, readable, strict=True)])
    if lost := x.take(np.isnan(values)).seen():
        if written_otherwise := [level for level in lost if plain_number(level, ".")]:
            raise ValueProblem(
                f"numbers such as {listing(written_otherwise, 2)} would count as missing. "
                "Take the signs and commas out of the column first"
            )
        warn(f"NAs introduced by coercion: {listing(lost, 3)} is not a number, and counts as missing.")
    return Numeric(values)


def as_integer(x: Value) -> Numeric:
    values = np.trunc(as_numeric(x).values)
    if (np.abs(values) >= 2**31).any():
        raise ValueProblem(
            "some values are too large for R's integers, and would count as missing. Use trunc()"
        )
    return Numeric(values, "integer")


def as_logical(x: Value) -> Numeric:
    if not isinstance(x, Factor):
        return logical(numbers(x) != 0, is_missing(x))
    spellings = dict.fromkeys(["T", "TRUE", "True", "true"], 1.0) | dict.fromkeys(
        ["F", "FALSE", "False", "false"], 0.0
    )
    return Numeric(x.spread([spellings.get(level, np.nan) for level in x.levels]), "logical")
