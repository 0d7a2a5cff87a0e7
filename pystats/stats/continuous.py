"""The normal, t, chi-squared, F and logistic distributions."""

from typing import Any

import pandas as pd

from pystats.base.arguments import public
from pystats.base.inputs import Values
from pystats.stats.distribution import Distribution


def _maybe_noncentral(central: str, noncentral: str, ncp: Any, **parameters: Any) -> Distribution:
    if ncp is None or (isinstance(ncp, int | float) and ncp == 0):
        return Distribution(central, parameters)
    return Distribution(noncentral, {**parameters, "ncp": ncp})


@public
def dnorm(x: Values, mean: Values = 0, sd: Values = 1, log: bool = False) -> Any:
    """The density of the normal distribution.

    Parameters
    ----------
    x
        The values.
    mean, sd
        The mean and the standard deviation.
    log
        Whether to give the logarithm.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `dnorm`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.dnorm(1.96), 4)
    0.0584
    """
    return Distribution("norm", {"mean": mean, "sd": sd}).density(x, log)


@public
def pnorm(q: Values, mean: Values = 0, sd: Values = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The probability of a value up to `q` under the normal distribution.

    Parameters
    ----------
    q
        The values.
    mean, sd
        The mean and the standard deviation.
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
    In R: `pnorm`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.pnorm(1.96), 4)
    0.975
    """
    return Distribution("norm", {"mean": mean, "sd": sd}).probability(q, lower_tail, log_p)


@public
def qnorm(p: Values, mean: Values = 0, sd: Values = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Quantiles of the normal distribution.

    Parameters
    ----------
    p
        The probabilities.
    mean, sd
        The mean and the standard deviation.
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
    In R: `qnorm`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.qnorm(0.95), 4)
    1.6449
    """
    return Distribution("norm", {"mean": mean, "sd": sd}).quantile(p, lower_tail, log_p)


@public
def dt(x: Values, df: Values, ncp: Values | None = None, log: bool = False) -> Any:
    """The density of the Student's t distribution.

    Parameters
    ----------
    x
        The values.
    df
        The degrees of freedom.
    ncp
        The non-centrality, if any.
    log
        Whether to give the logarithm.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `dt`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.dt(2.0, df=10), 4)
    0.0611
    """
    return _maybe_noncentral("t", "nct", ncp, df=df).density(x, log)


@public
def pt(q: Values, df: Values, ncp: Values | None = None, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The probability of a value up to `q` under the Student's t distribution.

    Parameters
    ----------
    q
        The values.
    df
        The degrees of freedom.
    ncp
        The non-centrality, if any.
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
    In R: `pt`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.pt(2.0, df=10), 4)
    0.9633
    """
    return _maybe_noncentral("t", "nct", ncp, df=df).probability(q, lower_tail, log_p)


@public
def qt(p: Values, df: Values, ncp: Values | None = None, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Quantiles of the Student's t distribution.

    Parameters
    ----------
    p
        The probabilities.
    df
        The degrees of freedom.
    ncp
        The non-centrality, if any.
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
    In R: `qt`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.qt(0.95, df=10), 4)
    1.8125
    """
    return _maybe_noncentral("t", "nct", ncp, df=df).quantile(p, lower_tail, log_p)


@public
def dchisq(x: Values, df: Values, ncp: Values | None = None, log: bool = False) -> Any:
    """The density of the chi-squared distribution.

    Parameters
    ----------
    x
        The values.
    df
        The degrees of freedom.
    ncp
        The non-centrality, if any.
    log
        Whether to give the logarithm.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `dchisq`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.dchisq(3.84, df=1), 4)
    0.0298
    """
    return _maybe_noncentral("chi2", "ncx2", ncp, df=df).density(x, log)


@public
def pchisq(
    q: Values, df: Values, ncp: Values | None = None, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The probability of a value up to `q` under the chi-squared distribution.

    Parameters
    ----------
    q
        The values.
    df
        The degrees of freedom.
    ncp
        The non-centrality, if any.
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
    In R: `pchisq`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.pchisq(3.84, df=1), 4)
    0.95
    """
    return _maybe_noncentral("chi2", "ncx2", ncp, df=df).probability(q, lower_tail, log_p)


@public
def qchisq(
    p: Values, df: Values, ncp: Values | None = None, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """Quantiles of the chi-squared distribution.

    Parameters
    ----------
    p
        The probabilities.
    df
        The degrees of freedom.
    ncp
        The non-centrality, if any.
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
    In R: `qchisq`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.qchisq(0.95, df=1), 4)
    3.8415
    """
    return _maybe_noncentral("chi2", "ncx2", ncp, df=df).quantile(p, lower_tail, log_p)


@public
def df(x: Values, df1: Values, df2: Values, ncp: Values | None = None, log: bool = False) -> Any:
    """The density of the F distribution.

    Parameters
    ----------
    x
        The values.
    df1, df2
        The degrees of freedom.
    ncp
        The non-centrality, if any.
    log
        Whether to give the logarithm.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `df`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.df(4.0, 2, 20), 4)
    0.0247
    """
    return _maybe_noncentral("f", "ncf", ncp, df1=df1, df2=df2).density(x, log)


@public
def pf(
    q: Values,
    df1: Values,
    df2: Values,
    ncp: Values | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Any:
    """The probability of a value up to `q` under the F distribution.

    Parameters
    ----------
    q
        The values.
    df1, df2
        The degrees of freedom.
    ncp
        The non-centrality, if any.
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
    In R: `pf`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.pf(4.0, 2, 20), 4)
    0.9654
    """
    return _maybe_noncentral("f", "ncf", ncp, df1=df1, df2=df2).probability(q, lower_tail, log_p)


@public
def qf(
    p: Values,
    df1: Values,
    df2: Values,
    ncp: Values | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Any:
    """Quantiles of the F distribution.

    Parameters
    ----------
    p
        The probabilities.
    df1, df2
        The degrees of freedom.
    ncp
        The non-centrality, if any.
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
    In R: `qf`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.qf(0.95, 2, 20), 4)
    3.4928
    """
    return _maybe_noncentral("f", "ncf", ncp, df1=df1, df2=df2).quantile(p, lower_tail, log_p)


@public
def dlogis(x: Values, location: Values = 0, scale: Values = 1, log: bool = False) -> Any:
    """The density of the logistic distribution.

    Parameters
    ----------
    x
        The values.
    location, scale
        The centre and the spread.
    log
        Whether to give the logarithm.

    Returns
    -------
    float, array or Series
        One value for each given, under any index that they had.

    Notes
    -----
    In R: `dlogis`.

    Examples
    --------
    >>> import pystats as ps
    >>> round(ps.dlogis(0.0), 4)
    0.25
    """
    return Distribution("logistic", {"location": location, "scale": scale}).density(x, log)


@public
def plogis(
    q: Values | pd.DataFrame,
    location: Values = 0,
    scale: Values = 1,
    lower_tail: bool = True,
    log_p: bool = False,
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
    log_p
        Whether to give its logarithm.

    Returns
    -------
    float, array, Series or DataFrame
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
    return Distribution("logistic", {"location": location, "scale": scale}).probability(q, lower_tail, log_p)


@public
def qlogis(
    p: Values | pd.DataFrame,
    location: Values = 0,
    scale: Values = 1,
    lower_tail: bool = True,
    log_p: bool = False,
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
    log_p
        Whether `p` is a logarithm.

    Returns
    -------
    float, array, Series or DataFrame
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
    return Distribution("logistic", {"location": location, "scale": scale}).quantile(p, lower_tail, log_p)
