"""The columns that a model reads."""

from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd

from pystats.base.frames import as_frame
from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError
from pystats.formula.syntax import Call, Name, Node, names_in, walk
from pystats.model.model import Model

_FACTOR_MAKERS = ("factor", "as.factor", "ordered", "as.ordered", "as.character")


def named_by_text(data: Any) -> pd.DataFrame:
    """The table with its columns named as a formula names them."""
    return as_frame(data).rename(columns=str)


def columns_in(model: Model, nodes: Sequence[Node]) -> list[str]:
    options, data = model.request.options, model.request.data
    if data is None:
        return [name for name in names_in(*nodes) if name not in (*options.env, "T", "F", "pi")]
    columns = set(map(str, data.columns))
    return [name for name in names_in(*nodes) if name in columns]


def columns_read(model: Model) -> tuple[list[str], list[str]]:
    """The columns that move a prediction, and those that `predict` needs only because a minus names them."""
    terms, data = model.design.terms, model.request.data
    nodes = [terms.variables[place] for place in sorted({*terms.used, *terms.offsets})]
    offset = model.request.options.expression("offset", () if data is None else data.columns)
    used = columns_in(model, nodes if offset is None else [*nodes, offset])
    return used, [name for name in columns_in(model, terms.variables[1:]) if name not in used]


def discrete_columns(model: Model) -> frozenset[str]:
    """The columns that the formula turns into factors, so that no value between their levels has a meaning."""
    calls = [
        part for node in model.design.terms.variables[1:] for part in walk(node) if isinstance(part, Call)
    ]
    firsts = [call.operands[0] for call in calls if call.function in _FACTOR_MAKERS]
    return frozenset(first.name for first in firsts if isinstance(first, Name))


def training_rows(model: Model) -> pd.DataFrame:
    """The rows of the data that the model used."""
    kept = model.frame.rows.kept
    data = named_by_text(model.data)
    return data if kept is None else data.iloc[kept]


def check_predictor(argument: str, name: object, predictors: Collection[str]) -> str:
    if not pd.api.types.is_scalar(name):
        raise ArgumentError(f"{argument} must be the name of a column, not {type(name).__name__}.")
    if str(name) not in predictors:
        hint = nearest(name, predictors) or f" Its predictors are {listing(predictors) or 'none'}."
        raise ArgumentError(f"{argument} names {name!r}, which is not a predictor of the model.{hint}")
    return str(name)
