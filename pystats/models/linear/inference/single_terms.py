"""R's `drop1` and `add1`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Bools, Floats
from pystats.base.hints import choice
from pystats.base.progress import progress
from pystats.errors import ArgumentError, warn
from pystats.formula.frame import model_frame
from pystats.formula.terms import terms_of, update_formula
from pystats.model.model import Fitted
from pystats.models.linear.fit import Fit, as_fit
from pystats.models.linear.inference.anova import formula_lines
from pystats.models.linear.inference.refits import Refitter, converges_from_any_start, refitter_of
from pystats.models.linear.inference.scope import addable, droppable, require_in_model, scope_terms, term_sets
from pystats.models.linear.response import pose_problem
from pystats.printing.frames import headed
from pystats.stats.tails import chi_squared_tail, f_tail

Columns = dict[str, Floats]
"""By R's heading: the unchanged model, then each changed one."""


def criterion(fit: Fit, k: float) -> float:
    """R's `extractAIC`, which for an lm leaves out the constants that `AIC` counts."""
    rows = fit.problem.shape[0]
    edf = rows - fit.df_residual
    with np.errstate(divide="ignore"):
        return float(rows * np.log(fit.deviance / rows) + k * edf if fit.is_lm else fit.aic + (k - 2) * edf)


@public
def drop1(
    fit: Fitted, scope: str | Sequence[str] | None = None, test: str = "none", k: float = 2
) -> pd.DataFrame:
    """Compare a model with each model that has one term fewer.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.
    scope
        The terms to try, as a formula or a list. By default every term that is not part of an interaction.
    test
        "none", "Chisq", "LRT", "Rao" or "F".
    k
        The penalty for each parameter in the AIC.

    Returns
    -------
    DataFrame
        A row for the model itself, and one for each term left out.

    Notes
    -----
    In R: `drop1(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.drop1(fit)["AIC"].round(1).to_dict()
    {'<none>': 63.8, 'wt': 88.4, 'hp': 73.2}
    """
    model = as_fit(fit, "drop1")
    present = term_sets(model.design.terms)
    labels = droppable(present, {})
    if scope is not None:
        require_in_model(wanted := scope_terms(model.design.terms, scope), present, "scope")
        labels = [present[key] for key in wanted]
    return _headed("deletions", model, labels, deletions(model, labels, test, k))


@public
def add1(fit: Fitted, scope: str | Sequence[str], test: str = "none", k: float = 2) -> pd.DataFrame:
    """Compare a model with each model that has one term more.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.
    scope
        The terms to try: a formula such as "~ . + x + z", or a list.
    test
        "none", "Chisq", "LRT", "Rao" or "F".
    k
        The penalty for each parameter in the AIC.

    Returns
    -------
    DataFrame
        A row for the model itself, and one for each term added.

    Notes
    -----
    In R: `add1(fit, scope)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.add1(fit, "~ . + cyl")["AIC"].round(1).to_dict()
    {'<none>': 63.8, 'cyl': 62.7}
    """
    model = as_fit(fit, "add1")
    labels = addable(term_sets(model.design.terms), scope_terms(model.design.terms, scope))
    if not labels:
        raise ArgumentError("scope has no term to add to the model.")
    return _headed("additions", model, labels, additions(model, labels, test, k))


def _headed(what: str, fit: Fit, labels: Sequence[str], columns: Columns) -> pd.DataFrame:
    table = pd.DataFrame(columns, index=["<none>", *labels])
    return headed(table, f"Single term {what}\n\nModel:\n{formula_lines(fit)}\n")


def deletions(fit: Fit, labels: Sequence[str], test: str, k: float) -> Columns:
    assign, known = fit.design.assign, fit.design.terms.labels
    refitter = refitter_of(fit)
    variants = {label: assign != known.index(label) + 1 for label in labels}
    return _Changes(fit, refitter, assign >= 0, variants, -1).table((fit.deviance, fit.rank), test, k)


