"""R's `wilcox.test`."""

import numpy as np
from scipy.special import ndtr

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError, DataError, warn
from pystats.rng.arguments import number
from pystats.stats.tests.result import TestResult, alternative_of, p_of
from pystats.stats.tests.samples import samples_of

_EXACT_BELOW = 50
_MOST_EXACT = 200


@public
def wilcox_test(
    x: Values | str,
    y: Values | Data | None = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    *,
    data: Data | None = None,
    subset: Values | str | None = None,
) -> TestResult:
    """Wilcoxon's signed-rank test of one sample or of pairs, or the rank-sum test of two samples.

    Parameters
    ----------
    x, y
        One sample or two. Or a formula such as "y ~ group", and its table.
    alternative
        "two.sided", "less" or "greater".
    mu
        The location or the shift to test against.
    paired
        Whether `x` and `y` are measured on the same rows.
    exact
        Whether the p-value is exact. By default it is, for samples under 50 with no ties.
    correct
        Whether the normal approximation gets a continuity correction.
    data, subset
        For a formula, its table and the rows to use.

    Returns
    -------
    TestResult
        With `statistic` and `p_value`.

    Notes
    -----
    In R: `wilcox.test(x, y)`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.wilcox_test([1.1, 2.2, -0.5, 4], [3, 5, 6]).p_value, 4)
    0.1143
    """
    samples, alternative = samples_of(x, y, data, subset, paired), alternative_of(alternative)
    first, is_signed = samples.values[0] - number("mu", mu), len(samples.values) == 1
    # The signed-rank test sets the positive values against the sizes of the negative ones.
    parts = [first[first > 0], -first[first < 0]] if is_signed else [first, samples.values[1]]
    m, n = map(len, parts)
    if not (m + n if is_signed else m and n):
        raise DataError(
            f"There are not enough observations in {samples.name}{' that differ from mu' if is_signed else ''}."
        )
    ordered = np.sort(np.concatenate(parts))
    edges = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    runs = np.diff(edges).astype(float)
    ranks = (edges[:-1] + (runs + 1) / 2)[ordered[edges[:-1]].searchsorted(np.sort(parts[0]))]
    statistic, ties, total = float(ranks.sum()), float((runs**3 - runs).sum()), m + n
    if is_signed:
        mean, variance = total * (total + 1) / 4, total * (total + 1) * (2 * total + 1) / 24 - ties / 48
    else:
        statistic -= m * (m + 1) / 2
        mean, variance = m * n / 2, m * n / 12 * (total + 1 - ties / (total * (total - 1)))
    largest = total if is_signed else max(m, n)
    exact = largest < _EXACT_BELOW if exact is None else exact
    if exact and (obstacle := "ties" if ties else "zeroes" if is_signed and total < len(first) else ""):
        warn(f"cannot compute exact p-value with {obstacle}")
        exact = False
    if exact:
        if largest > _MOST_EXACT:
            raise ArgumentError(f"The exact test takes samples of up to {_MOST_EXACT}. Leave exact out.")
        chances = _signed_rank_chances(total) if is_signed else _rank_sum_chances(m, n)
        below, above = chances[: int(statistic) + 1].sum(), chances[int(statistic) :].sum()
        how = "exact test"
    else:
        if not variance > 0:
            raise DataError(f"Every value of {samples.name} is the same, so there is nothing to rank.")
        gap = statistic - mean
        way = {"less": -1, "greater": 1}.get(alternative, int(np.sign(gap)))
        z = (gap - (way / 2 if correct else 0)) / np.sqrt(variance)
        below, above, how = ndtr(z), ndtr(-z), "test with continuity correction" if correct else "test"
    return TestResult(
        f"Wilcoxon {'signed rank' if is_signed else 'rank sum'} {how}",
        samples.name,
        p_of(below, above, alternative),
        {"V" if is_signed else "W": statistic},
        alternative,
        {"location" if is_signed and not paired else "location shift": mu},
    )


def _signed_rank_chances(count: int) -> Floats:
    """Each rank joins the sum with a chance of one half."""
    chances = np.ones(1)
    for rank in range(1, count + 1):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return chances


def _rank_sum_chances(m: int, n: int) -> Floats:
    """The coefficients of the Gaussian binomial, in whole numbers so that nothing cancels."""
    m, n = sorted((m, n))
    counts = np.zeros(m * n + 1, dtype=object)
    counts[0] = 1
    for step in range(1, m + 1):
        counts[n + step :] = counts[n + step :] - counts[: -(n + step)]
        for start in range(step):
            counts[start::step] = np.cumsum(counts[start::step])
    return np.asarray(counts / counts.sum(), dtype=float)
