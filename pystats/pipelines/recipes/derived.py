"""Steps that the formula language computes. Each keeps its expression, with what training taught it written in."""

from functools import reduce
from itertools import product
from operator import mul
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.hints import listing
from pystats.errors import DataError, warn
from pystats.formula.evaluate import Evaluator
from pystats.formula.parser import parse_expression
from pystats.formula.syntax import Name, Node, deparse, names_in, quote_name
from pystats.formula.terms import terms_of
from pystats.formula.values import Factor, Matrix, Numeric, Value, as_factor
from pystats.pipelines.recipes.columns import Columns, Learned, Operation, each
from pystats.pipelines.recipes.nominal import coded, learn_levels
from pystats.resample.resamples import numbered
from pystats.rng.arguments import whole_number


def _evaluated(columns: Columns, node: Node) -> tuple[Value, Evaluator]:
    rows = pd.RangeIndex(len(next(iter(columns.values()))))
    evaluator = Evaluator(columns.frame(rows, [name for name in names_in(node) if name in columns]), {})
    return evaluator.column(node), evaluator


def _learn_expression(columns: Columns, code: str) -> Learned:
    evaluator = _evaluated(columns, node := parse_expression(code))[1]
    if evaluator.whole_column and evaluator.learned.repeat(node) is node:
        raise DataError(
            f"{listing(evaluator.whole_column)} depends on the whole column, and would mean something else on new rows."
        )
    repeat = evaluator.learned.repeats.get(node)
    return {
        "code": deparse(evaluator.learned.repeat(node), exact=True),
        "forgotten": list(repeat.forgotten if repeat else ()),
    }


def _basis(function: str, title: str, **defaults: Any) -> Operation:
    def learn(
        columns: Columns, name: str, deg_free: Any = None, degree: Any = None, raw: bool = False, **_: Any
    ) -> Learned:
        counts = {"df": deg_free, "degree": degree}
        arguments = [
            f"{key} = {whole_number(key, count, 1)}" for key, count in counts.items() if count is not None
        ]
        return _learn_expression(
            columns, f"{function}({', '.join([quote_name(name), *arguments, *['raw = TRUE'] * raw])})"
        )

    def apply(columns: Columns, name: str, learned: Learned, keep_original_cols: bool, **_: Any) -> None:
        basis = np.atleast_2d(
            getattr(_evaluated(columns, parse_expression(learned["code"]))[0], "values", ())
        )
        prefix = f"{name}_{function}_"
        names = (
            [f"{prefix}{place + 1}" for place in range(len(basis))]
            if function == "poly"
            else numbered(prefix, len(basis))
        )
        for label, values in zip(names, basis, strict=True):
            columns.add(label, Numeric(values))
        if not keep_original_cols:
            del columns[name]

    return Operation(title, ("numeric",), each(learn), apply, {**defaults, "keep_original_cols": False})


def _learn_mutations(columns: Columns, _: list[str], expressions: dict[str, str]) -> Learned:
    found, so_far = {}, Columns(columns)
    for name, code in expressions.items():
        found[name] = _learn_expression(so_far, code)
        if found[name]["forgotten"]:
            warn(
                f"{name} keeps what {', '.join(found[name]['forgotten'])} was in training. R computes it "
                "afresh on new rows."
            )
        _mutate(so_far, name, found[name])
    return found


def _mutate(columns: Columns, name: str, learned: Learned, **_: Any) -> None:
    value, evaluator = _evaluated(columns, parse_expression(learned["code"]))
    if "forgotten" not in learned and evaluator.learned.repeats and evaluator.whole_column:
        warn(
            f"As in R, {name} is computed from the whole of the new rows, and so depends on which those are."
        )
    if isinstance(value, Matrix) and len(value.names) > 1:
        raise DataError(f"{name} must be one column, and its expression makes {len(value.names)}.")
    columns[name] = (
        Numeric(value.values[0])
        if isinstance(value, Matrix)
        else as_factor(value)
        if isinstance(value, Factor)
        else value
    )


def _learn_products(columns: Columns, _: list[str], terms: str, **__: Any) -> Learned:
    found, parsed = {}, terms_of(f"`(outcome)` ~ {terms}")
    for members in (term for term in parsed.members if len(term) > 1):
        names = [
            node.name if isinstance(node := parsed.variables[place], Name) else deparse(node)
            for place in members
        ]
        if absent := [name for name in names if name not in columns]:
            raise DataError(f"step_interact needs columns, and the recipe has no {listing(absent)} here.")
        codings = {
            name: learn_levels(columns, name) if columns.kind(name) == "nominal" else columns.kind(name)
            for name in names
        }
        found[":".join(names)] = codings
    return found


def _multiply(columns: Columns, _: str, codings: Learned, sep: str, **__: Any) -> None:
    parts = [
        {name + suffix: values for suffix, values in coded(columns, name, coding).items()}
        if isinstance(coding, dict)
        else {name + "TRUE" * (coding == "logical"): columns.numbers(name)}
        for name, coding in codings.items()
    ]
    for backwards in product(*(part.items() for part in reversed(parts))):
        names, values = zip(*reversed(backwards), strict=True)
        columns.add(sep.join(names), Numeric(reduce(mul, values)))


OPERATIONS = {
    "poly": _basis("poly", "Polynomial expansion on", degree=2, raw=False),
    "ns": _basis("ns", "Natural splines on", deg_free=2),
    "bs": _basis("bs", "B-splines on", deg_free=None, degree=3),
    "mutate": Operation("Variable mutation for", (), _learn_mutations, _mutate, {"expressions": {}}),
    "interact": Operation("Interactions with", (), _learn_products, _multiply, {"terms": "", "sep": "_x_"}),
}
