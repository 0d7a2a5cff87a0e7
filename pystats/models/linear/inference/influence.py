"""Leverage and influence. As in R, rows of zero weight have none, and are left out."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.hints import choice
from pystats.base.missing import floats_of
from pystats.models.linear.fit import Fit, as_fit
from pystats.models.linear.prediction import unscaled_variances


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


def _weighted_rows(fit: Fit, values: Floats) -> "pd.Series[float]":
    series: pd.Series[float] = fit.by_row(values)
    weights = fit.problem.weights
    return series if weights is None or weights.all() else series[floats_of(fit.by_row(weights)) != 0]


@public
def hatvalues(fit: Any) -> "pd.Series[float]":
    """Each row's leverage."""
    model = as_fit(fit, "hatvalues")
    return _weighted_rows(model, leverages(model)).fillna(0.0)


@public
def rstandard(fit: Any, type: str = "deviance") -> "pd.Series[float]":
    """Deviance or Pearson residuals, scaled to unit variance."""
    model = as_fit(fit, "rstandard")
    return _weighted_rows(
        model, standardised(model, leverages(model), choice("type", type, ("deviance", "pearson")))
    )


@public
def rstudent(fit: Any) -> "pd.Series[float]":
    """Residuals as they would be with each row left out; for a glm, R's one-step approximation."""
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
def cooks_distance(fit: Any) -> "pd.Series[float]":
    """How far leaving out each row would move the coefficients."""
    model = as_fit(fit, "cooks_distance")
    return _weighted_rows(model, cook(model, leverages(model)))
