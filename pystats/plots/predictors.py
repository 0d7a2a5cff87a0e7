"""The columns on a picture's axes, and typical values for the rest."""

import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.factors import level_label
from pystats.base.frames import column_of
from pystats.base.hints import listing, nearest
from pystats.base.numbers import format_number
from pystats.errors import ArgumentError, DataError


def check_continuous(name: str, discrete: Collection[str]) -> None:
    if name in discrete:
        raise ArgumentError(
            f"An axis needs numbers, but the formula makes a factor of {name!r}. Name another column."
        )


def is_number(column: "pd.Series[Any]") -> bool:
    kind = pd.api.types.infer_dtype(column)
    return kind in ("floating", "integer", "mixed-integer-float", "decimal")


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
