"""The training rows of an R model: from its model frame, or else its data, or else its QR decomposition."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.errors import DataError, PystatsError
from pystats.formula.design import Design, Variable
from pystats.formula.evaluate import Evaluator
from pystats.formula.frame import CompleteRows, ModelFrame, RowOptions, model_frame
from pystats.formula.syntax import Name, Node
from pystats.formula.values import Factor, Matrix, Numeric, Value, agree, same_values
from pystats.io.rds.design import Stored

_KINDS: dict[str, Any] = {"logical": "logical", "integer": "integer"}


def used_rows(stored: Stored) -> Ints:
    """Which of the rows that passed `subset` were complete."""
    return np.delete(np.arange(len(stored["rows"])), stored["omitted"])


def stored_frame(stored: Stored, design: Design, env: Any) -> ModelFrame | None:
    if "rows" not in stored:
        return None
    computed = _computed_values(stored, design, env)
    values = _frame_values(stored, design) or computed or _decomposed_values(stored, design)
    if values is None:
        return None
    for label, ours, theirs in zip(design.terms.variable_labels, computed or (), values, strict=False):
        if not same_values(ours, theirs):
            raise DataError(f"pystats computes {label} from the stored data differently from R.")
    # R keeps no trace of a factor response's levels outside its rows.
    if isinstance(response := values[0], Factor):
        design = replace(
            design, variables=(replace(design.variables[0], levels=response.levels), *design.variables[1:])
        )
    kept = used_rows(stored) if len(stored["omitted"]) else None
    rows = CompleteRows(
        tuple(values), _weights(stored, response), stored["figures"]["offset"], kept, stored["omitted"]
    )
    return ModelFrame(design, rows, stored["rows"].index)


def _weights(stored: Stored, response: Value) -> Floats | None:
    """The weights as they were given, which R's prior weights multiply by the trials."""
    if "(weights)" in stored.get("frame", ()):
        given: Floats = stored["frame"]["(weights)"]["values"]
        return given
    prior: Floats | None = stored["figures"]["weights" if stored["fitter"] == "lm" else "prior.weights"]
    if "frame" in stored or prior is None:
        return None
    if isinstance(response, Matrix) and len(response.names) == 2:
        trials = response.values.sum(axis=0)
        prior = np.divide(prior, trials, out=np.ones(len(prior)), where=trials > 0)
    return None if (prior == 1).all() else prior


def _frame_values(stored: Stored, design: Design) -> list[Value] | None:
    if "frame" not in stored:
        return None
    columns = zip(design.terms.variables, design.variables, stored["frame"].values(), strict=False)
    return [_frame_value(*column) for column in columns]


def _frame_value(node: Node, variable: Variable, column: Stored) -> Value:
    values = column["values"]
    if column["unit"] not in (None, "dates", "times", "secs") and isinstance(node, Name):
        raise DataError(f"{node.name} is a difftime in {column['unit']}, but pystats counts time in seconds.")
    if column["levels"] is not None:
        kind: Any = variable.kind
        return Factor(values.astype(np.intp) - 1, column["levels"], kind).with_levels(variable.levels)
    if column["headings"] is not None:
        headings = tuple(column["headings"])
        return Matrix(values.reshape(len(headings), -1), headings)
    return Numeric(values, _KINDS.get(column["type"], "double"))


def _computed_values(stored: Stored, design: Design, env: Any) -> list[Value] | None:
    """The variables as `predict` would compute them from the stored data, where that holds all they need."""
    if "data" not in stored or ((positions := stored["positions"][used_rows(stored)]) < 0).any():
        return None
    evaluator, values = Evaluator(stored["data"], env), []
    for node, variable in zip(design.terms.variables, design.variables, strict=True):
        try:
            with warnings.catch_warnings(action="ignore"):
                value = evaluator.column(design.learned.repeat(node)).take(positions)
        except PystatsError:
            return None
        values.append(
            value.with_levels(variable.levels or value.seen()) if isinstance(value, Factor) else value
        )
    return values


