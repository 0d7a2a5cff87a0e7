"""nnet's printouts of a `multinom`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from pystats.base.factors import level_label
from pystats.base.numbers import format_number, format_numbers
from pystats.models.multinom_fit import Multinom

_WIDTH = 80
_CONVERGED = "Run to convergence. nnet stops early by default, so its last digits may differ."


def _matrix(table: pd.DataFrame) -> str:
    labels = ["", *map(level_label, table.index)]
    margin = [label.ljust(max(map(len, labels))) for label in labels]
    lines: list[str] = []
    current = margin
    for name, values in table.items():
        cells = [str(name), *format_numbers(values)]
        width = max(map(len, cells)) + 1
        if current is not margin and len(current[0]) + width > _WIDTH:
            lines, current = lines + current, margin
        current = [line + cell.rjust(width) for line, cell in zip(current, cells, strict=True)]
    return "\n".join(lines + current)


def _vector(values: "pd.Series[float]") -> str:
    rows = [list(values.index), format_numbers(values)]
    width = max(len(cell) for row in rows for cell in row)
    count = max(_WIDTH // (width + 1), 1)
    return "\n".join(
        "".join(f"{cell:>{width}} " for cell in row[start : start + count])
        for start in range(0, len(values), count)
        for row in rows
    )


def describe_multinom(fit: Multinom, tables: Sequence[tuple[str, Any]] = ()) -> str:
    """The call, each table under its heading, and the deviance. By default the table is the coefficients."""
    blocks = [f"Call:\nmultinom({', '.join(fit.request.r_arguments())})"]
    for heading, table in tables or [("Coefficients", fit.coefficients)]:
        blocks.append(f"{heading}:\n{_vector(table) if isinstance(table, pd.Series) else _matrix(table)}")
    blocks.append(f"Residual Deviance: {format_number(fit.deviance)} \nAIC: {format_number(fit.aic)} ")
    return "\n\n".join([*blocks, _CONVERGED if fit.converged else "The fit did not converge."])
