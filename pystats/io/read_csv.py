"""R's `read.csv`."""

import re
from collections.abc import Mapping, Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from pystats.base.hints import choice
from pystats.errors import ArgumentError, DataError, warn
from pystats.io.column_types import CLASSES
from pystats.io.csv_cells import read_text, split_cells
from pystats.io.options import Options
from pystats.io.typed_table import Table, reading, typed_table


def read_csv(
    path: str | PathLike[str] | None = None,
    header: bool = True,
    sep: str | None = None,
    quote: str = '"',
    dec: str | None = None,
    *,
    skip: int = 0,
    nrows: int | None = None,
    fill: bool = False,
    comment_char: str = "",
    na_strings: str | Sequence[str] = "NA",
    strip_white: bool = False,
    merge_spellings: bool = False,
    col_names: Sequence[str] | None = None,
    col_classes: str | Sequence[str | None] | Mapping[str, str | None] | None = None,
    row_names: str | int | None = None,
    check_names: bool = True,
    strings_as_factors: bool = False,
    file_encoding: str = "utf-8",
    text: str | None = None,
) -> pd.DataFrame:
    """Read a delimited file, or `text`, with the names, types and missing values of R's `read.csv`.

    `sep` and `dec` are found from the file unless given. What would make a model silently different, such as
    a word among numbers or a row of totals, is an error that names the line and the argument that cures it.
    `merge_spellings` makes one value of those that differ only in case or spaces.
    As in R, a number for `row_names` counts the columns from 1.
    """
    if (path is None) == (text is None) or not isinstance(path or text or "", str | PathLike):
        raise ArgumentError("read_csv takes either a file's name as path, or its contents as text=.")
    if isinstance(row_names, bool) or not isinstance(row_names, str | int | None):
        raise ArgumentError(f"row_names must be a column's name or number, not {row_names!r}.")
    options = Options(
        header=_flag("header", header),
        sep=sep,
        quote=quote,
        dec=dec,
        skip=_count("skip", skip),
        nrows=None if nrows is None or nrows == -1 else _count("nrows", nrows),
        fill=_flag("fill", fill),
        comment_char=comment_char,
        na_strings=_texts("na_strings", na_strings),
        strip_white=_flag("strip_white", strip_white),
        merge_spellings=_flag("merge_spellings", merge_spellings),
        col_names=None if col_names is None else _texts("col_names", col_names),
        col_classes=_classes(col_classes),
        row_names=row_names,
        check_names=_flag("check_names", check_names),
        strings_as_factors=_flag("strings_as_factors", strings_as_factors),
        file_encoding=str(file_encoding or "utf-8"),
    )
    if "://" in str(path):
        raise ArgumentError(f"read_csv reads files, not addresses. Download {path} first.")
    with reading(path or "the text"):
        table = read_delimited(str(text) if path is None else Path(path).expanduser(), options)
        if certain := [doubt.message for doubt in table.doubts if doubt.certain]:
            raise DataError("\n".join(certain[:5]))
    for doubt in table.doubts:
        warn(doubt.message)
    return table.frame


def read_delimited(source: Path | str, options: Options) -> Table:
    """The table in a file, or in the text itself."""
    _check_marks(options)
    text = re.sub("\r\n?", "\n", source) if isinstance(source, str) else read_text(source, options)
    return typed_table(*split_cells(text, options))


def _check_marks(options: Options) -> None:
    marks = {"sep": options.sep, "quote": options.quote, "comment_char": options.comment_char}
    for name, mark in {**marks, "dec": options.dec}.items():
        is_mark = (
            isinstance(mark, str) and len(mark) <= 1 and mark.isascii() and mark not in ("\n", "\r", "\0")
        )
        if mark is not None and not is_mark:
            raise ArgumentError(f"{options.cure(name, str(mark))} must be one plain character.")
    if options.dec not in (None, ".", ","):
        raise ArgumentError(
            f"The decimal mark must be {options.cure('dec', '.')} or {options.cure('dec', ',')}."
        )
    if len(given := [mark for mark in marks.values() if mark]) > len(set(given)):
        raise ArgumentError("The separator, the quote and the comment character must differ.")


def _flag(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise ArgumentError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def _count(name: str, value: Any) -> int:
    if not isinstance(value, Integral) or not 0 <= int(value) < 2**62:
        raise ArgumentError(f"{name} must be a whole number, zero or more, not {value!r}.")
    return int(value)


def _texts(name: str, value: Any) -> list[str]:
    values = list(value) if pd.api.types.is_list_like(value) else [value]
    if not all(isinstance(each, str) for each in values):
        raise ArgumentError(f"{name} must be text or a list of texts, not {value!r}.")
    return values


def _classes(classes: Any) -> Mapping[str, str | None] | Sequence[str | None]:
    def checked(kind: Any) -> str | None:
        return None if kind is None else choice("Each of col_classes", kind, CLASSES)

    if isinstance(classes, Mapping):
        return {name: checked(kind) for name, kind in classes.items()}
    return [checked(kind) for kind in (classes if pd.api.types.is_list_like(classes) else [classes])]
