"""R's `prop.test` and `binom.test`."""

from typing import Any

import numpy as np
from scipy.special import betaincinv, ndtr, ndtri

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.inputs import Values
from pystats.errors import ArgumentError, DataError, warn
from pystats.rng.arguments import number, numbers
from pystats.stats.counts import Counts, TableLike
from pystats.stats.tails import chi_squared_tail
from pystats.stats.tests.chisq import DOUBTFUL
from pystats.stats.tests.result import TestResult, alternative_of, data_name, one_sided, p_of, tail_share


def _successes_and_trials(x: Any, n: Any) -> tuple[Floats, Floats]:
    if n is not None:
        successes, trials = numbers("x", x), numbers("n", n)
    elif np.ndim(x) and (table := np.atleast_2d(Counts.of(x).values)).shape[1:] == (2,):
        successes, trials = table[:, 0].astype(float), table.sum(axis=1, dtype=float)
    else:
        raise ArgumentError(
            "Pass the successes x and the trials n, or a table with two columns: successes, failures."
        )
    if len(successes) != len(trials):
        raise ArgumentError(
            f"x has {len(successes)} values and n has {len(trials)}. Give both for each group."
        )
    if not ((successes >= 0) & (successes <= trials) & (trials > 0) & np.isfinite(trials)).all():
        raise DataError("Each group needs some trials, and from none to all of them as successes.")
    return successes, trials


@public
def prop_test(
    x: TableLike,
    n: Values | None = None,
    p: Values | None = None,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    correct: bool = True,
) -> TestResult:
    """Test one proportion, or whether several are equal.

    Parameters
    ----------
    x, n
        The successes and the trials of each group. Or `x` alone is a table with the successes in its first
        column, and the failures in its second.
    p
        The proportions to test against. By default 0.5 for one group, and equality for more.
    alternative
        "two.sided", "less" or "greater".
    conf_level
        The level of the interval, for one proportion or the difference of two.
    correct
        Whether one or two groups get a continuity correction.

    Returns
    -------
    TestResult
        With `p_value`, `estimate` and `conf_int`.

    Notes
    -----
    In R: `prop.test(x, n)`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.prop_test([15, 25], [40, 44]).p_value, 4)
    0.1207
    """
    successes, trials = _successes_and_trials(x, n)
    groups, shares, alternative = len(trials), successes / trials, alternative_of(alternative)
    name = data_name(x, "x") + ("" if n is None else f" out of {data_name(n, 'n')}")
    p = 0.5 if p is None and groups == 1 else p
    null = np.full(groups, successes.sum() / trials.sum()) if p is None else numbers("p", p)
    if len(null) != groups or not ((null > 0) & (null < 1)).all():
        if p is None:
            raise DataError("Every trial has the same outcome, so there is no difference to test.")
        raise ArgumentError(f"p must have a probability between 0 and 1 for each of the {groups} groups.")
    has_direction = groups == 1 or (groups == 2 and p is None)
    if alternative != "two.sided" and not has_direction:
        raise ArgumentError("alternative is only for one proportion, or for the difference of two.")
    yates, interval = 0.5 if correct and groups <= 2 else 0, None
    z, gap = -ndtri(tail_share(conf_level, alternative)), shares[0] - (null[0] if groups == 1 else shares[1])
    if has_direction:
        step = (1 / trials).sum()
        yates = min(yates, abs(gap) / step)
        if groups == 1:
            ends = [_wilson(shares[0] + way * yates * step, trials[0], way * z) for way in (-1, 1)]
        else:
            half = z * np.sqrt((shares * (1 - shares) / trials).sum()) + yates * step
            ends = [max(gap - half, -1), min(gap + half, 1)]
        interval = one_sided(ends[0], ends[1], alternative, 1 - groups, 1)
    if (trials * np.minimum(null, 1 - null)).min() < 5:
        warn(f"{DOUBTFUL}: an expected count is under 5.")
    statistic = float(((np.abs(successes - trials * null) - yates) ** 2 / (trials * null * (1 - null))).sum())
    df, score = groups - (p is None), np.sign(gap) * np.sqrt(statistic)
    p_value = (
        p_of(ndtr(score), ndtr(-score), alternative) if df == 1 else float(chi_squared_tail(statistic, df))
    )
    names = ["p"] if groups == 1 else [f"prop {place + 1}" for place in range(groups)]
    subject = "test for equality of proportions" if p is None else "test for given proportions"
    if p is not None:
        name += f", null {'probability' if groups == 1 else 'probabilities'} {data_name(p, 'p')}"
    return TestResult(
        f"{groups}-sample {'proportions test' if groups == 1 else subject} "
        f"{'with' if yates else 'without'} continuity correction",
        name,
        p_value,
        {"X-squared": statistic, "df": df},
        alternative,
        {} if p is None else dict(zip(names, null.tolist(), strict=True)),
        dict(zip(names, shares.tolist(), strict=True)),
        interval,
        conf_level,
    )


def _wilson(share: float, trials: float, z: float) -> float:
    """One end of the score interval."""
    if not 0 < share < 1 and (share >= 1) == (z > 0):
        return float(share >= 1)
    pull = z * z / (2 * trials)
    return float((share + pull + z * np.sqrt((share * (1 - share) + pull / 2) / trials)) / (1 + 2 * pull))


@public
def binom_test(
    x: Values, n: int | None = None, p: float = 0.5, alternative: str = "two.sided", conf_level: float = 0.95
) -> TestResult:
    """The exact test of one proportion.

    Parameters
    ----------
    x, n
        The successes and the trials. Or `x` alone is the successes and the failures.
    p
        The probability to test against.
    alternative
        "two.sided", "less" or "greater".
    conf_level
        The level of Clopper and Pearson's interval.

    Returns
    -------
    TestResult
        With `p_value`, `estimate` and `conf_int`.

    Notes
    -----
    In R: `binom.test(x, n)`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.binom_test(7, 20, p=0.25).p_value, 4)
    0.3055
    """
    from scipy.stats import binomtest

    counts, alternative = np.concatenate(_successes_and_trials(x, n)), alternative_of(alternative)
    if len(counts) > 2 or not np.allclose(counts, np.rint(counts), 0, 1e-7):
        raise ArgumentError("binom_test takes one whole number of successes, and one of trials.")
    if not 0 <= number("p", p) <= 1:
        raise ArgumentError(f"p must be a probability, not {p}.")
    successes, trials = map(round, counts.tolist())
    failures, share = trials - successes, tail_share(conf_level, alternative)
    low = betaincinv(successes, failures + 1, share) if successes else 0
    high = betaincinv(successes + 1, failures, 1 - share) if failures else 1
    scipy_name: Any = alternative.replace(".", "-")
    return TestResult(
        "Exact binomial test",
        data_name(x, "x") + ("" if n is None else f" and {data_name(n, 'n')}"),
        float(binomtest(successes, trials, p, scipy_name).pvalue),
        {"number of successes": float(successes), "number of trials": float(trials)},
        alternative,
        {"probability of success": p},
        {"probability of success": successes / trials},
        one_sided(low, high, alternative, 0, 1),
        conf_level,
    )
