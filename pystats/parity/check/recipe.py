"""A recorded fit as a call to pystats. The verdict and the emitted script both come from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.collation import sort_text
from pystats.base.hints import listing
from pystats.base.positions import Positions, positions
from pystats.model.fitting import fit_request, request_for
from pystats.model.model import Model
from pystats.model.registry import kind_named

_SUBSET = "(subset)"


@dataclass(frozen=True)
class _RepeatedRows:
    rows: list[int]

    def __call__(self) -> Positions:
        return positions(self.rows)

    def __repr__(self) -> str:
        return f"ps.positions({self.rows})"


@dataclass(frozen=True, eq=False)
class Recipe:
    function: str
    formula: str
    data: pd.DataFrame
    arguments: dict[str, Any]
    """Each value's `repr` is Python code. One that can be called makes the real value."""
    notes: list[str]

    def fit(self, engine: str) -> Model:
        given = {name: value() if callable(value) else value for name, value in self.arguments.items()}
        return fit_request(request_for(self.function, self.formula, self.data, engine=engine, **given))


def recipe_of(function: str, record: Mapping[str, Any]) -> Recipe:
    notes: list[str] = []
    columns = {
        name: column_from_r(name, found, notes) for name, found in dict(record["columns"] or {}).items()
    }
    arguments = kind_named(function).recorded_arguments(record) | dict(record["extras"] or {})
    if contrasts := dict(record["contrasts"] or {}):
        # A variable such as d$g has become a plain column.
        ours = {theirs: name for name, theirs in dict(record["respelled"] or {}).items()}
        arguments["contrasts"] = {ours.get(name, name): _contrast(found) for name, found in contrasts.items()}
    if record["na_action"] != kind_named(function).na_action:
        arguments["na_action"] = record["na_action"]
    if constants := dict(record["constants"] or {}):
        arguments["env"] = {name: _constant(found) for name, found in constants.items()}
    if record["chosen"] is not None:
        chosen = np.sort(np.asarray(record["chosen"], dtype=np.intp))
        times = np.bincount(chosen, minlength=record["size"])
        if times.max() > 1:
            arguments["subset"] = _RepeatedRows(chosen.tolist())
        else:
            columns[_SUBSET], arguments["subset"] = times > 0, _SUBSET
    # Messages then number the rows as R does.
    data = pd.DataFrame(columns, index=pd.RangeIndex(1, record["size"] + 1), copy=False)
    return Recipe(function, record["formula"], data, arguments, notes)


def column_from_r(name: str, found: Mapping[str, Any], notes: list[str]) -> Any:
    kind, values = found["kind"], np.asarray(found["values"], dtype=float)
    if kind == "double":
        return values
    if kind == "date":
        return pd.to_datetime(values, unit="D").date
    if kind in ("integer", "logical"):
        if np.isnan(values).any():
            return pd.array(values, dtype="Int64" if kind == "integer" else "boolean")
        return values.astype(np.int64 if kind == "integer" else bool)
    levels = list(found["levels"] or [])
    codes = np.nan_to_num(values).astype(int) - 1
    factor = pd.Categorical.from_codes(codes, pd.Index(levels), ordered=kind == "ordered")
    if kind != "text":
        return factor
    if sort_text(levels) != levels:
        notes.append(
            f"The script's locale sorts {name} as {listing(levels, 4)}. pystats would sort it otherwise, "
            "so it was given that order as a factor."
        )
        return factor
    return np.asarray(factor, dtype=object)


def _contrast(found: Any) -> Any:
    if isinstance(found, str):
        return found
    values = np.asarray(found["values"])
    return (
        dict(zip(found["headings"], values.T.tolist(), strict=True))
        if len(found["headings"])
        else values.tolist()
    )


def _constant(found: Mapping[str, Any]) -> Any:
    kind = {"date": "double", "factor": "text", "ordered": "text"}.get(found["kind"], found["kind"])
    column = pd.Series(column_from_r("", {**found, "kind": kind}, []))
    values = [None if pd.isna(value) else value for value in column.tolist()]
    return values[0] if len(values) == 1 else values
