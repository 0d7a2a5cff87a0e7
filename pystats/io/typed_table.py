"""From cells to a frame with R's names, types and missing values."""

import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pystats.base.factors import factor
from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError, DataError, warn
from pystats.io.cells import Cells, Texts, shown
from pystats.io.column_types import Misfit, as_text, converted, guessed, trimmed, without
from pystats.io.doubts import Doubt, doubt_about, with_one_spelling
from pystats.io.layout import refuse_summary_rows, without_padding
from pystats.io.names import make_names
from pystats.io.numerals import NUMBER, find_decimal_mark
from pystats.io.options import Options


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    headings: dict[str, str]
    """Each column's name as the file spells it."""
    doubts: list[Doubt]
    lines: Any = None
    """Each row's line in the file, or row in the sheet."""


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Put the file's name before whatever is wrong with it."""
    try:
        yield
    except DataError as error:
        raise DataError(f"Cannot read {source}. {error}") from None


def typed_table(cells: Cells, options: Options) -> Table:
    cells = without_padding(_renamed(cells, options))
    dec = find_decimal_mark(cells, options)
    named = cells.header[cells.has_row_names :]
    names = ["row.names"] * cells.has_row_names + (make_names(named) if options.check_names else named)
    kinds = classes_by_place(names, cells.header, options)
    label_place = _row_names_place(cells, names, options)

    def typed(place: int) -> tuple["pd.Series[Any]", Doubt | None]:
        kind = "character" if kinds[place] == "NULL" else kinds[place]
        return typed_column(names[place], cells.columns[place], kind, dec, cells, options)

    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as pool:
        columns, doubts = zip(*pool.map(typed, range(len(names))), strict=True)
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False)
    refuse_summary_rows(cells, frame, options)
    _check_header(cells, frame, options)
    kept = [place for place, kind in enumerate(kinds) if kind != "NULL" and place != label_place]
    if label_place is not None:
        frame.index = _row_labels(columns[label_place], cells, options)
    return Table(
        frame[kept].set_axis([names[place] for place in kept], axis="columns"),
        dict(zip(names, cells.header, strict=True)),
        [doubt for place in kept if (doubt := doubts[place])],
        cells.lines,
    )


def typed_column(
    name: str, texts: Texts, kind: str | None, dec: str, cells: Cells, options: Options, guess: bool = True
) -> tuple["pd.Series[Any]", Doubt | None]:
    bare = trimmed(texts, options.na_strings)
    if guess and kind is None and (column := guessed(bare, dec)) is not None:
        return column, None
    texts = without(pc.utf8_trim_whitespace(texts) if options.strip_white else texts, options.na_strings)
    if options.merge_spellings:
        texts = with_one_spelling(texts)
    if kind is None:
        doubt = doubt_about(name, texts, bare, dec, cells, options)
        return factor(as_text(texts)) if options.strings_as_factors else as_text(texts), doubt
    try:
        return converted(texts, bare, kind, dec), None
    except Misfit as misfit:
        value = bare[misfit.row].as_py()
        raise DataError(
            f"Column {name!r} cannot be {kind}: {cells.where(misfit.row)} holds {shown(value)}. Mend the cell, "
            f"or pass {options.cure('na_strings', [*options.na_strings, value])} if it means missing."
        ) from None


def _renamed(cells: Cells, options: Options) -> Cells:
    if options.col_names is None:
        return cells
    header = [""] * cells.has_row_names + list(options.col_names)
    if len(header) != len(cells.header):
        count = len(cells.header) - cells.has_row_names
        raise ArgumentError(f"col_names has {len(options.col_names)} names for {count} columns.")
    return replace(cells, header=header)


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
        cause = "The header is one name short, so the first column names the rows. " * (not options.row_names)
        raise DataError(f"{cause}The row name in {cells.where(int(bad.argmax()))} is missing or used before.")
    labels: pd.Index[Any] = pd.Index(column.tolist())
    return labels


def _check_header(cells: Cells, frame: pd.DataFrame, options: Options) -> None:
    over_numbers = [cells.header[int(place)] for place in frame.select_dtypes("number").columns]
    are_years = all(re.fullmatch(r"(19|20)\d\d", name) for name in over_numbers)
    if options.header and not are_years and all(re.fullmatch(NUMBER, name) for name in over_numbers):
        warn(
            f"The header holds numbers ({listing(over_numbers, 3)}). "
            f"If it is a row of data, pass {options.cure('header', False)}."
        )
