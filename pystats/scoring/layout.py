"""One layout, as text and as HTML, for the results that have no printout in R to follow."""

import math
from dataclasses import dataclass
from decimal import Decimal
from html import escape

from rich.cells import cell_len

from pystats.printing.grids import pad, printable


def percent(share: float) -> str:
    """A share to one decimal, or more where one would pass it off as none or all."""
    if math.isnan(share):
        return "NA"
    # Decimal halves go to even, so that accuracy and error add up to 100.
    hundredths, decimals = 100 * Decimal(str(share)), 1
    while 0 < share < 1 and round(hundredths, decimals) in (0, 100):
        decimals += 1
    return f"{hundredths:.{decimals}f}%"


def left_out(rows: int) -> list[str]:
    """The line that counts the rows with a missing value, if there are any."""
    return [f"{rows:,} row{'s' * (rows != 1)} with a missing value left out."] if rows else []


def _aligned(rows: list[list[str]], left: set[int]) -> list[str]:
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(pad(cell, widths[place], place not in left) for place, cell in enumerate(row)).rstrip()
        for row in rows
    ]


def _cell(tag: str, text: str, side: str, attributes: str = "") -> str:
    return f'<{tag}{attributes} style="text-align: {side}; padding: 0.2em 0.7em">{escape(text)}</{tag}>'


def _html_row(cells: list[str], left: set[int], tag: str = "td") -> str:
    rest = (_cell(tag, cell, "left" if place in left else "right") for place, cell in enumerate(cells[1:], 1))
    return f"<tr>{_cell('th', cells[0], 'left')}{''.join(rest)}</tr>"


@dataclass(frozen=True)
class Report:
    """A title, a table with `over` above its counts, figures as (name, value, remark), and notes."""

    title: str
    header: list[str]
    rows: list[list[str]]
    figures: list[tuple[str, str, str]]
    notes: list[str]
    over: str = ""

    def text(self) -> str:
        table = _aligned([self.header, *self.rows], left={0}) if self.rows else []
        if self.over:
            indent = max(cell_len(printable(row[0])) for row in [self.header, *self.rows]) + 2
            table.insert(0, " " * indent + self.over)
        figures = _aligned([list(figure) for figure in self.figures], left={0, 2})
        blocks = [[printable(self.title)], table, figures, self.notes]
        return "\n\n".join("\n".join(block) for block in blocks if block)

    def html(self) -> str:
        parts = [f"<p><strong>{escape(self.title)}</strong></p>"]
        if self.rows:
            over = _cell("th", self.over, "center", f' colspan="{len(self.header) - 3}"')
            head = f'<tr><td></td>{over}<td colspan="2"></td></tr>' + _html_row(self.header, set(), "th")
            body = "".join(_html_row(row, set()) for row in self.rows)
            parts.append(f"<table><thead>{head}</thead><tbody>{body}</tbody></table>")
        figures = "".join(_html_row(list(figure), {2}) for figure in self.figures)
        parts.append(f'<table style="margin-top: 1em"><tbody>{figures}</tbody></table>')
        parts += [f"<p>{escape(note)}</p>" for note in self.notes]
        return "<div>\n" + "\n".join(parts) + "\n</div>"
