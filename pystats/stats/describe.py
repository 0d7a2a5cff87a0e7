"""R's `summary` of a column or of a whole table."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from rich.cells import cell_len

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.frames import as_frame, is_dask
from pystats.base.numbers import format_numbers
from pystats.base.printout import preformatted
from pystats.base.summaries import precise_mean, quantiles
from pystats.base.threads import in_order
from pystats.errors import ArgumentError
from pystats.formula.columns import value_of
from pystats.formula.values import Factor, Numeric
from pystats.printing.grids import matrix_lines, pad, printable, vector_lines
from pystats.printing.tables import zap_small
from pystats.rng.arguments import whole_number
from pystats.stats.columns import as_column
from pystats.stats.counts import Table, TableSeries

_FIGURES = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
_MISSING = "NA's"
_THREADED_ROWS = 50_000


class ColumnSummary(pd.Series):  # type: ignore[type-arg, unused-ignore]
    """The figures of one column. Anything computed from it is a plain Series."""

    _metadata: ClassVar[list[str]] = ["_name", "printout"]
    printout = ""

    def __repr__(self) -> str:
        return self.printout or repr(pd.Series(self))

    def _repr_html_(self) -> str:
        return preformatted(repr(self))


class FrameSummary(pd.DataFrame):
    """As in R, each cell is text, such as "Median :19.20"."""

    def __repr__(self) -> str:
        if self.empty:
            return "< table of extent 0 x 0 >"
        columns: list[list[str]] = []
        headings = []
        for name, column in self.items():
            cells = [f"{cell}  " if cell else "" for cell in column]
            name = printable(str(name))
            # R centres the name over the colon.
            heading = " " * math.floor(self.attrs["colons"][len(columns)] - cell_len(name) / 2) + name
            width = max(map(cell_len, [heading, *cells]))
            columns.append([pad(cell, width) for cell in cells])
            headings.append(pad(heading, width))
        return "\n".join(matrix_lines(columns, [""] * len(self), headings))

    def _repr_html_(self) -> str:
        return preformatted(repr(self))


@dataclass(frozen=True)
class _Figures:
    names: list[str]
    values: list[Any]
    texts: list[str]
    """In one width, but for a count of missing values."""
    unit: str = ""


@public
def describe(x: Any, maxsum: int | None = None, digits: int = 4) -> Any:
    if isinstance(x, Table | TableSeries):
        raise ArgumentError("For a table of counts, R's summary is a test. Use chisq_test.")
    digits = whole_number("digits", digits, 1, 22)
    is_frame = (
        isinstance(x, Mapping) or hasattr(x, "columns") or (getattr(x, "ndim", 1) == 2 and not is_dask(x))
    )
    most = whole_number("maxsum", (7 if is_frame else 100) if maxsum is None else maxsum, 2)
    if not is_frame:
        return _of_column(as_column(x, "x"), most, digits)
    if isinstance(x, np.ndarray):
        x = pd.DataFrame(x, columns=[f"V{place + 1}" for place in range(x.shape[1])])
    return _of_frame(as_frame(x, "x"), most, digits)


def _of_column(column: "pd.Series[Any]", most: int, digits: int) -> ColumnSummary:
    found = _figures(column, most, digits)
    summary = ColumnSummary(found.values, found.names, name=column.name)
    texts = [f'"{text}"' for text in found.texts] if found.unit in ("dates", "times") else found.texts
    heading = ["Time differences in secs"] if found.unit == "secs" else []
    summary.printout = "\n".join([*heading, *vector_lines(found.names, texts)]) if texts else "integer(0)"
    return summary


def _of_frame(frame: pd.DataFrame, most: int, digits: int) -> FrameSummary:
    def figures(place: int) -> _Figures:
        return _figures(frame.iloc[:, place], most, digits)

    places, columns, colons = range(frame.shape[1]), [], []
    for found in in_order(figures, places) if len(frame) > _THREADED_ROWS else map(figures, places):
        texts = [f"{text} secs" if found.unit == "secs" else text for text in found.texts[:6]] + found.texts[
            6:
        ]
        names = list(map(printable, found.names))
        colon, width = (max(map(cell_len, cells), default=0) for cells in (names, texts))
        columns.append(
            [f"{pad(name, colon)}:{pad(text, width)}" for name, text in zip(names, texts, strict=True)]
        )
        colons.append(colon)
    height = max(map(len, columns), default=0)
    cells = np.array([column + [""] * (height - len(column)) for column in columns], dtype=object)
    summary = FrameSummary(cells.reshape(len(columns), height).T, columns=frame.columns)
    summary.attrs["colons"] = colons
    return summary


def _figures(column: "pd.Series[Any]", most: int, digits: int) -> _Figures:
    value = value_of(column, str(column.name))
    if isinstance(value, Factor) and value.kind == "text":
        texts = [str(len(value)), "character", "character"]
        return _Figures(["Length", "Class", "Mode"], [len(value), *texts[1:]], texts)
    if isinstance(value, Factor):
        return _level_counts(value, most)
    assert isinstance(value, Numeric)
    gaps = np.isnan(value.values)
    known = value.values[~gaps] if (missing := int(gaps.sum())) else value.values
    if value.kind == "logical":
        counts = {"FALSE": int((known == 0).sum()), "TRUE": int(known.sum()), _MISSING: missing}
        seen = {"Mode": "logical"} | {name: count for name, count in counts.items() if count}
        return _Figures(list(seen), list(seen.values()), list(map(str, seen.values())))
    found = _number_figures(known, value, digits, missing)
    if missing:
        found.names.append(_MISSING)
        found.values.append(missing)
        found.texts.append(str(missing))
    return found


def _level_counts(factor: Factor, most: int) -> _Figures:
    missing, *counts = np.bincount(factor.codes + 1, minlength=len(factor.levels) + 1).tolist()
    names, room = list(factor.levels), most - bool(missing)
    if len(names) > room:
        order = sorted(range(len(names)), key=lambda place: -counts[place])
        shown, rest = order[: room - 1], order[room - 1 :]
        names = [*(names[place] for place in shown), "(Other)"]
        counts = [*(counts[place] for place in shown), sum(counts[place] for place in rest)]
    if missing:
        names, counts = [*names, _MISSING], [*counts, missing]
    width = len(str(max(counts, default=0)))
    return _Figures(names, counts, [str(count).rjust(width) for count in counts])


def _number_figures(known: Floats, value: Numeric, digits: int, missing: int) -> _Figures:
    if not len(known):
        return _Figures(list(_FIGURES), [np.nan] * 6, [" NA", " NA", " NA", "NaN", " NA", " NA"])
    with np.errstate(invalid="ignore"):
        figures = np.insert(quantiles(np.sort(known), np.linspace(0, 1, 5)), 3, precise_mean(known))
    if value.unit in ("dates", "times"):
        seconds = np.floor(figures) * (86_400 if value.unit == "dates" else 1)
        moments = pd.to_datetime(seconds, unit="s", utc=True).tz_convert(value.zone)
        clock = "" if (moments == moments.normalize()).all() else " %H:%M:%S"
        values = list(moments.date if value.unit == "dates" else moments)
        return _Figures(list(_FIGURES), values, list(moments.strftime(f"%Y-%m-%d{clock}")), value.unit)
    shown, finite = figures.copy(), np.isfinite(figures)
    # R rounds against the largest figure, which may be the count of missing values.
    shown[finite] = zap_small(np.append(figures[finite], missing), digits + 4)[:-1]
    texts = [text.replace(" NA", "NaN") for text in format_numbers(shown, digits)]
    return _Figures(list(_FIGURES), figures.tolist(), texts, value.unit)
