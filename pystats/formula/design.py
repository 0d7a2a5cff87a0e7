"""What was learned from the training data, and how it turns variables into the model's columns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, Literal

import numpy as np

from pystats.base.arrays import Floats, Ints
from pystats.errors import DataError
from pystats.formula.contrasts import POLYNOMIAL, TREATMENT, Contrast, Contrasts
from pystats.formula.matrix import Indicators, ModelMatrix, Product
from pystats.formula.repeats import Learned
from pystats.formula.terms import MAX_COLUMNS, Terms
from pystats.formula.values import Matrix, Numeric, Uncopied, Value, level_codes, numbers

# Dummies are held as codes from this many columns and cells on; below it, writing them out is quicker.
_SPARSE_COLUMNS, _SPARSE_CELLS = 6, 40_000


@dataclass(frozen=True)
class Variable:
    """One expression of the formula, as the training data showed it."""

    kind: Literal["numeric", "logical", "factor", "ordered"]
    levels: Sequence[str] = ()
    headings: Sequence[str] = ("",)
    """What each of a numeric variable's columns adds to its name."""
    chosen: Contrast | None = None
    """A factor's contrasts, where they are not R's default."""

    @property
    def contrast(self) -> Contrast:
        return self.chosen or (POLYNOMIAL if self.kind == "ordered" else TREATMENT)

    def suffixes(self, contrasts: bool) -> Sequence[str]:
        if self.kind == "numeric":
            return self.headings if len(self.headings) > 1 else ("",)
        return self.contrast.suffixes(self.levels) if contrasts else self.levels

    def coding(self, contrasts: bool) -> Floats:
        """A row for each of the variable's columns, holding its value at each level."""
        return self.contrast.coding(len(self.levels)) if contrasts else np.eye(len(self.levels))


@dataclass(frozen=True, eq=False)
class Design:
    terms: Terms
    variables: tuple[Variable, ...]
    """One for each of `terms.variables`."""
    learned: Learned = field(default_factory=Learned)

    @cached_property
    def contrasts(self) -> list[list[bool]]:
        """For each member of each term, whether a factor there leaves out a level.

        It does when the term without it lies inside an earlier term, which already covers that level.
        """
        # A response on the right is dropped, but R still counts it as an earlier term.
        earlier = {frozenset([0] if self.terms.response_on_right else [])}
        needs_intercept = not self.terms.intercept
        coded = []
        for term in self.terms.members:
            whole, row = frozenset(term), []
            for member in term:
                is_factor = self.variables[member].kind != "numeric"
                margin = whole - {member}
                covered = is_factor and (margin in earlier or any(margin <= other for other in earlier))
                if is_factor and needs_intercept:
                    covered = needs_intercept = False  # The first factor stands in for the intercept.
                row.append(covered)
            earlier.add(whole)
            coded.append(row)
        return coded

    @cached_property
    def _suffixes(self) -> list[list[Sequence[str]]]:
        return [
            [self.variables[member].suffixes(flag) for member, flag in zip(term, flags, strict=True)]
            for term, flags in zip(self.terms.members, self.contrasts, strict=True)
        ]

    @cached_property
    def widths(self) -> list[int]:
        """How many columns each term has."""
        return [math.prod(map(len, suffixes)) for suffixes in self._suffixes]

    @cached_property
    def assign(self) -> Ints:
        """For each column, its term counted from 1; the intercept is 0."""
        return np.repeat(np.arange(len(self.widths) + 1), [int(self.terms.intercept), *self.widths])

    @cached_property
    def names(self) -> list[str]:
        names = ["(Intercept)"] if self.terms.intercept else []
        for term, suffixes in zip(self.terms.members, self._suffixes, strict=True):
            labels = [self.terms.variable_labels[member] for member in term]
            parts = [[label + end for end in ends] for label, ends in zip(labels, suffixes, strict=True)]
            names += [":".join(mix) for mix in _first_fastest(parts)]
        return names

    @property
    def chosen_contrasts(self) -> Contrasts:
        chosen = enumerate(variable.chosen for variable in self.variables)
        return Contrasts({self.terms.plain_label(place): contrast for place, contrast in chosen if contrast})

    def check_size(self) -> None:
        if (width := sum(self.widths) + self.terms.intercept) > MAX_COLUMNS:
            columns, label = max(zip(self.widths, self.terms.labels, strict=True))
            raise DataError(
                f"The model would have {width:,} columns; the limit is {MAX_COLUMNS:,}. "
                f"The term {label} alone makes {columns:,}. If it is an ID, leave it out."
            )
        for place in self.terms.used:
            self.variables[place].contrast.check(
                self.terms.variable_labels[place], self.variables[place].levels
            )

    def matrix(self, values: Mapping[int, Value] | Sequence[Value], rows: int) -> ModelMatrix:
        """The model matrix of complete rows whose factors already have this design's levels."""
        products, positions = ([Product()], [0]) if self.terms.intercept else ([], [])
        groups: list[Indicators] = []
        start = len(products)
        for term, flags, width in zip(self.terms.members, self.contrasts, self.widths, strict=True):
            if (
                len(term) == 1
                and type(only := values[term[0]]) is Numeric
                and not self.variables[term[0]].levels
            ):
                products.append(Product((only.values,)))  # The commonest term, by a short cut.
                positions.append(start)
                start += 1
                continue
            members = [
                (self.variables[member], values[member], flag)
                for member, flag in zip(term, flags, strict=True)
            ]
            dummies = math.prod(len(v.levels) - flag for v, _, flag in members if v.kind != "numeric")
            are_dummies = all(v.contrast == TREATMENT for v, _, flag in members if flag)
            if dummies >= _SPARSE_COLUMNS and rows * dummies >= _SPARSE_CELLS and are_dummies:
                groups += _indicators(members, start, width)
            else:
                products += _products(members)
                positions += range(start, start + width)
            start += width
        return ModelMatrix(rows, start, tuple(products), np.array(positions, dtype=np.intp), tuple(groups))


