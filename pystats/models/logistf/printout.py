"""logistf's printouts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.numbers import format_number, format_numbers
from pystats.base.printout import Printout
from pystats.errors import ArgumentError
from pystats.model.model import as_model
from pystats.model.scope import require_in_model, term_sets
from pystats.models.linear.inference.summary import wald_statistic
from pystats.printing.calls import call_text
from pystats.printing.frames import NumberFrame, headed
from pystats.printing.grids import matrix_lines
from pystats.printing.tables import named_numbers, number_matrix
from pystats.stats.tails import chi_squared_tail


def _model_test(fit: Any) -> str:
    statistic = max(2 * (fit.penalised - fit.null_penalised), 0)
    p = format_number(_as_in_r(statistic, fit.df))
    note = (
        "" if fit.design.terms.intercept else "\n(R's test leaves out the first coefficient, and so differs.)"
    )
    return f"Likelihood ratio test={format_number(statistic)} on {fit.df} df, p={p}, n={format_number(fit.n)}{note}"


def _as_in_r(statistic: Any, df: int) -> Any:
    """logistf subtracts from 1, and so prints 0 for a p-value under 1e-16."""
    return 1 - (1 - chi_squared_tail(statistic, df))


def describe_logistf(fit: Any) -> str:
    method = "Profile Likelihood" if fit.request.settings.pl else "Wald"
    return (
        f"{call_text('logistf', fit.request.r_arguments())}\nModel fitted by Penalized ML\n"
        f"Confidence intervals and p-values by {method} \n\n"
        f"Coefficients:\n{named_numbers(fit.coefficients)}\n\n{_model_test(fit)}\n"
    )


@dataclass(frozen=True, eq=False, repr=False)
class LogistfSummary(Printout):
    fit: Any

    @property
    def coefficients(self) -> pd.DataFrame:
        fit, settings = self.fit, self.fit.request.settings
        level, statistic = 1 - settings.alpha, fit.chi_squared()
        columns = {"coef": fit.coefficients, "se(coef)": np.sqrt(fit.linear.covariance.diagonal())}
        columns |= zip(
            [f"lower {level:.6g}", f"upper {level:.6g}"], fit.confint(None, level).to_numpy().T, strict=True
        )
        return NumberFrame(
            columns | {"Chisq": statistic, "p": chi_squared_tail(statistic, 1), "method": 1 + settings.pl}
        )

    def __str__(self) -> str:
        fit, table = self.fit, self.coefficients
        table = table.assign(p=_as_in_r(table["Chisq"], 1))
        every = np.eye(len(table))
        wald, in_r = (wald_statistic(fit.linear, rows) for rows in (every[len(table) - fit.df :], every))
        text = (
            f"{call_text('logistf', fit.request.r_arguments())}\n\nModel fitted by Penalized ML\n"
            f"Coefficients:\n{number_matrix(table)}\n\nMethod: 1-Wald, 2-Profile penalized log-likelihood, 3-None\n\n"
            f"{_model_test(fit)}\nWald test = {format_number(wald)} on {fit.df} df, "
            f"p = {format_number(_as_in_r(wald, fit.df))}"
        )
        note = f"\n(R's Wald test also counts the intercept, and gives {format_number(in_r)}.)"
        return text + (note if fit.design.terms.intercept else "")


def comparison(fit: Any, *others: Any, test: Any = None) -> pd.DataFrame:
    """As in logistf, the smaller model is the larger one with some coefficients held at zero."""
    models: list[Any] = [fit, *map(as_model, others)]
    if len(models) != 2 or models[1].request.kind != "logistf" or test is not None:
        raise ArgumentError("anova of a logistf takes one more logistf, and no test.")
    large, small = sorted(models, key=lambda model: -model.df)
    if not np.array_equal(large.observed, small.observed):
        raise ArgumentError("The models were not fitted to the same rows of the same response.")
    require_in_model(
        kept := term_sets(small.design.terms), present := term_sets(large.design.terms), "The smaller model"
    )
    dropped = np.isin(large.design.assign, [place for place, key in enumerate(present, 1) if key not in kept])
    if not dropped.any():
        raise ArgumentError("The models have the same terms.")
    statistic, df = large.statistic_without(dropped), int(dropped.sum())
    whole = 2 * (large.penalised - large.null_penalised)
    columns = {"Formula": [large.formula, small.formula], "ChiSquared": [whole, whole - statistic]}
    tested = {
        "Chisq": [np.nan, statistic],
        "df": [np.nan, df],
        "P": [np.nan, float(chi_squared_tail(statistic, df))],
    }
    return headed(
        pd.DataFrame(columns | tested, index=[1, 2]), "Comparison of logistf models:\n", _comparison_layout
    )


def _comparison_layout(table: pd.DataFrame) -> str:
    cells = [list(table["Formula"]), [f"{text} " for text in format_numbers(table["ChiSquared"])]]
    statistic, df, p = map(format_number, table.iloc[1, 2:])
    grid = matrix_lines(cells, ["1", "2"], ["Formula", "ChiSquared "])
    return "\n".join([*grid, "", "Method:  nested ", f"Chi-Squared:  {statistic}   df= {df}   P= {p} "])
