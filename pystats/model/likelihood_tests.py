"""What follows from the likelihoods of nested models: lmtest's `lrtest`, and pscl's `pR2`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.errors import ArgumentError
from pystats.model.comparable import check_comparable, numbered_formulas
from pystats.model.fitting import refit_on_same_rows
from pystats.model.likelihood import LogLik
from pystats.model.model import Fitted, Model, as_model, is_fitted, member
from pystats.model.scope import require_in_model, scope_terms, term_sets
from pystats.printing.frames import NamedNumbers, headed
from pystats.stats.tails import chi_squared_tail


def _likelihood(model: Model, verb: str) -> LogLik:
    value: LogLik = member(model, "log_lik", verb)
    if not np.isfinite(value):
        raise ArgumentError(
            f"{verb} needs a likelihood, and this model has none, as with a quasi family. Use anova."
        )
    return value


@public
def lrtest(fit: Fitted, *others: Fitted | str | Sequence[str]) -> pd.DataFrame:
    """Likelihood-ratio tests of nested models, each against the one before.

    Parameters
    ----------
    fit
        A fitted model. Alone, it is tested against its intercept.
    *others
        More models; or changes to the one before, as terms to drop or a formula such as ". ~ . - x".

    Returns
    -------
    DataFrame
        A row for each model.

    Notes
    -----
    In R: `lmtest::lrtest(large, small)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("low ~ lwt + smoke", ps.data("birthwt"), "binomial")
    >>> ps.lrtest(fit, "smoke")["Chisq"].round(3).tolist()
    [nan, 4.35]
    """
    models = [as_model(fit)]
    _likelihood(models[0], "lrtest")
    for other in others or [". ~ 1"]:
        if is_fitted(other):
            models.append(as_model(other))
            continue
        change, terms = other, models[-1].design.terms
        if not (isinstance(change, str) and "~" in change):
            require_in_model(dropped := scope_terms(terms, other), term_sets(terms), "lrtest")
            change = ". ~ ." + "".join(f" - ({label})" for label in dropped.values())
        models.append(refit_on_same_rows(models[-1], change))
    check_comparable(models)
    likelihoods = [_likelihood(model, "lrtest") for model in models]
    counts = np.array([each.df for each in likelihoods], dtype=float)
    df, statistic = np.append(np.nan, np.diff(counts)), np.append(np.nan, 2 * np.abs(np.diff(likelihoods)))
    columns = {"#Df": counts, "LogLik": np.array(likelihoods), "Df": df, "Chisq": statistic}
    table = pd.DataFrame(
        columns | {"Pr(>Chisq)": chi_squared_tail(statistic, np.abs(df))}, range(1, len(models) + 1)
    )
    return headed(table, f"Likelihood ratio test\n\n{numbered_formulas(models)}")


@public
def pseudo_r2(fit: Fitted) -> "pd.Series[float]":
    """Measures like R squared, from the likelihoods of a model and of its intercept alone.

    Parameters
    ----------
    fit
        A model from `glm`, `lm` or `multinom`.

    Returns
    -------
    Series
        The two log-likelihoods, their test `G2`, and the measures of `McFadden`, of Cox and Snell (`r2ML`),
        and of Nagelkerke (`r2CU`).

    Notes
    -----
    In R: `pscl::pR2(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> float(ps.pseudo_r2(fit)["McFadden"].round(3))
    0.556
    """
    model = as_model(fit)
    own = _likelihood(model, "pseudo_r2")
    null = _likelihood(refit_on_same_rows(model, ". ~ 1"), "pseudo_r2")
    cox_snell = -np.expm1(2 * (null - own) / own.nobs)
    figures = {
        "llh": own,
        "llhNull": null,
        "G2": 2 * (own - null),
        "McFadden": 1 - own / null,
        "r2ML": cox_snell,
    }
    return NamedNumbers(figures | {"r2CU": cox_snell / -np.expm1(2 * null / own.nobs)}, dtype=float)
