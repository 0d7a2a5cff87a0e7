"""Leverage and influence. As in R, rows of zero weight have none, and are left out."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.hints import choice
from pystats.base.missing import floats_of
from pystats.model.model import Fitted
from pystats.models.linear.fit import Fit, as_fit
from pystats.models.linear.prediction import unscaled_variances
from pystats.printing.frames import NumberFrame


def leverages(fit: Fit) -> Floats:
    """Of the rows used. A row that fixes its own fitted value gets exactly 1."""
    hat = fit.working_weights * unscaled_variances(fit, fit.problem.matrix)
    return np.where(hat > 1 - 1e-9, 1.0, hat)


def deletion_sigmas(fit: Fit, hat: Floats) -> Floats:
    """The residual standard deviation with each row left out."""
    squares = fit.residual_values("deviance") ** 2
    with np.errstate(all="ignore"):
        sigmas: Floats = np.sqrt(
            (squares.sum() - np.where(hat < 1, squares / (1 - hat), 0)) / (fit.df_residual - 1)
        )
    return sigmas


def standardised(fit: Fit, hat: Floats, type: str = "deviance") -> Floats:
    with np.errstate(all="ignore"):
        return _finite(fit.residual_values(type) / np.sqrt(fit.dispersion * (1 - hat)))


def cook(fit: Fit, hat: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return _finite(standardised(fit, hat, "pearson") ** 2 * hat / (1 - hat) / fit.rank)


def _finite(values: Floats) -> Floats:
    return np.where(np.isinf(values), np.nan, values)


def _weighted_rows(fit: Fit, values: Floats, **labels: Any) -> "pd.Series[float]":
    series: pd.Series[float] = fit.by_row(values, **labels)
    weights = fit.problem.weights
    return series if weights is None or weights.all() else series[floats_of(fit.by_row(weights)) != 0]


@public
def hatvalues(fit: Fitted) -> "pd.Series[float]":
    """Each row's leverage: how unusual its predictors are.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.

    Returns
    -------
    Series
        A value from 0 to 1 for each row used.

    Notes
    -----
    In R: `hatvalues(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.hatvalues(fit).idxmax()
    'Maserati Bora'
    """
    model = as_fit(fit, "hatvalues")
    return _weighted_rows(model, leverages(model)).fillna(0.0)


@public
def rstandard(fit: Fitted, type: str = "deviance") -> "pd.Series[float]":
    """Residuals scaled to a variance of 1.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.
    type
        "deviance" or "pearson".

    Returns
    -------
    Series
        A value for each row used.

    Notes
    -----
    In R: `rstandard(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.rstandard(fit).head(3).round(3).tolist()
    [-1.015, -0.623, -0.985]
    """
    model = as_fit(fit, "rstandard")
    return _weighted_rows(
        model, standardised(model, leverages(model), choice("type", type, ("deviance", "pearson")))
    )


@public
def rstudent(fit: Fitted) -> "pd.Series[float]":
    """Each row's scaled residual, as it would be if the fit had left that row out.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.

    Returns
    -------
    Series
        A value for each row used. For a `glm` it is R's approximation.

    Notes
    -----
    In R: `rstudent(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.rstudent(fit).head(3).round(3).tolist()
    [-1.015, -0.617, -0.984]
    """
    model = as_fit(fit, "rstudent")
    hat, deviance = leverages(model), model.residual_values("deviance")
    with np.errstate(all="ignore"):
        values = np.sign(deviance) * np.sqrt(
            deviance**2 + hat * model.residual_values("pearson") ** 2 / (1 - hat)
        )
        if not model.family.has_fixed_dispersion:
            values /= deletion_sigmas(model, hat)
    return _weighted_rows(model, _finite(values))


@public
def cooks_distance(fit: Fitted) -> "pd.Series[float]":
    """How far the coefficients would move if each row were left out.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.

    Returns
    -------
    Series
        A value for each row used.

    Notes
    -----
    In R: `cooks.distance(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.cooks_distance(fit).idxmax()
    'Chrysler Imperial'
    """
    model = as_fit(fit, "cooks_distance")
    return _weighted_rows(model, cook(model, leverages(model)))


@public
def dfbetas(fit: Fitted) -> pd.DataFrame:
    """How far each coefficient would move, in standard errors, if each row were left out.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.

    Returns
    -------
    DataFrame
        A row for each row used, and a column for each coefficient.

    Notes
    -----
    In R: `dfbetas(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.dfbetas(ps.lm("mpg ~ wt", ps.data("mtcars")))["wt"].idxmax()
    'Chrysler Imperial'
    """
    model = as_fit(fit, "dfbetas")
    hat, root, estimable = leverages(model), model.solution.root, model.solution.estimable
    with np.errstate(all="ignore"):
        pulls = np.where(
            hat < 1, np.sqrt(model.working_weights) * model.residual_values("deviance") / (1 - hat), 0
        )
        pulls /= deletion_sigmas(model, hat)
    moves = model.problem.matrix.select(estimable).to_array() @ (root @ root.T / np.linalg.norm(root, axis=1))
    moves *= pulls[:, None]
    return NumberFrame(_weighted_rows(model, moves, columns=model.coefficients.index[estimable]))
