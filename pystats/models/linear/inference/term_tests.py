"""car's `Anova` of a `glm` or `lm`."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools
from pystats.base.hints import choice, listing
from pystats.errors import ArgumentError, warn
from pystats.model.term_tests import Pairs, gains, heading_of, likelihood_ratio_table, nested_columns
from pystats.models.linear.fit import Fit
from pystats.models.linear.inference.refits import refitter_of
from pystats.models.linear.inference.summary import wald_statistic
from pystats.printing.frames import headed
from pystats.stats.tails import chi_squared_tail, f_tail


def term_tests(fit: Fit, type: int, test_statistic: str | None) -> pd.DataFrame:
    tests = ["F"] if fit.is_lm else ["LR", "Wald", "F"] if fit.has_own_covariance else ["Wald"]
    test = choice("test_statistic", test_statistic or tests[0], tests)
    is_wald = test == "Wald" or not fit.has_own_covariance
    if not fit.design.terms.labels and (fit.is_lm or is_wald):
        warn("the model contains only an intercept: Type III test substituted")
        type = 3
    if len(aliased := fit.coefficients.index[~fit.solution.estimable]) and (
        is_wald or (fit.is_lm and type == 3)
    ):
        raise ArgumentError(
            f"There are aliased coefficients in the model: {listing(aliased)}. Leave them out."
        )
    if fit.df_residual < 1 and (test == "F" or not fit.family.has_fixed_dispersion):
        raise ArgumentError("The model has no residual degrees of freedom, so its terms cannot be tested.")
    pairs = nested_columns(fit.design, type, with_intercept=type == 3 and (fit.is_lm or is_wald))
    if is_wald:
        return _wald_table(fit, type, pairs)
    refitter = refitter_of(fit)

    def refit(columns: Bools) -> tuple[float, int]:
        return (fit.deviance, fit.rank) if columns.all() else refitter.deviance(columns)

    if test == "LR":
        return likelihood_ratio_table(fit, type, pairs, refit, fit.dispersion)
    falls, df = gains(pairs, refit)
    left = float(np.square(fit.residual_values("pearson")).sum())
    f = falls / df / (left / fit.df_residual)
    # R's heading has the "s" in just this one case.
    name = "F values" if type == 3 and not fit.is_lm else "F value"
    table = _with_residuals(
        fit, {"Sum Sq": falls, "Df": df, name: f, "Pr(>F)": f_tail(f, df, fit.df_residual)}, pairs
    )
    table.iloc[-1, 0] = left
    note = "Error estimate based on Pearson residuals \n\n"
    return headed(table, heading_of(fit, type, "Anova Table") if fit.is_lm else heading_of(fit, type) + note)


def _with_residuals(fit: Fit, columns: dict[str, Any], pairs: Pairs) -> pd.DataFrame:
    last = pd.DataFrame({"Df": [float(fit.df_residual)]}, ["Residuals"])
    return pd.concat([pd.DataFrame(columns, index=list(pairs)), last])


def _wald_table(fit: Fit, type: int, pairs: Pairs) -> pd.DataFrame:
    """A term's statistic is what it adds to that of the columns set aside."""
    statistics, df = gains(
        pairs, lambda columns: (wald_statistic(fit, np.eye(fit.rank)[~columns]), int(columns.sum()))
    )
    if fit.is_lm:
        f = statistics / df
        table = _with_residuals(fit, {"Df": df, "F": f, "Pr(>F)": f_tail(f, df, fit.df_residual)}, pairs)
    else:
        table = pd.DataFrame(
            {"Df": df, "Chisq": statistics, "Pr(>Chisq)": chi_squared_tail(statistics, df)}, list(pairs)
        )
    return headed(table, heading_of(fit, type))