def _decomposed_values(stored: Stored, design: Design) -> list[Value] | None:
    """An `lm`'s variables from its QR decomposition, where each has a term to itself."""
    figures, terms, matrix = stored["figures"], design.terms, stored.get("weighted_matrix")
    if (
        stored["fitter"] != "lm"
        or matrix is None
        or figures["fitted.values"] is None
        or len(terms.offsets) > 1
    ):
        return None
    if len(matrix) != len(figures["residuals"]) or (terms.offsets and "offset" in stored["arguments"]):
        return None
    if figures["weights"] is not None:
        matrix = matrix / np.sqrt(figures["weights"])[:, None]
    values: list[Value] = [Numeric(figures["fitted.values"] + figures["residuals"])]
    for place, variable in enumerate(design.variables[1:], start=1):
        if place in terms.offsets:
            values.append(Numeric(figures["offset"]))
        elif (place,) in terms.members:
            term = terms.members.index((place,))
            columns = np.ascontiguousarray(matrix[:, design.assign == term + 1].T)
            values.append(_decoded(columns, variable, design.contrasts[term][0]))
        else:
            return None
    return values


def _decoded(columns: Floats, variable: Variable, contrasts: bool) -> Value:
    if variable.kind == "numeric":
        return Numeric(columns[0]) if len(columns) == 1 else Matrix(columns, tuple(variable.headings))
    coding = variable.coding(contrasts)
    nearest = ((coding**2).sum(axis=0) - 2 * columns.T @ coding).argmin(axis=1)
    if variable.kind == "logical":
        return Numeric(nearest.astype(float), "logical")
    return Factor(nearest, variable.levels, variable.kind)


def with_data(
    stored: Stored, frame: ModelFrame, options: RowOptions
) -> tuple[ModelFrame, pd.DataFrame | None, RowOptions]:
    """Find a table from which the same fit could be made again, for `update` and its like."""
    for data, tried in _candidates(stored, frame, options):
        try:
            with warnings.catch_warnings(action="ignore"):
                again = model_frame(frame.design.terms, data, tried)
        except PystatsError:
            continue
        if _same_frame(again, frame):
            # R's own record of a basis comes first. The data gives what R forgot, such as a mean.
            stored_repeats, learned = frame.design.learned.repeats, again.design.learned
            repeats = {node: repeat for node, repeat in learned.repeats.items() if repeat.forgotten}
            repeats = {**learned.repeats, **stored_repeats, **repeats}
            design = replace(frame.design, learned=replace(learned, repeats=repeats))
            rows = replace(frame.rows, kept=again.rows.kept, omitted=again.rows.omitted)
            return ModelFrame(design, rows, data.index), data, tried
    return frame, None, options


def _candidates(stored: Stored, frame: ModelFrame, options: RowOptions) -> Sequence[tuple[Any, RowOptions]]:
    # Once the rows are chosen, `subset` has done its work.
    chosen = replace(options, subset=None)
    if "data" in stored and (stored["positions"] >= 0).all():
        return [(stored["data"], options), (stored["data"].iloc[stored["positions"]], chosen)]
    # Without its incomplete rows, a model with fewer terms would not get the rows that R would give it.
    if "frame_table" not in stored or len(frame.rows.omitted):
        return []
    named = {"(weights)": options.weights, "(offset)": options.offset}
    columns = {node.name: node.name for node in frame.design.terms.variables if isinstance(node, Name)}
    columns |= {
        key: name
        for key, name in named.items()
        if isinstance(name, str) and name.isidentifier() and name not in columns
    }
    table = stored["frame_table"].filter(list(columns)).rename(columns=columns)
    return [(table, options), (table, chosen)]


def _same_frame(ours: ModelFrame, theirs: ModelFrame) -> bool:
    def same_extra(name: str, default: float) -> bool:
        pair = (getattr(frame.rows, name) for frame in (ours, theirs))
        first, second = (np.full(len(ours.rows), default) if values is None else values for values in pair)
        return agree(first, second)

    return (
        ours.index.equals(theirs.index)
        and len(ours.rows.omitted) == len(theirs.rows.omitted)
        and ours.design.names == theirs.design.names
        and ours.design.variables[0].levels == theirs.design.variables[0].levels
        and all(map(same_values, ours.rows.values, theirs.rows.values))
        and same_extra("weights", 1.0)
        and same_extra("offset", 0.0)
    )
