"""Whatever the user passes as a table, as a pandas frame."""

import sys
from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError, DataError


def is_dask(value: object) -> bool:
    """Whether the value is a Dask frame or series, without importing Dask."""
    dask_frames = sys.modules.get("dask.dataframe")
    return dask_frames is not None and isinstance(value, dask_frames.DataFrame | dask_frames.Series)


def as_frame(data: Any, argument: str = "data") -> pd.DataFrame:
    """Accept a pandas frame, a dict of columns or any frame that narwhals reads. Never write to the result."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, Mapping):
        return _from_columns(data, argument)
    if is_dask(data):
        raise ArgumentError(f"This function needs {argument} in memory. Pass {argument}.compute().")

    import narwhals

    frame = narwhals.from_native(data, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, narwhals.DataFrame):
        raise ArgumentError(
            f"{argument} must be a data frame or a dict of columns, not {type(data).__name__}."
        )
    table: pd.DataFrame = frame.to_pandas()
    for name, dtype in frame.schema.items():
        # A polars Enum only fixes its levels; as an ordered factor it would get polynomial contrasts.
        if isinstance(dtype, narwhals.Enum) and frame.implementation.is_polars():
            table[name] = table[name].cat.as_unordered()
    return table


def _from_columns(columns: Mapping[Any, Any], argument: str) -> pd.DataFrame:
    indexes = [column.index for column in columns.values() if isinstance(column, pd.Series)]
    if any(not index.equals(indexes[0]) for index in indexes):
        raise DataError(f"The Series in {argument} have different indexes, so their rows may not correspond.")
    only_scalars = all(pd.api.types.is_scalar(column) for column in columns.values())
    try:
        return pd.DataFrame(dict(columns), index=[0] if only_scalars else None)
    except (ValueError, TypeError) as error:
        raise DataError(f"The columns in {argument} do not make a table: {error}.") from None


def column_of(frame: pd.DataFrame, name: Hashable) -> "pd.Series[Any]":
    """One column by name, or an error that offers the nearest name."""
    if name not in frame.columns:
        hint = nearest(name, frame.columns) or f" The columns are {listing(frame.columns)}."
        raise DataError(f"The data has no column {name!r}.{hint}")
    column = frame[name]
    if isinstance(column, pd.DataFrame):
        raise DataError(f"The data has more than one column named {name!r}. Rename or drop one.")
    return column
