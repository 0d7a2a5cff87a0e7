"""Which character parts the cells of a delimited file."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from pystats.errors import DataError
from pystats.io.tables.csv_records import records
from pystats.io.tables.layout import HEAD_ROWS, count_numbers
from pystats.io.tables.options import Options

_SEPARATORS = ",;\t|"


def find_separator(text: str, options: Options) -> str:
    """The separator that cuts the first rows most evenly, or "" for white space."""
    cut = {sep: _first_rows(text, sep, options) for sep in _SEPARATORS}
    scores = {sep: _score([len(row) for row in rows]) for sep, rows in cut.items()}
    best = [sep for sep, score in scores.items() if score == max(scores.values()) > 0]
    if len(best) == 2 and best[0] == "," and not _holds_separator(cut[best[1]]):
        return best[1]  # Every comma is inside a number.
    words = _first_rows(text, "", options)
    if options.spaced and _is_even(words[1:] or words) and not _holds_separator(words) and "\t" not in best:
        return ""
    if best:
        # Tabs that only line up the columns, and decimal commas, also look like separators.
        cuts_well = any(_is_even(cut[sep]) and not _has_numbers_in_one_cell(cut[sep]) for sep in best)
        if _is_even(words) and not cuts_well and not _holds_separator(words):
            return ""
    elif _is_spaced_table(words):
        return ""
    elif _is_even(words) and len(words) > 1 and not _holds_separator(words):
        # Two words in every row may be two columns, or a column of full names.
        best = [""] if len(words[0]) > 2 or len({row[0] for row in words}) <= len(words) / 2 else ["", ","]
    if len(best) > 1:
        cures = " or ".join(options.cure("sep", sep) for sep in best)
        raise DataError(f"More than one separator fits every row. Pass {cures}.")
    in_header = [sep for sep, rows in cut.items() if rows and len(rows[0]) > 1]
    return [*best, *in_header, ","][0]


def _first_rows(text: str, sep: str, options: Options) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(DataError):
        rows.extend(row for _, row in islice(records(text, sep, options), HEAD_ROWS))
    return rows


def _score(widths: list[int]) -> float:
    """How many rows have the commonest width, or fit under the header. Fewer than half count for nothing."""
    several = Counter(width for width in widths if width > 1)
    if not several:
        return 0
    width, rows = several.most_common(1)[0]
    fitting = max(rows, sum(1 < each <= widths[0] for each in widths) - 0.25)
    if 2 * fitting < len(widths):
        return 0
    # A header one name short is R's way with row names.
    return fitting + 0.5 if widths[0] == width - 1 > 1 else fitting


def _is_even(rows: list[list[str]]) -> bool:
    """Whether all rows have one width, and some row has more than one value."""
    return len({len(row) for row in rows}) == 1 and any(sum(map(bool, row)) > 1 for row in rows)


def _has_numbers_in_one_cell(rows: list[list[str]]) -> bool:
    """Whether most rows have a cell that is several numbers and nothing else."""
    cells = [[cell.split() for cell in row] for row in rows]
    return 2 * sum(any(count_numbers(parts) == len(parts) > 1 for parts in row) for row in cells) > len(rows)


def _holds_separator(words: list[list[str]]) -> bool:
    return any(re.search("[,;|]", word) and not count_numbers([word]) for row in words for word in row)


def _is_spaced_table(words: list[list[str]]) -> bool:
    """Whether most rows hold two numbers, or one number and a word for each name in the header."""

    def is_row(row: list[str]) -> bool:
        fits_header = len(words[0]) > 1 and len(row) - len(words[0]) in (0, 1)
        return count_numbers(row) >= (1 if fits_header else 2)

    return 2 * sum(map(is_row, words[1:])) > len(words[1:])
