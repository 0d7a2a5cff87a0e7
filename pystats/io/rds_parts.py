"""A fit of ours, as the parts from which rds_assemble.R builds R's object."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.positions import is_positions
from pystats.engines.request import Request
from pystats.formula.design import Design, Variable
from pystats.formula.evaluate import aligned
from pystats.formula.frame import ModelFrame, RowOptions
from pystats.formula.parser import parse_formula
from pystats.formula.repeats import BASES
from pystats.formula.syntax import Call, Node, deparse, names_in, walk
from pystats.formula.terms import Terms, terms_of
from pystats.formula.values import Factor, Matrix, Numeric, Value
from pystats.models.fit import Fit
from pystats.models.model import Model
from pystats.models.multinom_fit import Multinom

_ROW_ARGUMENTS = ("weights", "subset", "offset")


def _model_parts(model: Model) -> dict[str, Any]:
    request, design, frame = model.request, model.design, model.training_frame
    formula = _formula_without_idle_variables(design.terms)
    places = [design.terms.variables.index(node) for node in terms_of(formula).variables]
    nodes = [design.terms.variables[place] for place in places]
    in_memory = frame is not None and isinstance(request.data, pd.DataFrame)
    arguments, columns, env = _inputs(model, nodes, request.data if in_memory else None)
    parts = {
        "fitter": request.function,
        "formula": formula,
        "call": _call(request, arguments),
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


def fit_parts(fit: Fit) -> dict[str, Any]:
    control, solution = fit.request.control, fit.solution
    figures = {
        "family": fit.family.r_code(),
        "coefficients": solution.coefficients,
        "triangle": solution.triangle.ravel(order="F"),
        "tolerance": control.tolerance,
        "maxit": float(control.maxit),
        "epsilon": control.epsilon,
        "boundary": bool(solution.boundary),
        "converged": bool(fit.converged),
        **{name: float(getattr(fit, name)) for name in ("deviance", "aic", "dispersion")},
        **{name: int(getattr(fit, name)) for name in ("iter", "df_residual", "df_null")},
        "null_deviance": None if fit.is_lm else float(fit.null_deviance),
    }
    if fit.training_frame is not None:
        problem = fit.problem
        figures |= {"y": problem.y, "eta": fit.eta, "prior_weights": problem.prior_weights}
        figures["working_weights"] = problem.prior_weights if fit.is_lm else fit.working_weights
    return _model_parts(fit) | figures


def multinom_parts(fit: Multinom) -> dict[str, Any]:
    return _model_parts(fit) | {
        "coefficients": fit.estimates.coefficients,
        "probabilities": fit.mu,
        "errors": np.sqrt(fit.estimates.covariance.diagonal()),
        "converged": bool(fit.converged),
    }


def _formula_without_idle_variables(terms: Terms) -> str:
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
    shown = dict(argument.split(" = ", 1) for argument in Request.r_arguments(request))
    if _picks_rows("subset", request.options):
        del shown["subset"]
    if request.function == "glm":
        changed = [
            name
            for name in ("maxit", "epsilon")
            if getattr(request.control, name) != getattr(type(request.control), name)
        ]
        shown |= {name: repr(getattr(request.control, name)) for name in changed}
    return f"{request.function}({', '.join(f'{name} = {text}' for name, text in (shown | exact).items())})"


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
