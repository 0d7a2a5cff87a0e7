"""Cells of text laid out as R lays out a named vector or a matrix."""

import unicodedata
from collections.abc import Iterable, Sequence

WIDTH = 80


def width_of(text: str) -> int:
    """The terminal columns that the text takes."""
    if text.isascii():
        return len(text)
    visible = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in visible)


def _right(text: str, width: int) -> str:
    return " " * (width - width_of(text)) + text


def _shown(label: object) -> str:
    """R escapes backslashes and control characters in a label."""
    return "".join(
        repr(each)[1:-1] if each == "\\" or unicodedata.category(each) == "Cc" else each
        for each in str(label)
    )


def vector_text(names: Iterable[object], cells: Sequence[str], gap: int = 1) -> str:
    """Names above values, all of one width, on as many lines as they need."""
    rows = [[_shown(name) for name in names], cells]
    width = max(width_of(cell) for row in rows for cell in row)
    count = max(WIDTH // (width + gap), 1)
    return "\n".join(
        "".join(_right(cell, width) + " " * gap for cell in row[start : start + count])
        for start in range(0, len(cells), count)
        for row in rows
    )


def matrix_text(
    labels: Iterable[object], headings: Iterable[object], columns: Iterable[Sequence[str]], width: int = WIDTH
) -> str:
    """Columns flush right; those that do not fit go below, with the row labels again."""
    shown = ["", *map(_shown, labels)]
    widest = max(map(width_of, shown))
    margin = [label + " " * (widest - width_of(label)) for label in shown]
    lines: list[str] = []
    current, used = margin, widest
    for heading, column in zip(headings, columns, strict=True):
        cells = [_shown(heading), *column]
        needed = max(map(width_of, cells)) + 1
        if current is not margin and used + needed > width:
            lines, current, used = lines + current, margin, widest
        current = [line + _right(cell, needed) for line, cell in zip(current, cells, strict=True)]
        used += needed
    return "\n".join(lines + current)
