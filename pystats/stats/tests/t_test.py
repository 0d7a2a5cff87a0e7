"""R's `t.test`."""

import numpy as np
from scipy.special import stdtr, stdtrit

from pystats.base.arguments import public
from pystats.base.inputs import Data, Values
from pystats.base.summaries import precise_mean
from pystats.errors import DataError
from pystats.rng.arguments import number
from pystats.stats.tests.result import TestResult, alternative_of, one_sided, p_of, tail_share
from pystats.stats.tests.samples import samples_of


@public
def t_test(
    x: Values | str,
    y: Values | Data | None = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data: Data | None = None,
    subset: Values | str | None = None,
) -> TestResult:
    """Test a mean, or the difference of two. Missing values are left out.

    Parameters
    ----------
    x, y
        One sample or two. Or a formula such as "y ~ group", and its table.
    alternative
        "two.sided", "less" or "greater".
    mu
        The mean or the difference to test against.
    paired
        Whether `x` and `y` are measured on the same rows.
    var_equal
        Whether two samples share one variance. By default they do not, which is Welch's test.
    conf_level
        The level of the interval.
    data, subset
        For a formula, its table and the rows to use.

    Returns
    -------
    TestResult
        With `statistic`, `parameter`, `p_value`, `estimate`, `conf_int` and `stderr`.

    Notes
    -----
    In R: `t.test(x, y)`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.t_test("mpg ~ am", ps.data("mtcars")).p_value, 6)
    0.001374
    """
    samples, alternative, mu = (
        samples_of(x, y, data, subset, paired),
        alternative_of(alternative),
        number("mu", mu),
    )
    sizes = np.array([len(values) for values in samples.values])
    is_welch = len(sizes) == 2 and not var_equal
    if sizes.min() < 1 + is_welch or (sizes - 1).sum() < 1:
        raise DataError(
            f"There are not enough observations in {samples.name}: {' and '.join(map(str, sizes))}."
        )
    means = [precise_mean(values) for values in samples.values]
    if not np.isfinite(means).all():
        raise DataError(f"There are infinite values in {samples.name}.")
    squares = np.array(
        [np.square(values - mean).sum() for values, mean in zip(samples.values, means, strict=True)]
    )
    df = float((sizes - 1).sum())
    variances = (squares / (sizes - 1) if is_welch else squares.sum() / df) / sizes
    error = float(np.sqrt(variances.sum()))
    if error <= 10 * np.finfo(float).eps * max(map(abs, means)):
        raise DataError(f"The data are essentially constant: {samples.name} has no spread to test against.")
    if is_welch:
        df = float(error**4 / (variances**2 / (sizes - 1)).sum())
    effect, half = means[0] - sum(means[1:]), -stdtrit(df, tail_share(conf_level, alternative)) * error
    t = (effect - mu) / error
    if len(sizes) == 1:
        method, subject = ("Paired t-test", "mean difference") if paired else ("One Sample t-test", "mean")
        names = [subject if paired else "mean of x"]
    else:
        method, subject = f"{'Welch ' if is_welch else ''}Two Sample t-test", "difference in means"
        subject += " between group {} and group {}".format(*samples.groups) if samples.groups else ""
        names = [f"mean in group {group}" for group in samples.groups] or ["mean of x", "mean of y"]
    return TestResult(
        method,
        samples.name,
        p_of(stdtr(df, t), stdtr(df, -t), alternative),
        {"t": t, "df": df},
        alternative,
        {subject: mu},
        dict(zip(names, means, strict=True)),
        one_sided(effect - half, effect + half, alternative),
        conf_level,
        error,
    )