def additions(fit: Fit, labels: Sequence[str], test: str, k: float) -> Columns:
    """As in R, every candidate is coded and fitted on the rows that are complete for all of them."""
    request, terms = fit.request, fit.design.terms
    new = scope_terms(terms, list(labels))
    wider = terms_of(update_formula(terms.formula, "~ . + " + " + ".join(f"({label})" for label in labels)))
    frame = model_frame(wider, fit.data, request.options)
    if not frame.rows.are_at(fit.frame.rows.kept):
        warn(f"using the {len(frame.rows)}/{len(fit.frame.rows)} rows from a combined fit")
    order = list(term_sets(wider))
    own = {label: frame.design.assign == order.index(key) + 1 for key, label in zip(new, labels, strict=True)}
    base = ~np.any(list(own.values()), axis=0)
    near = None
    if converges_from_any_start(fit):
        known = dict(zip(fit.design.names, fit.solution.beta, strict=True))
        near = np.array([known.get(name, 0.0) for name in frame.design.names])
    refitter = Refitter(pose_problem(frame, fit.family), fit.control, near)
    changes = _Changes(fit, refitter, base, {label: base | columns for label, columns in own.items()}, 1)
    return changes.table(refitter.deviance(base), test, k)


@dataclass(frozen=True, eq=False)
class _Changes:
    fit: Fit
    refitter: Refitter
    base: Bools
    variants: dict[str, Bools]
    sign: int
    """1 where terms are added, -1 where they are dropped."""

    def table(self, unchanged: tuple[float, int], test: str, k: float) -> Columns:
        fit, rows = self.fit, self.refitter.problem.shape[0]
        tests = ("none", "Chisq", "LRT", "F")
        test = choice("test", test, tests if fit.is_lm else (*tests, "Rao"))
        refits = map(
            self.refitter.deviance, progress(self.variants.values(), "Refitting", len(self.variants))
        )
        deviances, ranks = np.array([unchanged, *refits]).T
        with np.errstate(all="ignore"):
            misfit = (
                rows * np.log(deviances / rows)
                if fit.family.family == "gaussian"
                else deviances / fit.dispersion
            )
            aic = misfit + k * ranks
            df, falls = self._gains(-ranks), self._gains(deviances)
            if fit.is_lm:
                columns = {"Df": df, "Sum of Sq": falls, "RSS": deviances, "AIC": aic}
            else:
                columns = {"Df": df, "Deviance": deviances, "AIC": aic - aic[0] + criterion(fit, k)}
                if np.isnan(columns["AIC"]).all():
                    del columns["AIC"]
            if test == "F":
                columns |= self._f_test(deviances, df, fit.df_residual + (fit.rank - unchanged[1]))
            elif test != "none":
                columns |= self._chi_squared_test(test, misfit, df)
        return columns

    def _gains(self, values: Floats) -> Floats:
        """By how much the larger model of each pair is lower."""
        return np.append(np.nan, self.sign * (values[0] - values[1:]) + 0.0)

    def _f_test(self, deviances: Floats, df: Floats, residual_df: int) -> dict[str, Floats]:
        if self.fit.family.has_fixed_dispersion:
            warn(f"F test assumes 'quasi{self.fit.family.family}' family")
        # The larger model of each pair supplies the residual mean square.
        left, left_df = (deviances, residual_df - df) if self.sign > 0 else (deviances[0], residual_df)
        f = np.where(df > 0, np.maximum(self._gains(deviances), 0) / df / (left / left_df), np.nan)
        return {"F value": f, "Pr(>F)": f_tail(f, df, left_df)}

    def _chi_squared_test(self, test: str, misfit: Floats, df: Floats) -> dict[str, Floats]:
        fit = self.fit
        if test == "Rao":
            if self.sign > 0 and self.refitter.problem.offset is not None:
                warn("R's add1 mishandles an offset, and gives other scores. These agree with R's anova.")
            intercept = fit.design.terms.intercept
            pairs = ((self.base, columns)[:: self.sign] for columns in self.variants.values())
            scores = (self.refitter.score_statistic(small, large, intercept) for small, large in pairs)
            statistic = np.maximum([np.nan, *scores], 0) / fit.dispersion
            name = "Rao score" if fit.dispersion == 1 else "scaled Rao sc."
        else:
            statistic, name = (
                np.maximum(self._gains(misfit), 0),
                "LRT" if fit.dispersion == 1 else "scaled dev.",
            )
        return ({} if fit.is_lm else {name: statistic}) | {"Pr(>Chi)": chi_squared_tail(statistic, df)}
