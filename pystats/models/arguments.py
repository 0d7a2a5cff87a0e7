"""Checks on the arguments that every fitting function takes."""

import sys
from collections.abc import Callable, Mapping
from functools import wraps
from types import FrameType
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from pystats.base.frames import as_frame, is_dask, with_dates
from pystats.base.hints import choice, listing
from pystats.base.snapshot import snapshot
from pystats.engines.problem import Control
from pystats.errors import ArgumentError, FormulaError
from pystats.families import Family
from pystats.formula.frame import RowOptions
from pystats.formula.parser import parse_formula

_DATA_SECOND = 'data comes second here, unlike in R: write glm(formula, data=table, family="binomial").'

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def explaining_rs_order(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """For R's `glm(y ~ x, binomial, data = d)`, of which Python would only say that data has two values."""

    @wraps(function)
    def checked(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        if len(args) > 1 and "data" in kwargs:
            raise ArgumentError(_DATA_SECOND)
        return function(*args, **kwargs)

    return checked


def check_formula(formula: object) -> str:
    if parse_formula(formula).response is None:
        raise FormulaError(f"The formula {formula!r} has no response. Put one before the ~.")
    return str(formula)


def training_data(data: Any) -> Any:
    """The user's table, safe from their later changes."""
    if is_dask(data):
        return with_dates(data)
    if isinstance(data, Family | str) or callable(data):
        raise ArgumentError(_DATA_SECOND)
    return snapshot(as_frame(data))


def name_of(data: object) -> str:
    """What the caller calls their table, for the `Call:` line of a printout."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_globals.get("__name__", "").startswith("pystats."):
        frame = frame.f_back
    scopes = [] if frame is None else [frame.f_locals, frame.f_globals]
    named = (
        name for scope in scopes for name, value in list(scope.items()) if value is data and name[0] != "_"
    )
    return next(named, "data")


def _own_copy(values: Any) -> Any:
    if isinstance(values, pd.Series | pd.Index | np.ndarray | pd.api.extensions.ExtensionArray | list):
        return values.copy()
    return values


def row_options(
    weights: Any, subset: Any, offset: Any, na_action: str, env: Mapping[str, Any] | None
) -> RowOptions:
    if env is not None and not isinstance(env, Mapping):
        raise ArgumentError(f"env must be a dict of names and values, not {type(env).__name__}.")
    action = choice("na_action", str(na_action).removeprefix("na."), ("omit", "exclude", "fail"))
    values = {name: _own_copy(value) for name, value in (env or {}).items()}
    return RowOptions(_own_copy(weights), _own_copy(subset), _own_copy(offset), action, values)


def merged_control(control: Any, **given: Any) -> dict[str, Any]:
    """R's `control = list(maxit = 50)` over the arguments of the same names."""
    if control is not None and not (isinstance(control, Mapping) and control.keys() <= given.keys()):
        raise ArgumentError(
            f"control must be a dict with some of the keys {listing(given)}, not {control!r}."
        )
    return given | dict(control or {})


def refuse_trace(trace: Any) -> None:
    if trace:
        raise ArgumentError("pystats does not print each iteration. Pass trace=False, or leave it out.")


def control_of(maxit: Any, epsilon: Any, start: Any = None) -> Control:
    if not isinstance(maxit, int | np.integer) or maxit < 1:
        raise ArgumentError(f"maxit must be a whole number from 1, not {maxit!r}.")
    if not isinstance(epsilon, int | float) or not epsilon > 0:
        raise ArgumentError(f"epsilon must be a positive number, not {epsilon!r}.")
    if start is not None:
        start = np.ravel(pd.to_numeric(np.ravel(start), errors="coerce")).astype(float)
        if not np.isfinite(start).all():
            raise ArgumentError("start must hold finite numbers, one for each coefficient.")
    return Control(int(maxit), float(epsilon), start)
