"""R's `summary` of a `glm` or `lm`."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.numbers import format_number, format_numbers
from pystats.base.printout import Printout
from pystats.errors import warn
from pystats.inference.generic import generic
from pystats.models.describe import call_text, deleted_rows, four_digits, modelled_level
from pystats.models.fit import Fit, as_fit
from pystats.printing import coefficient_text, format_p_values, vector_text, zap_small


def coefficient_table(fit: Fit) -> pd.DataFrame:
    """Wald tests of every coefficient; an aliased one's row is NaN."""
    from scipy.special import ndtr, stdtr

    estimates, errors = fit.solution.coefficients, np.sqrt(fit.covariance.diagonal())
    with np.errstate(all="ignore"):
        ratios = estimates / errors
    known = fit.family.has_fixed_dispersion
    tail = ndtr(-np.abs(ratios)) if known else stdtr(fit.df_residual, -np.abs(ratios))
    letter = "z" if known else "t"
    return pd.DataFrame(
        np.column_stack([estimates, errors, ratios, 2 * tail]),
        index=fit.coefficients.index,
        columns=["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"],
    )


@dataclass(frozen=True, eq=False, repr=False)
class _Summary(Printout):
    fit: Fit

    @property
    def coefficients(self) -> pd.DataFrame:
        """As in R, without the aliased terms."""
        return coefficient_table(self.fit).loc[self.fit.solution.estimable]

    @property
    def aliased(self) -> "pd.Series[bool]":
        return self.fit.coefficients.isna()

    @property
    def df_residual(self) -> int:
        return self.fit.df_residual

    def _table(self) -> str:
        if not self.fit.design.names:
            return "No Coefficients"
        count = len(self.fit.design.names) - self.fit.rank
        note = f" ({count} not defined because of singularities)" if count else ""
        return f"Coefficients:{note}\n{coefficient_text(coefficient_table(self.fit))}"


class GlmSummary(_Summary):
    @property
    def dispersion(self) -> float:
        return self.fit.dispersion

    @property
    def deviance(self) -> float:
        return self.fit.deviance

    @property
    def null_deviance(self) -> float:
        return self.fit.null_deviance

    @property
    def df_null(self) -> int:
        return self.fit.df_null

    @property
    def aic(self) -> float:
        return self.fit.aic

    @property
    def iter(self) -> int:
        return self.fit.iter

    def __str__(self) -> str:
        fit = self.fit
        null, residual = format_numbers([fit.null_deviance, fit.deviance], 5)
        width = max(len(str(fit.df_null)), len(str(fit.df_residual)))
        dispersion = format_number(fit.dispersion).replace("NA", "NaN")
        aic = format_number(fit.aic, 5)
        return (
            f"\nCall:\n{call_text(fit)}\n\n{modelled_level(fit)}{self._table()}\n\n"
            f"(Dispersion parameter for {fit.family.family} family taken to be {dispersion})\n\n"
            f"    Null deviance: {null}  on {fit.df_null:{width}}  degrees of freedom\n"
            f"Residual deviance: {residual}  on {fit.df_residual:{width}}  degrees of freedom\n"
            f"{deleted_rows(fit)}AIC: {aic.replace('NA', 'NaN') if fit.family.has_likelihood else aic}\n\n"
            f"Number of Fisher Scoring iterations: {fit.iter}\n"
        )


class LmSummary(_Summary):
    @property
    def sigma(self) -> float:
        return math.sqrt(self.fit.dispersion)

    @property
    def _slopes(self) -> int:
        return self.fit.df_null - self.fit.df_residual

    @property
    def _explained(self) -> float:
        return max(self.fit.null_deviance - self.fit.deviance, 0.0)

    @property
    def r_squared(self) -> float:
        total = self._explained + self.fit.deviance
        return 0.0 if not self._slopes else self._explained / total if total else math.nan

    @property
    def adj_r_squared(self) -> float:
        if not self._slopes:
            return 0.0
        return 1 - (1 - self.r_squared) * self.fit.df_null / (self.df_residual or math.nan)

    @property
    def fstatistic(self) -> "pd.Series[float] | None":
        """`value`, `numdf` and `dendf`; None for a model with no slopes."""
        if not self._slopes:
            return None
        with np.errstate(all="ignore"):
            value = np.divide(self._explained / self._slopes, self.fit.dispersion)
        return pd.Series([value, self._slopes, self.df_residual], index=["value", "numdf", "dendf"])

    @property
    def p_value(self) -> float:
        """Of the F test."""
        from scipy.special import fdtrc

        test = self.fstatistic
        return math.nan if test is None else float(fdtrc(test["numdf"], test["dendf"], test["value"]))

    def _residuals(self) -> str:
        fit = self.fit
        if fit.training_frame is None:
            return ""
        values = fit.residual_values("pearson")
        if fit.df_residual > 5:
            quartiles = zap_small(np.quantile(values, [0, 0.25, 0.5, 0.75, 1]), 5)
            text = vector_text(["Min", "1Q", "Median", "3Q", "Max"], format_numbers(quartiles, 4))
        elif fit.df_residual:
            text = vector_text(fit.frame.index, format_numbers(values, 4))
        else:
            text = f"ALL {fit.rank} residuals are 0: no residual degrees of freedom!"
        return f"{'Weighted ' * bool(np.ptp(fit.problem.prior_weights))}Residuals:\n{text}\n\n"

    def __str__(self) -> str:
        fit = self.fit
        text = (
            f"\nCall:\n{call_text(fit)}\n\n{self._residuals()}{self._table()}\n\n"
            f"Residual standard error: {four_digits(self.sigma).replace('NA', 'NaN')} "
            f"on {fit.df_residual} degrees of freedom\n{deleted_rows(fit)}"
        )
        if (test := self.fstatistic) is None:
            return text
        plain, adjusted, value = (
            f"{figure:5.4g}".replace("nan", "NaN").replace("inf", "Inf")
            for figure in (self.r_squared, self.adj_r_squared, test["value"])
        )
        return (
            f"{text}Multiple R-squared:  {plain},\tAdjusted R-squared:  {adjusted} \n"
            f"F-statistic: {value} on {self._slopes} and {format_number(fit.df_residual)} DF,  "
            f"p-value: {format_p_values([self.p_value], 4)[0]}\n"
        )


def is_perfect(fit: Fit) -> bool:
    """Whether the residuals are only rounding noise."""
    mean = fit.counts.weighted_response / fit.counts.weight if fit.table else 0.0
    return fit.df_residual > 0 and fit.dispersion < 1e-30 * (mean**2 + fit.null_deviance / fit.df_null)


@generic
def summary(fit: Any) -> Any:
    """R's `summary`: `str()` is its printout, and `.coefficients` its table."""
    model = as_fit(fit, "summary")
    if not model.is_lm:
        return GlmSummary(model)
    if is_perfect(model):
        warn("essentially perfect fit: summary may be unreliable")
    return LmSummary(model)
