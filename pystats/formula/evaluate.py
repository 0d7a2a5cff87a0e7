"""An expression's value on a table."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.frames import column_of
from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError, DataError, FormulaError
from pystats.formula import operators
from pystats.formula.columns import value_of
from pystats.formula.functions import call_function, match_arguments
from pystats.formula.syntax import Call, Constant, Name, Node, Unary, deparse, names_in, walk
from pystats.formula.values import Factor, Matrix, Numeric, Value, ValueProblem, is_missing, text

_BUILT_IN = {"T": True, "F": False, "pi": math.pi}
_MAKE_FACTORS = ("factor", "as.factor", "ordered", "as.ordered")
_TAKE_CODES = ("as.numeric", "as.double", "as.integer", "ifelse", "cbind")


class Evaluator:
    """Looks names up in the data, then in `env`, and notes which calls depended on a whole column."""

    def __init__(
        self, data: pd.DataFrame, env: Mapping[str, Any], *, what: str = "data", partial: bool = False
    ):
        self.data, self.env, self.what = data, env, what
        self.partial = partial
        """Whether the data is one part of a larger table, and so may lack some levels."""
        self.whole_column: dict[str, None] = {}
        self._read: dict[str, Value] = {}

    def column(self, node: Node, learned: Mapping[str, Any] | None = None) -> Value:
        """A value for every row. `learned` overrides the outermost call's arguments."""
        if isinstance(node, Name):
            value = self._lookup(node.name)
        else:
            try:
                with np.errstate(all="ignore"):
                    value = self._call(node, learned) if isinstance(node, Call) else self._value(node)
            except ValueProblem as problem:
                raise DataError(f"Cannot compute {deparse(node)}: {problem}.") from None
        if len(value) != len(self.data.index):
            raise DataError(
                f"{deparse(node)} has {len(value):,} values, but the {self.what} has {len(self.data):,} rows."
            )
        return value

    @property
    def units(self) -> dict[str, str]:
        """What each numeric column read so far counts."""
        return {name: value.unit for name, value in self._read.items() if isinstance(value, Numeric)}

    def refuse_other_units(self, trained: Mapping[str, str]) -> None:
        """Days taken for seconds would give predictions that look like any others."""
        for name, unit in self.units.items():
            if unit != trained.get(name, unit) and not is_missing(self._read[name]).all():
                raise DataError(
                    f"{name} held {trained[name] or 'numbers'} in training, but holds {unit or 'numbers'} in the "
                    "new data. column.dt.date turns times into dates, and pd.to_datetime turns dates into times."
                )

    def refuse_if_partial(self) -> None:
        """A call that needs the whole column would mean something else in each partition."""
        if self.partial and self.whole_column:
            raise DataError(
                f"{', '.join(self.whole_column)} needs the whole column, which a Dask frame holds in parts. "
                "Compute it as a column first, or give its constants, as in scale(x, center = 40, scale = 12), "
                "poly(x, 2, raw = TRUE) or ns(x, knots = c(30, 50), Boundary.knots = c(18, 80))."
            )

    def _value(self, node: Node) -> Value:
        if isinstance(node, Name):
            return self._lookup(node.name)
        if isinstance(node, Constant):
            return _constant(node)
        if isinstance(node, Call):
            return self._call(node, None)
        value = self._value(node.operands[0])
        if isinstance(node, Unary):
            return value if node.operator == "(" else operators.unary(node.operator, value)
        for operator, operand in zip(node.operators, node.operands[1:], strict=True):
            other = self._value(operand)
            ranks = operator[0] in "<>" and (
                _ranks_levels(node.operands[0], value) or _ranks_levels(operand, other)
            )
            if ranks or (operator == "%in%" and self._reads_data(operand)):
                self.whole_column[deparse(node)] = None
            value = operators.binary(operator, value, other)
        return value

    def _call(self, node: Call, learned: Mapping[str, Any] | None) -> Value:
        values = [None if _is_null(operand) else self._value(operand) for operand in node.operands]
        named, dots = match_arguments(node.function, node.keywords, values)
        if node.function == "cbind":
            given = [pair for pair in zip(node.keywords, node.operands, strict=True) if not _is_null(pair[1])]
            named["_names"] = [key or (part.name if isinstance(part, Name) else "") for key, part in given]
        elif node.function == "relevel":
            named["_partial"] = self.partial
        result = call_function(node.function, {**named, **(learned or {})}, dots)
        ranks = node.function in _TAKE_CODES and any(map(_ranks_levels, node.operands, values))
        if not learned and (ranks or _needs_whole_column(node, named, result)) and self._reads_data(node):
            self.whole_column[deparse(node)] = None
        return result

    def _reads_data(self, node: Node) -> bool:
        return any(self._label(name) is not None for name in names_in(node))

    def _label(self, name: str) -> Any:
        if name in self.data.columns:
            return name
        return next((label for label in self.data.columns if str(label) == name), None)

    def _lookup(self, name: str) -> Value:
        if name not in self._read:
            self._read[name] = value_of(self._series(name), name)
        return self._read[name]

    def _series(self, name: str) -> "pd.Series[Any]":
        if (label := self._label(name)) is not None:
            return column_of(self.data, label)
        if name in self.env:
            return aligned(self.env[name], self.data, f"env[{name!r}]")
        if name in _BUILT_IN:
            return pd.Series([_BUILT_IN[name]])
        if name == ".":
            raise FormulaError("A dot stands for the other columns only as a term, as in y ~ . or y ~ .^2.")
        hint = (
            nearest(name, [*self.data.columns, *self.env])
            or f" Its columns are {listing(self.data.columns)}."
        )
        if name in ("True", "False"):
            hint = f" R writes {name.upper()}."
        raise FormulaError(f"The {self.what} has no column {name!r}.{hint}")


