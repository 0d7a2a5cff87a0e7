"""Text columns that R would fit as a factor in silence, though their author meant something else."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pystats.base.hints import listing
from pystats.base.spelling import plain_number, spelling_key
from pystats.errors import DataError
from pystats.formula.values import Factor

_DATE = re.compile(r"\s*(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T]\d\d?:\d\d.*)?\s*")
_DIGIT = re.compile(r"\d")
_FEW_LEVELS = 10
_MOST_LEVELS_READ = 5_000
# Codes, such as months or districts, each come in many rows. Measurements do not.
_ROWS_FOR_A_CODE = 10
_RARE = 0.05


def refuse_doubtful_text(label: str, value: Factor, levels: Sequence[str], rows: int) -> None:
    """`levels` are those in use. `rows` counts the table, of which the value may be a sample."""
    read = levels[:_MOST_LEVELS_READ]
    doubt = _measurements(label, value, read, len(levels), rows) or _spellings(label, read)
    if doubt:
        raise DataError(f"{doubt} If each value is a class of its own, write factor({label}).")


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def _measurements(label: str, value: Factor, read: Sequence[str], count: int, rows: int) -> str | None:
    with_digits = list(filter(_DIGIT.search, read))
    dates = list(filter(is_date, with_digits))
    numbers = [text for text in with_digits if plain_number(text, ".") or plain_number(text, ",")]
    measured = max(numbers, dates, key=len)
    if len(measured) < 2:
        return None
    what = "dates" if measured is dates else "numbers"
    cure = f"Write as.Date({label})" if measured is dates else "Convert the column with pd.to_numeric"
    lead = f"{label} is text, so the model would take each of its {count:,} values for a class"
    if words := sorted(set(read) - set(measured)):
        if not _are_strays(words, len(measured), value):
            return None
        return f"{lead}, but all are {what} except {listing(words)}. Mend those. {cure}."
    are_amounts = measured is numbers and not all(text.strip(" -").isdigit() for text in numbers)
    crowded = rows < (_ROWS_FOR_A_CODE if count > _FEW_LEVELS else 2) * count
    if (count > _FEW_LEVELS and are_amounts) or (crowded and count > _FEW_LEVELS / 2):
        return f"{lead}, but they are {what}, such as {listing(measured[:2])}. {cure}."
    return None


def _are_strays(words: list[str], numbers: int, value: Factor) -> bool:
    """Among a few numbers, a word that comes often, or one such as 3+, may well be a class."""
    if numbers > _FEW_LEVELS:
        return len(words) <= max(3, numbers / _FEW_LEVELS)
    if len(words) > 2 or any(map(_DIGIT.search, words)):
        return False
    found = np.count_nonzero(value.with_levels(words).codes >= 0)
    return bool(found <= _RARE * len(value))


def _spellings(label: str, levels: Sequence[str]) -> str | None:
    groups = defaultdict(list)
    for level in levels:
        groups[spelling_key(level)].append(level)
    if (alike := next((group for group in groups.values() if len(group) > 1), None)) is None:
        return None
    return (
        f"{label} spells one value as {listing(sorted(alike), 4)}, which the model would take for different "
        "classes. Give them one spelling, as with column.str.strip().str.lower()."
    )
