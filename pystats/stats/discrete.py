"""The binomial and Poisson distributions."""

from typing import Any

from pystats.base.arguments import public
from pystats.base.inputs import Values
from pystats.stats.distribution import Distribution


@public
def dbinom(x: Values, size: Values, prob: Values, log: bool = False) -> Any:
    """The probability of each count under the binomial distribution.

    Parameters
    ----------
    x
        The values.
    size, prob
        The number of trials, and the chance of success in each.
    log
        Whether to give the logarithm.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `dbinom`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.dbinom(3, 10, 0.5), 4)
    0.1172
    """
    return Distribution("binom", {"size": size, "prob": prob}).density(x, log)


@public
def pbinom(q: Values, size: Values, prob: Values, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The probability of a value up to `q` under the binomial distribution.

    Parameters
    ----------
    q
        The values.
    size, prob
        The number of trials, and the chance of success in each.
    lower_tail
        If False, probabilities are of a larger value.
    log_p
        Whether probabilities are logarithms.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `pbinom`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.pbinom(3, 10, 0.5), 4)
    0.1719
    """
    return Distribution("binom", {"size": size, "prob": prob}).probability(q, lower_tail, log_p)


@public
def qbinom(p: Values, size: Values, prob: Values, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Quantiles of the binomial distribution.

    Parameters
    ----------
    p
        The probabilities.
    size, prob
        The number of trials, and the chance of success in each.
    lower_tail
        If False, probabilities are of a larger value.
    log_p
        Whether probabilities are logarithms.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `qbinom`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.qbinom(0.95, 10, 0.5), 4)
    8.0
    """
    return Distribution("binom", {"size": size, "prob": prob}).quantile(p, lower_tail, log_p)


@public
def dpois(x: Values, lambda_: Values, log: bool = False) -> Any:
    """The probability of each count under the Poisson distribution.

    Parameters
    ----------
    x
        The values.
    lambda_
        The mean.
    log
        Whether to give the logarithm.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `dpois`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.dpois(2, 3.5), 4)
    0.185
    """
    return Distribution("poisson", {"lambda_": lambda_}).density(x, log)


@public
def ppois(q: Values, lambda_: Values, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The probability of a value up to `q` under the Poisson distribution.

    Parameters
    ----------
    q
        The values.
    lambda_
        The mean.
    lower_tail
        If False, probabilities are of a larger value.
    log_p
        Whether probabilities are logarithms.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `ppois`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.ppois(2, 3.5), 4)
    0.3208
    """
    return Distribution("poisson", {"lambda_": lambda_}).probability(q, lower_tail, log_p)


@public
def qpois(p: Values, lambda_: Values, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Quantiles of the Poisson distribution.

    Parameters
    ----------
    p
        The probabilities.
    lambda_
        The mean.
    lower_tail
        If False, probabilities are of a larger value.
    log_p
        Whether probabilities are logarithms.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `qpois`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.qpois(0.95, 3.5), 4)
    7.0
    """
    return Distribution("poisson", {"lambda_": lambda_}).quantile(p, lower_tail, log_p)
