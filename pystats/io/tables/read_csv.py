"""R's `read.csv` and `read.table`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import pandas as pd

from pystats.base.arguments import public
from pystats.errors import ArgumentError, DataError
from pystats.io.tables.arguments import checked_options, checked_path
from pystats.io.tables.options import Options
from pystats.io.tables.read_file import is_another_kind, read_delimited
from pystats.io.tables.typed_table import checked_frame, reading


@public
def read_csv(
    path: str | PathLike[str] | None = None,
    header: bool | None = None,
    sep: str | None = None,
    quote: str = '"',
    dec: str | None = None,
    *,
    skip: int = 0,
    nrows: int | None = None,
    fill: bool | None = None,
    comment_char: str = "",
    na_strings: str | Sequence[str] = "NA",
    strip_white: bool | None = None,
    merge_spellings: bool = False,
    col_names: Sequence[str] | None = None,
    col_classes: str | Sequence[str | None] | Mapping[str, str | None] | None = None,
    row_names: str | int | None = None,
    check_names: bool = True,
    strings_as_factors: bool = False,
    file_encoding: str | None = None,
    text: str | None = None,
) -> pd.DataFrame:
    """Read a delimited file, or `text`, with the names, types and missing values of R's `read.csv`.

    What would make a model silently different, such as a word among numbers or a row of totals, is an error
    that names the line and the argument that cures it.

    Parameters
    ----------
    path
        The file, which may be compressed as .gz, .bz2 or .xz. Give either this or `text`.
    header
        Whether the first row names the columns. By default it does, and one that looks like data is an error.
    sep, dec
        The separator ("" for white space) and the decimal mark. By default they are found from the file.
    quote, comment_char
        One character each, or "" for none.
    skip, nrows
        Lines to pass over, and rows to read.
    fill
        Whether a short row's last cells are empty. By default they are, with a warning.
    na_strings
        Text that means missing.
    strip_white
        Whether to drop the spaces around text. By default they are dropped unless they are inside quotes.
    merge_spellings
        Make one value of those that differ only in case, spaces or a last full stop.
    col_names
        Names to use in place of the header's.
    col_classes
        "logical", "integer", "numeric", "character", "factor", "Date", or "NULL" to drop a column.
    row_names
        The column for the index, by name or, as in R, by number from 1.
    check_names
        Make the names valid and unique, as R does.
    strings_as_factors
        Make text columns categorical.
    file_encoding
        By default it is found, and a warning names any but UTF-8.
    text
        The table itself, in place of a file.

    Returns
    -------
    pandas.DataFrame
        The table.

    Notes
    -----
    In R: `read.csv(file)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.read_csv(text="pay rate;union\\n12,5;T\\n14;F")
       pay.rate  union
    0      12.5   True
    1      14.0  False
    """
    options = checked_options(
        header=header,
        sep=sep,
        quote=quote,
        dec=dec,
        skip=skip,
        nrows=nrows,
        fill=fill,
        comment_char=comment_char,
        na_strings=na_strings,
        strip_white=strip_white,
        merge_spellings=merge_spellings,
        col_names=col_names,
        col_classes=col_classes,
        row_names=row_names,
        check_names=check_names,
        strings_as_factors=strings_as_factors,
        file_encoding=file_encoding,
    )
    return _read("read_csv", path, text, options)


@public
def read_table(
    path: str | PathLike[str] | None = None,
    header: bool | None = None,
    sep: str | None = None,
    quote: str | None = None,
    dec: str | None = None,
    *,
    comment_char: str = "#",
    text: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Read a file whose columns are apart by white space, as R's `read.table` does.

    Parameters
    ----------
    path
        The file. Give either this or `text`.
    header
        Whether the first row names the columns. By default it does only if it is one name short, and a first
        row of words above numbers is an error.
    sep, dec
        The separator and the decimal mark. By default white space, unless the file plainly has another.
    quote
        By default double quotes, or single ones if the file has only those.
    comment_char
        What starts a comment.
    text
        The table itself, in place of a file.
    **options
        The other arguments of `read_csv`.

    Returns
    -------
    DataFrame
        The table. With no header, its columns are V1, V2 and so on.

    Notes
    -----
    In R: `read.table(file, header = TRUE)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.read_table(text="dose dead\\n1 4\\n2 9", header=True).to_dict("list")
    {'dose': [1, 2], 'dead': [4, 9]}
    """
    checked = checked_options(
        header=header, sep=sep, quote=quote, dec=dec, comment_char=comment_char, **options
    )
    return _read("read_table", path, text, replace(checked, spaced=True, either_quote=quote is None))


def _read(function: str, path: Any, text: Any, options: Options) -> pd.DataFrame:
    if (path is None) == (text is None) or not isinstance(text, str | None):
        raise ArgumentError(f"{function} takes either a file's name as path, or its contents as text=.")
    source = checked_path(path) if text is None else text
    with reading(path or "the text"):
        if not isinstance(source, str) and is_another_kind(source):
            raise DataError(f"A {source.suffix} file is not delimited text. Use read_file, which reads it.")
        table = read_delimited(source, options)
    return checked_frame(table, path or "the text")
