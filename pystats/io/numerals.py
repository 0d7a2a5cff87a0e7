"""Numbers from text, to the bit as R reads them."""

import math
import re
import unicodedata
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pystats.base.arrays import Floats
from pystats.errors import DataError
from pystats.io.cells import Cells, Texts, flags, matches, shown
from pystats.io.options import Options

_DECIMAL = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_HEX = r"[-+]?0[xX][0-9a-fA-F]+(\.[0-9a-fA-F]*)?([pP][-+]?\d{1,3})?"
NUMBER = rf"{_DECIMAL}|{_HEX}|[-+]?((?i:inf|infinity)|NaN|nan|Nan)"
_HAS_EXTENDED_PRECISION = np.finfo(np.longdouble).nmant == 63
_EXACT_POWERS = np.cumprod([1] + [10] * 27, dtype=np.longdouble)
_SAMPLE_ROWS = 1000
_CHANCE_CELLS = 4
_SYMBOLS = r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF|%)"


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
            if _HAS_EXTENDED_PRECISION and finite.any():
                values[finite] = _rounded_twice(
                    texts if finite.all() else texts.filter(finite), values[finite]
                )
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
    lengths = pc.binary_length(texts).to_numpy()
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


def undressed(text: str, dec: str) -> str | None:
    """A number as a spreadsheet displays it, such as ($1,200.50) or 12 %, in plain digits with a point."""
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-").replace("\u2013", "-")
    text = re.sub(rf"^([-+(]?) ?{_SYMBOLS} ?| ?{_SYMBOLS}(\)?)$", r"\1\2", text.strip().removeprefix("'"))
    if negative := re.fullmatch(r"\((.*)\)|(.*)-", text):
        text = f"-{negative[1] or negative[2]}"
    mark, group = re.escape(dec), "[ '\u2019,]" if dec == "." else "[ '\u2019.]"
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}"
    if not re.fullmatch(
        rf"[-+]?(?:(?:{grouped}|\d+)(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?", text, re.ASCII
    ):
        return None
    return re.sub(group, "", text).replace(dec, ".")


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
