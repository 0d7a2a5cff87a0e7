"""What people put around a table: titles, empty rows and columns, repeated headers, totals and notes."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pystats.errors import DataError, warn
from pystats.io.tables.cells import Cells, Record, flags, is_blank, matches, shown
from pystats.io.tables.options import Options

HEAD_ROWS = 100
_LAST_ROWS = 5
_SURE_TOTAL = "the total of the rows above"
_NUMBER = r"\s*[-+]?[\d.,]*\d([eE][-+]?\d+)?\s*"
_TOTAL = r"(?i)\s*((grand |sub-?)?total(s|e|es)?|sum|summe|gesamt|totaal|somme)\s*:?\s*"
_SUBTOTAL = r"(?i)\s*(grand |sub-?)total.*"
_AVERAGE = r"(?i)\s*(average|avg|mean)\s*:?\s*"
_NOTE = r"(?i)\s*([#*]|(sources?|notes?)\b|(generated|exported|printed|end of) |\(?\d+ (rows|records))"


def filled_width(row: list[str]) -> int:
    """The cells up to the last that holds something."""
    return next((place + 1 for place in reversed(range(len(row))) if row[place].strip()), 0)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def count_numbers(row: list[str]) -> int:
    return sum(bool(re.fullmatch(_NUMBER, cell)) for cell in row)


def below_title(head: list[Record], options: Options, unit: str) -> list[Record]:
    """The first rows from the header on. A title is sparse, and stands over a full row of words, over numbers."""
    width = int(np.median([_filled(row) for _, row in head[len(head) // 2 :]]).round())
    sparse = max(1, width // 2)
    place = next((place for place, (_, row) in enumerate(head) if _filled(row) > sparse), 0)
    line, header = head[place]
    is_header = (
        _filled(header) >= width and not count_numbers(header) and not set(header) & {*options.na_strings}
    )
    # One name over two columns may be R's header over row names, or pandas' over an index.
    might_be_names = place == 1 and width == 2 and not head[0][1][0].strip()
    if not place or not is_header or might_be_names or not any(count_numbers(row) for _, row in head[place:]):
        return head
    title = next(cell for cell in head[0][1] if cell.strip())
    warn(
        f"Took {unit} {line} as the header, and left out the title above it ({shown(title)}). "
        f"Pass {options.cure('skip', line - 1)} to say so."
    )
    return head[place:]


def without_padding(cells: Cells) -> Cells:
    """Drop empty rows, empty columns with no name, and copies of the header."""
    kept = [
        place
        for place, name in enumerate(cells.header)
        if name.strip() or not len(cells.lines) or not is_blank(cells.columns[place]).all()
    ]
    cells = replace(
        cells, header=[cells.header[at] for at in kept], columns=[cells.columns[at] for at in kept]
    )
    empty = np.ones(len(cells.lines), dtype=bool)
    repeats = empty.copy()
    for name, column in zip(cells.header, cells.columns, strict=True):
        if empty.any():
            empty &= is_blank(column)
        if repeats.any():
            # Files joined end to end bring their byte-order marks along.
            repeats &= flags(pc.equal(pc.utf8_trim(column, ' \t"\ufeff'), name.strip()), missing=not name)
    # Among columns of words alone, or under a header of numbers, such a row could be data.
    if (
        repeats.any()
        and count_numbers(cells.header) < len(cells.header)
        and any(matches(column[:HEAD_ROWS], _NUMBER).any() for column in cells.columns)
    ):
        first, count = cells.where(int(repeats.argmax())), int(repeats.sum())
        warn(f"Left out {count:,} {'repeat' if count == 1 else 'repeats'} of the header, from {first} on.")
        empty |= repeats
    return cells.keeping(~empty)


def rows_of_data(cells: Cells, frame: pd.DataFrame, options: Options) -> int:
    """All rows but a sure total at the end. Other totals and notes, which may be observations, are an error."""
    count = len(cells.lines)
    if options.nrows is not None or count < 3 or frame.select_dtypes("number").columns.empty:
        return count
    for row in range(max(count - _LAST_ROWS, 2), count):
        if kind := _summary_kind(cells, frame, row):
            first = next(cell for cell in cells.row(row) if cell)
            if kind == _SURE_TOTAL and row == count - 1:
                warn(
                    f"Left out {cells.where(row)}, which starts {shown(first)} and adds up the rows above it. "
                    f"Pass {options.cure('nrows', row)} to say so."
                )
                return row
            raise DataError(
                f"{cells.where(row).capitalize()}, which starts {shown(first)}, looks like {kind}, not data. "
                f"Pass {options.cure('nrows', row)} to stop above it, or {options.cure('nrows', count)} to keep it."
            )
    for column, dtype in zip(cells.columns, frame.dtypes, strict=True):
        if not pd.api.types.is_numeric_dtype(dtype) and matches(pc.unique(column), _SUBTOTAL).any():
            raise DataError(
                f"{cells.where(int(matches(column, _SUBTOTAL).argmax())).capitalize()} looks like a subtotal, not "
                f"data. Delete such rows, or pass {options.cure('nrows', count)} to keep them."
            )
    return count


def _summary_kind(cells: Cells, frame: pd.DataFrame, row: int) -> str | None:
    values = cells.row(row)

    def labelled(pattern: str) -> bool:
        return any(
            re.fullmatch(pattern, value) and flags(pc.equal(column, column[row])).sum() == 1
            for value, column in zip(values, cells.columns, strict=True)
        )

    is_last = row == len(frame) - 1
    stands_apart = is_last and cells.lines[row] - cells.lines[row - 1] > 1
    if _filled(values) == 1 < len(values) and not count_numbers(values):
        is_note = re.match(_NOTE, "".join(values)) or (stands_apart and labelled(".* .*"))
        return "a note" if is_note or labelled(_TOTAL) else None
    sums = means = numbers = 0
    for _, column in frame.select_dtypes("number").items():
        if pd.notna(value := column.iloc[row]) and 0 < abs(value) < np.inf:
            above = column.iloc[:row].to_numpy(float, na_value=np.nan)
            above = above[np.isfinite(above)]
            total = float(above.sum())
            numbers += 1
            sums += bool(abs(total - value) <= 1e-6 * abs(total) and np.count_nonzero(above) > 2)
            means += bool(abs(total / max(len(above), 1) - value) <= 5e-3 * abs(value))
    if labelled(_TOTAL) and sums:
        return _SURE_TOTAL
    if (labelled(_TOTAL) and is_last) or (labelled(r"(?i)total\b.*|.*\btotal") and sums):
        return "a row of totals"
    if is_last and row >= 5 and sums == numbers > 0 and (sums > 1 or not values[0]):
        return "a row of totals"
    return "a row of averages" if means and labelled(_AVERAGE) else None
