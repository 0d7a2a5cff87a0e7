"""R's arithmetic, comparisons and three-valued logic."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.collation import sort_text
from pystats.formula import times
from pystats.formula.sequences import seq
from pystats.formula.values import (
    Factor,
    Matrix,
    Numeric,
    Value,
    ValueProblem,
    as_labelled,
    common_length,
    logical,
    numbers,
)

_LARGEST_INTEGER = 2**31 - 1

_Ufunc = Callable[[Any, Any], Any]
_ARITHMETIC: dict[str, _Ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": lambda x, y: np.power(x, y[0] if y.shape == (1,) else y),
    "%%": np.mod,
    "%/%": np.floor_divide,
}
_COMPARISONS: dict[str, _Ufunc] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
}


class IntegerOverflow(Exception):
    """R would give NA, as the result of arithmetic on integers is too large for one."""


def unary(operator: str, value: Value) -> Value:
    if operator == "!":
        return logical(numbers(value) == 0, np.isnan(numbers(value)))
    return binary("*", value, Numeric(np.array([-1.0 if operator == "-" else 1.0]), "integer"))


def binary(operator: str, left: Value, right: Value) -> Value:
    left, right = times.on_one_scale(left, right)
    if operator == "%in%":
        return _is_in(left, right)
    if operator == ":":
        return _sequence(left, right)
    common_length(left, right)
    if operator in _ARITHMETIC:
        return _arithmetic(operator, left, right)
    if operator in _COMPARISONS:
        x, y = _comparable(operator, left, right)
        return logical(_COMPARISONS[operator](x, y), np.isnan(x) | np.isnan(y))
    x, y = numbers(left), numbers(right)
    # One side settles the answer even when the other is NA.
    settled = (x == 0) | (y == 0) if operator == "&" else (np.abs(x) > 0) | (np.abs(y) > 0)
    return logical(settled == (operator == "|"), ~settled & (np.isnan(x) | np.isnan(y)))


def _arithmetic(operator: str, left: Value, right: Value) -> Value:
    x, y = (side.values if isinstance(side, Matrix) else numbers(side) for side in (left, right))
    if x.ndim == y.ndim == 2 and len(x) != len(y):
        raise ValueProblem("its matrices have different numbers of columns")
    result = _ARITHMETIC[operator](x, y)
    for side in (left, right):
        if isinstance(side, Matrix):
            return Matrix(result, side.names)
    if times.unit_of(left) or times.unit_of(right):
        return times.with_unit(result, operator, left, right)
    if operator in "/^" or any(isinstance(side, Numeric) and side.kind == "double" for side in (left, right)):
        return Numeric(result)
    too_large = np.abs(result) > _LARGEST_INTEGER
    if not too_large.any():
        return Numeric(result, "integer")
    if any((np.abs(side) > _LARGEST_INTEGER).any() for side in (x, y)):
        return Numeric(result)  # R holds such a column as doubles.
    if operator == "%/%":
        return Numeric(np.where(too_large, np.nan, result), "integer")  # It divides by zero.
    raise IntegerOverflow


def _comparable(operator: str, left: Value, right: Value) -> tuple[Floats, Floats]:
    """Numbers that compare as the two sides do."""
    if not isinstance(left, Factor) and not isinstance(right, Factor):
        return numbers(left), numbers(right)
    kinds = {side.kind: side for side in (left, right) if isinstance(side, Factor)}
    sides = as_labelled(left), as_labelled(right)
    order = list(dict.fromkeys([*sides[0].levels, *sides[1].levels]))
    if operator not in ("==", "!="):
        if "factor" in kinds:
            raise ValueProblem(f"{operator} has no meaning for an unordered factor")
        if "ordered" not in kinds and (isinstance(left, Numeric) or isinstance(right, Numeric)):
            raise ValueProblem(
                "it compares text with a number, and as text 10 is less than 9. Use as.numeric()"
            )
        order = list(kinds["ordered"].levels) if "ordered" in kinds else sort_text(order)
    x, y = (side.with_levels(order).spread(np.arange(len(order), dtype=float)) for side in sides)
    return x, y


def _is_in(left: Value, right: Value) -> Numeric:
    x, y = _comparable("==", left, right)
    return logical(np.isin(x, y) | (np.isnan(x) & np.isnan(y).any()))


def _sequence(left: Value, right: Value) -> Numeric:
    steps = seq(left, right)
    return replace(steps, kind="integer") if steps.values[0].is_integer() else steps
