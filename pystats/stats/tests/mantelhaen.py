"""R's `mantelhaen.test`."""

import numpy as np
from scipy.special import ndtr, ndtri

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.hints import listing
from pystats.base.inputs import Values
from pystats.errors import ArgumentError, DataError
from pystats.stats.counts import TableLike
from pystats.stats.tails import chi_squared_tail
from pystats.stats.tests.contingency import refuse_empty_margins, table_to_test
from pystats.stats.tests.result import TestResult, alternative_of, one_sided, p_of, tail_share


@public
def mantelhaen_test(
    x: TableLike,
    y: Values | None = None,
    z: Values | None = None,
    alternative: str = "two.sided",
    correct: bool = True,
    *,
    conf_level: float = 0.95,
) -> TestResult:
    """The Cochran-Mantel-Haenszel test: whether two variables are independent within the strata of a third.

    Parameters
    ----------
    x, y, z
        A three-way table with the strata last, or three columns to count.
    alternative
        "two.sided"; or, for strata of 2 by 2, "less" or "greater".
    correct
        Whether strata of 2 by 2 get a continuity correction.
    conf_level
        The level of the interval for their common odds ratio.

    Returns
    -------
    TestResult
        With `statistic` and `p_value`.

    Notes
    -----
    In R: `mantelhaen.test(x, y, z)`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.mantelhaen_test(ps.xtabs("~ low + smoke + race", ps.data("birthwt"))).estimate, 3)
    3.086
    """
    counts, name = table_to_test(x=x, y=y, z=z)
    table, alternative = counts.values.astype(float), alternative_of(alternative)
    if table.ndim != 3 or min(table.shape) < 2:
        raise DataError(
            f"The table must have three dimensions of two or more, the strata last. Its shape is {table.shape}."
        )
    sizes = table.sum(axis=(0, 1))
    if len(small := counts.axes[2][sizes < 2]):
        raise DataError(f"Each stratum needs two or more observations, unlike {listing(small)}.")
    refuse_empty_margins(counts)
    rows, columns = table.sum(axis=1)[:-1] / sizes, table.sum(axis=0)[:-1] / sizes
    gaps = (table[:-1, :-1] - sizes * rows[:, None] * columns).sum(axis=2).ravel()
    covariance = sum(
        size**2
        / (size - 1)
        * np.kron(np.diag(row) - np.outer(row, row), np.diag(column) - np.outer(column, column))
        for size, row, column in zip(sizes, rows.T, columns.T, strict=True)
    )
    if np.linalg.matrix_rank(covariance) < len(gaps):
        raise DataError("Within the strata, the rows or columns do not vary enough for the test.")
    if len(gaps) > 1:
        if alternative != "two.sided":
            raise ArgumentError("alternative is only for strata of two rows and two columns.")
        statistic = float(gaps @ np.linalg.solve(covariance, gaps))
        figures = {"Cochran-Mantel-Haenszel M^2": statistic, "df": len(gaps)}
        return TestResult(
            "Cochran-Mantel-Haenszel test", name, float(chi_squared_tail(statistic, len(gaps))), figures
        )
    yates = 0.5 if correct and abs(gaps[0]) >= 0.5 else 0
    score = float(np.sign(gaps[0]) * (abs(gaps[0]) - yates) / np.sqrt(covariance).item())
    ratio, error = _common_odds_ratio(table, sizes)
    with np.errstate(all="ignore"):
        margin = np.exp(-ndtri(tail_share(conf_level, alternative)) * error)
    return TestResult(
        f"Mantel-Haenszel chi-squared test {'with' if yates else 'without'} continuity correction",
        name,
        p_of(ndtr(score), ndtr(-score), alternative),
        {"Mantel-Haenszel X-squared": score**2, "df": 1},
        alternative,
        {"common odds ratio": 1},
        {"common odds ratio": ratio},
        one_sided(ratio / margin, ratio * margin, alternative, least=0),
        conf_level,
    )


def _common_odds_ratio(table: Floats, sizes: Floats) -> tuple[float, float]:
    """With the standard error of its logarithm, by Robins, Breslow and Greenland (1986)."""
    (a, b), (c, d) = table
    agree, differ = a * d / sizes, b * c / sizes
    with np.errstate(all="ignore"):
        shares = agree / agree.sum() + differ / differ.sum()
        variance = (shares * ((a + d) / agree.sum() + (b + c) / differ.sum()) / sizes).sum() / 2
        return float(agree.sum() / differ.sum()), float(np.sqrt(variance))
