"""From a delimited file to its cells."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from pystats.base.hints import listing
from pystats.errors import DataError, warn
from pystats.io.tables.cells import Cells, Record, composed, is_blank, shown
from pystats.io.tables.csv_records import records
from pystats.io.tables.layout import HEAD_ROWS, below_title, count_numbers, filled_width
from pystats.io.tables.markers import EXCEL_ERRORS, MARKERS
from pystats.io.tables.options import Options
from pystats.io.tables.separator import find_separator

_BATCH_ROWS = 20_000
MOST_COLUMNS = 50_000


def split_cells(text: str, options: Options) -> tuple[Cells, Options]:
    """The cells, and the options with the separator that the text showed."""
    if options.either_quote and '"' not in text and re.search(r"(?<![^\s,;])'[^'\n]*'(?![^\s,;])", text):
        options = replace(options, quote="'")
    text = _plain_text(text, options)
    sep = find_separator(text, options) if options.sep is None else options.sep
    options = replace(options, sep=sep)
    head = list(islice(records(text, sep, options), HEAD_ROWS))
    if options.spaced and options.header is None and head:
        options = replace(options, header=_is_short_header(head, options))
    header_line, header = header_of(head, options, "line")
    head = [record for record in head if record[0] > header_line]

    def is_quoted(value: str) -> bool:
        return bool(options.quote) and f"{options.quote}{value}{options.quote}" in text

    has_row_names = options.header is not False and _has_row_names(header, head)
    # R trims a name unless it is quoted.
    header = [name if name == name.strip() or is_quoted(name) else name.strip(" \t") for name in header]
    if has_row_names:
        header = ["", *header]
    found = _regular_rows(text, sep, header, head, options) if head and sep else None
    if found is None:
        body = (record for record in records(text, sep, options) if record[0] > header_line)
        found = any_rows(islice(body, options.nrows), header, options)
    return Cells(header, *found, has_row_names, is_quoted=is_quoted), options


def _plain_text(text: str, options: Options) -> str:
    """The text with one kind of line end, and without marks and comments."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = composed(text.removeprefix("\ufeff").removesuffix("\x1a"))
    if (place := text.find("\0")) >= 0:
        line = text.count("\n", 0, place) + 1
        raise DataError(
            f"Line {line} holds a NUL, so it is not plain text. If it is a workbook or another program's "
            "file, give it that program's extension, such as .xlsx, and use read_file. "
            "If it is text, save it as CSV UTF-8."
        )
    if text.startswith("```"):  # Copied from a web page, with the marks around a block of code.
        text = re.sub(r"(?m)^```\w*$", "", text)
    if options.comment_char:
        quote = re.escape(options.quote or "\0")
        # R takes a spreadsheet's #N/A for a comment, and so loses the rest of its row.
        kept = "|".join(
            [f"{quote}[^{quote}]*{quote}", *(rf"{re.escape(error)}(?!\w)" for error in EXCEL_ERRORS)]
        )
        text = re.sub(f"({kept})|{re.escape(options.comment_char)}.*", r"\1", text)
    return text


def header_of(head: list[Record], options: Options, unit: str) -> Record:
    """The header among the first rows. With none, R's names stand above the first line."""
    if not head:
        raise DataError(f"Nothing is left below the skipped {unit}s." if options.skip else "It is empty.")
    if (width := max(len(row) for _, row in head)) > MOST_COLUMNS:
        raise DataError(f"It has {width:,} columns, and the limit is {MOST_COLUMNS:,}.")
    if options.header is not False:
        return below_title(head, options, unit)[0]
    return 0, [f"V{place + 1}" for place in range(width)]


def _is_short_header(head: list[Record], options: Options) -> bool:
    """`read.table` sees a header only if it is one name short. Any other would become a row of data."""
    (_, first), *rest = head
    if rest and all(len(row) == len(first) + 1 for _, row in rest[:4]):
        return True
    words = [place for place, cell in enumerate(first) if cell not in (*options.na_strings, *MARKERS)]
    if (
        words
        and not count_numbers(first)
        and any(count_numbers(row[place : place + 1]) for _, row in rest for place in words)
    ):
        raise DataError(
            f"The first row ({listing(first, 4)}) looks like names, not data. Pass {options.cure('header', True)} "
            f"if it is the header, or {options.cure('header', False)} if it is data."
        )
    return False


