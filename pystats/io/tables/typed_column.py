"""One column of cells as values, and what the user should be told about it."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import pyarrow.compute as pc

from pystats.base.factors import factor
from pystats.base.spelling import plain_number
from pystats.errors import DataError
from pystats.io.tables.cells import Cells, Texts, matches, shown
from pystats.io.tables.column_types import Misfit, as_text, converted, guessed, trimmed, without
from pystats.io.tables.dates import DATE, read_dates
from pystats.io.tables.doubts import FEW, Doubt, date_doubt, number_doubt, spelling_doubt, with_one_spelling
from pystats.io.tables.markers import markers_in
from pystats.io.tables.numerals import display_mark
from pystats.io.tables.options import Options

_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Column:
    values: "pd.Series[Any]"
    doubt: Doubt | None = None
    note: str | None = None
    """How it was read, where R would have left it as text."""
    missing_markers: dict[str, int] = field(default_factory=dict)
    """Markers such as ? that were taken as missing, and their counts."""
    text_markers: dict[str, int] = field(default_factory=dict)
    """Those that were kept, since the column is text."""


def typed_column(
    name: str,
    texts: Texts,
    kind: str | None,
    dec: str,
    cells: Cells,
    options: Options,
    guess: bool = True,
    are_classes: bool = False,
) -> Column:
    bare = trimmed(texts, options.na_strings)
    if guess and kind is None and (values := guessed(bare, dec)) is not None:
        return Column(values)
    markers = {} if kind in ("character", "factor") else markers_in(bare)
    unmarked = without(bare, markers) if markers else bare
    may_convert = kind is None and not are_classes and unmarked.null_count < len(unmarked)
    if may_convert and guess and (column := _as_numbers(name, unmarked, dec, options)):
        return replace(column, missing_markers=markers)
    doubt = None
    if may_convert and _looks_like_dates(unmarked, cells, options):
        if not isinstance(dates := read_dates(unmarked), int):
            note = None if cells.has_dates else _dates_note(name, dates, options)
            return Column(dates, note=note, missing_markers=markers)
        doubt = date_doubt(name, bare[dates].as_py(), cells.where(dates), options)
    elif may_convert:
        doubt = number_doubt(name, unmarked, dec, cells, options)
    texts = _tidied(texts, cells, options)
    if kind is None:
        values = factor(as_text(texts)) if options.strings_as_factors else as_text(texts)
        return Column(values, doubt or spelling_doubt(name, texts, cells, options), text_markers=markers)
    try:
        return Column(converted(texts, unmarked, kind, dec), missing_markers=markers)
    except Misfit as misfit:
        value = bare[misfit.row].as_py()
        mend = "Write dates as in 2024-01-31" if kind == "Date" else "Mend the cell"
        raise DataError(
            f"Column {name!r} cannot be {kind}: {cells.where(misfit.row)} holds {shown(value)}. {mend}, "
            f"or pass {options.cure('na_strings', [*options.na_strings, value])} if it means missing."
        ) from None


def _as_numbers(name: str, bare: Texts, dec: str, options: Options) -> Column | None:
    """Plain numbers, or those such as $1,200.50 that can be read in only one way."""
    if (values := guessed(bare, dec)) is not None:
        return Column(values)
    if not (found := display_mark(bare, dec, is_given=options.dec is not None)):
        return None
    mark, example = found
    note = (
        f"Column {name!r} was read as numbers, such as {plain_number(example, mark)} for {shown(example)}. "
        f"R would keep it as text. Pass {options.cure('col_classes', {name: 'factor'})} if they are classes."
    )
    return Column(converted(bare, bare, "numeric", mark), note=note)


def _looks_like_dates(bare: Texts, cells: Cells, options: Options) -> bool:
    if not cells.has_dates and not options.find_dates:
        return False
    # A few dates in a text file, such as the waves of a survey, may well be classes, as they are in R.
    mostly_dates = matches(bare.drop_null()[:_SAMPLE_ROWS], DATE).mean() > 0.5
    return bool(mostly_dates and (cells.has_dates or len(pc.unique(bare)) > FEW))


def _dates_note(name: str, dates: "pd.Series[Any]", options: Options) -> str:
    what = "times, counted in seconds" if dates.dtype.kind == "M" else "dates, counted in days"
    return (
        f"Column {name!r} was read as {what}. R would take each for a class. "
        f"Pass {options.cure('col_classes', {name: 'factor'})} to do that."
    )


def _tidied(texts: Texts, cells: Cells, options: Options) -> Texts:
    """The text with its missing values, without padding, and in one spelling if that is asked for."""
    texts = without(texts, options.na_strings)
    if options.strip_white is not False:
        stripped = pc.utf8_trim_whitespace(texts)
        padded = pc.index(pc.not_equal(texts, stripped), True).as_py()
        # Spaces inside quotes were put there on purpose.
        if padded >= 0 and (options.strip_white or not cells.is_quoted(texts[padded].as_py())):
            texts = without(stripped, [text.strip() for text in options.na_strings])
    return with_one_spelling(texts) if options.merge_spellings else texts