def aligned(values: Any, data: pd.DataFrame, what: str) -> "pd.Series[Any]":
    """Values given beside the data, as a Series. One with a value for each row must not be in another order."""
    if isinstance(values, pd.Series):
        if len(values) == len(data) and not values.index.equals(data.index):
            raise DataError(
                f"{what} has another index than the data, so their rows may not correspond. "
                "Give both the same index, or pass .to_numpy()."
            )
        return values
    if pd.api.types.is_scalar(values):
        return pd.Series([values])
    try:
        return pd.Series(values)
    except (ValueError, TypeError):
        raise ArgumentError(f"{what} must be one value or one column of values.") from None


def _is_null(node: Node) -> bool:
    return isinstance(node, Constant) and node.value is None


def _constant(node: Constant) -> Value:
    if node.value is None:
        raise ValueProblem("NULL has no value")
    if isinstance(node.value, str):
        return text([node.value])
    if node.text in ("TRUE", "FALSE", "NA"):
        return Numeric(np.array([node.value]), "logical")
    return Numeric(np.array([node.value]), "integer" if node.text.endswith(("L", "integer_")) else "double")


def _ranks_levels(node: Node, value: Value | None) -> bool:
    """Whether this is a factor whose codes depend on which values the column happens to hold."""
    makers = (part for part in walk(node) if isinstance(part, Call) and part.function in _MAKE_FACTORS)
    unlisted = any("levels" not in call.keywords and call.keywords.count("") < 2 for call in makers)
    return unlisted and isinstance(value, Factor) and value.kind != "text"


def _needs_whole_column(node: Call, named: Mapping[str, Any], result: Value) -> bool:
    """Whether one row's result can depend on the other rows."""
    function = node.function
    if function in ("ns", "bs"):
        return "boundary_knots" not in named or ("df" in named and "knots" not in named)
    if function == "scale":
        given = [named.get(argument) for argument in ("center", "scale")]
        return any(value is None or (value.kind == "logical" and value.values.any()) for value in given)
    if function == "poly":
        return isinstance(result, Matrix) and bool(result.learned)
    if function == "cut":
        return len(named["breaks"]) == 1
    if function in ("factor", "ordered"):
        return "labels" in named and "levels" not in named
    if function == "relevel":
        return not isinstance(named["ref"], Factor)
    return function in ("mean", "median", "sd", "min", "max", "c")
