"""The design of an R model, from what describe.R found in it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.hints import listing
from pystats.errors import DataError, FormulaError
from pystats.formula.bases import polynomial_arguments
from pystats.formula.contrasts import NAMES, Contrast, as_contrast
from pystats.formula.design import Design, Variable
from pystats.formula.functions import match_arguments
from pystats.formula.parser import parse_expression
from pystats.formula.repeats import BASES, Learned, Repeat, with_arguments
from pystats.formula.syntax import Call, Name, Node, names_in
from pystats.formula.terms import terms_of
from pystats.formula.values import ValueProblem

Stored = Mapping[str, Any]


def stored_design(stored: Stored) -> Design:
    terms = terms_of(stored["formula"])
    if stored["redefined"]:
        raise DataError(
            f"It has its own function {stored['redefined'][0]}(), and stored functions are never run."
        )
    nodes = tuple(parse_expression(found["written"]) for found in stored["variables"])
    if nodes != terms.variables:
        raise DataError("The model's terms are not those of its formula.")
    variables = [
        _variable(stored, place, node.name if isinstance(node, Name) else label, node)
        for place, (node, label) in enumerate(zip(nodes, terms.variable_labels, strict=True))
    ]
    columns = zip(nodes, stored.get("frame", {}).values(), strict=False)
    units = {n.name: c["unit"] for n, c in columns if isinstance(n, Name) and c["unit"]}
    pairs = zip(nodes, stored["variables"], terms.variable_labels, strict=True)
    repeats = {node: repeat for node, found, label in pairs if (repeat := _repeat(found, node, label))}
    design = Design(terms, tuple(variables), Learned(repeats, units=units))
    design.check_size()
    if design.names != stored["names"]:
        raise DataError(
            f"R's coefficients {_first_difference(stored['names'], design.names)} are not the columns "
            f"{_first_difference(design.names, stored['names'])} that the formula gives."
        )
    return design


def _first_difference(names: list[str], others: list[str]) -> list[str]:
    same = next(
        (place for place, pair in enumerate(zip(names, others, strict=False)) if len(set(pair)) > 1), 0
    )
    return names[same : same + 3]


def _variable(stored: Stored, place: int, label: str, node: Node) -> Variable:
    found = stored["variables"][place]
    kind = found["kind"] or ""
    chosen = _contrast(dict(stored["contrasts"]).get(label), label, kind)
    if kind == "logical":
        return Variable("logical", ("FALSE", "TRUE"), chosen=chosen)
    if kind in ("factor", "ordered", "character"):
        levels = dict(stored["levels"]).get(label) if place else _response_levels(stored)
        if place and (levels is None or None in levels):
            raise DataError(f"The levels of {label} were not stored, or one of them is NA.")
        return Variable("ordered" if kind == "ordered" else "factor", levels or (), chosen=chosen)
    width = int(kind.removeprefix("nmatrix.")) if kind.startswith("nmatrix.") else 1
    return Variable("numeric", (), _headings(stored, place, label, width, node))


def _contrast(coding: Any, label: str, kind: str) -> Contrast | None:
    if isinstance(coding, Mapping):
        return as_contrast(pd.DataFrame(coding["values"], columns=list(coding["headings"]) or None), label)
    if coding not in (None, *NAMES):
        raise DataError(f"{label} is coded by {coding:.60}, and pystats has only {listing(NAMES)}.")
    return (
        None
        if coding in (None, "contr.poly" if kind == "ordered" else "contr.treatment")
        else Contrast(coding)
    )


def _response_levels(stored: Stored) -> Any:
    return next(iter(stored["frame"].values()))["levels"] if "frame" in stored else stored["classes"]


def _headings(stored: Stored, place: int, label: str, width: int, node: Node) -> tuple[str, ...]:
    if width == 1 or not place:
        return ("",) * width
    if not isinstance(node, Call):
        raise DataError(f"{label} is a matrix, which a column of new data cannot be.")
    if "frame" in stored:
        return tuple(stored["frame"][label]["headings"])
    parts = (name.partition(label)[2].partition(":")[0] for name in stored["names"] if label in name)
    return tuple(dict.fromkeys(parts))[:width]


def _repeat(found: Stored, node: Node, label: str) -> Repeat | None:
    """R's `predvars`. R keeps what a basis learned as values inside the call, and `write_rds` keeps it as code."""
    if found["written"] == found["repeated"]:
        return None
    if isinstance(node, Call) and node.function in BASES and found["same_input"]:
        with suppress(ValueProblem):
            if learned := _stored_values(found, node.function):
                return Repeat(with_arguments(node, learned))
    try:
        repeat = parse_expression(found["repeated"])
    except FormulaError:
        repeat = None
    if repeat is None or not set(names_in(repeat)) <= set(names_in(node)):
        raise DataError(
            f"R computes {label} on new data as {found['repeated'][:80]}, which cannot be reproduced."
        )
    return Repeat(repeat)


def _stored_values(found: Stored, function: str) -> dict[str, Any]:
    numbers = {name: values for name, values in dict(found["learned"]).items() if values is not None}
    if function == "poly":
        return polynomial_arguments(found["polynomials"]) if found["polynomials"] else {}
    if function == "scale":
        return {name: float(numbers[name][0]) for name in ("center", "scale") if name in numbers}
    if "Boundary.knots" not in numbers:
        return {}
    return {"knots": numbers.get("knots", np.empty(0)), "boundary_knots": numbers["Boundary.knots"]}


def bound_arguments(call: Call) -> tuple[dict[str, Any], list[Any]]:
    """A call's operands under our parameters' names, and those left for R's dots."""
    operands: Any = call.operands
    try:
        return match_arguments(call.function, call.keywords, operands)
    except ValueProblem as problem:
        raise DataError(f"Cannot reproduce a term: {problem}.") from None


def implied_values(stored: Stored, design: Design) -> dict[str, Any]:
    """Values for names such as `d` in `poly(x, d)`, worked out from the basis itself.

    R does not save the user's workspace, and a saved `d` may have moved on since the fit, as in a loop.
    """
    implied = {}
    for node, variable, found in zip(
        design.terms.variables, design.variables, stored["variables"], strict=True
    ):
        if not isinstance(node, Call) or node.function not in BASES:
            continue
        named, dots = bound_arguments(node)
        width = len(variable.headings)
        settings = {name.lower().replace(".", "_"): value for name, value in dict(found["learned"]).items()}
        if node.function == "poly":
            last = variable.headings[-1]
            # The last column is called "3" for one variable of degree 3, and "0.3" for two.
            settings = {"degree": int(last.rpartition(".")[2] or 1)}
            if len(dots) == 1 and "." not in last:
                named["degree"] = dots[0]
        for parameter, operand in named.items():
            value = width if parameter == "df" else settings.get(parameter)
            if isinstance(operand, Name) and parameter != "x" and value is not None:
                implied[operand.name] = np.asarray(value).item() if np.size(value) == 1 else value
    return implied
