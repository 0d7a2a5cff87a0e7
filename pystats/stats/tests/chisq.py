"""R's `chisq.test`."""

from typing import Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.inputs import Values
from pystats.base.progress import progress
from pystats.errors import ArgumentError, DataError, warn
from pystats.rng.arguments import numbers, whole_number
from pystats.rng.sampling import sample_positions
from pystats.stats.counts import Counts, TableLike
from pystats.stats.tails import chi_squared_tail
from pystats.stats.tests.contingency import (
    ALMOST_ONE,
    refuse_empty_margins,
    simulated_p_value,
    table_to_test,
    whole_counts,
)
from pystats.stats.tests.result import TestResult

DOUBTFUL = "Chi-squared approximation may be incorrect"


@public
def chisq_test(
    x: TableLike,
    y: Values | None = None,
    correct: bool = True,
    p: Values | None = None,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> TestResult:
    """Pearson's chi-squared test: of independence in a two-way table, or of counts against given shares.

    Parameters
    ----------
    x, y
        A table or a list of counts; or two columns to count.
    correct
        Whether a 2 by 2 table gets Yates's correction.
    p
        For a list of counts, the shares to expect. By default they are equal.
    rescale_p
        Whether to divide `p` by its sum.
    simulate_p_value
        Whether the p-value comes from random tables, as suits small counts.
    B
        How many random tables.

    Returns
    -------
    TestResult
        It also has the tables `observed`, `expected`, `residuals` and `stdres`.

    Notes
    -----
    In R: `chisq.test(x, y)`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.chisq_test([[12, 7], [6, 7]]).p_value, 4)
    0.5555
    """
    counts, name = table_to_test(x=x, y=y)
    observed, times = counts.values, whole_number("B", B, 1, 10**7)
    _check_shape(observed.shape, p)
    total, is_crossed = float(observed.sum()), observed.ndim == 2
    if is_crossed:
        refuse_empty_margins(counts)
        rows, columns = observed.sum(axis=1) / total, observed.sum(axis=0) / total
        expected, unexplained = total * np.outer(rows, columns), np.outer(1 - rows, 1 - columns)
        method = "Pearson's Chi-squared test"
    else:
        shares = _shares(p, counts, rescale_p)
        expected, unexplained = total * shares, 1 - shares
        method = "Chi-squared test for given probabilities"
    gaps = np.abs(observed - expected)
    yates = min(0.5, gaps.min()) if correct and observed.shape == (2, 2) and not simulate_p_value else 0
    statistic = float(((gaps - yates) ** 2 / expected).sum())
    if simulate_p_value:
        df: float = np.nan
        p_value = _simulated(whole_counts(counts), expected, times)
        method += f" with simulated p-value (based on {times} replicates)"
    else:
        df = int(np.prod(np.subtract(observed.shape, 1)))
        p_value = float(chi_squared_tail(statistic, df))
        method += " with Yates' continuity correction" if yates else ""
        if expected.min() < 5:
            warn(f"{DOUBTFUL}: an expected count is under 5.")
    residuals = (observed - expected) / np.sqrt(expected)
    parts = {
        "observed": observed,
        "expected": expected,
        "residuals": residuals,
        "stdres": residuals / np.sqrt(unexplained),
    }
    tables: dict[str, Any] = {part: Counts(values, counts.axes).as_table() for part, values in parts.items()}
    return TestResult(method, name, p_value, {"X-squared": statistic, "df": df}, **tables)


def _check_shape(shape: tuple[int, ...], p: Any) -> None:
    if len(shape) > 2:
        raise DataError(
            f"The table has {len(shape)} dimensions. Use margin_table to keep two, or mantelhaen_test."
        )
    if len(shape) == 2 and min(shape) < 2:
        raise DataError(
            f"The table has only one {'row' if shape[0] < 2 else 'column'}, and a test of independence needs two or "
            "more. To test those counts against given shares, pass them as one list."
        )
    if shape[0] < 2:
        raise DataError("The table has only one count, and the test needs two or more.")
    if len(shape) == 2 and p is not None:
        raise ArgumentError("p is for one list of counts. A two-way table is tested for independence.")


def _shares(p: Any, counts: Counts, rescale: bool) -> Floats:
    size = len(counts.values)
    shares = np.full(size, 1 / size) if p is None else numbers("p", p)
    if len(shares) != size or not (shares > 0).all():
        raise ArgumentError(f"p must have a probability above 0 for each of the {size} counts.")
    if not rescale and abs(shares.sum() - 1) > np.sqrt(np.finfo(float).eps):
        raise ArgumentError(
            f"The probabilities in p add up to {shares.sum():g}, not 1. Pass rescale_p=True if that is meant."
        )
    return shares / shares.sum() if rescale else shares


def _simulated(observed: Any, expected: Floats, times: int) -> float:
    def statistic(tables: Any) -> Floats:
        return np.asarray(((tables - expected) ** 2 / expected).reshape(len(tables), -1).sum(axis=1))

    if observed.ndim == 2:
        return simulated_p_value(observed, statistic, times)
    size, total = len(observed), int(observed.sum())
    drawn = [
        np.bincount(sample_positions(size, total, True, expected / total), minlength=size)
        for _ in progress(range(times), "Simulating", times)
    ]
    return float(
        (1 + np.count_nonzero(statistic(np.array(drawn)) >= ALMOST_ONE * statistic(observed[None])))
        / (times + 1)
    )
