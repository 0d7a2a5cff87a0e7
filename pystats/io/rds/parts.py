"""A fit of ours, as the parts from which assemble.R builds R's object."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.positions import is_positions
from pystats.formula.design import Design, Variable
from pystats.formula.evaluate import aligned
from pystats.formula.frame import ModelFrame, RowOptions
from pystats.formula.parser import parse_formula
from pystats.formula.repeats import BASES
from pystats.formula.syntax import Call, Node, deparse, names_in, walk
from pystats.formula.terms import terms_of, without_idle_variables
from pystats.formula.values import Factor, Matrix, Numeric, Value
from pystats.model.model import Model
from pystats.model.request import Request
from pystats.printing.calls import call_code

ASSEMBLE = Path(__file__).with_name("assemble.R")
_ROW_ARGUMENTS = ("weights", "subset", "offset")


def model_parts(model: Model, more_arguments: Mapping[str, str]) -> dict[str, Any]:
    request, design, frame = model.request, model.design, model.training_frame
    formula = without_idle_variables(design.terms)
    places = [design.terms.variables.index(node) for node in terms_of(formula).variables]
    nodes = [design.terms.variables[place] for place in places]
    in_memory = frame is not None and isinstance(request.data, pd.DataFrame)
    arguments, columns, env = _inputs(model, nodes, request.data if in_memory else None)
    parts = {
        "fitter": request.kind,
        "formula": formula,
        "call": _call(request, {**more_arguments, **arguments}),
        "predvars": [_repeatable(design, place) for place in places],
        "env": env,
        "needs_splines": any(
            isinstance(p, Call) and p.function in ("ns", "bs") for n in nodes for p in walk(n)
        ),
        "names": design.names,
        "na_action": request.options.na_action,
    }
    if frame is None:
        return parts | {
            "values": [_no_values(design.variables[place], design.terms.variables[place]) for place in places]
        }
    parts |= _rows(frame) | {"values": [_column(frame.rows.values[place]) for place in places]}
    return parts | ({"data": pd.DataFrame(columns)} if in_memory else {})


def _picks_rows(argument: str, options: RowOptions) -> bool:
    """Such a subset has no part in the file, which holds only the rows that it picked."""
    return argument == "subset" and is_positions(options.subset)


def _inputs(
    model: Model, nodes: list[Node], data: pd.DataFrame | None
) -> tuple[dict[str, str], dict[str, Any], dict[str, Any]]:
    """The row arguments as R text, the columns that they and the formula read, and the other values."""
    options = model.request.options
    labels = {str(label): label for label in getattr(model.request.data, "columns", ())}
    trees = {name: options.expression(name, labels) for name in _ROW_ARGUMENTS}
    names = names_in(*nodes, *(tree for tree in trees.values() if tree is not None))
    arguments = {
        name: deparse(model.design.learned.repeat(tree), exact=True)
        for name, tree in trees.items()
        if tree is not None
    }
    beside = {name: options.env[name] for name in names if name in options.env and name not in labels}
    for name, tree in trees.items():
        if tree is None and getattr(options, name) is not None and not _picks_rows(name, options):
            column = name
            while column in names:
                column = f".{column}"
            arguments[name], beside[column] = column, getattr(options, name)
    rows = len(model.training_frame.data_index) if model.training_frame else -1
    per_row = {name for name, value in beside.items() if np.size(value) == rows or name not in names}
    env = {
        name: aligned(value, pd.DataFrame(), name).reset_index(drop=True)
        for name, value in beside.items()
        if name not in per_row
    }
    if data is None:
        return arguments, {}, env
    columns = {name: data[labels[name]] for name in names if name in labels}
    columns |= {name: aligned(value, data, name) for name, value in beside.items() if name in per_row}
    return arguments, {name: column.reset_index(drop=True) for name, column in columns.items()}, env


def _call(request: Request, arguments: dict[str, str]) -> str:
    """Built from our own trees, as R evaluates parts of a call. A call read from a file is never passed on."""
    exact = {"formula": parse_formula(request.formula).text(exact=True), **arguments}
    shown = request.r_arguments()
    if _picks_rows("subset", request.options):
        del shown["subset"]
    return call_code(request.kind, shown | exact)


def _repeatable(design: Design, place: int) -> dict[str, Any]:
    """The call that computes a variable on new data. R keeps the numbers that a basis learned as values."""
    repeat = design.learned.repeat(design.terms.variables[place])
    constants = []
    if isinstance(repeat, Call) and repeat.function in BASES:
        pairs = zip(repeat.keywords, repeat.operands, strict=True)
        constants = [keyword for keyword, operand in pairs if keyword and not names_in(operand)]
    return {"code": deparse(repeat, exact=True), "constants": constants}


def _column(value: Value) -> dict[str, Any]:
    if isinstance(value, Factor):
        levels = pd.Index(list(value.levels), dtype=object)
        return {"values": pd.Categorical.from_codes(value.codes, levels, value.kind == "ordered")}
    if isinstance(value, Matrix):
        return {"values": value.values.T, "headings": list(value.names) if any(value.names) else None}
    return {"values": value.values.astype(bool) if value.kind == "logical" else value.values}


def _no_values(variable: Variable, node: Node) -> dict[str, Any]:
    if variable.kind == "factor" or variable.kind == "ordered":
        # A stripped model has lost its response's levels. R needs some here, and does not save them.
        return _column(Factor(np.empty(0, np.intp), variable.levels or ("0", "1"), variable.kind))
    if len(variable.headings) > 1 or getattr(node, "function", "") in BASES:
        return _column(Matrix(np.empty((len(variable.headings), 0)), tuple(variable.headings)))
    return _column(Numeric(np.empty(0), "logical" if variable.kind == "logical" else "double"))


def _rows(frame: ModelFrame) -> dict[str, Any]:
    rows = frame.rows
    every = rows.in_subset
    return {
        "rows": pd.DataFrame(index=frame.data_index[every]),
        "kept": (every if rows.kept is None else rows.kept) + 1,
        "omitted": np.flatnonzero(np.isin(every, rows.omitted)) + 1,
        "weights": rows.weights,
        "offset": rows.offset,
    }
