"""How much each row sways a fit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.hints import choice
from pystats.models.fit import Fit, as_fit
from pystats.models.prediction import unscaled_variances

# A row that fixes a coefficient alone has a leverage of 1, give or take this much rounding.
_ROUNDING = 1e-11


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where it would be infinite."""
    with np.errstate(all="ignore"):
        values = top / bottom
    return np.where(np.isinf(values), np.nan, values)


@dataclass(frozen=True, eq=False)
class Influence:
    """The measures of every row used, those of zero weight included."""

    fit: Fit

    @cached_property
    def hat(self) -> Floats:
        fit = self.fit
        if not fit.rank:
            return np.zeros(len(fit.problem.y))
        values = fit.working_weights * unscaled_variances(fit, fit.problem.matrix)
        return np.where(values > 1 - _ROUNDING, 1.0, values)

    @cached_property
    def deviance(self) -> Floats:
        return self.fit.residual_values("deviance")

    @cached_property
    def pearson(self) -> Floats:
        return self.fit.residual_values("pearson")

    @cached_property
    def sigma(self) -> Floats:
        """The residual standard deviation without each row."""
        squares = self.deviance**2
        share = np.divide(squares, 1 - self.hat, out=np.zeros(len(squares)), where=self.hat < 1)
        with np.errstate(all="ignore"):
            return np.sqrt((squares.sum() - share) / (self.fit.df_residual - 1))

    def standardised(self, residuals: Floats) -> Floats:
        return _ratio(residuals, np.sqrt(self.fit.dispersion * (1 - self.hat)))

    @property
    def studentised(self) -> Floats:
        squares = self.deviance**2 + _ratio(self.hat * self.pearson**2, 1 - self.hat)
        values: Floats = np.sign(self.deviance) * np.sqrt(squares)
        return values if self.fit.family.has_fixed_dispersion else _ratio(values, self.sigma)

    @property
    def cooks_distance(self) -> Floats:
        return _ratio(self.standardised(self.pearson) ** 2 * self.hat, (1 - self.hat) * self.fit.rank)

    def by_row(self, values: Floats) -> "pd.Series[float]":
        """Under the data's index and, as in R, without the rows of zero weight."""
        series: pd.Series[float] = self.fit.by_row(values)
        weights = self.fit.problem.weights
        if weights is None or weights.all():
            return series
        return series.loc[self.fit.by_row(weights).to_numpy() != 0]


def hatvalues(fit: Any) -> "pd.Series[float]":
    """Each row's leverage. As in R, a row excluded for a missing value has 0."""
    influence = Influence(as_fit(fit, "hatvalues"))
    return influence.by_row(influence.hat).fillna(0.0)


def rstandard(fit: Any, type: str | None = None) -> "pd.Series[float]":
    """Residuals scaled to unit variance: "deviance" or "pearson" for a glm, "sd.1" or "predictive" for an lm."""
    influence = Influence(as_fit(fit, "rstandard"))
    allowed = ("sd.1", "predictive") if influence.fit.is_lm else ("deviance", "pearson")
    kind = choice("type", allowed[0] if type is None else type, allowed)
    residuals = influence.deviance if kind == "deviance" else influence.pearson
    if kind == "predictive":
        return influence.by_row(_ratio(residuals, 1 - influence.hat))
    return influence.by_row(influence.standardised(residuals))


def rstudent(fit: Any) -> "pd.Series[float]":
    """Each residual scaled by a fit without its row."""
    influence = Influence(as_fit(fit, "rstudent"))
    return influence.by_row(influence.studentised)


def cooks_distance(fit: Any) -> "pd.Series[float]":
    """How far the coefficients would move without each row."""
    influence = Influence(as_fit(fit, "cooks_distance"))
    return influence.by_row(influence.cooks_distance)
