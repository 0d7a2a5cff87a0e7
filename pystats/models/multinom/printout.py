"""nnet's printouts of a `multinom`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from pystats.base.factors import level_label
from pystats.base.numbers import format_number
from pystats.models.multinom.fit import MultinomFit
from pystats.printing.calls import call_text
from pystats.printing.tables import named_numbers, number_matrix

_CONVERGED = "Run to convergence. nnet stops early by default, so its last digits may differ."


def _laid_out(table: Any) -> str:
    if isinstance(table, pd.Series):
        return named_numbers(table)
    return number_matrix(table.rename(index=level_label))


def describe_multinom(fit: MultinomFit, tables: Sequence[tuple[str, Any]] = ()) -> str:
    """The call, each table under its heading, and the deviance. By default the table is the coefficients."""
    blocks = [f"Call:\n{call_text('multinom', fit.request.r_arguments())}"]
    for heading, table in tables or [("Coefficients", fit.coefficients)]:
        blocks.append(f"{heading}:\n{_laid_out(table)}")
    blocks.append(f"Residual Deviance: {format_number(fit.deviance)} \nAIC: {format_number(fit.aic)} ")
    return "\n\n".join([*blocks, _CONVERGED if fit.converged else "The fit did not converge."])
