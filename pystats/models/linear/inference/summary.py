"""R's `summary` of a `glm` or `lm`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.numbers import format_number, format_numbers
from pystats.base.printout import Printout
from pystats.errors import ArgumentError, DataError, warn
from pystats.model.covariance import Covariance, with_covariance
from pystats.model.model import Fitted
from pystats.models.linear.fit import Fit, as_fit
from pystats.models.linear.printout import call_of, modelled_class, omitted_rows, significant
from pystats.printing.frames import NumberFrame, headed
from pystats.printing.p_values import format_p_values
from pystats.printing.tables import coefficient_table, named_numbers, zap_small
from pystats.stats.tails import f_tail, two_sided


def warn_if_perfect(fit: Fit, what: str) -> None:
    if fit.training_frame is not None and fit.dispersion < 1e-30 * np.mean(fit.mu**2):
        warn(f"essentially perfect fit: {what} unreliable")


def wald_tests(fit: Fit) -> pd.DataFrame:
    """A row for every coefficient, the aliased ones too."""
    estimates, errors = fit.solution.coefficients, np.sqrt(fit.covariance.diagonal())
    with np.errstate(all="ignore"):
        statistic = estimates / errors
    # With another covariance, lmtest takes every glm's statistic as normal.
    is_normal = fit.family.has_fixed_dispersion or not (fit.is_lm or fit.has_own_covariance)
    letter, df = ("z", np.inf) if is_normal else ("t", fit.df_residual)
    columns = [estimates, errors, statistic, two_sided(statistic, df)]
    headings = ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"]
    return NumberFrame(np.column_stack(columns), index=fit.coefficients.index, columns=headings)


def wald_statistic(fit: Fit, matrix: Floats, targets: Floats | float = 0.0) -> float:
    """For the hypothesis that the matrix times the estimable coefficients gives the targets."""
    known = fit.solution.estimable
    spread = matrix @ fit.covariance[np.ix_(known, known)] @ matrix.T
    with np.errstate(all="ignore"):
        scale = np.sqrt(spread.diagonal())
        gaps, correlation = (
            (matrix @ fit.solution.beta[known] - targets) / scale,
            spread / np.outer(scale, scale),
        )
    if not np.isfinite(correlation).all() or (
        len(gaps) and np.linalg.matrix_rank(correlation, 1e-13) < len(gaps)
    ):
        raise DataError(
            "These coefficients cannot be tested together: their covariance is singular, as with too few clusters."
        )
    return float(gaps @ np.linalg.solve(correlation, gaps))


@public
def coeftest(fit: Fitted, vcov: Covariance = None, df: float | None = None) -> pd.DataFrame:
    """Test each coefficient, with robust standard errors if you wish.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.
    vcov
        A covariance matrix, a function such as `vcov_hc`, a type such as "HC3", or clusters such as "~
        school".
    df
        The degrees of freedom of t tests. By default an `lm` has its own, and a `glm` gets z tests.

    Returns
    -------
    DataFrame
        Estimates, errors, statistics and p-values.

    Notes
    -----
    In R: `lmtest::coeftest(fit, vcov = vcovHC)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt", ps.data("mtcars"))
    >>> ps.coeftest(fit, vcov=ps.vcov_hc)["Std. Error"].round(3).tolist()
    [2.427, 0.738]
    """
    model = as_fit(with_covariance(fit, vcov), "coeftest")
    df = (model.df_residual if model.is_lm else np.inf) if df is None else df
    if not isinstance(df, int | float) or np.isnan(df):
        raise ArgumentError(f"df must be a number, not {df!r}.")
    letter, df = ("t", df) if 0 < df < np.inf else ("z", np.inf)
    table = wald_tests(model).iloc[:, :3].set_axis(["Estimate", "Std. Error", f"{letter} value"], axis=1)
    table = table.assign(**{f"Pr(>|{letter}|)": two_sided(table.iloc[:, 2].to_numpy(), df)})
    return headed(
        table if vcov is None else table[model.solution.estimable],
        f"\n{letter} test of coefficients:\n\n",
        _tests_layout,
    )


def _tests_layout(table: pd.DataFrame) -> str:
    return coefficient_table(table, 5) + "\n"


@dataclass(frozen=True, eq=False, repr=False)
class _Summary(Printout):
    fit: Fit

    @property
    def coefficients(self) -> pd.DataFrame:
        """As in R, without the aliased terms."""
        return wald_tests(self.fit)[self.fit.solution.estimable]

    @property
    def aliased(self) -> "pd.Series[bool]":
        return self.fit.coefficients.isna()

    @property
    def df_residual(self) -> int:
        return self.fit.df_residual

    def _coefficient_lines(self) -> str:
        if not len(self.fit.design.names):
            return "No Coefficients\n"
        aliased = len(self.fit.design.names) - self.fit.rank
        note = f" ({aliased} not defined because of singularities)" if aliased else ""
        note += "" if self.fit.has_own_covariance else " (errors and tests from the covariance given)"
        return f"Coefficients:{note}\n{coefficient_table(wald_tests(self.fit))}\n"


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
    def aic(self) -> float:
        return self.fit.aic

    def __str__(self) -> str:
        fit = self.fit
        null, residual = (
            text.replace(" NA", "NaN") for text in format_numbers([fit.null_deviance, fit.deviance], 5)
        )
        aic = format_number(fit.aic, 5)
        dispersion = _or_nan(format_number(fit.dispersion))
        width = len(str(max(fit.df_null, fit.df_residual)))
        return (
            f"\nCall:\n{call_of(fit)}\n\n{modelled_class(fit)}{self._coefficient_lines()}\n"
            f"(Dispersion parameter for {fit.family.family} family taken to be {dispersion})\n\n"
            f"    Null deviance: {null}  on {fit.df_null:{width}}  degrees of freedom\n"
            f"Residual deviance: {residual}  on {fit.df_residual:{width}}  degrees of freedom\n"
            f"{omitted_rows(fit)}AIC: {_or_nan(aic) if fit.family.has_likelihood else aic}\n\n"
            f"Number of Fisher Scoring iterations: {fit.iter}\n"
        )


def _or_nan(text: str) -> str:
    """A figure that cannot be computed is NaN in R; NA marks one that does not exist."""
    return text.replace("NA", "NaN").replace("nan", "NaN")


class LmSummary(_Summary):
    @property
    def sigma(self) -> float:
        return float(np.sqrt(self.fit.dispersion))

    @property
    def _model_df(self) -> int:
        return self.fit.rank - self.fit.design.terms.intercept

    @cached_property
    def _explained(self) -> float:
        """The sum of squares of the fitted values, less any offset, round their mean if there is an intercept."""
        solution = self.fit.solution
        effects = solution.triangle @ solution.beta[solution.estimable]
        return float((effects[self.fit.design.terms.intercept :] ** 2).sum())

    @property
    def r_squared(self) -> float:
        total = self._explained + self.fit.deviance
        return self._explained / total if total else np.nan if self._model_df else 0.0

    @property
    def adj_r_squared(self) -> float:
        if not self._model_df:
            return 0.0
        return 1 - (1 - self.r_squared) * self.fit.df_null / self.df_residual if self.df_residual else np.nan

    @property
    def fstatistic(self) -> "pd.Series[float] | None":
        """None for a model with no terms."""
        if not self._model_df:
            return None
        with np.errstate(all="ignore"):
            value = np.float64(self._explained) / self._model_df / self.fit.dispersion
        if not self.fit.has_own_covariance:
            try:
                value = (
                    np.float64(wald_statistic(self.fit, np.eye(self.fit.rank)[-self._model_df :]))
                    / self._model_df
                )
            except DataError:  # There are more slopes than clusters.
                value = np.float64(np.nan)
        return pd.Series({"value": value, "numdf": self._model_df, "dendf": self.df_residual})

    @property
    def p_value(self) -> float:
        return np.nan if self.fstatistic is None else float(f_tail(*self.fstatistic))

    def _residual_lines(self) -> str:
        fit = self.fit
        if fit.training_frame is None:
            return ""
        values, weights = fit.residual_values("pearson"), fit.problem.weights
        title = "Weighted Residuals:" if weights is not None and np.ptp(weights) else "Residuals:"
        if fit.df_residual > 5:
            quartiles = zap_small(np.quantile(values, [0, 0.25, 0.5, 0.75, 1]), 5)
            body = named_numbers(pd.Series(quartiles, index=["Min", "1Q", "Median", "3Q", "Max"]), 4)
        elif fit.df_residual:
            index = fit.frame.index
            body = named_numbers(pd.Series(values, index=index + 1 if index.dtype.kind == "i" else index), 4)
        else:
            body = f"ALL {fit.rank} residuals are 0: no residual degrees of freedom!"
        return f"{title}\n{body}\n\n"

    def __str__(self) -> str:
        fit = self.fit
        text = (
            f"\nCall:\n{call_of(fit)}\n\n{self._residual_lines()}{self._coefficient_lines()}\n"
            f"Residual standard error: {_or_nan(significant(self.sigma))} on {fit.df_residual} degrees of freedom\n"
            f"{omitted_rows(fit)}"
        )
        if self.fstatistic is None:
            return text
        figures = (self.r_squared, self.adj_r_squared, self.fstatistic["value"])
        r_squared, adjusted, f = (_or_nan(f"{value:5.4g}").replace("inf", "Inf") for value in figures)
        return (
            f"{text}Multiple R-squared:  {r_squared},\tAdjusted R-squared:  {adjusted} \n"
            f"F-statistic: {f} on {self._model_df} and {fit.df_residual} DF,  "
            f"p-value: {format_p_values([self.p_value], 4)[0]}\n"
        )
