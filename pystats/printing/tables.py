"""Tables of coefficients and of tests, with R's rounding, p-values and stars."""

import math
import sys
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools, Floats
from pystats.base.numbers import format_number, format_numbers
from pystats.printing.layout import matrix_text

_EPSILON = sys.float_info.epsilon
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_LEGEND = "---\nSignif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"  # noqa: RUF001


def _rounded(values: Floats, decimals: int) -> list[float]:
    return [round(value, decimals) for value in values.tolist()]


def zap_small(values: Floats, digits: int) -> Floats:
    """R's `zapsmall`: round away what is negligible beside the largest value."""
    largest = float(np.abs(values[~np.isnan(values)]).max(initial=0))
    decimals = max(0, digits - math.log10(largest)) if largest else digits
    return np.array(_rounded(values, math.floor(decimals + 0.5)))


def format_p_values(values: Sequence[float], digits: int) -> list[str]:
    """R's `format.pval`. Values under 0.0001 are formatted apart from the rest."""
    texts: dict[float, str] = {}
    for low, high in ((_EPSILON, 1e-4), (1e-4, math.inf)):
        group = [value for value in values if low <= value < high]
        texts.update(zip(group, format_numbers(group, digits), strict=True))
    room, digits = max(map(len, texts.values()), default=0), max(1, digits - 2)
    if texts and digits + 6 > room:
        digits = max(1, min(digits, room - 7))
    negligible = "<" + " " * (digits > 1 or room > 6) + format_number(_EPSILON, digits)
    return ["NA" if math.isnan(value) else texts.get(value, negligible) for value in values]


def coefficient_text(table: pd.DataFrame) -> str:
    """Estimates, errors, test statistics and p-values. A row with no estimate shows NA."""
    values, digits = table.to_numpy(dtype=float), 4
    pairs = values[:, :2].ravel(order="F")
    sizes = np.abs(pairs[np.isfinite(pairs) & (pairs != 0)])
    decimals = max(1, digits - 1 - math.floor(math.log10(sizes.min()))) if len(sizes) else digits - 1
    cells = format_numbers(_rounded(pairs, decimals), digits)
    lost = [
        place for place, cell in enumerate(cells) if cell.strip() != "NA" and pairs[place] and not float(cell)
    ]
    for place, cell in zip(lost, format_numbers(pairs[lost], digits - 1), strict=True):
        cells[place] = cell
    columns = [cells[: len(table)], cells[len(table) :], _statistics(values[:, 2], digits)]
    return _finish(table, columns, digits, np.isnan(values) & ~np.isnan(values[:, :1]), "NA")


def anova_text(table: pd.DataFrame, undefined: Iterable[tuple[object, str]] = ()) -> str:
    """A table of tests. A missing value is blank, but for the `undefined` cells, which show NaN."""
    columns, digits = [], 5
    for heading, column in table.items():
        name, values = str(heading), column.to_numpy(dtype=float)
        if name in ("F", "F value", "Cp"):
            columns.append(_statistics(values, digits))
        elif not name.startswith("Pr("):
            columns.append(
                format_numbers(values if name.endswith("Df") else zap_small(values, digits), digits)
            )
    marked = set(undefined)
    mask = np.array([[(row, name) in marked for name in table.columns] for row in table.index], dtype=bool)
    return _finish(table, columns, digits, mask.reshape(table.shape), "")


def _statistics(values: Floats, digits: int) -> list[str]:
    return format_numbers(_rounded(values, digits - 1), digits)


def _finish(
    table: pd.DataFrame, columns: list[list[str]], digits: int, undefined: Bools, missing: str
) -> str:
    """Add the p-values, if the table has a column more than those given, and mark what is missing."""
    values, headings = table.to_numpy(dtype=float), list(table.columns)
    p_values = values[:, -1].tolist() if len(columns) < len(headings) else []
    if p_values:
        columns.append(format_p_values(p_values, digits - 1))
    for row, column in np.argwhere(np.isnan(values)).tolist():
        columns[column][row] = "NaN" if undefined[row, column] else missing
    if not any(p < 0.1 for p in p_values):
        return matrix_text(table.index, headings, columns)
    stars = [next((mark for limit, mark in _STARS if p <= limit), "") for p in p_values]
    widest = max(map(len, stars))
    columns.append([mark.ljust(widest) for mark in stars])
    return f"{matrix_text(table.index, [*headings, ''], columns)}\n{_LEGEND}"
