"""R values as Python values."""

import datetime
import re
import zoneinfo
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rbridge.errors import ConversionError, naming
from rbridge.framing import DOUBLE, INTEGER, LOGICAL, RAW
from rbridge.originals import Originals
from rbridge.robject import RObject
from rbridge.vectors import microseconds
from rbridge.wire import NA_INTEGER, Node, Serialized, Text, Vector

_SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_FIXED_OFFSET = re.compile(r"<([+-]\d\d)(\d\d)>.*")


def from_r(node: Node, originals: Originals) -> Any:
    classes = _strings(node, "class")
    match node.data:
        case None:
            return None
        case Text([word], codes) if len(codes) == 1 and not node.attributes:
            return word
        case Serialized(content):
            return RObject(content, tuple(classes))
        case list() if "data.frame" in classes:
            return _frame(node, originals)
        case list(items):
            return _list([from_r(item, originals) for item in items], node)
        case Vector(code, raw) if code == RAW and "dim" not in node.attributes:
            return raw.tobytes()
    values = _values(node, originals)
    if "dim" in node.attributes:
        return _array(values, node)
    if "names" in node.attributes:
        return pd.Series(values, index=_strings(node, "names"), copy=False)
    if len(values) == 1 and "AsIs" not in classes and "factor" not in classes:
        return _scalar(values[0])
    if isinstance(node.data, Text) and (node.data.codes == NA_INTEGER).any():
        return pd.array(values, dtype="string")
    return values


def _strings(node: Node, attribute: str) -> list[Any]:
    found = node.attributes.get(attribute)
    return _objects(found.data).tolist() if found and isinstance(found.data, Text) else []


def _numbers(node: Node) -> NDArray[Any]:
    assert isinstance(node.data, Vector)
    return node.data.values


def _zero_based(codes: NDArray[np.int32]) -> NDArray[np.int32]:
    return np.maximum(codes, 0) - 1


def _objects(text: Text) -> NDArray[Any]:
    return np.array([*text.words, None], dtype=object)[_zero_based(text.codes)]


def _list(items: list[Any], node: Node) -> Any:
    if "names" not in node.attributes:
        return items
    names = _strings(node, "names")
    if len(set(names)) == len(names):
        return dict(zip(names, items, strict=True))
    return pd.Series(_object_array(items), index=names, dtype=object)  # a dict would drop the repeats


def _object_array(items: list[Any]) -> NDArray[Any]:
    return np.fromiter(items, dtype=object, count=len(items))


def _scalar(value: Any) -> Any:
    if value is pd.NA or value is pd.NaT:
        return None
    return value.item() if isinstance(value, np.generic) else value


def _values(node: Node, originals: Originals) -> Any:
    """A vector's values, as a new NumPy or pandas array."""
    if isinstance(node.data, Text):
        return _objects(node.data)
    assert isinstance(node.data, Vector)
    code, values, classes = node.data.code, node.data.values, _strings(node, "class")
    if "factor" in classes:
        return _categorical(node, "ordered" in classes, originals)
    if "Date" in classes:
        return _dates(_doubles(node.data))
    if "POSIXct" in classes:
        return _instants(node, _doubles(node.data), originals)
    if "difftime" in classes:
        seconds = _doubles(node.data) * _SECONDS_IN[_strings(node, "units")[0]]
        return pd.array(microseconds(seconds).view("m8[us]"))
    if "integer64" in classes:
        bits = values.view(np.int64).copy()
        return pd.arrays.IntegerArray(bits, bits == np.iinfo(np.int64).min)
    if code == DOUBLE:
        return _doubles(node.data)
    if code not in (LOGICAL, INTEGER):
        return values.copy()
    missing = values == NA_INTEGER
    if code == LOGICAL:
        return pd.arrays.BooleanArray(values != 0, missing) if missing.any() else values != 0
    wide = values.astype(np.int64)
    return pd.arrays.IntegerArray(wide, missing) if missing.any() else wide


def _doubles(vector: Vector) -> NDArray[np.float64]:
    # R's NA is a signalling NaN, which would make NumPy warn in every sum.
    values = vector.values.astype(np.float64, copy=not vector.is_own)
    values[np.isnan(values) if vector.code == DOUBLE else vector.values == NA_INTEGER] = np.nan
    return values


def _categorical(node: Node, ordered: bool, originals: Originals) -> pd.Categorical:
    # A level of NA, as addNA makes, can only be missing in pandas.
    positions, levels = pd.factorize(np.array([*_strings(node, "levels"), None], dtype=object))
    codes = positions[_zero_based(_numbers(node))]
    return pd.Categorical.from_codes(codes, originals.categories(levels.tolist()), ordered)


def _times(seconds: NDArray[np.float64]) -> NDArray[np.datetime64]:
    return microseconds(seconds).view("M8[us]")


