"""What a formula's operators mean: the variables, and the terms in R's order."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import or_

from pystats.errors import FormulaError
from pystats.formula.functions import SMOOTHS, check_function
from pystats.formula.parser import Formula, parse_formula
from pystats.formula.syntax import (
    DOT,
    NULL,
    Call,
    Chain,
    Constant,
    Name,
    Node,
    Unary,
    deparse,
    label_of,
    names_in,
    replace_dot,
)

MAX_COLUMNS = 5_000
_MAX_PAIRS = 1_000_000
_FORMULA_OPERATORS = frozenset(["+", "-", "*", "/", ":", "^", "%in%"])


@dataclass(frozen=True)
class Terms:
    """R's `terms` object."""

    formula: Formula
    """The formula with its dot written out."""
    variables: tuple[Node, ...]
    """Every expression in the formula, the response first. As in R, that includes those removed by a minus."""
    members: tuple[tuple[int, ...], ...]
    """For each term, its variables' positions."""
    intercept: bool
    offsets: tuple[int, ...]
    from_dot: frozenset[str]
    response_on_right: bool

    @cached_property
    def variable_labels(self) -> tuple[str, ...]:
        return tuple(map(label_of, self.variables))

    def plain_label(self, place: int) -> str:
        """A variable's label, with no backticks round a column's name."""
        node = self.variables[place]
        return node.name if isinstance(node, Name) else self.variable_labels[place]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(":".join(self.variable_labels[member] for member in term) for term in self.members)

    @cached_property
    def used(self) -> frozenset[int]:
        """The variables that some term uses."""
        return frozenset(member for term in self.members for member in term)

    @cached_property
    def names(self) -> list[str]:
        """The columns, or names in `env`, that the formula reads."""
        return names_in(*self.variables)

    def simplified(self) -> str:
        """The formula as a plain sum of its terms, as R's `update` writes it."""
        texts = [deparse(_wrap(node)) for node in self.variables]
        right = [":".join(texts[member] for member in term) for term in self.members]
        right += [texts[offset] for offset in self.offsets]
        left = "~" if self.formula.response is None else f"{deparse(self.formula.response)} ~ "
        return left + (" + ".join(right) or "1") + ("" if self.intercept else " - 1")


def terms_of(formula: str, columns: Iterable[Hashable] = (), for_r: bool = False) -> Terms:
    """Expand a formula; a dot stands for the `columns` that the response does not read.

    With `for_r`, smooths and the terms of a mixed model are allowed.
    """
    parse_formula(formula)
    return _terms_of(formula, tuple(map(str, columns)) if "." in formula else (), for_r)


@lru_cache(maxsize=256)
def _terms_of(text: str, columns: tuple[str, ...], for_r: bool) -> Terms:
    formula = parse_formula(text)
    if not for_r:
        _refuse_terms_for_r(formula.right)
    written = names_in(formula.right)
    if DOT.name not in written:
        return _expand(formula, frozenset())
    taken = set(names_in(formula.response or NULL))
    others = [name for name in columns if name not in taken]
    if "" in others:
        raise FormulaError("The dot takes in a column with an empty name. Name it, or drop it.")
    everything = _sum_of([Name(name) for name in others])
    right = replace_dot(formula.right, everything, inside_calls=False)
    return _expand(Formula(formula.response, right), frozenset(others) - set(written))


def update_formula(old: Formula, change: str) -> str:
    """R's `update.formula`: a dot on either side of `change` stands for that side of `old`."""
    new = parse_formula(change)
    response = old.response
    if new.response is not None and old.response is not None:
        response = (
            old.response if new.response == DOT else replace_dot(new.response, _wrap(old.response), True)
        )
    right = replace_dot(new.right, _wrap(old.right), inside_calls=True)
    return _expand(Formula(response, right), frozenset()).simplified()


def _wrap(node: Node) -> Node:
    return Unary("(", (node,)) if isinstance(node, Chain | Unary) else node


def _sum_of(nodes: Sequence[Node]) -> Node:
    if len(nodes) < 2:
        return nodes[0] if nodes else NULL
    return _wrap(Chain(("+",) * (len(nodes) - 1), tuple(nodes)))


def _expand(formula: Formula, from_dot: frozenset[str]) -> Terms:
    expander = _Expander()
    response = expander.variable(formula.response) if formula.response is not None else 0
    found = expander.terms(formula.right, adding=True)
    variables = tuple(expander.positions)
    offsets = tuple(
        place
        for place, node in enumerate(variables)
        if isinstance(node, Call) and node.function == "offset" and 1 << place != response
    )
    offset_bits = sum(1 << place for place in offsets)
    kept = sorted((term for term in found if term != response and not term & offset_bits), key=int.bit_count)
    members = tuple(map(_positions, kept))
    return Terms(formula, variables, members, expander.intercept, offsets, from_dot, response in found)


def is_random_effect(node: Node) -> bool:
    """For a term, such as the inside of `(1 | g)`."""
    if not isinstance(node, Chain) or node.operators[0] not in ("|", "||"):
        return False
    return "||" in node.operators or not all(map(_is_test, node.operands))


