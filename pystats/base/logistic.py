"""The logit and its inverse."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.inputs import Values
from pystats.base.missing import keeping_missing
from pystats.errors import ArgumentError, warn


def _elementwise(argument: str, values: Any, function: Callable[[Floats], Any]) -> Any:
    """Apply the function, and give back the kind of object that came in."""
    labelled = isinstance(values, pd.Series | pd.DataFrame)
    try:
        numbers = (
            values.to_numpy(dtype=float, na_value=np.nan) if labelled else np.asarray(values, dtype=float)
        )
    except (TypeError, ValueError):
        raise ArgumentError(f"{argument} must hold only numbers.") from None
    result = function(numbers)
    if not labelled:
        return result if np.ndim(result) else float(result)
    names = {"name": values.name} if values.ndim == 1 else {"columns": values.columns}
    same_kind = (pd.Series if values.ndim == 1 else pd.DataFrame)(
        result, index=values.index, copy=False, **names
    )
    return keeping_missing(same_kind)


def _positive(scale: float) -> float:
    if not np.all(np.greater(scale, 0)):
        raise ArgumentError(f"scale must be positive, not {scale}.")
    return scale


@public
def plogis(
    q: Values | pd.DataFrame, location: float = 0.0, scale: float = 1.0, lower_tail: bool = True
) -> Any:
    """Turn log-odds into probabilities: 1 / (1 + exp(-q)).

    Parameters
    ----------
    q
        A number, a column or a table.
    location, scale
        The centre and the spread of the logistic distribution.
    lower_tail
        False gives 1 minus the probability.

    Returns
    -------
    float, ndarray, Series or DataFrame
        The same shape as `q`.

    Notes
    -----
    In R: `plogis(q)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.plogis(0)
    0.5
    """
    spread = _positive(scale) if lower_tail else -_positive(scale)
    with np.errstate(over="ignore"):
        return _elementwise("q", q, lambda x: 1 / (1 + np.exp((location - x) / spread)))


@public
def qlogis(
    p: Values | pd.DataFrame, location: float = 0.0, scale: float = 1.0, lower_tail: bool = True
) -> Any:
    """Turn probabilities into log-odds: log(p / (1 - p)).

    Parameters
    ----------
    p
        A number, a column or a table.
    location, scale
        The centre and the spread of the logistic distribution.
    lower_tail
        False takes `p` as 1 minus the probability.

    Returns
    -------
    float, ndarray, Series or DataFrame
        The same shape as `p`.

    Notes
    -----
    In R: `qlogis(p)`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.qlogis(0.75), 4)
    1.0986
    """
    spread = _positive(scale) if lower_tail else -_positive(scale)

    def quantile(x: Floats) -> Any:
        if ((x < 0) | (x > 1)).any():
            warn("NaNs produced: qlogis takes probabilities, between 0 and 1.")
        with np.errstate(divide="ignore", invalid="ignore"):
            return location + spread * np.log(x / (1 - x))

    return _elementwise("p", p, quantile)
