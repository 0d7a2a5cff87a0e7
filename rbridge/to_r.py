"""Python values as R values."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types
from pandas.api.extensions import ExtensionArray

from rbridge.errors import ConversionError, naming
from rbridge.framing import INTEGER, LOGICAL, RAW
from rbridge.originals import Originals
from rbridge.robject import RObject
from rbridge.vectors import dates, doubles, integers, spell, vector, words
from rbridge.wire import NA_INTEGER, Node, Serialized, Vector

DEEPEST = 100


def to_r(value: Any, originals: Originals, depth: int = 0) -> Node:
    """The node for `value`. What R cannot say about its types is noted in `originals`."""
    if depth > DEEPEST:
        raise ConversionError(f"it is nested more than {DEEPEST} deep, or contains itself")
    match value:
        case None:
            return Node(None)
        case str():
            return words(value)
        case bool():
            return Node(Vector(LOGICAL, np.array([value], np.int32)))
        case int() if abs(value) < 2**31:
            return integers(value)
        case float():
            return doubles(np.array([value]))
        case bytes() | bytearray():
            return Node(Vector(RAW, np.frombuffer(value, np.uint8)))
        case os.PathLike():
            return words(os.fsdecode(value))
        case RObject():
            return Node(Serialized(value.content))
        case pd.DataFrame():
            return _frame(value, originals, depth)
        case pd.Series():
            node = _column(value, originals, depth)
            return node.having({"names": _labels(value.index)}) if _is_text(value.index) else node
        case pd.MultiIndex():
            return _frame(value.to_frame(index=False), originals, depth)
        case pd.Index() | ExtensionArray():
            return _column(pd.Series(value), originals, depth)
        case np.ndarray() | np.generic():
            return _array(np.asanyarray(value), originals, depth)
        case Mapping():
            return _list(value.values(), originals, depth).having({"names": words(*spell(value))})
        case list() | tuple() | range():
            return _sequence(value, originals, depth)
    if hasattr(type(value), "_to_r_"):
        return to_r(value._to_r_(), originals, depth + 1)
    if types.is_scalar(value) and (scalar := vector(pd.Series([value], dtype=object))):
        return scalar
    kind = type(value)
    raise ConversionError(f"R has nothing that corresponds to a {kind.__module__}.{kind.__qualname__}")


def _list(items: Any, originals: Originals, depth: int) -> Node:
    return Node([to_r(item, originals, depth + 1) for item in items])


def _sequence(items: Any, originals: Originals, depth: int) -> Node:
    if len(items) and all(map(types.is_scalar, items)):
        column = pd.Series(items, dtype=object)
        if node := vector(column):
            originals.note_column(column, node)
            return node
    return _list(items, originals, depth)


def _column(column: pd.Series, originals: Originals, depth: int) -> Node:
    node = vector(column) or _list(column, originals, depth)
    originals.note_column(column, node)
    return node


def _array(array: NDArray[Any], originals: Originals, depth: int) -> Node:
    if array.dtype.names:
        return _frame(pd.DataFrame(array), originals, depth)
    flat = np.asarray(array).ravel(order="F")
    if np.ma.is_masked(array):
        flat = np.where(np.ma.getmaskarray(array).ravel(order="F"), np.array(None), flat.astype(object))
    if flat.dtype == "datetime64[D]":
        node = dates(flat)
    elif flat.dtype.kind in "UT":
        node = _column(pd.Series(flat.astype(object), dtype=pd.StringDtype("python")), originals, depth)
    else:
        dtype = object if flat.dtype.kind in "OS" else None
        node = _column(pd.Series(flat, dtype=dtype, copy=False), originals, depth)
    return node.having({"dim": integers(*array.shape)}) if array.ndim > 1 else node


def _frame(frame: pd.DataFrame, originals: Originals, depth: int) -> Node:
    names = spell(frame.columns)
    columns = []
    for name, (_, column) in zip(names, frame.items(), strict=True):
        with naming(f"column {name!r}"):
            columns.append(_column(column, originals, depth))
        originals.note_frame_column(name, column, columns[-1])
    with naming("the column names"):
        attributes = {"names": words(*names), "class": words("data.frame")}
    with naming("the index"):
        attributes["row.names"] = _row_names(frame.index, originals)
    originals.note_frame(frame, names)
    return Node(columns, attributes)


def _is_text(index: pd.Index) -> bool:
    return len(index) > 0 and index.inferred_type == "string"


def _labels(index: pd.Index) -> Node:
    return vector(pd.Series(index)) or words(*spell(index))


def _row_names(index: pd.Index, originals: Originals) -> Node:
    if len(index) == 0:
        return integers()
    if index.dtype.kind in "iu" and not index.hasnans:
        if index.equals(pd.RangeIndex(len(index))):
            return integers(NA_INTEGER, -len(index))  # R's mark for automatic row names
        if index.is_unique and index.min() >= 0 and index.max() < 2**31 - 1:
            return Node(Vector(INTEGER, index.to_numpy(np.int32) + 1))
    labels = _made_unique(spell(index.tolist()))
    originals.note_row_names(labels, index)
    return words(*labels)


def _made_unique(labels: list[str]) -> list[str]:
    """R's row names cannot repeat, so repeats gain .1, .2 and so on."""
    taken = set(labels)
    if len(taken) == len(labels):
        return labels
    suffixes: dict[str, int] = {}
    unique = []
    for label in labels:
        name = label
        if label in suffixes:
            while name in taken:
                suffixes[label] += 1
                name = f"{label}.{suffixes[label]}"
            taken.add(name)
        else:
            suffixes[label] = 0
        unique.append(name)
    return unique