def _refuse_terms_for_r(node: Node) -> None:
    if is_random_effect(node):
        raise FormulaError(
            f'({deparse(node)}) is a term of a mixed model. Fit that with r_model("lme4::glmer", ...). '
            "For a logical or, write I(a | b)."
        )
    if isinstance(node, Call) and node.function in SMOOTHS:
        check_function(node.function, "")
    for operand in node.operands if isinstance(node, Chain | Unary) else ():
        _refuse_terms_for_r(operand)


def _is_test(node: Node) -> bool:
    """Whether the expression is plainly logical."""
    if isinstance(node, Unary):
        return node.operator == "!" or (node.operator == "(" and _is_test(node.operands[0]))
    if isinstance(node, Chain):
        return node.operators[0] in ("==", "!=", "<", ">", "<=", ">=", "&", "|", "%in%")
    return isinstance(node, Call) and node.function in ("is.na", "as.logical")


def _positions(term: int) -> tuple[int, ...]:
    places = []
    while term:
        places.append((term & -term).bit_length() - 1)
        term &= term - 1
    return tuple(places)


class _Expander:
    """A term is a set of variables, held as the bits of an integer; a dict is an ordered set of terms."""

    def __init__(self) -> None:
        self.positions: dict[Node, int] = {}
        self.intercept = True
        self.pairs = 0

    def variable(self, node: Node) -> int:
        return 1 << self.positions.setdefault(node, len(self.positions))

    def terms(self, node: Node, adding: bool) -> dict[int, None]:
        if isinstance(node, Constant):
            return self.constant(node, adding)
        if isinstance(node, Unary) and node.operator != "!":
            inner = self.terms(node.operands[0], adding != (node.operator == "-"))
            return {} if node.operator == "-" else inner
        if not isinstance(node, Chain) or not _FORMULA_OPERATORS.issuperset(node.operators):
            return {self.variable(node): None}
        found = self.terms(node.operands[0], adding)
        for operator, operand in zip(node.operators, node.operands[1:], strict=True):
            if operator == "^":
                found = self.power(found, operand)
            else:
                found = self.combine(operator, found, self.terms(operand, adding != (operator == "-")))
            _check_count(len(found))
        return found

    def constant(self, node: Constant, adding: bool) -> dict[int, None]:
        if node.value in (0, 1):
            self.intercept = adding == (node.value == 1)
        elif node.value is not None:
            cure = "Write a column's name bare or in backticks" if isinstance(node.value, str) else "Use I()"
            raise FormulaError(f"{node.text} is not a term. {cure}, as in y ~ `pay rate` + I(2 * x).")
        return {}

    def combine(self, operator: str, left: dict[int, None], right: dict[int, None]) -> dict[int, None]:
        if operator == "-":
            return {term: None for term in left if term not in right}
        if operator == ":":
            return self.cross(left, right)
        if operator == "%in%":
            return self.cross(left, [reduce(or_, right, 0)])
        if operator != "+" and not left:
            return {}  # R gives no terms for 1 * a or 1/a.
        if operator == "*":
            right = right | self.cross(left, right)
        elif operator == "/":
            right = self.cross([reduce(or_, left, 0)], right)
        left |= right
        return left

    def cross(self, left: Iterable[int], right: Iterable[int]) -> dict[int, None]:
        products: dict[int, None] = {}
        others = list(right)
        for one in left:
            products |= dict.fromkeys(one | other for other in others)
            self.pairs += len(others)
            _check_count(MAX_COLUMNS + 1 if self.pairs > _MAX_PAIRS else len(products))
        return products

    def power(self, base: dict[int, None], exponent: Node) -> dict[int, None]:
        order = exponent.value if isinstance(exponent, Constant) else None
        if not isinstance(order, float) or not 2 <= order < 2**31:
            raise FormulaError(
                f"^{deparse(exponent)} is not an order of interaction, which is a whole number from 2. "
                "For a power of a column, write I(x^0.5)."
            )
        found = base
        for _ in range(min(int(order) - 1, len(base) + 1)):
            found = self.cross(base, found)
        return found


def _check_count(terms: int) -> None:
    if terms > MAX_COLUMNS:
        raise FormulaError(f"The formula expands to more than {MAX_COLUMNS:,} terms, which is the limit.")


def without_idle_variables(terms: Terms) -> str:
    """R keeps the values of `id` in `y ~ . - id`, and wants it in new data. We leave it out."""
    needed = sorted({0, *terms.used, *terms.offsets})
    if len(needed) == len(terms.variables):
        return terms.formula.text(exact=True)
    texts = [deparse(node, exact=True) for node in terms.variables]
    texts = [
        text if _stands_alone(node) else f"({text})"
        for text, node in zip(texts, terms.variables, strict=True)
    ]
    right = [":".join(texts[place] for place in term) for term in (*terms.members, *zip(terms.offsets))]
    summed = (" + ".join(right) or "1") + ("" if terms.intercept else " - 1")
    if terms_of(f"{texts[0]} ~ {summed}").labels != terms.labels:
        # An interaction's columns follow the order in which its variables first appear.
        every = ":".join(texts[place] for place in sorted(terms.used))
        summed = f"{every} - {every} + {summed}"
    return f"{deparse(terms.variables[0], exact=True)} ~ {summed}"


def _stands_alone(node: Node) -> bool:
    return not hasattr(node, "operands") or isinstance(node, Call)
