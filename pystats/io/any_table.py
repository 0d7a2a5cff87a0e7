"""A table from any kind of file that the command line takes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pystats.base.factors import level_label
from pystats.errors import ArgumentError, DataError
from pystats.io.cells import Cells
from pystats.io.doubts import Doubt
from pystats.io.excel_cells import excel_cells
from pystats.io.names import make_names
from pystats.io.numerals import NUMBER
from pystats.io.options import Options
from pystats.io.rds import read_rds
from pystats.io.read_csv import read_delimited
from pystats.io.typed_table import Table, classes_by_place, reading, typed_column, typed_table

_EXCEL = (".xlsx", ".xlsm")
_TYPED = (".parquet", ".pq", ".rds")
_UNSUPPORTED = (
    ".xls",
    ".xlsb",
    ".ods",
    ".numbers",
    ".rdata",
    ".rda",
    ".sav",
    ".dta",
    ".json",
    ".zip",
    ".pkl",
)
_ONLY_FOR_TEXT = ("sep", "quote", "fill", "comment_char", "file_encoding")
_NOT_FOR_TYPED = (*_ONLY_FOR_TEXT, "header", "skip")


def read_table(path: Path, options: Options, sheet: str | None = None) -> Table:
    """The kind of file goes by its extension. Any other than Excel's, Parquet's and R's is delimited text."""
    suffix = path.suffix.lower()
    unfit = _NOT_FOR_TYPED if suffix in _TYPED else _ONLY_FOR_TEXT if suffix in _EXCEL else ()
    given = [
        (name, getattr(options, name)) for name in unfit if getattr(options, name) != getattr(Options, name)
    ]
    if sheet is not None and suffix not in _EXCEL:
        given.append(("sheet", sheet))
    if given:
        raise ArgumentError(f"{options.cure(*given[0])} does not apply to {path.name}.")
    stored = read_rds(path) if suffix == ".rds" and path.is_file() else None
    with reading(path):
        if path.is_dir() or not path.exists():
            raise DataError("It is a folder." if path.is_dir() else "There is no such file.")
        if suffix in _UNSUPPORTED:
            raise DataError("Save the table as .csv, .xlsx, .parquet or .rds.")
        if suffix in _EXCEL:
            return typed_table(excel_cells(path, sheet, options), options)
        if suffix not in _TYPED:
            return read_delimited(path, options)
        frame = stored if suffix == ".rds" else _read_parquet(path)
        if not isinstance(frame, pd.DataFrame):
            raise DataError(f"It holds a {type(frame).__name__}, not a data frame.")
        return _checked(frame.iloc[: options.nrows].reset_index(drop=not any(frame.index.names)), options)


def _read_parquet(path: Path) -> pd.DataFrame:
    try:
        return pd.read_parquet(path)
    except (pa.ArrowException, OSError, ValueError, TypeError) as error:
        raise DataError(f"It is not a Parquet file, or is damaged ({error}).") from None


def _checked(frame: pd.DataFrame, options: Options) -> Table:
    """A frame that has its types already, with R's names, and its text under the same doubts as a CSV's."""
    header = [str(name) for name in frame.columns]
    names = make_names(header)
    frame = frame.set_axis(names, axis="columns")
    cells = Cells(header, [], np.arange(1, len(frame) + 1), unit="row")
    # Such a file marks its own missing values, so NA in it is a word.
    options = replace(options, na_strings=[text for text in options.na_strings if text != "NA"])
    doubts = []
    for name, kind in zip(names, classes_by_place(names, header, options), strict=True):
        frame[name], doubt = _checked_column(frame[name], kind, cells, options)
        doubts += [doubt] if doubt else []
    return Table(frame, dict(zip(names, header, strict=True)), doubts)


def _checked_column(
    column: "pd.Series[Any]", kind: str | None, cells: Cells, options: Options
) -> tuple["pd.Series[Any]", Doubt | None]:
    levels = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else None
    is_text = pd.api.types.infer_dtype(column if levels is None else levels) == "string"
    if not kind and (not is_text or (levels is not None and levels.str.fullmatch(NUMBER).all())):
        return column.mask(
            column.map(level_label).isin(options.na_strings)
        ) if options.na_strings else column, None
    texts = pa.array(column.astype("string"), pa.large_string())
    dec = (options.dec or ".") if is_text else "."
    values, doubt = typed_column(str(column.name), texts, kind, dec, cells, options, guess=bool(options.dec))
    if levels is not None and values.dropna().isin(levels).all():
        values = values.astype(column.dtype)
    return values, doubt
