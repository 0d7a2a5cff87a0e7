"""The columns that R gets, checked as our own models check them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools
from pystats.base.frames import columns_named
from pystats.base.hints import listing
from pystats.errors import DataError
from pystats.formula.design import Design, Variable
from pystats.formula.evaluate import Evaluator
from pystats.formula.frame import ModelFrame, model_frame
from pystats.formula.functions import SMOOTHS
from pystats.formula.newdata import conform
from pystats.formula.parser import Formula
from pystats.formula.syntax import Call, Chain, Name, Node, deparse, names_in
from pystats.formula.terms import is_random_effect, terms_of
from pystats.formula.values import Factor, as_factor, is_missing
from pystats.model.arguments import check_formula
from pystats.model.request import Request


def _inside(node: Node, groups: bool = True) -> Iterator[Node]:
    """What we can compute of a variable: itself, or the parts of a smooth or a random effect."""
    if isinstance(node, Call) and node.function in SMOOTHS:
        yield from (part for key, part in zip(node.keywords, node.operands, strict=True) if key in ("", "by"))
    elif isinstance(node, Chain) and is_random_effect(node):
        for side in node.operands if groups else node.operands[:1]:
            yield from terms_of(Formula(None, side).text(exact=True)).variables
    else:
        yield node


def frame_for_r(request: Request) -> ModelFrame:
    """A frame with one term for each variable. What the terms mean is left to R."""
    written = terms_of(check_formula(request.formula), request.data.columns, for_r=True)
    response, *others = written.variables
    variables = tuple(dict.fromkeys([response, *(part for node in others for part in _inside(node))]))
    used = {part for place in written.used for part in _inside(written.variables[place])}
    terms = replace(
        written,
        variables=variables,
        members=tuple((place,) for place, node in enumerate(variables) if place and node in used),
        offsets=tuple(variables.index(written.variables[place]) for place in written.offsets),
    )
    frame = model_frame(terms, request.data, request.options, makes_matrix=False)
    if slips := [node for node, repeat in frame.design.learned.repeats.items() if repeat.corrected]:
        raise DataError(
            f"R would get other values for {listing(map(deparse, slips))}. Compute that as a column first."
        )
    return frame


def _categorical(value: Factor, variable: Variable) -> "pd.Categorical[Any]":
    levels = pd.Index(list(variable.levels), dtype=object)
    return pd.Categorical.from_codes(value.codes, levels, variable.kind == "ordered")


@dataclass(frozen=True, eq=False)
class Columns:
    design: Design
    env: Mapping[str, Any]
    factors: Mapping[str, Variable]
    """The columns that R got as factors, with all their levels, even those that no row had."""
    others: list[str]
    """The names that arguments other than the formula read."""

    @classmethod
    def learned(cls, request: Request, design: Design, others: list[str]) -> "Columns":
        evaluator, factors = Evaluator(request.data, request.options.env), {}
        for node, variable in zip(design.terms.variables, design.variables, strict=True):
            if isinstance(node, Name) and variable.kind in ("factor", "ordered"):
                factors[node.name] = replace(variable, levels=as_factor(evaluator.column(node)).levels)
        return cls(design, request.options.env, factors, others)

    def for_training(self, data: pd.DataFrame) -> pd.DataFrame:
        """Text becomes a factor. Some packages would number it, and number new data differently."""
        table = columns_named(data, [*self.design.terms.names, *self.others])
        evaluator = Evaluator(data, self.env)
        for name, variable in self.factors.items():
            table[name] = _categorical(as_factor(evaluator.column(Name(name))), variable)
        return table

    def for_prediction(self, newdata: pd.DataFrame, keeps_bases: bool) -> tuple[pd.DataFrame, Bools]:
        """The table, and which of its rows are complete."""
        terms, learned = self.design.terms, self.design.learned
        evaluator, complete = Evaluator(newdata, self.env, what="new data"), np.ones(len(newdata), bool)
        table = columns_named(newdata, [*names_in(terms.formula.right), *self.others])
        written = terms_of(terms.formula.text(exact=True), for_r=True).variables[1:]
        # R decides what a new or absent group means.
        for node in dict.fromkeys(part for each in written for part in _inside(each, groups=False)):
            place = terms.variables.index(node)
            variable, label = self.design.variables[place], terms.variable_labels[place]
            if (repeat := learned.repeats.get(node)) and (repeat.forgotten or not keeps_bases):
                raise DataError(
                    f"R would compute {label} afresh from the new data, and give wrong predictions. "
                    "Make it a column, and fit again."
                )
            if isinstance(node, Name):
                variable = self.factors.get(node.name, variable)
            value = conform(evaluator.column(learned.repeat(node)), variable, label, place in terms.used)
            if isinstance(node, Name) and isinstance(value, Factor):
                table[node.name] = _categorical(value, variable)
            complete &= ~is_missing(value)
        evaluator.refuse_other_units(learned.units)
        return table, complete
