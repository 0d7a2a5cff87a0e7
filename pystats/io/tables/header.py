"""Whether the first row names the columns, or is a row of data."""

import re
from typing import Any

import pandas as pd
import pyarrow.compute as pc

from pystats.base.hints import listing
from pystats.base.spelling import plain_number
from pystats.errors import DataError
from pystats.io.tables.cells import Texts
from pystats.io.tables.dates import DATE
from pystats.io.tables.markers import MARKERS
from pystats.io.tables.options import Options

_SAMPLE_ROWS = 10_000


def refuse_data_as_header(
    names: list[str], texts: list[Texts], columns: "list[pd.Series[Any]]", options: Options
) -> None:
    """Stop where taking the first row for names would lose an observation."""
    named = [
        (name.strip(), cells[:_SAMPLE_ROWS], column)
        for name, cells, column in zip(names, texts, columns, strict=True)
        if name.strip() not in ("", "NaN", "nan", *MARKERS, *options.na_strings) and column.notna().any()
    ]
    numeric = [(name, column) for name, _, column in named if column.dtype.kind in "iuf"]
    if numeric:
        is_data = all(_is_number(name) for name, _ in numeric) and not _are_years(numeric)
    else:
        is_data = sum(_vote(name, cells) for name, cells, _ in named) > 0
    if is_data:
        raise DataError(
            f"The first row ({listing(names, 4)}) looks like data, not names. Pass "
            f"{options.cure('header', False)} if it is data, or {options.cure('header', True)} if it is the header."
        )


def _is_number(name: str) -> bool:
    return bool(plain_number(name, ".") or plain_number(name, ",")) or name.lower() in ("inf", "-inf")


def _are_years(numeric: "list[tuple[str, pd.Series[Any]]]") -> bool:
    """A wide table has a column for each year, whose values are not years."""
    return len({name for name, _ in numeric}) == len(numeric) > 1 and all(
        re.fullmatch(r"(19|20)\d\d", name) and not 1900 <= column.median() < 2100 for name, column in numeric
    )


def _vote(name: str, cells: Texts) -> int:
    """1 if the name is like the values below it, -1 if they repeat and it is not among them, or else 0."""
    values = pc.unique(pc.utf8_trim_whitespace(cells)).to_pylist()
    if name in values or (re.fullmatch(DATE, name) and re.fullmatch(DATE, values[0] or "")):
        return 1
    return -1 if 2 * len(values) <= len(cells) else 0
