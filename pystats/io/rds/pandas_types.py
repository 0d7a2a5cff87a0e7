"""What pandas says about a table and R cannot, kept in a note so that the table comes back as it was.

R has one integer type, only text for levels and row names, and no time without a zone. The note is an
attribute of the saved frame. R may have changed the frame since, so it applies only where nothing is lost.
"""

import json
from contextlib import suppress
from typing import Any

import pandas as pd

from pystats.base.factors import level_label

_PLAIN_TYPES = ("float64", "bool", "str", "object")
_CANNOT_CAST = (ValueError, TypeError, ArithmeticError, LookupError, NotImplementedError)


def types_note(frame: pd.DataFrame) -> str | None:
    """None where R's own types already say everything."""
    columns = [[str(name), _type_of(column)] for name, column in frame.items()]
    note: dict[str, Any] = {"columns": [pair for pair in columns if pair[1] is not None]}
    if len(frame.columns) and frame.columns.dtype.kind in "iuf":
        note["labels"] = str(frame.columns.dtype)
    if isinstance(frame.index.name, str):
        note["index_name"] = frame.index.name
    if frame.index.is_unique and (frame.index.dtype.kind in "fM" or _has_negatives(frame.index)):
        note["index"] = str(frame.index.dtype)
    return json.dumps(note) if any(note.values()) else None


def _has_negatives(index: pd.Index) -> bool:
    return index.dtype.kind == "i" and bool((index < 0).any())


def _type_of(column: "pd.Series[Any]") -> str | None:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return str(dtype.categories.dtype) if dtype.categories.dtype.kind in "biufM" else None
    fits_r = str(dtype) == "int64" and (column.empty or max(column.max(), -column.min()) < 2**31)
    return None if fits_r or str(dtype) in _PLAIN_TYPES else str(dtype)


def with_noted_types(frame: pd.DataFrame, text: str) -> pd.DataFrame:
    with suppress(*_CANNOT_CAST, AttributeError):
        note = json.loads(text)
        types = dict(note["columns"])
        for place, (name, column) in enumerate(list(frame.items())):
            if name in types:
                with suppress(*_CANNOT_CAST):
                    frame.isetitem(place, _cast(column, types[name]).array)
        if "labels" in note:
            frame.columns = _from_labels(frame.columns, note["labels"])
        if "index" in note:
            frame.index = _from_labels(frame.index, note["index"])
        frame.index.name = note.get("index_name")
    return frame


def _cast(column: "pd.Series[Any]", dtype: Any) -> "pd.Series[Any]":
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.rename_categories(_from_labels(column.cat.categories, dtype))  # type: ignore[arg-type]
    target = pd.api.types.pandas_dtype(dtype)
    naive = target.kind == "M" and getattr(getattr(target, "pyarrow_dtype", target), "tz", None) is None
    if naive and str(getattr(column.dtype, "tz", None)) == "UTC":
        column = column.dt.tz_localize(None)
    cast = column.astype(target)
    return cast if cast.astype(column.dtype).equals(column) else column


def _from_labels(labels: pd.Index, dtype: Any) -> pd.Index:
    """The values that R's text was spelled from, or the text where it is no such spelling."""
    with suppress(*_CANNOT_CAST):
        values = pd.Index(labels == "TRUE") if dtype == "bool" else labels.astype(dtype)
        if list(map(level_label, values.tolist())) == labels.tolist():
            return values
    return labels
