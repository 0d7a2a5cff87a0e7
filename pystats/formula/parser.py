"""R's expression grammar, by precedence climbing. Nothing here runs the text."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NoReturn

from pystats.errors import FormulaError
from pystats.formula.functions import SMOOTHS, check_function
from pystats.formula.syntax import Call, Chain, Name, Node, Unary, deparse
from pystats.formula.tokens import Token, tokenize

MAX_NESTING = 50

_COMPARISON, _POWER = 4, 10
_BINARY = {
    "|": 1,
    "||": 1,
    "&": 2,
    **dict.fromkeys(["==", "!=", "<", ">", "<=", ">="], _COMPARISON),
    **dict.fromkeys(["+", "-"], 5),
    **dict.fromkeys(["*", "/"], 6),
    **dict.fromkeys(["%in%", "%%", "%/%"], 7),
    ":": 8,
    "^": _POWER,
}
_PREFIX = {"!": 3, "+": 9, "-": 9}
_CURES = {
    "$": "Name the column alone, and pass its table as data=.",
    "[": "Make that a column of the data, or choose rows with subset=.",
    "&&": "Write & instead.",
    "=": "To compare, write ==.",
    "<-": "To compare with a negative number, write '< -'.",
    '"': "The quote is never closed.",
    "'": "The quote is never closed.",
    "`": "The backtick is never closed.",
}


@dataclass(frozen=True)
class Formula:
    response: Node | None
    right: Node

    def text(self, exact: bool = False) -> str:
        left = "~" if self.response is None else f"{deparse(self.response, exact)} ~ "
        return left + deparse(self.right, exact)


def parse_formula(text: object) -> Formula:
    """Read `y ~ x` or `~ x`."""
    if not isinstance(text, str):
        raise FormulaError(f'The formula must be text, such as "y ~ x", not {type(text).__name__}.')
    return _parse_formula(text)


@lru_cache(maxsize=256)
def _parse_formula(text: str) -> Formula:
    parser = _Parser(text)
    if not any(token.text == "~" for token in parser.tokens):
        raise FormulaError(f'{text[:80]!r} is not a formula: it needs a ~, as in "y ~ x".')
    response = None if parser.next.text == "~" else parser.expression()
    parser.expect("~")
    parser.reads_terms = True
    right = parser.expression()
    parser.expect("")
    return Formula(response, right)


@lru_cache(maxsize=256)
def parse_expression(text: str) -> Node:
    """Read an expression such as `Year < 2005`."""
    parser = _Parser(text)
    node = parser.expression()
    parser.expect("")
    return node


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.place = 0
        self.depth = 0
        self.open_keywords: list[str] = []
        self.reads_terms = False
        """Whether this is the right side, outside any call. Only there may a term be meant for a model in R."""

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    @property
    def may_pass_on(self) -> bool:
        return self.reads_terms and not self.open_keywords

    def advance(self) -> Token:
        self.place += 1
        return self.tokens[self.place - 1]

    def expect(self, text: str) -> None:
        if self.next.text != text:
            self.fail()
        self.advance()

    def fail(self, cure: str = "") -> NoReturn:
        token = self.next
        before = self.text[max(token.position - 40, 0) : token.position].strip()
        if not token.text:
            raise FormulaError(f"The formula ends too early, after {before!r}.")
        if token.leaf is not None and not cure:
            cure = "Put + between terms, and backticks round a name with spaces: `pay rate`."
        where = f"after {before!r}" if before else "at the start"
        cure = cure or _CURES.get(token.text, "")
        raise FormulaError(f"{token.text[:40]!r} is not allowed {where} in the formula. {cure}".strip())

    def expression(self, weakest: int = 0) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise FormulaError(f"The formula is nested more than {MAX_NESTING} deep, which is the limit.")
        node = self.operand()
        while (level := _BINARY.get(self.next.text, -1)) >= weakest:
            operators: list[str] = []
            operands = [node]
            while _BINARY.get(self.next.text) == level:
                if level == _COMPARISON and operators:
                    self.fail("Join two comparisons with &.")
                if self.next.text == "||" and not self.may_pass_on:
                    self.fail("Write | instead.")
                operators.append(self.advance().text)
                operands.append(self.expression(level if level == _POWER else level + 1))
            node = Chain(tuple(operators), tuple(operands))
        self.depth -= 1
        return node

    def operand(self) -> Node:
        token = self.next
        if token.leaf is None and token.text not in _PREFIX and token.text != "(":
            self.fail()
        self.advance()
        if token.leaf is not None:
            called = isinstance(token.leaf, Name) and self.next.text in ("(", "::")
            return self.call(token.leaf) if called and isinstance(token.leaf, Name) else token.leaf
        inner = self.expression(_PREFIX.get(token.text, 0))
        if token.text == "(":
            self.expect(")")
        return Unary(token.text, (inner,))

    def call(self, head: Name) -> Call:
        package, function = "", head.name
        if self.advance().text == "::":
            if not isinstance(self.next.leaf, Name):
                self.fail()
            package, function = function, self.next.leaf.name
            self.advance()
            check_function(function, package)
            self.expect("(")
        if package or function not in SMOOTHS or not self.may_pass_on:
            check_function(function, package, in_coefs="coefs" in self.open_keywords)
        keywords: list[str] = []
        operands: list[Node] = []
        while self.next.text != ")":
            if operands:
                self.expect(",")
            leaf, keyword = self.next.leaf, ""
            if isinstance(leaf, Name) and self.tokens[self.place + 1].text == "=":
                keyword, self.place = leaf.name, self.place + 2
            keywords.append(keyword)
            self.open_keywords.append(keyword)
            operands.append(self.expression())
            self.open_keywords.pop()
        self.advance()
        return Call(function, tuple(operands), tuple(keywords), package)
