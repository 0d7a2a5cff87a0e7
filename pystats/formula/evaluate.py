"""An expression's value on a table."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pystats.base.frames import as_series, column_of
from pystats.base.hints import listing, nearest
from pystats.errors import DataError, FormulaError, warn
from pystats.formula import operators, repeats, times
from pystats.formula.columns import value_in_place, value_of
from pystats.formula.functions import call_function, check_function, match_arguments
from pystats.formula.repeats import Learned, Repeat
from pystats.formula.syntax import Call, Chain, Constant, Name, Node, Unary, deparse, names_in
from pystats.formula.values import Factor, Numeric, Uncopied, Value, ValueProblem, is_missing, text

_BUILT_IN = {"T": True, "F": False, "pi": math.pi}
_TAKE_CODES = ("as.numeric", "as.double", "as.integer", "ifelse", "cbind")


class _Result(NamedTuple):
    value: Value
    repeat: Node
    """The expression that does the same to new rows."""


class Evaluator:
    """Looks names up in the data, then in `env`, and notes what each expression learned from the rows."""

    def __init__(
        self, data: pd.DataFrame, env: Mapping[str, Any], *, what: str = "data", partial: bool = False
    ):
        self.data, self.env, self.what = data, env, what
        self.partial = partial
        """Whether the data is one part of a larger table, and so may lack some levels."""
        self.whole_column: dict[str, None] = {}
        """The calls whose value in one row depended on the other rows."""
        self.repeats: dict[Node, Repeat] = {}
        """For each column computed that would not do the same to new rows as it is written."""
        self._read: dict[str, Value] = {}
        self._outermost: Node | None = None
        self._forgotten: dict[str, None] = {}
        self._corrected = False

    def column(self, node: Node) -> Value:
        """A value for every row."""
        if isinstance(node, Name):
            value = self._lookup(node.name)
        else:
            self._outermost, self._forgotten, self._corrected = node, {}, False
            try:
                with np.errstate(all="ignore"):
                    value, repeat = self._evaluate(node)
            except ValueProblem as problem:
                raise DataError(f"Cannot compute {deparse(node)[:200]}: {problem}.") from None
            if repeat != node:
                self.repeats[node] = Repeat(repeat, tuple(self._forgotten), self._corrected)
        if len(value) != len(self.data.index):
            raise DataError(
                f"{deparse(node)} has {len(value):,} values, but the {self.what} has {len(self.data):,} rows."
            )
        return value

    @property
    def learned(self) -> Learned:
        units = {name: value.unit for name, value in self._read.items() if isinstance(value, Numeric)}
        return Learned(self.repeats, tuple(self.whole_column), units)

    def refuse_other_units(self, trained: Mapping[str, str]) -> None:
        """Days taken for seconds would give predictions that look like any others."""
        for name, unit in self.learned.units.items():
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

    def _evaluate(self, node: Node) -> _Result:
        if isinstance(node, Name):
            value = self._lookup(node.name)
            return _Result(value.take(slice(None)) if isinstance(value, Uncopied) else value, node)
        if isinstance(node, Constant):
            return _Result(_constant(node), node)
        if isinstance(node, Call):
            return self._call(
                node, [None if _is_null(part) else self._evaluate(part) for part in node.operands]
            )
        result = self._evaluate(node.operands[0])
        if isinstance(node, Unary):
            value = result.value if node.operator == "(" else operators.unary(node.operator, result.value)
            return _Result(value, Unary(node.operator, (result.repeat,)))
        for place, (operator, operand) in enumerate(zip(node.operators, node.operands[1:], strict=True)):
            result = self._operate(node, operator, result, self._evaluate(operand), continues=place > 0)
        return result

    def _operate(self, node: Chain, operator: str, left: _Result, right: _Result, continues: bool) -> _Result:
        left, right = self._converted(left, right), self._converted(right, left)
        if operator == "-" and times.unit_of(left.value) == times.unit_of(right.value) == "times":
            self._corrected = True
            return self._call(Call("difftime", (left.repeat, right.repeat), ("", "")), [left, right])
        if operator[0] in "<>":
            left, right = self._keeping_levels(node, left), self._keeping_levels(node, right)
        elif operator == "%in%" and self._reads_data(right.repeat):
            self._note_whole_column(node)
        try:
            value = operators.binary(operator, left.value, right.value)
        except operators.IntegerOverflow:
            warn(f"R's integers overflow in {deparse(node)}, and R loses those rows. pystats keeps them.")
            left = self._wrapped(left, "as.numeric", {})
            value = operators.binary(operator, left.value, right.value)
        if continues and isinstance(chain := left.repeat, Chain):
            return _Result(value, Chain((*chain.operators, operator), (*chain.operands, right.repeat)))
        return _Result(value, Chain((operator,), (left.repeat, right.repeat)))

    def _converted(self, side: _Result, other: _Result) -> _Result:
        conversion = times.conversion(side.value, other.value)
        return side if conversion is None else self._wrapped(side, *conversion)

    def _wrapped(self, operand: _Result, function: str, arguments: Mapping[str, str]) -> _Result:
        """The operand inside a call that the user did not write, and without which R would go wrong."""
        self._corrected = True
        call = repeats.wrapped(operand.repeat, function, **arguments)
        return self._call(call, [operand, *map(self._evaluate, call.operands[1:])])

    def _keeping_levels(self, node: Node, operand: _Result) -> _Result:
        value = operand.value
        if not isinstance(value, Factor) or value.kind == "text" or not self._reads_data(operand.repeat):
            return operand
        if isinstance(operand.repeat, Call) and "levels" in operand.repeat.keywords:
            return operand
        if repeats.finds_own_levels(operand.repeat):
            self._note_whole_column(node)
        return _Result(value, repeats.with_fixed_levels(operand.repeat, value))

    def _call(self, node: Call, operands: list[_Result | None]) -> _Result:
        function = node.function
        check_function(function, node.package, in_coefs=True)
        if function in _TAKE_CODES:
            operands = [operand and self._keeping_levels(node, operand) for operand in operands]
        named, dots = match_arguments(function, node.keywords, [part and part.value for part in operands])
        if function == "cbind":
            given = [pair for pair in zip(node.keywords, node.operands, strict=True) if not _is_null(pair[1])]
            named["_names"] = [key or (part.name if isinstance(part, Name) else "") for key, part in given]
        elif function == "relevel":
            named["_partial"] = self.partial or self.what != "data"
        value = call_function(function, named, dots)
        parts = (old if new is None else new.repeat for old, new in zip(node.operands, operands, strict=True))
        call = replace(node, operands=tuple(parts))
        if function == "as.POSIXct" and "tz" not in named:
            self._corrected = True  # R would take the machine's zone.
            return _Result(value, repeats.with_arguments(call, {"tz": "UTC"}))
        if not self._reads_data(call):
            return _Result(value, call)
        if function in repeats.SUMMARIES:
            self._note_whole_column(node)
            return _Result(value, repeats.literal(value))
        if learned := repeats.learned_arguments(function, named, value):
            if function == "difftime" and times.counts_whole_days(value):
                self._corrected = True  # Dates differ by days, whatever the other rows hold.
            else:
                self._note_whole_column(node)
            return _Result(value, repeats.with_arguments(call, learned))
        if function == "c":
            self._note_whole_column(node)
        return _Result(value, call)

    def _note_whole_column(self, node: Node) -> None:
        self.whole_column[deparse(node)] = None
        if not (node is self._outermost and isinstance(node, Call) and node.function in repeats.BASES):
            self._forgotten[deparse(node)] = None

    def _reads_data(self, node: Node) -> bool:
        return any(self._label(name) is not None for name in names_in(node))

    def _label(self, name: str) -> Any:
        if name in self.data.columns:
            return name
        return next((label for label in self.data.columns if str(label) == name), None)

    def _lookup(self, name: str) -> Value:
        if name not in self._read:
            label = self._label(name)
            self._read[name] = (
                value_of(self._outside_data(name), name)
                if label is None
                else value_in_place(column_of(self.data, label), name)
            )
        return self._read[name]

    def _outside_data(self, name: str) -> "pd.Series[Any]":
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
    return as_series(values, what)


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
