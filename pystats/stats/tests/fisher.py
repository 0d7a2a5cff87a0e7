"""R's `fisher.test`."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import gammaln

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.inputs import Values
from pystats.errors import ArgumentError, DataError
from pystats.rng.arguments import number, whole_number
from pystats.stats.counts import TableLike
from pystats.stats.roots import rough_root
from pystats.stats.tests.contingency import simulated_p_value, table_to_test, whole_counts
from pystats.stats.tests.network import exact_p_value
from pystats.stats.tests.result import TestResult, alternative_of, one_sided, tail_share

_METHOD = "Fisher's Exact Test for Count Data"
_MOST_TABLES = 50_000_000


@public
def fisher_test(
    x: TableLike,
    y: Values | None = None,
    *,
    or_: float = 1,
    alternative: str = "two.sided",
    conf_int: bool = True,
    conf_level: float = 0.95,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> TestResult:
    """Fisher's exact test of independence in a two-way table.

    Parameters
    ----------
    x, y
        A table of counts, or two columns to count.
    or_
        For a 2 by 2 table, the odds ratio to test.
    alternative
        "two.sided"; or, for a 2 by 2 table, "less" or "greater".
    conf_int, conf_level
        Whether a 2 by 2 table gets an interval for its odds ratio, and at what level.
    simulate_p_value
        For a larger table, whether the p-value comes from random tables.
    B
        How many random tables.

    Returns
    -------
    TestResult
        For a 2 by 2 table, its `estimate` is the odds ratio by conditional maximum likelihood.

    Notes
    -----
    In R: `fisher.test(x, y)`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.fisher_test([[12, 7], [6, 7]]).estimate, 6)
    1.956055
    """
    counts, name = table_to_test(x=x, y=y)
    table, alternative = whole_counts(counts), alternative_of(alternative)
    if table.ndim != 2 or min(table.shape) < 2:
        raise DataError(f"The table must have two or more rows and columns, but its shape is {table.shape}.")
    if not number("or_", or_) > 0:
        raise ArgumentError(f"or_ must be an odds ratio above 0, not {or_}.")
    if table.shape == (2, 2):
        return _two_by_two(table, name, or_, alternative, conf_level, conf_int)
    if alternative != "two.sided" or or_ != 1:
        raise ArgumentError("alternative and or_ are only for a table of two rows and two columns.")
    table = table[np.ix_(table.any(axis=1), table.any(axis=0))]
    if not simulate_p_value:
        return TestResult(_METHOD, name, exact_p_value(table), alternative=alternative)
    times = whole_number("B", B, 1, 10**7)
    p_value = simulated_p_value(table, lambda tables: gammaln(tables + 1).sum(axis=(1, 2)), times)
    method = f"{_METHOD} with simulated p-value (based on {times} replicates)"
    return TestResult(method, name, p_value, alternative=alternative)


def _two_by_two(
    table: Any, name: str, null: float, alternative: str, level: float, with_interval: bool
) -> TestResult:
    """Given the margins, the first cell has a hypergeometric distribution, tilted by the odds ratio."""
    down, up = min(table[0, 0], table[1, 1]), min(table[0, 1], table[1, 0])
    if down + up > _MOST_TABLES:
        raise DataError("The counts are too large for the exact test. Use chisq_test.")
    shifts = np.arange(-down, up + 1)
    logs = -sum(
        gammaln(count + sign * shifts + 1) for count, sign in zip(table.flat, (1, -1, -1, 1), strict=True)
    )

    def chances(ratio: float) -> Floats:
        if not ratio:
            return np.asarray(shifts == shifts[0], dtype=float)
        tilted = logs + np.log(ratio) * shifts
        weights: Floats = np.exp(tilted - tilted.max())
        return weights / float(weights.sum())

    def solved(gap: Callable[[Floats], Any]) -> float:
        """The ratio at which this rising function of the chances is zero. Above 1, R searches its inverse."""
        if (at_one := gap(chances(1))) > 0:
            return rough_root(lambda ratio: gap(chances(ratio)), 0, 1)
        return (
            1 / rough_root(lambda inverse: gap(chances(1 / inverse)), sys.float_info.epsilon, 1)
            if at_one
            else 1
        )

    at_null, share = chances(null), tail_share(level, alternative)
    chosen = {"less": shifts <= 0, "greater": shifts >= 0}.get(
        alternative, at_null <= at_null[shifts == 0] * (1 + 1e-7)
    )
    is_least, is_most = shifts[0] == 0, shifts[-1] == 0
    estimate = 0 if is_least else np.inf if is_most else solved(lambda each: each @ shifts)
    interval = None
    if with_interval:
        low = 0 if is_least else solved(lambda each: each[shifts >= 0].sum() - share)
        high = np.inf if is_most else solved(lambda each: share - each[shifts <= 0].sum())
        interval = one_sided(low, high, alternative, least=0)
    p_value = min(float(at_null[chosen].sum()), 1.0)
    return TestResult(
        _METHOD,
        name,
        p_value,
        {},
        alternative,
        {"odds ratio": null},
        {"odds ratio": estimate},
        interval,
        level,
    )
