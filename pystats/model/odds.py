"""Tables of odds ratios."""

import math

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools, Floats, Ints
from pystats.base.factors import level_label
from pystats.base.numbers import format_number
from pystats.printing.frames import headed
from pystats.printing.grids import matrix_lines

_MOST_FIXED_DIGITS = 12


def odds_table(
    estimates: "pd.Series[float]", bounds: pd.DataFrame, is_intercept: Bools, heading: str
) -> pd.DataFrame:
    """From log-odds and their intervals. An intercept is the odds at zero, and not a change in them."""
    with np.errstate(over="ignore"):
        change = np.where(is_intercept, np.nan, 100 * np.expm1(estimates))
        values = np.column_stack([np.exp(estimates), np.exp(bounds), change])
    table = pd.DataFrame(values, index=estimates.index, columns=["odds ratio", *bounds.columns, "% change"])
    return headed(table, heading, _layout)


def odds_cells(table: pd.DataFrame) -> pd.DataFrame:
    """The table as text, with digits enough to tell each ratio from 1 and from its bounds."""
    values = table.to_numpy(dtype=float)
    digits = np.array([_digits_to_tell_apart(row[:-1]) for row in values.tolist()])
    columns = [_in_one_notation(column, digits) for column in values.T[:-1]]
    columns.append(_in_one_notation(values[:, -1], np.full(len(values), 3)))
    return pd.DataFrame(np.array(columns, dtype=object).T, table.index, table.columns)


def _digits_to_tell_apart(ratios: list[float]) -> int:
    distinct = {1.0, *filter(math.isfinite, ratios)}
    return 1 + next(n for n in range(3, 18) if len({f"{each:.{n}g}" for each in distinct}) == len(distinct))


def _in_one_notation(values: Floats, digits: Ints) -> list[str]:
    """Each value with at least its own count of digits."""
    sized = np.isfinite(values) & (values != 0)
    powers = np.floor(np.log10(np.abs(values[sized])))
    decimals = int((digits[sized] - 1 - powers).max(initial=0))
    is_short = decimals + powers.max(initial=0) <= _MOST_FIXED_DIGITS
    spec = f".{decimals}f" if is_short else f".{digits.max() - 1}e"
    return [format(value, spec) if math.isfinite(value) else format_number(value) for value in values]


def _layout(table: pd.DataFrame) -> str:
    labels = [":".join(map(level_label, row)) if isinstance(row, tuple) else str(row) for row in table.index]
    return "\n".join(
        matrix_lines(odds_cells(table).to_numpy().T.tolist(), labels, list(map(str, table.columns)))
    )
