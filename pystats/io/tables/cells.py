"""A table as text cells, before any column has a type."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow.compute as pc

from pystats.base.arrays import Ints

Texts: TypeAlias = Any
"""A pyarrow array of text. Null is a missing value."""
Record: TypeAlias = tuple[int, list[str]]
"""A row's line in the file, counted from 1, and its cells."""


@dataclass(frozen=True)
class Cells:
    header: list[str]
    columns: list[Texts]
    lines: Ints
    has_row_names: bool = False
    """Whether the first column names the rows, as R has it when the header is one name short."""
    unit: str = "line"
    has_dates: bool = False
    """Whether the file has a type for dates, as a workbook does."""
    is_quoted: Callable[[str], bool] = lambda _: False

    def where(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def row(self, row: int) -> list[str]:
        return [(column[row].as_py() or "").strip() for column in self.columns]

    def keeping(self, rows: Any) -> "Cells":
        if rows.all():
            return self
        return replace(self, columns=[column.filter(rows) for column in self.columns], lines=self.lines[rows])


def flags(condition: Any, missing: bool = False) -> Any:
    """A pyarrow condition as a NumPy mask."""
    return np.array(condition.fill_null(missing).to_numpy(zero_copy_only=False), dtype=bool)


def matches(texts: Texts, pattern: str) -> Any:
    """Which cells the pattern matches whole."""
    return flags(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def is_blank(texts: Texts) -> Any:
    return flags(pc.or_(pc.equal(texts, ""), pc.utf8_is_space(texts)), missing=True)


def composed(text: str) -> str:
    """A Mac may store é as e and an accent, which looks the same but equals nothing typed in a formula."""
    return unicodedata.normalize("NFC", text)


def shown(value: str) -> str:
    """A cell for a message: quoted, short, and with nothing that a terminal would obey."""
    return repr(value if len(value) <= 40 else f"{value[:37]}...")