def _dates(days: NDArray[np.float64]) -> NDArray[Any]:
    dates = _times(np.floor(days) * _SECONDS_IN["days"]).astype("M8[D]")
    if ((dates < np.datetime64(datetime.date.min)) | (dates > np.datetime64(datetime.date.max))).any():
        raise ConversionError("it holds a date outside the years 1 to 9999")
    return dates.astype(object)


def _instants(node: Node, seconds: NDArray[np.float64], originals: Originals) -> Any:
    times = pd.DatetimeIndex(_times(seconds))
    name = next(iter(_strings(node, "tzone")), "")
    if name == "UTC" and originals.only_naive_times:
        return times.array
    return times.tz_localize("UTC").tz_convert(_zone(name)).array


def _zone(name: str) -> datetime.tzinfo:
    if fixed := _FIXED_OFFSET.fullmatch(name):
        hours, minutes = fixed.groups()
        return datetime.timezone(datetime.timedelta(hours=int(hours), minutes=int(hours[0] + minutes)))
    try:
        return datetime.UTC if name in ("", "UTC") else zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError):
        raise ConversionError(f"Python knows no time zone {name!r}") from None


def _axes(node: Node) -> list[pd.Index]:
    """An array's labels along each dimension, or positions where it has none."""
    shape = _numbers(node.attributes["dim"]).tolist()
    dimnames = node.attributes.get("dimnames", Node([Node(None)] * len(shape)))
    assert isinstance(dimnames.data, list)
    titles = _strings(dimnames, "names") or [None] * len(shape)
    return [
        pd.Index(
            _objects(labels.data).tolist() if isinstance(labels.data, Text) else range(size),
            name=title or None,
        )
        for labels, size, title in zip(dimnames.data, shape, titles, strict=True)
    ]


def _array(values: Any, node: Node) -> Any:
    axes = _axes(node)
    labelled = "dimnames" in node.attributes
    if len(axes) == 1:
        return pd.Series(values, index=axes[0]) if labelled else values
    if labelled and len(axes) == 2:
        return _matrix_frame(values, *axes)
    shape = [len(axis) for axis in axes]
    if labelled:
        order = np.arange(len(values)).reshape(shape, order="F").ravel()
        return pd.Series(values[order], index=pd.MultiIndex.from_product(axes))
    if not isinstance(values, np.ndarray):
        values = values.to_numpy(object, na_value=None)
    return values.reshape(shape, order="F")


def _matrix_frame(values: Any, rows: pd.Index, columns: pd.Index) -> pd.DataFrame:
    if isinstance(values, np.ndarray):
        return pd.DataFrame(values.reshape(len(rows), len(columns), order="F"), rows, columns, copy=False)
    parts = {place: values[place * len(rows) : (place + 1) * len(rows)] for place in range(len(columns))}
    return pd.DataFrame(parts, index=rows).set_axis(columns, axis="columns")


def _frame(node: Node, originals: Originals) -> pd.DataFrame:
    rows = pd.RangeIndex(_numbers(node.attributes["nrow"])[0])
    columns = _columns(node, originals)
    frame = pd.DataFrame(dict(enumerate(column for _, column in columns)), index=rows, copy=False)
    frame.columns = pd.Index([name for name, _ in columns])
    match node.attributes.get("row.names", Node(None)).data:
        case Text() as labels:
            frame.index = originals.index(_objects(labels).tolist())
        case Vector(_, numbers):
            frame.index = pd.Index(numbers.astype(np.int64) - 1)
    originals.restore_axes(frame)
    return frame


def _columns(frame: Node, originals: Originals) -> list[tuple[str, pd.Series]]:
    assert isinstance(frame.data, list)
    columns = []
    for name, node in zip(_strings(frame, "names") or [""] * len(frame.data), frame.data, strict=True):
        with naming(f"column {name!r}"):
            columns += _spread(name, node, originals)
    return columns


def _spread(name: str, node: Node, originals: Originals) -> list[tuple[str, pd.Series]]:
    """One column, or the several that a matrix or frame held as a column prints as."""
    if "data.frame" in _strings(node, "class"):
        return [(f"{name}.{inner}", column) for inner, column in _columns(node, originals)]
    if isinstance(node.data, list):
        return [
            (name, pd.Series(_object_array([from_r(item, originals) for item in node.data]), dtype=object))
        ]
    values = _text_column(node.data) if isinstance(node.data, Text) else _values(node, originals)
    rows, *others = _axes(node) if "dim" in node.attributes else [pd.RangeIndex(len(values))]
    if len(values) == len(rows):
        return [(name, originals.restore_column(name, node, pd.Series(values, copy=False)))]
    if len(others) > 1:
        raise ConversionError("it is an array of more than two dimensions")
    labels = others[0] + 1 if others[0].dtype.kind == "i" else others[0]
    matrix = _matrix_frame(values, pd.RangeIndex(len(rows)), labels)
    return [(f"{name}.{label}", column) for label, column in matrix.items()]


def _text_column(text: Text) -> Any:
    """Text in the dtype that this pandas gives text by default."""
    return pd.Series([*text.words, None], dtype=pd.Series([""]).dtype).array.take(_zero_based(text.codes))