def _has_row_names(header: list[str], head: list[Record]) -> bool:
    rows = [row for _, row in head]
    one_more = all(len(row) == len(header) + 1 for row in rows) and any(row[-1].strip() for row in rows)
    names = {row[0] for row in rows}
    return (
        one_more and len(names) == len(rows) and not any(re.fullmatch(r"-?\d*\.\d+|", name) for name in names)
    )


def _regular_rows(
    text: str, sep: str, header: list[str], head: list[Record], options: Options
) -> tuple[list[Any], Any] | None:
    """The columns and lines, quickly, if each row is one line of one width."""
    first_line, width = head[0][0], len(head[0][1])
    if width < len(header) or options.nrows is not None or _has_quote_after_space(text, sep, options):
        return None
    start = 0
    for _ in range(first_line - 1):
        start = text.index("\n", start) + 1
    body, start = text.encode(), len(text[:start].encode())
    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(body)[start:],
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=sep, quote_char=options.quote or False, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    columns = table.columns
    one_line_each = len(table) == body.count(b"\n", start) + (not body.endswith(b"\n"))
    if not one_line_each or not all(is_blank(extra).all() for extra in columns[len(header) :]):
        return None
    return columns[: len(header)], np.arange(first_line, first_line + len(table))


def _has_quote_after_space(text: str, sep: str, options: Options) -> bool:
    """Arrow would take such a quote for an ordinary character."""
    if options.strip_white is False or not options.quote or options.quote not in text:
        return False
    return bool(re.search(f"{re.escape(sep)} +{re.escape(options.quote)}", text))


def any_rows(rows: Iterator[Record], header: list[str], options: Options) -> tuple[list[Any], Any]:
    """The columns and lines. A short row is filled with empty cells, as in R."""
    width, least = len(header), filled_width(header)
    chunks: list[list[Any]] = [[] for _ in header]
    lines: list[int] = []
    short: list[int] = []
    while batch := list(islice(rows, _BATCH_ROWS)):
        for line, row in batch:
            if len(row) != width:
                is_short = len(row) < least and not options.fill
                if filled_width(row) > width or (is_short and not _may_fill(row, options)):
                    raise DataError(_ragged(line, row, width, len(lines), options))
                if is_short:
                    short.append(line)
                row[:] = (row + [""] * width)[:width]
            lines.append(line)
        for chunk, cells in zip(chunks, zip(*(row for _, row in batch), strict=True), strict=True):
            chunk.append(pa.array(cells, pa.large_string()))
    if short:
        warn(
            f"{len(short):,} {'row has' if len(short) == 1 else 'rows have'} fewer cells than the header, from "
            f"line {short[0]} on. As in R, the last cells were taken as empty. "
            f"Pass {options.cure('fill', True)} to say so."
        )
    return [pa.chunked_array(chunk, pa.large_string()) for chunk in chunks], np.array(lines, dtype=np.int64)


def _may_fill(row: list[str], options: Options) -> bool:
    """Between spaces, any cell may be the one that is left off."""
    return options.fill is None and options.sep != "" and not _is_comment(row)


def _is_comment(row: list[str]) -> bool:
    return bool(re.match(r"#(?!\d|N/A)", row[0]))


def _ragged(line: int, row: list[str], width: int, rows_above: int, options: Options) -> str:
    cure = options.cure
    if _is_comment(row):
        advice = f"If it is a comment, pass {cure('comment_char', '#')}."
    elif len(row) < width:
        advice = f"Write NA in each empty cell, or pass {cure('fill', True)} if they are the last ones."
    else:
        example = "a name with a space" if options.sep == "" else "a number with a comma"
        advice = f"A value that holds the separator, such as {example}, must be in quotes."
    if not rows_above:
        advice += f" If a title stands above the header, pass {cure('skip', line - 1)}."
    cells = "1 cell" if len(row) == 1 else f"{len(row)} cells"
    return f"Line {line}, which starts {shown(row[0])}, has {cells} where the header has {width}. {advice}"
