"""Whatever the user passes as a table, as a pandas frame."""

import sys
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.hints import listing, nearest
from pystats.base.levels import sort_levels
from pystats.errors import ArgumentError, DataError


def is_dask(value: object) -> bool:
    """Whether the value is a Dask frame or series, without importing Dask."""
    dask_frames = sys.modules.get("dask.dataframe")
    return dask_frames is not None and isinstance(value, dask_frames.DataFrame | dask_frames.Series)


def with_dates(data: Any) -> Any:
    """A new handle on a Dask frame. `from_pandas` turns `datetime.date` into text, which this undoes."""
    import pyarrow as pa

    sources = [step.frame for step in data.expr.walk() if type(step).__name__ == "FromPandas"]
    dates = {
        name: pd.ArrowDtype(pa.date32())
        for source in sources
        if source.ndim == 2
        for name in source.columns.intersection(data.columns)
        if isinstance(data.dtypes[name], pd.StringDtype)
        and pd.api.types.infer_dtype(source.loc[:, name]) == "date"
    }
    return data.astype(dates) if dates else data.copy()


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
        if isinstance(dtype, narwhals.Date):
            # pandas would hold these as times, which count seconds.
            table[name] = pd.arrays.ArrowExtensionArray(frame[name].to_arrow())
        elif isinstance(dtype, narwhals.Enum) and frame.implementation.is_polars():
            # An Enum only fixes its levels; as an ordered factor it would get polynomial contrasts.
            table[name] = table[name].cat.as_unordered()
        elif isinstance(dtype, narwhals.Categorical) and not _has_chosen_order(data, table[name]):
            used = table[name].cat.remove_unused_categories()
            table[name] = used.cat.reorder_categories(sort_levels(used.cat.categories))
    return table


def _has_chosen_order(data: Any, column: "pd.Series[Any]") -> bool:
    """polars and Arrow list categories as they first appear, unless they came from pandas or are ordered."""
    noted = data.schema.pandas_metadata if type(data).__module__.startswith("pyarrow") else None
    from_pandas = (
        [each["name"] for each in noted["columns"] if each["pandas_type"] == "categorical"] if noted else []
    )
    return bool(column.cat.ordered) or column.name in from_pandas


def _is_foreign_column(values: object) -> bool:
    return type(values).__module__.startswith(("polars", "pyarrow")) and not hasattr(values, "columns")


def as_series(values: Any, argument: str) -> "pd.Series[Any]":
    """One column of any library, or a sequence. Never write to the result."""
    if isinstance(values, pd.Series):
        return values
    if _is_foreign_column(values):
        if hasattr(values, "to_frame"):
            return as_frame(values.to_frame()).iloc[:, 0]
        return as_frame(sys.modules["pyarrow"].table({"": values})).iloc[:, 0].rename(None)
    try:
        return pd.Series(np.asarray(values) if isinstance(values, np.ndarray) else values, copy=False)
    except (ValueError, TypeError):
        raise ArgumentError(f"{argument} must be one column of values.") from None


def _from_columns(columns: Mapping[Any, Any], argument: str) -> pd.DataFrame:
    indexes = [column.index for column in columns.values() if isinstance(column, pd.Series)]
    if any(not index.equals(indexes[0]) for index in indexes):
        raise DataError(f"The Series in {argument} have different indexes, so their rows may not correspond.")
    only_scalars = all(pd.api.types.is_scalar(column) for column in columns.values())
    own = {
        name: as_series(column, argument).array if _is_foreign_column(column) else column
        for name, column in columns.items()
    }
    try:
        return pd.DataFrame(own, index=[0] if only_scalars else None)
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


def columns_named(data: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Those of the named columns that the table has, labelled by text and with no index, as R gets them."""
    wanted = set(names)
    chosen = data.loc[:, [str(label) in wanted for label in data.columns]]
    return chosen.rename(columns=str).reset_index(drop=True)
