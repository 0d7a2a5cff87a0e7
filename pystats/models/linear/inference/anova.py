"""R's `anova`: the terms of one model in turn, or several models against each other."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.hints import choice
from pystats.base.progress import progress
from pystats.errors import ArgumentError, warn
from pystats.model.comparable import check_comparable, numbered_formulas
from pystats.models.linear.fit import Fit, as_fit
from pystats.models.linear.inference.refits import Refitter, refitter_of, score_statistic
from pystats.models.linear.inference.summary import warn_if_perfect
from pystats.printing.frames import headed
from pystats.stats.tails import chi_squared_tail, f_tail

_TESTS = ("Chisq", "LRT", "Rao", "F", "Cp")


def anova(fit: Fit, *others: Any, test: Any = None) -> pd.DataFrame:
    fits = [as_fit(each, "anova") for each in (fit, *others)]
    if len({each.is_lm for each in fits}) > 1:
        raise ArgumentError("anova cannot compare an lm with a glm. Fit both with glm.")
    if test is None:
        test = "Chisq" if fits[0].family.has_fixed_dispersion else "F"
    if test is not False:
        test = choice("test", test, ("Chisq", "LRT", "F", "Cp") if fits[0].is_lm else _TESTS)
    if others:
        return _between_models(fits, test)
    if fits[0].is_lm and test != "F":
        raise ArgumentError("The anova of one lm always gives F tests. Leave test out.")
    return _variance(fits[0]) if fits[0].is_lm else _sequential(fits[0], test)


def _falls(values: Any) -> Floats:
    return np.append(np.nan, -np.diff(values))


def _variance(fit: Fit) -> pd.DataFrame:
    warn_if_perfect(fit, "ANOVA F-tests on it are")
    solution, labels = fit.solution, fit.design.terms.labels
    terms = fit.design.assign[solution.estimable]
    effects = solution.triangle @ solution.beta[solution.estimable]
    present = np.unique(terms[terms > 0])
    df = np.append(np.bincount(terms, minlength=1)[present], fit.df_residual)
    squares = np.append(np.bincount(terms, effects**2, minlength=1)[present], fit.deviance)
    with np.errstate(all="ignore"):
        means = squares / df
        f = np.append(means[:-1] / fit.dispersion, np.nan)
    columns = {
        "Df": df,
        "Sum Sq": squares,
        "Mean Sq": means,
        "F value": f,
        "Pr(>F)": f_tail(f, df, fit.df_residual),
    }
    table = pd.DataFrame(columns, index=[*(labels[term - 1] for term in present), "Residuals"])
    return headed(table, f"Analysis of Variance Table\n\nResponse: {fit.design.terms.variable_labels[0]}\n")


def _sequential(fit: Fit, test: Any) -> pd.DataFrame:
    terms, assign = fit.design.terms, fit.design.assign
    refitter = refitter_of(fit)
    inner = range(1, len(terms.labels))
    found = [refitter.deviance(assign <= last) for last in progress(inner, "Refitting", len(inner))]
    found += [(fit.deviance, fit.rank)] * bool(terms.labels)
    deviances = np.array([fit.null_deviance, *(deviance for deviance, _ in found)])
    df = np.array([fit.df_null, *(fit.nobs - rank for _, rank in found)])
    columns = {
        "Df": _falls(df),
        "Deviance": np.maximum(_falls(deviances), 0),
        "Resid. Df": df,
        "Resid. Dev": deviances,
    }
    if test == "Rao":
        added = range(len(terms.labels))
        scores = (
            refitter.score_statistic(assign <= last, assign <= last + 1, terms.intercept) for last in added
        )
        columns["Rao"] = np.array([np.nan, *scores])
    columns |= _test_columns(test, fit, columns["Df"], columns.get("Rao", columns["Deviance"]), df, deviances)
    heading = (
        f"Analysis of Deviance Table\n\nModel: {fit.family.family}, link: {fit.family.link}\n\n"
        f"Response: {terms.variable_labels[0]}\n\nTerms added sequentially (first to last)\n\n\n"
    )
    return headed(pd.DataFrame(columns, index=["NULL", *terms.labels]), heading)


def _between_models(fits: Sequence[Fit], test: Any) -> pd.DataFrame:
    _check_comparable(fits)
    df, deviances = np.array([fit.df_residual for fit in fits]), np.array([fit.deviance for fit in fits])
    is_lm = fits[0].is_lm
    headings = (
        ["Res.Df", "RSS", "Df", "Sum of Sq"] if is_lm else ["Resid. Df", "Resid. Dev", "Df", "Deviance"]
    )
    columns = dict(zip(headings, [df, deviances, _falls(df), _falls(deviances)], strict=True))
    if test == "Rao":
        columns["Rao"] = np.array([np.nan, *(_score(*pair) for pair in pairwise(fits))])
    largest = fits[int(np.argmin(df))]
    columns |= _test_columns(test, largest, _falls(df), columns.get("Rao", _falls(deviances)), df, deviances)
    table = pd.DataFrame(columns, index=pd.RangeIndex(1, len(fits) + 1))
    return headed(
        table, f"Analysis of {'Variance' if is_lm else 'Deviance'} Table\n\n{numbered_formulas(fits)}"
    )


def _check_comparable(fits: Sequence[Fit]) -> None:
    if len(responses := {fit.design.terms.variable_labels[0] for fit in fits}) > 1:
        raise ArgumentError(f"The models have different responses: {', '.join(sorted(responses))}.")
    check_comparable(fits)


def _score(before: Fit, after: Fit) -> float:
    grows = after.df_residual <= before.df_residual
    smaller, larger = (before, after) if grows else (after, before)
    solution = Refitter(smaller.problem, smaller.control).solve(np.ones(smaller.problem.shape[1], dtype=bool))
    return (1 if grows else -1) * score_statistic(
        smaller.problem, larger.problem, solution, smaller.design.terms.intercept
    )


def _test_columns(
    test: Any, largest: Fit, df: Floats, falls: Floats, residual_df: Any, deviances: Floats
) -> Any:
    scale, known = largest.dispersion, largest.family.has_fixed_dispersion
    if test == "Cp":
        return {"Cp": deviances + 2 * scale * (largest.problem.shape[0] - residual_df)}
    with np.errstate(all="ignore"):
        statistic = falls / scale * np.sign(df)
        f = np.where((df != 0) & (statistic >= 0), statistic / np.abs(df), np.nan)
    if test != "F":
        return {"Pr(>Chi)": chi_squared_tail(statistic, np.abs(df))} if test else {}
    if known:
        warn(f"using F test with a '{largest.family.family}' family is inappropriate")
    return {"F": f, "Pr(>F)": f_tail(f, np.abs(df), np.inf if known else largest.df_residual)}
