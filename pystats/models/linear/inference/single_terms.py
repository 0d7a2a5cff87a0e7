"""The tables behind `drop1`, `add1` and `step`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pystats.base.arrays import Bools, Floats
from pystats.base.hints import choice
from pystats.base.progress import progress
from pystats.errors import warn
from pystats.model.single_terms import Columns, candidates
from pystats.models.linear.fit import Fit
from pystats.models.linear.inference.refits import Refitter, converges_from_any_start, refitter_of
from pystats.models.linear.response import pose_problem
from pystats.stats.tails import chi_squared_tail, f_tail


def criterion(fit: Fit, k: float) -> float:
    """R's `extractAIC`, which for an lm leaves out the constants that `AIC` counts."""
    rows = fit.problem.shape[0]
    edf = rows - fit.df_residual
    with np.errstate(divide="ignore"):
        return float(rows * np.log(fit.deviance / rows) + k * edf if fit.is_lm else fit.aic + (k - 2) * edf)


def deletions(fit: Fit, labels: Sequence[str], test: str, k: float) -> Columns:
    assign, known = fit.design.assign, fit.design.terms.labels
    refitter = refitter_of(fit)
    variants = {label: assign != known.index(label) + 1 for label in labels}
    return _Changes(fit, refitter, assign >= 0, variants, -1).table((fit.deviance, fit.rank), test, k)


def additions(fit: Fit, labels: Sequence[str], test: str, k: float) -> Columns:
    frame, base, variants = candidates(fit, labels)
    near = None
    if converges_from_any_start(fit):
        known = dict(zip(fit.design.names, fit.solution.beta, strict=True))
        near = np.array([known.get(name, 0.0) for name in frame.design.names])
    refitter = Refitter(pose_problem(frame, fit.family), fit.control, near)
    changes = _Changes(fit, refitter, base, variants, 1)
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
