"""From an Excel workbook to the cells that its CSV would hold."""

import warnings
from datetime import datetime, time
from pathlib import Path
from typing import Any

from pystats.base.factors import level_label
from pystats.base.hints import listing, nearest
from pystats.errors import DataError, warn
from pystats.io.tables.cells import Cells, Record, composed
from pystats.io.tables.column_types import without
from pystats.io.tables.csv_cells import any_rows, header_of
from pystats.io.tables.layout import HEAD_ROWS
from pystats.io.tables.options import Options

MOST_CELLS = 30_000_000


def excel_cells(path: Path, wanted: str | None, options: Options) -> Cells:
    sheet = _sheet(_workbook(path, results=False), wanted, options)
    if sheet.max_row * sheet.max_column > MOST_CELLS:
        raise DataError(
            f"The sheet spans {sheet.dimensions}, and the limit is {MOST_CELLS:,} cells. Save it as CSV."
        )
    formulas = [cell.coordinate for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    if formulas:
        sheet = _workbook(path, results=True)[sheet.title]
        # A formula that gave empty text has a type of its own, and so differs from one never computed.
        if unknown := [at for at in formulas if sheet[at].value is None and sheet[at].data_type == "n"]:
            raise DataError(
                f"The formula in {unknown[0]} has no stored result. Open the workbook and save it."
            )
    rows = [
        [_as_text(value, options.dec or ".") for value in row] for row in sheet.iter_rows(values_only=True)
    ]
    for merged in sheet.merged_cells.ranges:
        # A value merged down a column belongs to each of those rows.
        top, *below = rows[merged.min_row - 1 : merged.max_row]
        for row in below if merged.min_col == merged.max_col else ():
            row[merged.min_col - 1] = top[merged.min_col - 1]
    records: list[Record] = [
        (line, row) for line, row in enumerate(rows, 1) if line > options.skip and any(map(str.strip, row))
    ]
    header_line, header = header_of(records[:HEAD_ROWS], options, "row")
    body = [record for record in records if record[0] > header_line][: options.nrows]
    columns, lines = any_rows(iter(body), header, options)
    # Unlike a text file, a sheet has no way to hold an empty text, so an empty cell is missing.
    columns = [without(column, [""]) for column in columns]
    return Cells([name.strip() for name in header], columns, lines, unit="row", has_dates=True)


def _workbook(path: Path, results: bool) -> Any:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles, which are not read.
            return openpyxl.load_workbook(path, data_only=results, keep_links=False)
    except Exception as error:  # openpyxl lets through whatever a damaged file makes its parsers raise.
        raise DataError(
            f"It is not an Excel workbook, or is damaged or locked by a password ({error})."
        ) from None


def _sheet(workbook: Any, wanted: str | None, options: Options) -> Any:
    sheets = {sheet.title: sheet for sheet in workbook.worksheets}
    if wanted is not None:
        numbered = {str(number): sheet for number, sheet in enumerate(sheets.values(), 1)}
        if wanted not in (known := numbered | sheets):
            raise DataError(f"It has no sheet {wanted!r}.{nearest(wanted, sheets)} It has {listing(sheets)}.")
        return known[wanted]
    tables = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible" and sheet.max_row > 1]
    # A sheet of notes has one column.
    tables = [name for name in tables if sheets[name].max_column > 1] or tables
    if len(tables) > 1:
        raise DataError(
            f"It has the sheets {listing(tables)}. Choose one, as in {options.cure('sheet', tables[0])}."
        )
    if not tables:
        raise DataError("No sheet holds a table.")
    if tables[0] != next(iter(sheets)):
        warn(f"Read the sheet {tables[0]!r}, the only one that shows a table.")
    return sheets[tables[0]]


def _as_text(value: Any, dec: str) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", dec)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else composed(level_label(value))