_Member = tuple[Variable, Value, bool]


def _first_fastest(choices: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """Every combination, in the order of R's interaction columns."""
    return [mix[::-1] for mix in product(*choices[::-1])]


def _vectors(value: Value) -> list[Floats]:
    return list(value.values) if isinstance(value, Matrix) else [numbers(value)]


def _products(members: list[_Member]) -> list[Product]:
    choices: list[Sequence[Any]] = []
    for variable, value, contrasts in members:
        if variable.kind == "numeric":
            choices.append([value] if isinstance(value, Uncopied) else _vectors(value))
        else:
            codes = level_codes(value)
            choices.append([(codes, table) for table in variable.coding(contrasts)])
    return [
        Product(
            tuple([part for part in mix if not isinstance(part, tuple)]),
            tuple([part for part in mix if isinstance(part, tuple)]),
        )
        for mix in _first_fastest(choices)
    ]


def _indicators(members: list[_Member], start: int, width: int) -> list[Indicators]:
    """One group of dummies for each combination of the term's numeric columns."""
    shape = [len(variable.suffixes(contrasts)) for variable, _, contrasts in members]
    grid = np.arange(start, start + width).reshape(shape, order="F")
    narrow = np.min_scalar_type(-width - 2)
    cells, stride = np.zeros(len(members[0][1]), dtype=narrow), 1
    left_out = np.zeros(len(cells), dtype=bool)
    choices: list[Sequence[tuple[Any, Floats | None]]] = []
    for (variable, value, contrasts), size in zip(members, shape, strict=True):
        if variable.kind == "numeric":
            choices.append(list(enumerate(_vectors(value))))
            continue
        choices.append([(slice(None), None)])
        columns = level_codes(value).astype(narrow) - contrasts
        left_out |= columns < 0
        cells += columns * stride
        stride *= size
    cells[left_out] = stride
    groups = []
    for mix in product(*choices):
        vectors = [vector for _, vector in mix if vector is not None]
        multiplier = math.prod(vectors[1:], start=vectors[0]) if vectors else None
        groups.append(Indicators(cells, grid[tuple(axis for axis, _ in mix)].ravel(order="F"), multiplier))
    return groups
