"""Checks on the arguments that every fitting function takes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.frames import as_frame, is_dask, with_dates
from pystats.base.hints import choice
from pystats.base.printout import Printout
from pystats.base.snapshot import snapshot
from pystats.errors import ArgumentError, FormulaError
from pystats.formula.frame import RowOptions
from pystats.formula.parser import parse_formula

DATA_SECOND = 'data comes second here, unlike in R: write glm(formula, data=table, family="binomial").'


def check_formula(formula: object) -> str:
    if parse_formula(formula).response is None:
        raise FormulaError(f"The formula {formula!r} has no response. Put one before the ~.")
    return str(formula)


def training_data(data: Any) -> Any:
    """The user's table, safe from their later changes."""
    if is_dask(data):
        return with_dates(data)
    if isinstance(data, Printout | str) or callable(data):
        raise ArgumentError(DATA_SECOND)
    return snapshot(as_frame(data))


def _own_copy(values: Any) -> Any:
    if isinstance(values, pd.Series | pd.Index | np.ndarray | pd.api.extensions.ExtensionArray | list):
        return values.copy()
    return values


def row_options(
    weights: Any,
    subset: Any,
    offset: Any,
    na_action: str,
    env: Mapping[str, Any] | None,
    own_action: str = "omit",
) -> RowOptions:
    if env is not None and not isinstance(env, Mapping):
        raise ArgumentError(f"env must be a dict of names and values, not {type(env).__name__}.")
    action = choice(
        "na_action",
        str(na_action).removeprefix("na."),
        dict.fromkeys((own_action, "omit", "exclude", "fail")),
    )
    values = {name: _own_copy(value) for name, value in (env or {}).items()}
    return RowOptions(_own_copy(weights), _own_copy(subset), _own_copy(offset), action, values)


def refuse_trace(trace: Any) -> None:
    if trace:
        raise ArgumentError("pystats does not print each iteration. Pass trace=False, or leave it out.")


def checked_maxit(maxit: Any) -> int:
    if not isinstance(maxit, int | np.integer) or maxit < 1:
        raise ArgumentError(f"maxit must be a whole number from 1, not {maxit!r}.")
    return int(maxit)
