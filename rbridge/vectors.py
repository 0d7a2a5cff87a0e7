"""One column of Python values as an R vector."""

import datetime
import decimal
import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from rbridge.errors import ConversionError
from rbridge.framing import COMPLEX, DOUBLE, INTEGER, LOGICAL
from rbridge.wire import NA_DOUBLE_BITS, NA_INTEGER, Node, Text, Vector

# What pandas calls the contents of an object column, and the dtype that holds them.
_DTYPE_OF_CONTENTS = {
    "boolean": "boolean",
    "empty": "boolean",
    "floating": "float64",
    "complex": "complex128",
}


def vector(column: pd.Series) -> Node | None:
    """The R vector for `column`, or None when its values are not scalars of one type."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _factor(column)
    if isinstance(dtype, pd.SparseDtype):
        return vector(pd.Series(np.asarray(column)))
    if isinstance(dtype, pd.ArrowDtype):
        return _from_arrow(column, dtype)
    if isinstance(dtype, pd.StringDtype):
        return _text(column)
    match dtype.kind:
        case "b":
            return Node(Vector(LOGICAL, _with_integer_na(column)))
        case "i" | "u":
            return _integers(column)
        case "f":
            return doubles(column.to_numpy() if isinstance(dtype, np.dtype) else _floats(column))
        case "c":
            return Node(Vector(COMPLEX, column.to_numpy(np.complex128)))
        case "M":
            return _times(column)
        case "m":
            return _seconds(column.to_numpy()).having({"class": words("difftime"), "units": words("secs")})
    return _from_objects(column.astype(object))


def words(*items: str) -> Node:
    """A character vector with no missing values."""
    return _coded_text(list(items), np.arange(1, len(items) + 1, dtype=np.int32))


def integers(*items: int) -> Node:
    return Node(Vector(INTEGER, np.array(items, np.int32)))


def doubles(values: NDArray[Any]) -> Node:
    """Python has one missing double, NaN, and it means R's NA."""
    wide = values.astype(np.float64, copy=False)
    if values.itemsize > wide.itemsize and not np.array_equal(wide, values, equal_nan=True):
        raise ConversionError("its numbers have more digits than R's doubles")
    missing = np.isnan(wide)
    if missing.any():
        wide = wide.copy()
        wide.view(np.uint64)[missing] = NA_DOUBLE_BITS
    return Node(Vector(DOUBLE, wide))


def spell(labels: Iterable[Any]) -> list[str]:
    """Labels as R's `as.character` spells them."""
    return [label if isinstance(label, str) else _spell(label) for label in labels]


def _spell(label: Any) -> str:
    if isinstance(label, bool | np.bool_):
        return "TRUE" if label else "FALSE"
    if isinstance(label, float | np.floating):
        return _spell_double(float(label))
    if isinstance(label, datetime.datetime) and label.tzinfo is None:
        return str(label).removesuffix(" 00:00:00")
    return str(label)


def _spell_double(number: float) -> str:
    if not np.isfinite(number):
        return str(number).replace("inf", "Inf").replace("nan", "NaN")
    # R keeps 15 digits, and takes the shorter of the two notations.
    rounded = float(f"{number:.15g}") + 0.0
    fixed = np.format_float_positional(rounded, trim="-")
    scientific = np.format_float_scientific(rounded, trim="-")
    return fixed if len(fixed) <= len(scientific) else scientific


def _floats(column: pd.Series) -> NDArray[np.float64]:
    return column.to_numpy(np.float64, na_value=np.nan)


def _with_integer_na(column: pd.Series) -> NDArray[np.int32]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind != "O":
        return column.to_numpy(np.int32)
    missing = column.isna().to_numpy()
    values = np.full(len(column), NA_INTEGER, np.int32)
    values[~missing] = column[~missing].to_numpy(np.int32)
    return values


def _integers(column: pd.Series) -> Node:
    present = column.dropna()
    largest = max(int(present.max()), -int(present.min())) if len(present) else 0
    if largest < 2**31:
        return Node(Vector(INTEGER, _with_integer_na(column)))
    _require_exact_doubles(present[(present > 2**53) | (present < -(2**53))].tolist())
    return doubles(_floats(column))


def _require_exact_doubles(values: Iterable[Any]) -> None:
    for value in values:
        if isinstance(value, numbers.Integral) and (abs(int(value)) >= 2**1023 or float(value) != int(value)):
            raise ConversionError(
                f"R has no number equal to the integer {value}; convert it to text or float"
            )


def _text(column: pd.Series) -> Node:
    if column.dtype == object or getattr(column.dtype, "storage", None) == "python":
        _require_plain_text(column.dropna().tolist())  # pandas compares such text only up to a NUL
    codes, distinct = column.factorize()
    return _coded_text(np.asarray(distinct, object).tolist(), _one_based(codes))


def _coded_text(distinct: list[str], codes: NDArray[np.int32]) -> Node:
    _require_plain_text(distinct)
    return Node(Text(distinct, codes))


def _require_plain_text(texts: list[str]) -> None:
    try:
        encoded = "".join(texts).encode()
    except UnicodeEncodeError:
        raise ConversionError("its text is not valid Unicode") from None
    if b"\0" in encoded:
        raise ConversionError("R's text cannot hold the NUL character")


