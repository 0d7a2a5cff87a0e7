"""The columns that a model reads: those on a picture's axes, and typical values for the rest."""

import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.factors import level_label
from pystats.base.frames import as_frame, column_of
from pystats.base.hints import listing, nearest
from pystats.base.numbers import format_number
from pystats.errors import ArgumentError, DataError
from pystats.formula.syntax import Call, Name, Node, names_in, walk
from pystats.model.model import Model

_FACTOR_MAKERS = ("factor", "as.factor", "ordered", "as.ordered", "as.character")


def named_by_text(data: Any) -> pd.DataFrame:
    """The table with its columns named as a formula names them."""
    return as_frame(data).rename(columns=str)


def _columns_in(model: Model, nodes: Sequence[Node]) -> list[str]:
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
    used = _columns_in(model, nodes if offset is None else [*nodes, offset])
    return used, [name for name in _columns_in(model, terms.variables[1:]) if name not in used]


def discrete_columns(model: Model) -> frozenset[str]:
    """The columns that the formula turns into factors, so that no value between their levels has a meaning."""
    calls = [
        part for node in model.design.terms.variables[1:] for part in walk(node) if isinstance(part, Call)
    ]
    firsts = [call.operands[0] for call in calls if call.function in _FACTOR_MAKERS]
    return frozenset(first.name for first in firsts if isinstance(first, Name))


def check_continuous(name: str, discrete: Collection[str]) -> None:
    if name in discrete:
        raise ArgumentError(
            f"An axis needs numbers, but the formula makes a factor of {name!r}. Name another column."
        )


def training_rows(model: Model) -> pd.DataFrame:
    """The rows of the data that the model used."""
    kept = model.frame.rows.kept
    data = named_by_text(model.data)
    return data if kept is None else data.iloc[kept]


def is_number(column: "pd.Series[Any]") -> bool:
    kind = pd.api.types.infer_dtype(column)
    return kind in ("floating", "integer", "mixed-integer-float", "decimal")


def check_predictor(argument: str, name: object, predictors: Collection[str]) -> str:
    if not pd.api.types.is_scalar(name):
        raise ArgumentError(f"{argument} must be the name of a column, not {type(name).__name__}.")
    if str(name) not in predictors:
        hint = nearest(name, predictors) or f" Its predictors are {listing(predictors) or 'none'}."
        raise ArgumentError(f"{argument} names {name!r}, which is not a predictor of the model.{hint}")
    return str(name)


def axis_values(data: pd.DataFrame, name: str) -> Floats:
    """A column for an axis, NaN where it is missing or infinite."""
    column = column_of(data, name)
    if column.isna().all():
        raise DataError(f"The data has no values of {name!r} to draw.")
    if not is_number(column):
        raise DataError(
            f"An axis needs numbers, but {name!r} holds {column.dtype} values. Name another column."
        )
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def _typical(column: "pd.Series[Any]") -> Any:
    """The median or the commonest value. Of two middle values it takes the lower, so it is one that occurs."""
    known = column.dropna()
    if known.empty:
        raise DataError(f"The data has no values of {column.name!r}. Give one with at=.")
    if is_number(known):
        middle = (len(known) - 1) // 2
        return np.partition(known.to_numpy(), middle)[middle]
    return known.value_counts(sort=False).idxmax()


def held_values(data: pd.DataFrame, names: Sequence[str], at: Mapping[str, Any] | None) -> dict[str, Any]:
    """A value for each named column: the caller's, or a typical one."""
    if at is not None and not isinstance(at, Mapping):
        raise ArgumentError(f"at must be a dict from column to value, not {type(at).__name__}.")
    given = {str(name): value for name, value in (at or {}).items()}
    for name, value in given.items():
        if name not in names:
            hint = nearest(name, names) or f" Those are: {listing(names) or 'none'}."
            raise ArgumentError(f"at names {name!r}, which is not one of the predictors held still.{hint}")
        if not pd.api.types.is_scalar(value) or pd.isna(value):
            raise ArgumentError(f"at must give one value for {name!r}, not {value!r}.")
    return {name: given[name] if name in given else _typical(column_of(data, name)) for name in names}


def value_label(value: Any) -> str:
    return format_number(float(value), 5) if isinstance(value, float | np.floating) else level_label(value)


def held_note(held: Mapping[str, Any]) -> list[str]:
    # No-break spaces keep each name on one line with its value.
    stated = ", ".join(f"{name}\xa0=\xa0{value_label(value)}" for name, value in held.items())
    return [f"Held at {stated}"] if held else []


def grid_frame(axes: Mapping[str, Floats], held: Mapping[str, Any], like: pd.DataFrame) -> pd.DataFrame:
    """Rows to predict. A held value of a categorical column stays categorical."""
    grid = pd.DataFrame(dict(axes))
    columns = {}
    for name, value in held.items():
        dtype = column_of(like, name).dtype if name in like.columns else None
        if isinstance(dtype, pd.CategoricalDtype):
            known = [level for level in dtype.categories if level == value or level_label(level) == value]
            if not known:
                raise ArgumentError(f"{name!r} has no level {value!r}. It has {listing(dtype.categories)}.")
            columns[name] = pd.Series(known[0], index=grid.index, dtype=dtype)
        else:
            columns[name] = pd.Series(value, index=grid.index)
    return pd.DataFrame({**axes, **columns})


@contextmanager
def ignoring_grid_warnings() -> Iterator[None]:
    """These would speak of rows that the user never passed."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "NaNs produced|Some values lie beyond|These predictions keep")
        yield
