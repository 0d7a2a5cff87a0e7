"""From a delimited file to its cells."""

import bz2
import codecs
import csv
import gzip
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from pystats.errors import ArgumentError, DataError, warn
from pystats.io.cells import Cells, Record, composed, is_blank, shown
from pystats.io.layout import HEAD_ROWS, below_title, filled_width
from pystats.io.options import Options

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SEPARATORS = ",;\t|"
_BATCH_ROWS = 20_000
MOST_COLUMNS = 50_000


def read_text(path: Path, options: Options) -> str:
    encoding = re.sub("-bom$", "", options.file_encoding, flags=re.IGNORECASE)
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding=encoding) as file:
            text: str = file.read()
    except LookupError:
        raise ArgumentError(f"{encoding!r} is not an encoding. {_other_encodings(options)}") from None
    except UnicodeError:
        raise DataError(
            f"It is not text in the {codecs.lookup(encoding).name} encoding. {_other_encodings(options)}"
        ) from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise DataError(f"{getattr(error, 'strerror', None) or error}.") from None
    return text


def _other_encodings(options: Options) -> str:
    return (
        f"Pass {options.cure('file_encoding', 'cp1252')} for a Western Windows file, "
        f"{options.cure('file_encoding', 'utf-16')} for Excel's Unicode text, or save it as CSV UTF-8."
    )


def split_cells(text: str, options: Options) -> tuple[Cells, Options]:
    """The cells, and the options with what the text showed: its separator, and any padding."""
    text = composed(text.removeprefix("\ufeff").removesuffix("\x1a"))
    if (place := text.find("\0")) >= 0:
        line = text.count("\n", 0, place) + 1
        raise DataError(f"Line {line} holds a NUL, so it is not plain text. {_other_encodings(options)}")
    if options.comment_char:
        quote = re.escape(options.quote or "\0")
        text = re.sub(f"({quote}[^{quote}]*{quote})|{re.escape(options.comment_char)}.*", r"\1", text)
    if options.sep == "":
        text = _blanks_as_tabs(text, options.quote)
    sep = _find_separator(text, options) if options.sep is None else options.sep or "\t"
    head = list(islice(_records(text, sep, options), HEAD_ROWS))
    header_line, header = header_of(head, options, "line")
    head = [record for record in head if record[0] > header_line]
    if not options.strip_white and _is_padded([header, *(row for _, row in head)]):
        warn(
            f"A space follows every separator, so the spaces around values are dropped. "
            f"Pass {options.cure('strip_white', True)} to say so."
        )
        return split_cells(text, replace(options, sep=sep, skip=header_line - 1, strip_white=True))
    has_row_names = options.header and _has_row_names(header, head)
    header = [""] * has_row_names + [
        name.strip(" \t") if _is_bare(name, text, options) else name for name in header
    ]
    found = _regular_rows(text, sep, header, head, options) if head else None
    if found is None:
        body = (record for record in _records(text, sep, options) if record[0] > header_line)
        found = any_rows(islice(body, options.nrows), header, options)
    return Cells(header, *found, has_row_names), replace(options, sep=sep)


def header_of(head: list[Record], options: Options, unit: str) -> Record:
    """The header among the first rows. With none, R's names stand above the first line."""
    if not head:
        raise DataError(f"Nothing is left below the skipped {unit}s." if options.skip else "It is empty.")
    if (width := max(len(row) for _, row in head)) > MOST_COLUMNS:
        raise DataError(f"It has {width:,} columns, and the limit is {MOST_COLUMNS:,}.")
    if options.header:
        return below_title(head, options, unit)[0]
    return 0, [f"V{place + 1}" for place in range(width)]


def _is_padded(rows: list[list[str]]) -> bool:
    """Whether a space follows each separator, in the header and in every row of its width."""
    even = [row[1:] for row in rows if len(row) == len(rows[0])]
    return len(even) > 1 and any(even[0]) and all(cell[:1] in ("", " ") for row in even for cell in row)


def _is_bare(name: str, text: str, options: Options) -> bool:
    """R trims a name unless it is quoted."""
    return (
        name == name.strip()
        or not options.quote
        or text.find(name.center(len(name) + 2, options.quote), 0, 1 << 20) < 0
    )


