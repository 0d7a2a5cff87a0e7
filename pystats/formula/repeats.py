"""An expression rewritten to do on new rows what it did in training, as R's `predvars` are.

R remembers only an outermost `scale`, `poly`, `ns` or `bs`. We remember every figure that came from a whole
column, so `I(x - mean(x))` becomes `I(x - 3.2)`.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pystats.formula import times
from pystats.formula.categorical import edges_of
from pystats.formula.functions import match_arguments, r_name
from pystats.formula.syntax import CONSTANTS, Call, Constant, Node, Unary, number, quote, walk
from pystats.formula.values import Factor, Matrix, Numeric, Value, as_factor

BASES = ("scale", "poly", "ns", "bs")
SUMMARIES = ("mean", "median", "sd", "min", "max", "quantile")
_MAKE_FACTORS = ("factor", "as.factor", "ordered", "as.ordered", "interaction")


@dataclass(frozen=True)
class Repeat:
    node: Node
    forgotten: tuple[str, ...] = ()
    """The calls that R would compute afresh on new data."""
    corrected: bool = False
    """Whether R would get other values even from the training rows, as where its integers overflow."""


@dataclass(frozen=True)
class Learned:
    """What a model's expressions took from the training rows."""

    repeats: Mapping[Node, Repeat] = field(default_factory=dict)
    """For each variable, or text argument such as `offset`, that would not do the same as it is written."""
    whole_column: tuple[str, ...] = ()
    """The calls whose value in one row depended on the other rows."""
    units: Mapping[str, str] = field(default_factory=dict)
    """What each numeric column counted, where that is known; see `Numeric.unit`."""

    def repeat(self, node: Node) -> Node:
        return self.repeats[node].node if node in self.repeats else node


def literal(value: Any) -> Node:
    """The tree for text, numbers, a dict or list of them, or a summary's value."""
    if isinstance(value, str):
        return Constant(value, quote(value))
    if isinstance(value, Numeric):
        return _measured(literal(value.values if len(value) > 1 else value.values[0]), value)
    if isinstance(value, Mapping):
        return Call("list", tuple(map(literal, value.values())), tuple(value))
    if isinstance(value, list | np.ndarray):
        nested = len(value) and isinstance(value[0], Mapping)
        return Call("list" if nested else "c", tuple(map(literal, value)), ("",) * len(value))
    if isinstance(value, bool):
        return CONSTANTS["TRUE" if value else "FALSE"]
    if math.isnan(value):
        return CONSTANTS["NA_real_"]
    size = number(abs(float(value)))
    return Unary("(", (Unary("-", (size,)),)) if value < 0 else size


def _measured(count: Node, like: Numeric) -> Node:
    if like.unit == "dates":
        return wrapped(count, "as.Date", origin="1970-01-01")
    if like.unit == "times":
        return wrapped(count, "as.POSIXct", tz=like.zone, origin="1970-01-01")
    return wrapped(count, "as.difftime", units=like.unit) if like.unit else count


def wrapped(node: Node, function: str, **arguments: Any) -> Call:
    return Call(function, (node, *map(literal, arguments.values())), ("", *arguments))


def with_arguments(call: Call, learned: Mapping[str, Any]) -> Call:
    """The call with these arguments, in place of any that it had under their names."""
    named, dots = match_arguments(call.function, call.keywords, call.operands)
    named = {name: node for name, node in named.items() if name != "df"}  # The knots say it.
    named |= {name: literal(value) for name, value in learned.items()}
    leading = [named.pop(name) for name in ("x", "time1", "time2") if name in named] + dots
    keywords = [""] * len(leading) + [r_name(name) for name in named]
    return Call(call.function, (*leading, *named.values()), tuple(keywords), call.package)


def learned_arguments(function: str, named: Mapping[str, Any], result: Value) -> Mapping[str, Any]:
    """What a call took from its whole column; nothing where each row's result depends on that row alone."""
    if isinstance(result, Matrix) and function in BASES:
        return result.learned if _basis_learns(function, named) else {}
    if function == "cut" and len(named["breaks"]) == 1:
        return {"breaks": edges_of(named["x"], named["breaks"])}
    if function in ("factor", "ordered") and "labels" in named and "levels" not in named:
        return {"levels": as_factor(named["x"]).seen()}
    if function == "relevel" and not isinstance(named["ref"], Factor):
        assert isinstance(result, Factor)
        return {"ref": result.levels[0]}
    if function == "difftime" and "units" not in named:
        return {"units": times.unit_of(result)}
    return {}


def _basis_learns(function: str, named: Mapping[str, Any]) -> bool:
    if function == "scale":
        given = [named.get(argument) for argument in ("center", "scale")]
        return any(value is None or (value.kind == "logical" and value.values.any()) for value in given)
    if function == "poly":
        return True
    return "boundary_knots" not in named or ("df" in named and "knots" not in named)


def with_fixed_levels(node: Node, value: Factor) -> Call:
    """For a factor whose codes are used, since new rows may have other levels or another order."""
    return wrapped(node, "factor", levels=list(value.levels), ordered=value.kind == "ordered")


def finds_own_levels(node: Node) -> bool:
    """Whether the expression makes a factor of whichever values the column happens to hold."""
    makers = (part for part in walk(node) if isinstance(part, Call) and part.function in _MAKE_FACTORS)
    return any(
        call.function == "interaction" or ("levels" not in call.keywords and call.keywords.count("") < 2)
        for call in makers
    )