def _one_based(codes: NDArray[Any]) -> NDArray[np.int32]:
    shifted = codes.astype(np.int32)
    shifted += 1
    shifted[codes < 0] = NA_INTEGER
    return shifted


def _factor(column: pd.Series) -> Node:
    levels = spell(column.cat.categories.tolist())
    if len(set(levels)) < len(levels):
        twice = pd.Index(levels)[pd.Index(levels).duplicated()][0]
        raise ConversionError(f"two of its categories are both spelled {twice!r} in R")
    classes = words("ordered", "factor") if column.cat.ordered else words("factor")
    codes = Vector(INTEGER, _one_based(column.cat.codes.to_numpy()))
    return Node(codes, {"levels": words(*levels), "class": classes})


def _times(column: pd.Series) -> Node:
    # R has no time without a zone. In UTC every clock reading exists, once.
    zone = column.dt.tz
    instants = column.to_numpy() if zone is None else column.dt.tz_convert(None).to_numpy()
    attributes = {"class": words("POSIXct", "POSIXt"), "tzone": words(_zone_name(zone))}
    return _seconds(instants).having(attributes)


def _zone_name(zone: datetime.tzinfo | None) -> str:
    if zone is None:
        return "UTC"
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return str(name)
    offset = zone.utcoffset(None)
    if offset is None:
        raise ConversionError(
            f"its time zone {zone} has no name; use tz_convert with one like 'Europe/Paris'"
        )
    if not offset:
        return "UTC"
    # POSIX counts hours west of Greenwich, so the signs are opposed.
    hours, minutes = divmod(abs(offset) // datetime.timedelta(minutes=1), 60)
    sign, opposed = "+-" if offset > datetime.timedelta(0) else "-+"
    return f"<{sign}{hours:02}{minutes:02}>{opposed}{hours:02}:{minutes:02}"


def microseconds(seconds: NDArray[np.float64]) -> NDArray[np.int64]:
    """R's seconds as whole microseconds, with NumPy's NaT for NA."""
    missing = np.isnan(seconds)
    known = np.where(missing, 0.0, seconds)
    if (np.abs(known) > 9e12).any():
        raise ConversionError("it holds a time that is infinite, or too distant for pandas")
    whole = np.floor(known)
    ticks: NDArray[np.int64] = whole.astype(np.int64) * 10**6 + np.rint((known - whole) * 1e6).astype(
        np.int64
    )
    ticks[missing] = np.iinfo(np.int64).min
    return ticks


def _seconds(times: NDArray[Any]) -> Node:
    rounded = times.astype(f"{times.dtype.kind}8[us]")
    whole, fraction = np.divmod(rounded.view(np.int64), 10**6)
    seconds = np.where(np.isnat(times), np.nan, whole + fraction / 1e6)
    returned = microseconds(seconds).view(rounded.dtype).astype(times.dtype)
    if not np.array_equal(returned, times, equal_nan=True):
        raise ConversionError("its times are finer than R can hold; round them, as with .dt.round('us')")
    return doubles(seconds)


def dates(days: NDArray[np.datetime64]) -> Node:
    return doubles(np.where(np.isnat(days), np.nan, days.view(np.int64))).having({"class": words("Date")})


def _from_arrow(column: pd.Series, dtype: pd.ArrowDtype) -> Node | None:
    import pyarrow as pa

    kind = dtype.pyarrow_dtype
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return vector(
            column.astype("boolean" if dtype.kind == "b" else "UInt64" if dtype.kind == "u" else "Int64")
        )
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return _text(column)
    if pa.types.is_date(kind):
        return dates(np.asarray(pa.array(column).cast(pa.date32())))
    if pa.types.is_decimal(kind):
        return _decimals(column.astype(object), column.dropna().to_numpy(object))
    return vector(pa.array(column).to_pandas(integer_object_nulls=True))


def _from_objects(column: pd.Series) -> Node | None:
    missing = column.isna().to_numpy()
    present = column.to_numpy()[~missing]
    contents = types.infer_dtype(present)
    if contents == "empty" and any(isinstance(value, float) for value in column):
        contents = "floating"
    if contents == "string":
        return _text(column)
    if contents == "integer":
        return _integers(column)
    if contents == "mixed-integer-float":
        _require_exact_doubles(present)
        return doubles(_floats(column))
    if contents == "decimal":
        return _decimals(column, present)
    cleaned = column.where(~missing, None)
    if contents == "date" and not any(isinstance(value, datetime.datetime) for value in present):
        return dates(cleaned.to_numpy().astype("datetime64[D]"))
    if contents in ("datetime", "datetime64", "timedelta", "timedelta64"):
        times = pd.Series(cleaned.tolist())  # stays `object` when the zones differ
        return None if times.dtype == object else vector(times)
    if contents in _DTYPE_OF_CONTENTS:
        return vector(cleaned.astype(types.pandas_dtype(_DTYPE_OF_CONTENTS[contents])))
    return None


def _decimals(column: pd.Series, present: NDArray[Any]) -> Node:
    for value in present:
        if decimal.Decimal(repr(float(value))) != value:
            raise ConversionError(f"{value} has more digits than R's doubles; convert it to text or float")
    return doubles(_floats(column))