def _blanks_as_tabs(text: str, quote: str) -> str:
    quote = re.escape(quote or "\0")
    pieces = f"({quote}[^{quote}]*{quote})|^[ \t]+|[ \t]+$|([ \t]+)"
    return re.sub(pieces, lambda found: "\t" if found[2] else found[1] or "", text, flags=re.MULTILINE)


def _records(text: str, sep: str, options: Options) -> Iterator[Record]:
    """Each row that holds something."""
    lines = (line[0] for line in re.finditer(".*\n|.+", text))
    reader = csv.reader(
        islice(lines, options.skip, None),
        delimiter=sep,
        quotechar=options.quote or None,
        quoting=csv.QUOTE_MINIMAL if options.quote else csv.QUOTE_NONE,
        skipinitialspace=options.strip_white and sep != " ",
        strict=True,
    )
    line = options.skip + 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = options.skip + reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"A quoted value from line {line} on does not end where its cell does ({error}). Mend the "
            f"quotes, or pass {options.cure('quote', '')} if they are ordinary characters in this file."
        ) from None


def _find_separator(text: str, options: Options) -> str:
    """The separator that cuts the most of the first rows to one width."""
    scores = {}
    for sep in _SEPARATORS:
        widths: list[int] = []
        with suppress(DataError):
            widths.extend(len(row) for _, row in islice(_records(text, sep, options), HEAD_ROWS))
        if several := Counter(width for width in widths if width > 1).most_common(1):
            width, rows = several[0]
            # A header one name short is R's way with row names.
            scores[sep] = rows + 0.5 * (widths[0] == width - 1 > 1) if 2 * rows >= len(widths) else 0
    best = [sep for sep, score in scores.items() if score == max(scores.values()) > 0]
    if len(best) > 1:
        cures = " or ".join(options.cure("sep", sep) for sep in best)
        raise DataError(f"More than one separator fits every row. Pass {cures}.")
    return best[0] if best else ","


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
    if (
        width < len(header)
        or options.nrows is not None
        or (options.strip_white and f" {options.quote}" in text)
    ):
        return None
    start = 0
    for _ in range(first_line - 1):
        start = text.index("\n", start) + 1
    body = text[start:].encode()
    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(body),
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
    one_line_each = len(table) == body.count(b"\n") + (not body.endswith(b"\n"))
    if not one_line_each or not all(is_blank(extra).all() for extra in columns[len(header) :]):
        return None
    return columns[: len(header)], np.arange(first_line, first_line + len(table))


def any_rows(records: Iterator[Record], header: list[str], options: Options) -> tuple[list[Any], Any]:
    width, least = len(header), filled_width(header)
    chunks: list[list[Any]] = [[] for _ in header]
    lines: list[int] = []
    while batch := list(islice(records, _BATCH_ROWS)):
        for line, row in batch:
            if len(row) != width:
                if filled_width(row) > width or (len(row) < least and not options.fill):
                    raise DataError(_ragged(line, row, width, len(lines), options))
                row[:] = (row + [""] * width)[:width]
            lines.append(line)
        for chunk, cells in zip(chunks, zip(*(row for _, row in batch), strict=True), strict=True):
            chunk.append(pa.array(cells, pa.large_string()))
    return [pa.chunked_array(chunk, pa.large_string()) for chunk in chunks], np.array(lines, dtype=np.int64)


def _ragged(line: int, row: list[str], width: int, rows_above: int, options: Options) -> str:
    cure = options.cure
    if row[0].startswith("#"):
        advice = f"If it is a comment, pass {cure('comment_char', '#')}."
    elif len(row) < width:
        advice = (
            f"If the table ends above it, pass {cure('nrows', rows_above)}; "
            f"if only its last cells are missing, pass {cure('fill', True)}."
        )
    else:
        advice = "A value that holds the separator, such as a number with a comma, must be in quotes."
    if not rows_above:
        advice += f" If a title stands above the header, pass {cure('skip', line - 1)}."
    cells = f"{len(row)} cell{'s' * (len(row) != 1)}"
    return f"Line {line}, which starts {shown(row[0])}, has {cells} where the header has {width}. {advice}"
