"""A table from any kind of file that pystats reads."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from pystats.base.arguments import public
from pystats.errors import ArgumentError, DataError
from pystats.io.tables.arguments import check_marks, checked_options, checked_path
from pystats.io.tables.csv_cells import split_cells
from pystats.io.tables.excel_cells import excel_cells
from pystats.io.tables.labelled_files import READERS, read_labelled
from pystats.io.tables.options import Options
from pystats.io.tables.text_file import read_text
from pystats.io.tables.typed_frame import typed_frame, with_dates
from pystats.io.tables.typed_table import FileTable, checked_frame, reading, typed_table

_EXCEL = (".xlsx", ".xlsm")
_PARQUET = (".parquet", ".pq")
_WORKSPACE = (".rdata", ".rda")
NOT_TEXT = (*_EXCEL, *_PARQUET, *_WORKSPACE, ".rds", *READERS)
_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".json", ".zip", ".pkl")


@public
def read_file(path: str | PathLike[str], *, sheet: str | int | None = None, **arguments: Any) -> pd.DataFrame:
    """Read a table from a text, Excel, Parquet, R, Stata, SPSS or SAS file.

    The extension decides the kind: .xlsx, .parquet, .rds, .RData or .rda, .dta, .sav or .por, .sas7bdat or
    .xpt. Any other is delimited text, read as by `read_csv`. R's own files need R, and nothing in them is run.

    Parameters
    ----------
    path
        The file.
    sheet
        A workbook's sheet, by name or by number from 1, or the name of a table in an .RData file.
        It is needed only where the file holds several tables.
    **arguments
        Those of `read_csv`, such as `na_strings`, `col_classes` and `nrows`. One that does not apply to
        this kind of file is an error.

    Returns
    -------
    pandas.DataFrame
        The columns have R's names. A labelled column is an unordered categorical, and a column of dates
        holds `datetime.date` objects.

    Notes
    -----
    In R: `read.csv`, `readxl::read_excel`, `haven::read_dta`, `load` and their kin.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import pystats as ps
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "cars.xlsx")
    ...     ps.data("mtcars").to_excel(path, sheet_name="Cars", index=False)
    ...     cars = ps.read_file(path, sheet="Cars")
    >>> cars.shape
    (32, 11)
    """
    if isinstance(sheet, bool) or not isinstance(sheet, str | int | None):
        raise ArgumentError(f"sheet must be a name, or a number from 1, not {sheet!r}.")
    table = table_in(checked_path(path), checked_options(**arguments), None if sheet is None else str(sheet))
    return checked_frame(table, path)


def table_in(path: Path, options: Options, sheet: str | None) -> FileTable:
    """The table with its doubts, which are the caller's to act on."""
    suffix = path.suffix.lower()
    _refuse_idle_options(path, options, sheet)
    check_marks(options)
    stored = None
    if suffix == ".rds" and path.is_file():
        from pystats.io.rds.files import read_rds  # It is slow to load, and no other kind of file needs it.

        stored = read_rds(path)
    with reading(path):
        if path.is_dir() or not path.exists():
            raise DataError("It is a folder." if path.is_dir() else "There is no such file.")
        if suffix in _UNSUPPORTED:
            raise DataError(f"pystats does not read {suffix} files. Save the table as .csv or .xlsx.")
        if suffix not in NOT_TEXT:
            return read_delimited(path, options)
        if suffix in _EXCEL:
            return typed_table(excel_cells(path, sheet, options), options)
        if suffix in _WORKSPACE:
            from pystats.io.tables.workspace import read_workspace

            stored = read_workspace(path, sheet, options)
        elif suffix != ".rds":
            stored = with_dates(_read_parquet(path) if suffix in _PARQUET else read_labelled(path, options))
        if not isinstance(stored, pd.DataFrame):
            raise DataError(f"It holds a {type(stored).__name__}, not a data frame.")
        return typed_frame(stored, options)


def read_delimited(source: Path | str, options: Options) -> FileTable:
    """The table in a file, or in the text itself."""
    check_marks(options)
    return typed_table(
        *split_cells(source if isinstance(source, str) else read_text(source, options), options)
    )


def is_another_kind(path: Path) -> bool:
    """Whether only `read_file` can read it. Some plain text has such an extension too, as .dta does."""
    if path.suffix.lower() not in NOT_TEXT or not path.is_file():
        return False
    return bool(re.search(b"[\0-\x08]|^HEADER RECORD", path.read_bytes()))


def _refuse_idle_options(path: Path, options: Options, sheet: str | None) -> None:
    suffix = path.suffix.lower()
    idle = ["sep", "quote", "fill", "comment_char"] if suffix in NOT_TEXT else []
    if suffix in NOT_TEXT and suffix not in _EXCEL:
        idle += ["header", "skip"]
    if suffix in NOT_TEXT and (suffix not in READERS or suffix == ".por"):
        idle.append("file_encoding")
    given = [
        (name, getattr(options, name)) for name in idle if getattr(options, name) != getattr(Options, name)
    ]
    if sheet is not None and suffix not in (*_EXCEL, *_WORKSPACE):
        given.append(("sheet", sheet))
    if given:
        raise ArgumentError(f"{options.cure(*given[0])} does not apply to {path.name}.")


def _read_parquet(path: Path) -> pd.DataFrame:
    try:
        return pd.read_parquet(path)
    except (pa.ArrowException, OSError, ValueError, TypeError) as error:
        raise DataError(f"It is not a Parquet file, or is damaged ({error}).") from None
