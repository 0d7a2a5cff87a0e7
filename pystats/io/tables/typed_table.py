"""From cells to a frame with R's names, types and missing values."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pystats.base.hints import listing, nearest
from pystats.base.names import make_names
from pystats.errors import ArgumentError, DataError, warn
from pystats.io.tables.cells import Cells
from pystats.io.tables.doubts import Doubt
from pystats.io.tables.header import refuse_data_as_header
from pystats.io.tables.layout import rows_of_data, without_padding
from pystats.io.tables.markers import counted
from pystats.io.tables.numerals import find_decimal_mark
from pystats.io.tables.options import Options
from pystats.io.tables.typed_column import Column, typed_column

_MOST_NOTES = 10


@dataclass(frozen=True)
class FileTable:
    frame: pd.DataFrame
    headings: dict[str, str]
    """Each column's name as the file spells it."""
    doubts: list[Doubt]
    notes: list[tuple[str, str]]
    """A column, and what was done to it that R would not do."""
    lines: Any
    """Each row's line in the file, or row in the sheet. None for other kinds of file."""


def checked_frame(table: FileTable, source: object) -> pd.DataFrame:
    """The table's frame, unless a column is surely spoiled. Lesser doubts and notes become warnings."""
    if certain := [doubt.message for doubt in table.doubts if doubt.certain]:
        with reading(source):
            raise DataError("\n".join(certain[:5]))
    warn_of_notes(table.notes)
    for doubt in table.doubts:
        warn(doubt.message)
    return table.frame


def warn_of_notes(notes: list[tuple[str, str]]) -> None:
    lines = [note for _, note in notes[:_MOST_NOTES]]
    if others := [name for name, _ in notes[_MOST_NOTES:]]:
        lines.append(f"There are notes like these for {listing(others, 50)}.")
    if lines:
        warn("\n".join(lines))


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Put the file's name before whatever is wrong with it."""
    try:
        yield
    except DataError as error:
        raise DataError(f"Cannot read {source}. {error}") from None


def typed_table(cells: Cells, options: Options) -> FileTable:
    unnamed = without_padding(cells)
    dec = find_decimal_mark(unnamed, options)
    cells, names, kinds = named(unnamed, options)

    def typed(place: int) -> Column:
        kind = "character" if kinds[place] == "NULL" else kinds[place]
        return typed_column(names[place], cells.columns[place], kind, dec, cells, options)

    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as pool:
        columns = list(pool.map(typed, range(len(names))))
    values = [column.values for column in columns]
    if options.header is None:
        refuse_data_as_header(unnamed.header, cells.columns, values, options)
    count = rows_of_data(cells, pd.DataFrame(dict(enumerate(values)), copy=False), options)
    if count < len(cells.lines):
        # The row of totals may have changed a column's type.
        return typed_table(unnamed.keeping(np.arange(len(cells.lines)) < count), options)
    return assembled(cells, names, kinds, columns, options)


def named(cells: Cells, options: Options) -> tuple[Cells, list[str], list[str | None]]:
    """The cells under any `col_names`, the name of each column, and the class asked for it."""
    given = cells.header[cells.has_row_names :]
    if options.col_names is not None:
        if len(options.col_names) != len(given):
            raise ArgumentError(f"col_names has {len(options.col_names)} names for {len(given)} columns.")
        given = list(options.col_names)
        cells = replace(cells, header=["", *given] if cells.has_row_names else given)
    names = make_names(given) if options.check_names else given
    if cells.has_row_names:
        names = ["row.names", *names]
    return cells, names, classes_by_place(names, cells.header, options)


def assembled(
    cells: Cells, names: list[str], kinds: list[str | None], columns: list[Column], options: Options
) -> FileTable:
    label_place = _row_names_place(cells, names, options)
    kept = [place for place, kind in enumerate(kinds) if kind != "NULL" and place != label_place]
    frame = pd.DataFrame({at: columns[at].values for at in kept}, pd.RangeIndex(len(cells.lines)), copy=False)
    frame.columns = pd.Index([names[place] for place in kept])
    if label_place is not None:
        frame.index = _row_labels(columns[label_place].values, cells, options)
    return FileTable(
        frame,
        dict(zip(names, cells.header, strict=True)),
        [doubt for place in kept if (doubt := columns[place].doubt)],
        list(_notes([(names[place], columns[place]) for place in kept], options)),
        cells.lines,
    )


def _notes(columns: list[tuple[str, Column]], options: Options) -> Iterator[tuple[str, str]]:
    taken = dict.fromkeys(marker for _, column in columns for marker in column.missing_markers)
    cure = options.cure("na_strings", [*options.na_strings, *taken])
    for name, column in columns:
        if same := {marker: count for marker, count in column.text_markers.items() if marker in taken}:
            yield (
                name,
                f"Text column {name!r} holds {counted(same)}, kept as text. Pass {cure} if it means missing.",
            )
    for name, column in columns:
        if markers := column.missing_markers:
            yield name, f"Column {name!r} holds {counted(markers)}, taken as missing. Pass {cure} to say so."
        if column.note:
            yield name, column.note


def _place_of(name: str, names: list[str], header: list[str]) -> int:
    if name not in names and name not in header:
        raise DataError(f"It has no column {name!r}.{nearest(name, names) or f' It has {listing(names)}.'}")
    return (names if name in names else header).index(name)


def classes_by_place(names: list[str], header: list[str], options: Options) -> list[str | None]:
    classes = options.col_classes
    if isinstance(classes, Mapping):
        asked = {_place_of(name, names, header): kind for name, kind in classes.items()}
        return [asked.get(place) for place in range(len(names))]
    if len(classes) not in (1, len(names)):
        raise ArgumentError(f"col_classes has {len(classes)} classes for {len(names)} columns.")
    return list(classes) * (len(names) // len(classes))


def _row_names_place(cells: Cells, names: list[str], options: Options) -> int | None:
    wanted = options.row_names
    if wanted is None:
        return 0 if cells.has_row_names else None
    if isinstance(wanted, str):
        return _place_of(wanted, names, cells.header)
    if not 1 <= wanted <= len(names):
        raise ArgumentError(f"row_names counts the columns from 1 to {len(names)}, as in R, so not {wanted}.")
    return wanted - 1


def _row_labels(column: "pd.Series[Any]", cells: Cells, options: Options) -> "pd.Index[Any]":
    if (bad := (column.duplicated() | column.isna()).to_numpy()).any():
        cause = (
            "" if options.row_names else "The header is one name short, so the first column names the rows. "
        )
        raise DataError(f"{cause}The row name in {cells.where(int(bad.argmax()))} is missing or used before.")
    labels: pd.Index[Any] = pd.Index(column.tolist())
    return labels
