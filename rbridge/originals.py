"""What one call sent that R has no way to say, so that values which come back regain it.

R has one integer type, text-only levels and row names, and no time without a zone. Marking the
values in R would show in printouts and saved files, so the notes stay here and last one call.
"""

from collections import defaultdict, deque
from functools import cached_property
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
        self._columns: defaultdict[tuple[Any, ...], deque[pd.Series]] = defaultdict(deque)
        self._zones: set[Any] = set()

    def note_column(self, column: pd.Series, node: Node) -> None:
        if isinstance(column.dtype, pd.CategoricalDtype):
            self._categories.append(column.dtype.categories)
        elif "tzone" in node.attributes:
            first = column.dropna().head(1).tolist()
            self._zones.update(pd.Timestamp(time).tz for time in first)

    def note_row_names(self, labels: list[str], index: pd.Index) -> None:
        self._indexes.append((labels, index))

    def note_frame(self, frame: pd.DataFrame, names: list[str]) -> None:
        self._frames.append((names, frame))

    def note_frame_column(self, name: str, column: pd.Series, node: Node) -> None:
        self._columns[name, *_r_type(node)].append(column)

    @property
    def only_naive_times(self) -> bool:
        return self._zones == {None}

    def categories(self, levels: list[str]) -> pd.Index:
        """The categories that `levels` were spelled from, where only one kind of category fits."""
        if same := self._categories_by_levels.get(tuple(levels)):
            return _only_one([*same], levels)
        wanted = set(levels)
        found = [
            _select(levels, list(spelled), sent)
            for spelled, kinds in self._categories_by_levels.items()
            if wanted <= set(spelled)
            for sent in kinds
        ]
        return _only_one(found, levels)

    @cached_property
    def _categories_by_levels(self) -> dict[tuple[str, ...], list[pd.Index]]:
        kinds: defaultdict[tuple[str, ...], dict[Any, pd.Index]] = defaultdict(dict)
        for sent in self._categories:
            kinds[tuple(spell(sent.tolist()))][sent.dtype] = sent
        return {levels: list(by_dtype.values()) for levels, by_dtype in kinds.items()}

    def index(self, labels: list[str]) -> pd.Index:
        return _only_one([_select(labels, sent, index) for sent, index in self._indexes], labels)

    def restore_axes(self, frame: pd.DataFrame) -> None:
        """Give a frame that kept its columns their labels, and its index's name and type."""
        names = frame.columns.tolist()
        for sent_names, sent in self._frames:
            if sent_names == names:
                frame.columns = sent.columns
                numbered = sent.index.dtype.kind in "iu" and frame.index.dtype.kind == "i"
                if (numbered or len(sent) == 0) and frame.index.equals(sent.index):
                    frame.index = sent.index
                elif numbered and not isinstance(frame.index, pd.RangeIndex):  # else R renumbered the rows
                    frame.index = frame.index.rename(sent.index.name)
                return

    def restore_column(self, name: str, node: Node, column: pd.Series) -> pd.Series:
        """`column` in the dtype that it was sent in, if R kept its type and its values still fit."""
        namesakes = self._columns.get((name, *_r_type(node)))
        if not namesakes:
            return column
        namesakes.rotate(-1)  # columns that share a name take their dtypes in turn
        try:
            return _cast_exactly(column, namesakes[-1])
        except (ValueError, TypeError, ArithmeticError, NotImplementedError):
            return column


def _r_type(node: Node) -> tuple[Any, ...]:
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


def _cast_exactly(column: pd.Series, original: pd.Series) -> pd.Series:
    dtype: Any = original.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        levels, sent = spell(column.cat.categories.tolist()), dtype.categories
        categories = _select(levels, spell(sent.tolist()), sent)
        if categories is None:
            return column
        return pd.Series(pd.Categorical.from_codes(column.cat.codes, categories, column.cat.ordered))
    if dtype == "object":
        values = column.to_numpy(object, copy=True)
        values[pd.isna(values)] = next(iter(original[original.isna()]), None)
        return pd.Series(values, dtype=object)
    if column.dtype == dtype:
        return column
    zone = getattr(getattr(dtype, "pyarrow_dtype", dtype), "tz", None)
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        column = column.dt.tz_convert(zone)
    with np.errstate(all="ignore"):
        cast = column.astype(dtype)
        return cast if cast.dropna().astype(column.dtype).equals(column.dropna()) else column
