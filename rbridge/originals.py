"""What one call sent that R has no way to say, so that values which come back regain it.

R has one integer type, text-only levels and row names, and no time without a zone. Marking the
values in R would show in printouts and saved files, so the notes stay here and last one call.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from rbridge.vectors import spell
from rbridge.wire import Node, Text, Vector


class Originals:
    def __init__(self) -> None:
        self._categories: list[pd.Index] = []
        self._indexes: list[tuple[list[str], pd.Index]] = []
        self._frames: list[tuple[list[str], pd.DataFrame]] = []
        self._dtypes: defaultdict[tuple[str, Hashable], list[Any]] = defaultdict(list)
        self._zones: set[Any] = set()

    def note_column(self, column: pd.Series, node: Node) -> None:
        if isinstance(column.dtype, pd.CategoricalDtype):
            self._categories.append(column.dtype.categories)
        elif "tzone" in node.attributes:
            first = column.dropna().head(1).tolist()
            self._zones.update(pd.Timestamp(time).tz for time in first)

    def note_row_names(self, labels: list[str], index: pd.Index) -> None:
        self._indexes.append((labels, index))

    def note_frame(self, frame: pd.DataFrame, names: list[str], columns: list[Node]) -> None:
        self._frames.append((names, frame))
        for name, dtype, node in zip(names, frame.dtypes, columns, strict=True):
            self._dtypes[name, _r_type(node)].append(dtype)

    @property
    def only_naive_times(self) -> bool:
        return self._zones == {None}

    def categories(self, levels: list[str]) -> pd.Index:
        """The categories that `levels` were spelled from, where only one kind of category fits."""
        found = [_select(levels, spell(sent.tolist()), sent) for sent in self._categories]
        return _only_one(found, levels)

    def index(self, labels: list[str]) -> pd.Index:
        return _only_one([_select(labels, sent, index) for sent, index in self._indexes], labels)

    def restore_axes(self, frame: pd.DataFrame) -> None:
        """Give a frame that kept its columns their labels, and its index's name and type."""
        names = frame.columns.tolist()
        for sent_names, sent in self._frames:
            if sent_names == names:
                frame.columns = sent.columns
                if sent.index.dtype.kind in "iu" and frame.index.dtype.kind == "i":
                    same = frame.index.equals(sent.index)
                    frame.index = sent.index if same else frame.index.rename(sent.index.name)
                elif sent.empty and frame.index.equals(pd.RangeIndex(0)):
                    frame.index = sent.index[:0]
                return

    def restore_column(self, name: str, node: Node, column: pd.Series) -> pd.Series:
        """`column` in the dtype that it was sent in, if R kept its type and its values still fit."""
        dtypes = self._dtypes.get((name, _r_type(node)))
        if not dtypes:
            return column
        # Columns that share a name take their dtypes in turn.
        dtype = dtypes.pop(0)
        dtypes.append(dtype)
        try:
            return _cast_exactly(column, dtype)
        except (ValueError, TypeError, ArithmeticError, NotImplementedError):
            return column


def _r_type(node: Node) -> Hashable:
    marks = [node.attributes[name].data for name in ("class", "tzone") if name in node.attributes]
    storage = node.data.code if isinstance(node.data, Vector) else type(node.data)
    return storage, *(tuple(mark.words) for mark in marks if isinstance(mark, Text))


def _select(labels: list[str], spelled: list[str], originals: pd.Index) -> pd.Index | None:
    if labels == spelled:
        return originals
    positions = pd.Index(spelled, dtype=object).get_indexer(pd.Index(labels, dtype=object))
    return originals.take(positions) if (positions >= 0).all() else None


def _only_one(candidates: list[pd.Index | None], labels: list[str]) -> pd.Index:
    found = [candidate for candidate in candidates if candidate is not None]
    if found and all(other.dtype == found[0].dtype and other.equals(found[0]) for other in found):
        return found[0]
    return pd.Index(labels)


def _cast_exactly(column: pd.Series, dtype: Any) -> pd.Series:
    if isinstance(dtype, pd.CategoricalDtype):
        levels, sent = spell(column.cat.categories.tolist()), dtype.categories
        categories = _select(levels, spell(sent.tolist()), sent)
        return column if categories is None else column.cat.rename_categories(categories)
    if column.dtype == dtype:
        return column
    if dtype == "object":
        return column.astype(object).where(column.notna(), None)
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        column = column.dt.tz_convert(getattr(getattr(dtype, "pyarrow_dtype", dtype), "tz", None))
    elif dtype.kind == "M" and getattr(getattr(dtype, "pyarrow_dtype", dtype), "tz", None):
        column = column.dt.tz_localize("UTC")
    with np.errstate(all="ignore"):
        cast = column.astype(dtype)
        return cast if cast.astype(column.dtype).equals(column) else column
