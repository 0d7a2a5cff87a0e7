"""Numbers from text, to the bit as R reads them."""

import math
import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pystats.base.arrays import Floats
from pystats.base.spelling import plain_number
from pystats.errors import DataError
from pystats.io.tables.cells import Cells, Texts, flags, matches, shown
from pystats.io.tables.options import Options

_DECIMAL = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_HEX = r"[-+]?0[xX][0-9a-fA-F]+(\.[0-9a-fA-F]*)?([pP][-+]?\d{1,3})?"
NUMBER = rf"{_DECIMAL}|{_HEX}|[-+]?((?i:inf|infinity)|NaN|nan|Nan)"
_HAS_EXTENDED_PRECISION = np.finfo(np.longdouble).nmant == 63
_EXACT_POWERS = np.cumprod([1] + [10] * 27, dtype=np.longdouble)
_SAMPLE_ROWS = 1000
_BLOCK_ROWS = 100_000
_CHANCE_CELLS = 4
_CHANCE_VALUES = 10
_CURRENCY = r"([A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF)"
# 15% may be 15 or 0.15, and (3) or 3- may be a label, so those are not here.
_DISPLAYED = rf"[-+−]?({_CURRENCY}\pZ?)?[-+−]?\p{{Nd}}[\p{{Nd}}\pZ.,．'’]*{_CURRENCY}?"


def with_point(texts: Texts, dec: str) -> Texts:
    """The text with a decimal point. Where the mark is another, a point must not pass for it."""
    if dec == ".":
        return texts
    return pc.replace_substring(pc.replace_substring(texts, ".", "!"), dec, ".")


def as_doubles(texts: Texts) -> Floats | None:
    """The numbers in trimmed text with a decimal point, or None if any cell is not one."""
    if len(texts) > _SAMPLE_ROWS and not matches(texts[:_SAMPLE_ROWS].drop_null(), NUMBER).all():
        return None
    with suppress(pa.ArrowInvalid):
        values: Floats = np.array(texts.cast(pa.float64()).to_numpy(zero_copy_only=False))
        finite = np.isfinite(values)
        if finite.all() or matches(texts.filter(~finite).drop_null(), NUMBER).all():
            for start in range(0, len(values) if _HAS_EXTENDED_PRECISION else 0, _BLOCK_ROWS):
                rows = slice(start, start + _BLOCK_ROWS)
                if (known := finite[rows]).any():
                    block = texts[rows] if known.all() else texts[rows].filter(known)
                    values[rows][known] = _rounded_twice(block, values[rows][known])
            return values
    if not matches(texts.drop_null(), NUMBER).all():
        return None
    return np.array([_one_double(text) for text in texts.to_pylist()])


def _one_double(text: str | None) -> float:
    try:
        return math.nan if text is None else float.fromhex(text) if "x" in text.lower() else float(text)
    except OverflowError:
        return -math.inf if str(text).startswith("-") else math.inf


def _rounded_twice(texts: Texts, nearest: Floats) -> Floats:
    """R rounds to 64 bits and then to 53, which moves about one long number in 4,000 by its last bit."""
    exponents = np.zeros(len(texts))
    if (scientific := flags(pc.match_substring(pc.ascii_lower(texts), "e"))).any():
        tails = pc.replace_substring_regex(texts.filter(scientific), ".*[eE]", "")
        exponents[scientific] = tails.cast(pa.float64()).to_numpy()
        texts = pc.list_element(pc.split_pattern(pc.ascii_lower(texts), "e"), 0)
    lengths = pc.binary_length(texts).to_numpy()
    points = pc.find_substring(texts, ".").to_numpy()
    powers = exponents - np.where(points < 0, 0, lengths - points - 1)
    # Short numbers with up to four decimals never lie near enough to a tie to be moved.
    if lengths.max() <= 15 and powers.min() >= -4 and powers.max() <= 0:
        return nearest
    digits = pc.ascii_ltrim(pc.replace_substring(texts, ".", ""), "+-0")
    counts = pc.binary_length(digits).to_numpy()
    exact = (counts > 0) & (counts <= 19) & (np.abs(powers) < len(_EXACT_POWERS))
    whole = digits.filter(exact).cast(pa.uint64()).to_numpy().astype(np.longdouble)
    powers = powers[exact].astype(int)
    scaled = whole / _EXACT_POWERS[np.maximum(-powers, 0)]
    if (powers > 0).any():
        scaled *= _EXACT_POWERS[np.maximum(powers, 0)]
    nearest[exact] = np.copysign(scaled.astype(float), nearest[exact])
    return nearest


def display_mark(bare: Texts, dec: str, is_given: bool) -> tuple[str, str] | None:
    """For numbers such as $1,200.50, the decimal mark and an example, if there is only one way to read them."""
    if not matches(bare[:_SAMPLE_ROWS].drop_null(), _DISPLAYED).all():
        return None
    values = pc.unique(bare).drop_null()
    odd = values.filter(~matches(with_point(values, dec), NUMBER)).to_pylist()
    currencies = {symbol for text in odd for symbol in re.findall(_CURRENCY, text)}
    if len(currencies) > 1 or not matches(values, _DISPLAYED).all():
        return None
    other = "," if dec == "." else "."
    if all(plain_number(text, dec) for text in odd):
        # 1,200 alone may be 1.2, but not beside 1,200.5.
        settled = any(plain_number(text, other) is None for text in odd)
        same = all(plain_number(text, other) == plain_number(text, dec) for text in odd)
        return (dec, odd[0]) if is_given or settled or same else None
    # A few values such as 1,2 may be lists or typing slips.
    sure = [text for text in odd if plain_number(text, dec) is None]
    if (
        not is_given
        and len(sure) > _CHANCE_VALUES
        and all(plain_number(v, other) for v in values.to_pylist())
    ):
        return other, sure[0]
    return None


def find_decimal_mark(cells: Cells, options: Options) -> str:
    """A comma where the numbers show one beyond doubt. Where commas part the cells it is R's point."""
    if options.dec is not None or options.sep in (",", None):
        return options.dec or "."
    samples = (pc.utf8_trim_whitespace(column[:_SAMPLE_ROWS]) for column in cells.columns)
    numeric = [sample for sample in samples if 2 * matches(sample, r"[-+\d.,eE ]*|NA").sum() > len(sample)]
    points = [_evidence(sample, r"\.") for sample in numeric]
    sure_points = any(sure for sure, _ in points)
    if not sure_points and any(_evidence(sample, ",")[0] for sample in numeric):
        return ","
    for sure, either in points:
        # Decimal points elsewhere settle a few such cells, but not a column of them.
        if options.sep == ";" and not sure and len(either) > (_CHANCE_CELLS if sure_points else 0):
            raise DataError(
                f"In a file with semicolons, the point in {shown(either[0].as_py())} may mark decimals or "
                f"thousands. Pass {options.cure('dec', '.')} if points mark the decimals, or else "
                f"{options.cure('dec', ',')}."
            )
    return "."


def _evidence(sample: Texts, mark: str) -> tuple[bool, Texts]:
    """Whether the mark is surely decimal in some cell, and the cells in which it could part thousands."""
    either = matches(sample, rf"[-+]?[1-9]\d{{0,2}}{mark}\d{{3}}")
    decimal = matches(sample, rf"[-+]?\d*{mark}\d+([eE][-+]?\d+)?")
    return bool((decimal & ~either).any()), sample.filter(either)
