"""Inference for a `multinom`. As in nnet, intervals and tests of coefficients are Wald's."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from pystats.base.factors import level_label
from pystats.base.hints import choice
from pystats.base.printout import Printout
from pystats.errors import ArgumentError
from pystats.model.intervals import chosen_positions, interval_headings, open_bounds, tails_of
from pystats.model.model import as_model
from pystats.model.odds import odds_table
from pystats.models.multinom.fit import MultinomFit
from pystats.models.multinom.printout import describe_multinom
from pystats.models.multinom.separation import still_moving
from pystats.printing.frames import NumberFrame, headed
from pystats.printing.grids import printable
from pystats.stats.tails import chi_squared_tail, two_sided


@dataclass(frozen=True, eq=False, repr=False)
class MultinomSummary(Printout):
    fit: MultinomFit
    shows_ratios: bool

    @property
    def coefficients(self) -> Any:
        return self.fit.coefficients

    @property
    def standard_errors(self) -> Any:
        return self.fit.standard_errors

    @property
    def wald_ratios(self) -> Any:
        return self.coefficients / self.standard_errors

    def __str__(self) -> str:
        values = [self.coefficients, self.standard_errors, self.wald_ratios][: 3 if self.shows_ratios else 2]
        if self.fit.is_binary:
            table = pd.concat(values, axis=1, keys=["Values", "Std. Err.", "Value/SE"][: len(values)])
            return describe_multinom(self.fit, [("Coefficients", table)])
        headings = ["Coefficients", "Std. Errors", "Value/SE (Wald statistics)"]
        return describe_multinom(self.fit, list(zip(headings, values, strict=False)))


def _estimates(fit: MultinomFit) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """The coefficients and their errors, by class and term; with two classes, by term alone."""
    index = pd.MultiIndex.from_product([fit.classes[1:], fit.design.names], names=["class", "term"])
    labels = pd.Index(fit.design.names, dtype=object) if fit.is_binary else index
    return pd.Series(np.ravel(fit.coefficients), labels), pd.Series(np.ravel(fit.standard_errors), labels)


def wald_intervals(fit: MultinomFit, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    estimates, errors = _estimates(fit)
    bounds = estimates.to_numpy()[:, None] + np.outer(errors, special.ndtri(tails_of(level)))
    names = fit.design.names
    places = np.arange(len(bounds)).reshape(-1, len(names))[:, chosen_positions(names, parm)].ravel()
    return NumberFrame(bounds[places], index=estimates.index[places], columns=interval_headings(level))


def intervals(fit: MultinomFit, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    """Wald's, but for the estimates that separation makes infinite."""
    table = wald_intervals(fit, parm, level)
    if fit.training_choices is not None and fit.converged and (moving := still_moving(fit)).any():
        infinite = _estimates(fit)[0][moving]
        infinite = infinite[infinite.index.isin(table.index)]
        table.loc[infinite.index] = open_bounds(
            np.asarray(infinite, dtype=float), list(compress(fit.coefficient_names, moving))
        )
    return table


def odds_ratios(fit: MultinomFit, level: float = 0.95, method: str | None = None) -> pd.DataFrame:
    choice("method", method or "wald", ["wald"])
    is_intercept = np.tile(fit.design.assign == 0, len(fit.classes) - 1)
    heading = f"Odds ratios against {printable(level_label(fit.classes[0]))}, with Wald intervals\n\n"
    return odds_table(_estimates(fit)[0], intervals(fit, None, level), is_intercept, heading)


def tidy(
    fit: MultinomFit, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    estimates, errors = (values.to_numpy() for values in _estimates(fit))
    scale: Any = np.exp if exponentiate else np.asarray
    with np.errstate(all="ignore"):
        columns = {
            "y.level": [level_label(each) for each in fit.classes[1:] for _ in fit.design.names],
            "term": fit.design.names * (len(fit.classes) - 1),
            "estimate": scale(estimates),
            "std.error": errors,
            "statistic": estimates / errors,
            "p.value": two_sided(estimates / errors, np.inf),
        }
        if conf_int:
            columns["conf.low"], columns["conf.high"] = scale(intervals(fit, None, conf_level).to_numpy().T)
    return NumberFrame(columns)


def glance(fit: MultinomFit) -> pd.DataFrame:
    # broom counts the rows here, whatever their weights.
    return pd.DataFrame([{"edf": fit.edf, "deviance": fit.deviance, "AIC": fit.aic, "nobs": fit.shape.rows}])


def likelihood_ratios(*fits: Any, test: Any = None) -> pd.DataFrame:
    """The models from the smallest to the largest, each tested against the one before."""
    tested = test is not False and choice("test", test or "Chisq", ("Chisq", "LRT", "none")) != "none"
    models = [model for model in map(as_model, fits) if isinstance(model, MultinomFit)]
    if len(models) < max(len(fits), 2):
        raise ArgumentError(
            'anova of a multinom needs two or more of them, as in anova(update(fit, ". ~ . - x"), fit).'
        )
    if not all(np.array_equal(model.choices.counts(), models[0].choices.counts()) for model in models[1:]):
        raise ArgumentError(
            "The models were not all fitted to the same response, rows and weights. "
            "Drop the rows with a missing value first."
        )
    models.sort(key=lambda model: model.edf)
    cells = len(models[0].frame.rows) * (len(models[0].classes) - 1)
    table = pd.DataFrame(
        {
            "Model": [model.formula.partition("~")[2].strip() for model in models],
            "Resid. df": [cells - model.edf for model in models],
            "Resid. Dev": [model.deviance for model in models],
            "Test": ["", *(f"{place} vs {place + 1}" for place in range(1, len(models)))],
        },
        index=range(1, len(models) + 1),
    )
    table["Df"], table["LR stat."] = -table["Resid. df"].diff(), -table["Resid. Dev"].diff()
    if tested:
        table["Pr(Chi)"] = chi_squared_tail(table["LR stat."], table["Df"])
    response = models[0].design.terms.variable_labels[0]
    return headed(table, f"Likelihood ratio tests of Multinomial Models\n\nResponse: {response}\n", _plainly)


def _plainly(table: pd.DataFrame) -> str:
    return repr(NumberFrame(table))
