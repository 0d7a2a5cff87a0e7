"""A design as plain data: all that is needed to encode new rows, and nothing of the training rows."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.errors import ArgumentError, DataError
from pystats.formula.contrasts import Contrast, as_contrast
from pystats.formula.design import Design, Variable
from pystats.formula.frame import RowOptions
from pystats.formula.parser import parse_expression
from pystats.formula.repeats import Learned, Repeat
from pystats.formula.syntax import NULL, deparse, names_in
from pystats.formula.terms import terms_of, without_idle_variables
from pystats.model.model import Model

_ROW_ARGUMENTS = ("weights", "subset", "offset")


def describe_design(model: Model) -> dict[str, Any]:
    design, options = model.design, model.request.options
    # A column that the formula subtracts is often an ID, whose levels are rows of data.
    formula = without_idle_variables(design.terms)
    nodes = terms_of(formula).variables
    variables = [design.variables[design.terms.variables.index(node)] for node in nodes]
    columns = () if model.request.data is None else model.request.data.columns
    trees = {name: options.expression(name, columns) for name in _ROW_ARGUMENTS}
    computed = [*nodes, trees["offset"] or NULL]
    names = names_in(*computed)
    return {
        "formula": formula,
        "variables": [
            {
                "kind": each.kind,
                "levels": list(each.levels),
                "headings": list(each.headings),
                "contrast": each.chosen and asdict(each.chosen),
            }
            for each in variables
        ],
        "columns": design.names,
        "learned": [
            {
                "written": deparse(node, True),
                "repeated": deparse(repeat.node, True),
                "forgotten": repeat.forgotten,
            }
            for node, repeat in design.learned.repeats.items()
            if node in computed
        ],
        "units": {name: unit for name, unit in design.learned.units.items() if name in names},
        "env": {name: _constant(name, options.env[name]) for name in names if _is_in_env(name, model)},
        # True stands for an array, which is left out.
        "arguments": {
            name: True if tree is None else deparse(tree, True)
            for name, tree in trees.items()
            if getattr(options, name) is not None
        },
        "na_action": options.na_action,
    }


def _is_in_env(name: str, model: Model) -> bool:
    """A value for each row is training data, which new data must bring as a column."""
    env, data = model.request.options.env, model.request.data
    if name not in env or (data is not None and name in data.columns):
        return False
    return model.training_frame is None or np.size(env[name]) != len(model.frame.data_index)


def _constant(name: str, value: Any) -> Any:
    values = np.ravel(pd.Series(value)).tolist()
    if not all(
        isinstance(each, int | str) or (isinstance(each, float) and np.isfinite(each)) for each in values
    ):
        raise ArgumentError(
            f"env[{name!r}] must be finite numbers or text to be stored. Write it into the formula."
        )
    return values if np.ndim(value) else values[0]


def read_design(stored: Mapping[str, Any]) -> tuple[Design, RowOptions]:
    """All text goes through our parser."""
    terms = terms_of(stored["formula"])
    variables = tuple(
        Variable(each["kind"], list(each["levels"]), tuple(each["headings"]), _contrast(each.get("contrast")))
        for each in stored["variables"]
    )
    repeats = {
        parse_expression(each["written"]): Repeat(
            parse_expression(each["repeated"]), tuple(each["forgotten"])
        )
        for each in stored["learned"]
    }
    design = Design(terms, variables, Learned(repeats, units=dict(stored["units"])))
    design.check_size()
    if len(variables) != len(terms.variables) or design.names != stored["columns"]:
        raise DataError("Its columns are not those of its formula.")
    given: dict[str, Any] = {
        name: np.empty(0) if text is True else text for name, text in stored["arguments"].items()
    }
    options = RowOptions(
        na_action=stored["na_action"], env=dict(stored["env"]), contrasts=design.chosen_contrasts
    )
    return design, replace(options, **given)


def _contrast(stored: Mapping[str, Any] | None) -> Contrast | None:
    """Version 1 had none."""
    if stored is None or stored["name"]:
        return None if stored is None else as_contrast(stored["name"], "a variable")
    columns = tuple(tuple(map(float, column)) for column in stored["columns"])
    return Contrast("", columns, tuple(stored["headings"]), tuple(stored["rows"]))
