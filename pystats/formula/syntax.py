"""The syntax tree of an R expression, and its text as R would write it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from pystats.base.numbers import format_number


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Constant:
    """A literal. `text` is R's spelling, which tells 1 from 1L from TRUE and NA from NaN."""

    value: float | str | None
    text: str


@dataclass(frozen=True)
class Call:
    function: str
    operands: tuple["Node", ...]
    keywords: tuple[str, ...]
    """The name given to each operand, or ""."""
    package: str = ""


@dataclass(frozen=True)
class Unary:
    """A prefix operator; parentheses are the operator "("."""

    operator: str
    operands: tuple["Node"]


@dataclass(frozen=True)
class Chain:
    """Operators of one precedence, applied from the left. Being flat, a sum of 1,000 terms is not deep."""

    operators: tuple[str, ...]
    operands: tuple["Node", ...]


Node = Name | Constant | Call | Unary | Chain

NULL = Constant(None, "NULL")
DOT = Name(".")
CONSTANTS = {
    constant.text: constant
    for constant in [
        NULL,
        Constant(1.0, "TRUE"),
        Constant(0.0, "FALSE"),
        Constant(math.inf, "Inf"),
        *(Constant(math.nan, text) for text in ("NA", "NaN", "NA_real_", "NA_integer_")),
    ]
}
KEYWORDS = frozenset(["if", "else", "repeat", "while", "function", "for", "in", "next", "break"])
NAME_PATTERN = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "\\": "\\"}

_SYNTACTIC = re.compile(NAME_PATTERN)
_ESCAPED = {character: "\\" + letter for letter, character in ESCAPES.items()}
_UNSPACED = frozenset(["/", "^", ":", "%%", "%/%"])


def quote(text: str, mark: str = '"') -> str:
    """Text as an R string, or with a backtick as an R name; it can never end the quotes early."""

    def escape(character: str) -> str:
        if character == mark:
            return "\\" + mark
        control = character < " " or character == "\x7f"
        return _ESCAPED.get(character) or (f"\\{ord(character):03o}" if control else character)

    return mark + "".join(map(escape, text)) + mark


def quote_name(name: str) -> str:
    """A column name as it must stand in a formula."""
    reserved = name in KEYWORDS or name in CONSTANTS or name in ("NA_character_", "NA_complex_")
    return name if _SYNTACTIC.fullmatch(name) and not reserved else quote(name, "`")


def number(value: float) -> Constant:
    return Constant(value, format_number(value, 15))


def deparse(node: Node, exact: bool = False) -> str:
    """R's text for the tree. With `exact`, fractions are hexadecimal, so R reads the very same doubles."""
    if isinstance(node, Name):
        return quote_name(node.name)
    if isinstance(node, Constant):
        value = node.value
        inexact = isinstance(value, float) and math.isfinite(value) and (value % 1 or abs(value) >= 1e15)
        return value.hex() if exact and inexact and isinstance(value, float) else node.text
    parts = [deparse(operand, exact) for operand in node.operands]
    if isinstance(node, Unary):
        return f"({parts[0]})" if node.operator == "(" else node.operator + parts[0]
    if isinstance(node, Chain):
        joints = [operator if operator in _UNSPACED else f" {operator} " for operator in node.operators]
        return parts[0] + "".join(joint + part for joint, part in zip(joints, parts[1:], strict=True))
    pairs = zip(node.keywords, parts, strict=True)
    arguments = ", ".join(f"{quote_name(keyword)} = {part}" if keyword else part for keyword, part in pairs)
    return f"{node.package + '::' if node.package else ''}{quote_name(node.function)}({arguments})"


def label_of(node: Node) -> str:
    """The text that names a term and its coefficients, where R leaves the type off a constant such as 2L."""
    return deparse(_untyped(node))


def _untyped(node: Node) -> Node:
    if isinstance(node, Constant) and isinstance(node.value, float):
        return replace(node, text="NA" if node.text.startswith("NA_") else node.text.removesuffix("L"))
    if isinstance(node, Name | Constant):
        return node
    operands: Any = tuple(map(_untyped, node.operands))
    return replace(node, operands=operands)


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, in reading order."""
    yield node
    if isinstance(node, Call | Unary | Chain):
        for operand in node.operands:
            yield from walk(operand)


def names_in(*nodes: Node) -> list[str]:
    """The distinct names that the expressions read."""
    return list(dict.fromkeys(part.name for node in nodes for part in walk(node) if isinstance(part, Name)))


def replace_dot(node: Node, by: Node, inside_calls: bool) -> Node:
    """The tree with `by` in place of each dot."""
    if node == DOT:
        return by
    if isinstance(node, Name | Constant) or (isinstance(node, Call) and not inside_calls):
        return node
    if isinstance(node, Unary):
        return Unary(node.operator, (replace_dot(node.operands[0], by, inside_calls),))
    return replace(node, operands=tuple(replace_dot(operand, by, inside_calls) for operand in node.operands))
