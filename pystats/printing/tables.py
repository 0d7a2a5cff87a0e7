"""Tables of coefficients and of tests, cell for cell as R prints them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.factors import level_label
from pystats.base.numbers import format_numbers, rounded
from pystats.printing.grids import matrix_lines, vector_lines
from pystats.printing.p_values import LEGEND, format_p_values, stars


def zap_small(values: Floats, digits: int) -> Floats:
    """R's `zapsmall`: round so that the largest value keeps about so many digits."""
    largest = np.abs(values[~np.isnan(values)]).max(initial=0)
    decimals = max(0, digits - math.log10(largest)) if largest else digits
    return rounded(values, math.floor(decimals + 0.5))


def named_numbers(values: "pd.Series[float]", digits: int = 7, gap: int = 1) -> str:
    return "\n".join(vector_lines(list(map(str, values.index)), format_numbers(values, digits), gap))


def number_matrix(table: pd.DataFrame, digits: int = 7) -> str:
    """A numeric matrix, each column in its own format."""
    columns = [format_numbers(column, digits) for column in table.to_numpy(dtype=float).T]
    return "\n".join(
        matrix_lines(columns, list(map(level_label, table.index)), list(map(level_label, table.columns)))
    )


def coefficient_table(table: pd.DataFrame, digits: int = 4) -> str:
    """Estimates, errors, a statistic and its p-value. A row with no estimate shows NA."""
    values = table.to_numpy(dtype=float)
    pair = values[:, :2].ravel(order="F")
    sizes = np.abs(pair[np.isfinite(pair) & (pair != 0)])
    # Estimates and errors share one format, with decimals enough for the smallest.
    decimals = max(1, digits - 1 - math.floor(math.log10(sizes.min()) if len(sizes) else 0))
    cells = format_numbers(rounded(pair, decimals), digits)
    columns = [cells[: len(values)], cells[len(values) :], _statistics(values[:, 2], digits)]
    blanks = ["NA" if math.isnan(estimate) else "NaN" for estimate in values[:, 0]]
    return _with_p_values(table, columns, digits, blanks)


def tests_table(table: pd.DataFrame, digits: int = 5) -> str:
    """An analysis of variance or deviance, with blanks for what does not apply."""
    columns = []
    for heading, column in zip(map(str, table.columns), table.to_numpy(dtype=float).T, strict=True):
        if heading in ("F", "F value", "Cp", "Chisq"):
            columns.append(_statistics(column, digits))
        elif not heading.startswith("Pr("):
            columns.append(
                format_numbers(column if heading.endswith("Df") else zap_small(column, digits), digits)
            )
    return _with_p_values(table, columns, digits, [""] * len(table))


def _statistics(values: Floats, digits: int) -> list[str]:
    return format_numbers(rounded(values, digits - 1), digits)


def _with_p_values(table: pd.DataFrame, columns: list[list[str]], digits: int, blanks: Sequence[str]) -> str:
    values: Any = table.to_numpy(dtype=float).T
    headings, legend = list(map(str, table.columns)), []
    if len(columns) < len(headings):
        columns.append(format_p_values(values[-1].tolist(), digits - 1))
    for cells, column in zip(columns, values, strict=True):
        for row in np.flatnonzero(np.isnan(column)).tolist():
            cells[row] = blanks[row]
    if headings[-1].startswith("Pr(") and (values[-1] < 0.1).any():
        marks = [stars(p) for p in values[-1]]
        columns.append([mark.ljust(max(map(len, marks))) for mark in marks])
        headings, legend = [*headings, ""], [LEGEND]
    return "\n".join([*matrix_lines(columns, list(map(str, table.index)), headings), *legend])
