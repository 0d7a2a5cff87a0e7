"""Inference for a `multinom`. As in nnet, intervals and tests of coefficients are Wald's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.factors import level_label
from pystats.base.hints import choice, listing, nearest
from pystats.base.numbers import format_numbers
from pystats.base.printout import Printout
from pystats.errors import ArgumentError
from pystats.models.model import as_model
from pystats.models.multinom_fit import Multinom
from pystats.models.multinom_printout import describe_multinom


@dataclass(frozen=True, eq=False, repr=False)
class MultinomSummary(Printout):
    fit: Multinom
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
        values = [self.coefficients, self.standard_errors, *[self.wald_ratios] * self.shows_ratios]
        if self.fit.is_binary:
            table = pd.concat(values, axis=1, keys=["Values", "Std. Err.", "Value/SE"][: len(values)])
            return describe_multinom(self.fit, [("Coefficients", table)])
        headings = ["Coefficients", "Std. Errors", "Value/SE (Wald statistics)"]
        return describe_multinom(self.fit, list(zip(headings, values, strict=False)))


def summarise(fit: Multinom, wald_ratios: bool = False) -> MultinomSummary:
    return MultinomSummary(fit, wald_ratios)


def _estimates(fit: Multinom) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """The coefficients and their errors, by class and term; with two classes, by term alone."""
    index = pd.MultiIndex.from_product([fit.classes[1:], fit.design.names], names=["class", "term"])
    labels = pd.Index(fit.design.names, dtype=object) if fit.is_binary else index
    return pd.Series(np.ravel(fit.coefficients), labels), pd.Series(np.ravel(fit.standard_errors), labels)


def wald_intervals(fit: Multinom, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    from scipy.special import ndtri

    if not isinstance(level, float) or not 0 < level < 1:
        raise ArgumentError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    estimates, errors = _estimates(fit)
    tails = np.array([1 - level, 1 + level]) / 2
    headings = [f"{text.strip()} %" for text in format_numbers(100 * tails, 3)]
    table = pd.DataFrame(
        {name: estimates + ndtri(p) * errors for name, p in zip(headings, tails, strict=True)}
    )
    if parm is None:
        return table
    names, wanted = fit.design.names, [parm] if isinstance(parm, str) or np.ndim(parm) == 0 else list(parm)
    if unknown := [name for name in wanted if name not in names]:
        hint = nearest(unknown[0], names) or f" Its terms are {listing(names)}."
        raise ArgumentError(f"The model has no coefficient {listing(unknown)}.{hint}")
    places = np.arange(len(table)).reshape(-1, len(names))[:, [names.index(name) for name in wanted]]
    return table.iloc[places.ravel()]


def ratios_of_odds(fit: Multinom, level: float = 0.95) -> pd.DataFrame:
    """Of each class against the first."""
    ratios = np.exp(_estimates(fit)[0])
    with np.errstate(over="ignore"):
        bounds: Any = np.exp(wald_intervals(fit, None, level))
    return pd.DataFrame({"odds ratio": ratios, **bounds, "% change": 100 * (ratios - 1)})


def tidied(
    fit: Multinom, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    from scipy.special import ndtr

    estimates, errors = (values.to_numpy() for values in _estimates(fit))
    scale: Any = np.exp if exponentiate else np.asarray
    with np.errstate(all="ignore"):
        columns = {
            "y.level": [level_label(each) for each in fit.classes[1:] for _ in fit.design.names],
            "term": fit.design.names * (len(fit.classes) - 1),
            "estimate": scale(estimates),
            "std.error": errors,
            "statistic": estimates / errors,
            "p.value": 2 * ndtr(-np.abs(estimates / errors)),
        }
        if conf_int:
            columns["conf.low"], columns["conf.high"] = scale(
                wald_intervals(fit, None, conf_level).to_numpy().T
            )
    return pd.DataFrame(columns)


def glanced(fit: Multinom) -> pd.DataFrame:
    # broom counts the rows here, whatever their weights.
    return pd.DataFrame(
        [{"edf": fit.edf, "deviance": fit.deviance, "AIC": fit.aic, "nobs": len(fit.frame.rows)}]
    )


def likelihood_ratios(*fits: Any, test: str | None = None) -> pd.DataFrame:
    """The models from the smallest to the largest, each tested against the one before."""
    from scipy.special import chdtrc

    tested = choice("test", test or "Chisq", ("Chisq", "LRT", "none")) != "none"
    models = [model for model in map(as_model, fits) if isinstance(model, Multinom)]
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
        table["Pr(Chi)"] = chdtrc(table["Df"].where(table["Df"] > 0), table["LR stat."].clip(lower=0))
    return table
