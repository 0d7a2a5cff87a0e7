"""A column of text as the type that R gives it, or that the caller asks for."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pystats.base.arrays import Floats
from pystats.base.factors import factor
from pystats.base.spelling import plain_number
from pystats.io.tables.cells import Texts, flags, is_blank, matches
from pystats.io.tables.dates import read_dates
from pystats.io.tables.numerals import NUMBER, as_doubles, with_point

CLASSES = ("logical", "integer", "numeric", "double", "character", "factor", "Date", "NULL")
_LARGEST_INTEGER = 2**31 - 1
_LOGICALS = ("T", "TRUE", "F", "FALSE")


class Misfit(Exception):
    """A cell that is not of the class asked for."""

    def __init__(self, row: int) -> None:
        self.row = row


def without(texts: Texts, values: Any) -> Texts:
    """The text with these values missing."""
    found = pc.is_in(texts, pa.array(list(values), texts.type))
    return pc.if_else(found, None, texts) if pc.any(found).as_py() else texts


def trimmed(texts: Texts, na_strings: Any) -> Texts:
    """The cells as anything but text sees them: blanks count for nothing."""
    return without(pc.utf8_trim_whitespace(texts), ["", *(text.strip() for text in na_strings)])


def as_text(texts: Texts) -> "pd.Series[Any]":
    series: pd.Series[Any] = texts.to_pandas()
    return series


def _logical(bare: Texts) -> "pd.Series[Any]":
    true, missing = flags(pc.starts_with(bare, "T")), flags(bare.is_null())
    return pd.Series(pd.arrays.BooleanArray(true, missing) if missing.any() else true)


def _integer(values: Floats) -> "pd.Series[Any]":
    missing = np.isnan(values)
    whole = np.where(missing, 0, values).astype(np.int64)
    return pd.Series(pd.arrays.IntegerArray(whole, missing) if missing.any() else whole)


def _all_in(bare: Texts, values: Any) -> bool:
    return bool(pc.all(pc.is_in(bare, pa.array([*values, None], bare.type)), min_count=0).as_py())


def guessed(bare: Texts, dec: str) -> "pd.Series[Any] | None":
    """R's `type.convert`: logical, integer or double, or None for text."""
    if _all_in(bare[:100], _LOGICALS) and _all_in(bare, _LOGICALS):
        return _logical(bare)
    values = as_doubles(with_point(bare, dec))
    if values is None:
        return None
    is_whole = all(
        pc.all(pc.ascii_is_decimal(pc.ascii_ltrim(part, "+-")), min_count=0).as_py()
        for part in (bare[:100], bare)
    )
    return (
        _integer(values) if is_whole and np.nanmax(np.abs(values)) <= _LARGEST_INTEGER else pd.Series(values)
    )


def converted(texts: Texts, bare: Texts, kind: str, dec: str) -> "pd.Series[Any]":
    """The column as one of `CLASSES`."""
    if kind in ("character", "factor"):
        return as_text(texts) if kind == "character" else factor(as_text(texts))
    missing = is_blank(bare)
    if kind == "logical":
        upper = pc.ascii_upper(bare)
        _require(missing | matches(upper, "|".join(_LOGICALS)))
        return _logical(upper)
    if kind == "Date":
        if isinstance(dates := read_dates(bare), int):
            raise Misfit(dates)
        return dates
    values = as_doubles(with_point(bare, dec))
    if values is None:
        distinct = pc.unique(bare).drop_null()
        pointed = zip(distinct.to_pylist(), with_point(distinct, dec).to_pylist(), strict=True)
        plain = pa.array([plain_number(text, dec) or other for text, other in pointed], bare.type)
        digits = plain.take(pc.index_in(bare, distinct))
        _require(missing | matches(digits, NUMBER))
        values = np.asarray(as_doubles(digits))
    if kind != "integer":
        return pd.Series(values)
    _require(missing | ((values == np.round(values)) & (np.abs(values) <= _LARGEST_INTEGER)))
    return _integer(values)


def _require(fits: Any) -> None:
    if not fits.all():
        raise Misfit(int(np.argmin(fits)))
