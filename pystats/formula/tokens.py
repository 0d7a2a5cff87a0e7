"""Formula text cut into R's tokens."""

import math
import re
from dataclasses import dataclass

from pystats.errors import FormulaError
from pystats.formula.syntax import (
    CONSTANTS,
    ESCAPES,
    KEYWORDS,
    NAME_PATTERN,
    Constant,
    Name,
    number,
    quote,
)

MAX_LENGTH = 100_000

_TOKEN = re.compile(
    rf"""(?P<space>\s+|\#[^\n]*)
    |(?P<number>(?:0[xX][0-9a-fA-F]+(?:\.[0-9a-fA-F]*)?(?:[pP][-+]?[0-9]+)?
        |(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)L?)
    |(?P<name>{NAME_PATTERN})
    |(?P<quoted>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)
    |(?P<symbol>%[^%\n]*%|<<-|<-|->|\|>|:::?|\*\*|[<>=!]=|&&|\|\||.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u\{?([0-9a-fA-F]{1,4})\}?|([01][0-7]{2})|(.))", re.DOTALL)
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Token:
    text: str
    position: int
    leaf: Name | Constant | None = None
    """The name or literal that the token stands for; None for punctuation."""


def tokenize(text: str) -> list[Token]:
    """The tokens, closed by an empty one."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, word = match.lastgroup, match.group()
        if kind == "symbol":
            tokens.append(Token("^" if word == "**" else word, match.start()))
        elif kind != "space":
            read = _number if kind == "number" else _word if kind == "name" else _quoted
            tokens.append(Token(word, match.start(), read(word)))
    return [*tokens, Token("", len(text))]


def _number(word: str) -> Constant:
    digits = word.removesuffix("L")
    try:
        value = float.fromhex(digits) if digits[:2].lower() == "0x" else float(digits)
    except OverflowError:
        value = math.inf
    if word.endswith("L") and value.is_integer() and value < 2**31:
        return Constant(value, f"{value:.0f}L")
    return number(value)


def _word(word: str) -> Name | Constant:
    if word in KEYWORDS:
        raise FormulaError(
            f"'{word}' is not allowed in a formula. For a column of that name, write `{word}`."
        )
    return CONSTANTS.get(word) or Name(word)


def _quoted(word: str) -> Name | Constant:
    text = _ESCAPE.sub(_unescape, word[1:-1])
    if _UNWRITABLE.search(text):
        raise FormulaError(f"{word!a} holds a character that R's text cannot hold.")
    if word[0] != "`":
        return Constant(text, quote(text))
    if not text:
        raise FormulaError("The formula has a pair of backticks with no name between them.")
    return Name(text)


def _unescape(match: re.Match[str]) -> str:
    hexadecimal, octal, letter = match.groups()
    if hexadecimal or octal:
        return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8))
    if letter not in ESCAPES and letter not in "\"'` ":
        raise FormulaError(f"\\{letter} is not an escape that a formula can hold. Write a backslash as \\\\.")
    return ESCAPES.get(letter, str(letter))
