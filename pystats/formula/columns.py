"""A pandas column as the value that R would hold."""

from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from pystats.base.factors import level_label
from pystats.base.hints import listing
from pystats.errors import DataError
from pystats.formula.values import Factor, Numeric, Uncopied, Value

_LONG = 50_000
_KINDS: dict[str, Any] = {"f": "double", "i": "integer", "u": "integer", "b": "logical"}
_INFERRED: dict[str, Any] = {
    **dict.fromkeys(["floating", "mixed-integer-float", "decimal"], "double"),
    **dict.fromkeys(["integer", "integer-na"], "integer"),
    **dict.fromkeys(["boolean", "empty"], "logical"),
}


def value_of(column: "pd.Series[Any]", name: str) -> Value:
    """Doubles are not copied. As in R, times count seconds and dates count days, both from 1970."""
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in _KINDS:
        return Numeric(np.asarray(column.values, dtype=float), _KINDS[dtype.kind])
    if isinstance(dtype, pd.CategoricalDtype):
        return _factor(column, name)
    inferred = pd.api.types.infer_dtype(column, skipna=True)
    if dtype.kind in _KINDS or inferred in _INFERRED:
        kind = _KINDS.get(dtype.kind) or _INFERRED[inferred]
        return Numeric(column.to_numpy(dtype=float, na_value=np.nan), kind)
    if inferred == "string":
        codes, levels = column.factorize()
        return Factor(codes, cast(list[str], levels.tolist()), "text")
    if inferred in ("timedelta", "timedelta64"):
        return Numeric(_seconds(pd.to_timedelta(column)), unit="secs")
    if inferred == "date":
        days = pa.array(column).cast(pa.date32()).cast(pa.int32())
        return Numeric(days.to_numpy(zero_copy_only=False).astype(float), unit="dates")
    if inferred in ("datetime", "datetime64"):
        zone = getattr(getattr(dtype, "pyarrow_dtype", dtype), "tz", None)
        seconds = _seconds(pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC"))
        return Numeric(seconds, unit="times", zone=str(zone or "UTC"))
    if isinstance(dtype, pd.ArrowDtype) and pa.types.is_dictionary(dtype.pyarrow_dtype):
        return value_of(
            pa.array(column).to_pandas() if dtype.pyarrow_dtype.ordered else column.astype(object), name
        )
    if column.isna().all():
        return Numeric(np.full(len(column), np.nan), "logical")
    examples = {type(value).__name__: value for value in column.dropna()}
    raise DataError(
        f"Column {name!r} holds values of type {' and '.join(examples)} ({listing(examples.values())}). "
        "A model needs all numbers, all text or all logicals: convert it first."
    )


def value_in_place(column: "pd.Series[Any]", name: str) -> Value:
    """The same, but a long column of integers or singles is not turned into doubles until they are needed."""
    dtype = column.dtype
    if len(column) > _LONG and isinstance(dtype, np.dtype) and dtype.kind in "fiu" and dtype != np.float64:
        return Uncopied(np.asarray(column.values), None, Numeric(np.empty(0), _KINDS[dtype.kind]))
    return value_of(column, name)


def _seconds(spans: Any) -> Any:
    return spans.dt.total_seconds().to_numpy(dtype=float, na_value=np.nan)


def _factor(column: "pd.Series[Any]", name: str) -> Factor:
    categorical: Any = column.array
    originals = categorical.categories.tolist()
    levels = [level if type(level) is str else level_label(level) for level in originals]
    if len(set(levels)) < len(levels):
        raise DataError(
            f"Column {name!r} has different categories that are spelled alike: {listing(levels)}."
        )
    return Factor(categorical.codes, levels, "ordered" if categorical.ordered else "factor", originals)
