"""The two types of fit, with the methods that the verbs call."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.frames import as_frame, is_dask
from pystats.base.hints import choice
from pystats.base.inputs import Data
from pystats.errors import ArgumentError, ConvergenceWarning, SeparationWarning, warn
from pystats.model.probabilities import by_class
from pystats.models.linear import leave_one_out, prediction, printout, stored
from pystats.models.linear.fit import Fit
from pystats.models.linear.inference import (
    anova,
    broom,
    confint,
    odds,
    robust,
    single_terms,
    summary,
    term_tests,
)
from pystats.models.linear.plots import diagnostics
from pystats.models.linear.rds import writing
from pystats.models.linear.separation import find_separation


class _Linear(Fit):
    block_means = prediction.block_means
    confint_default = confint.wald_intervals
    odds_ratios = odds.odds_ratios
    anova_table = anova.anova
    term_tests = term_tests.term_tests
    criterion = single_terms.criterion
    without_terms = single_terms.deletions
    with_terms = single_terms.additions
    with_covariance = robust.with_covariance
    average_with_gradient = prediction.average_with_gradient
    tidy = broom.tidy
    augment = broom.augment
    plot = diagnostics.plot
    r_object_code = writing.r_object_code
    stored_numbers = stored.stored_numbers
    deletions = leave_one_out.deletions_of

    def _predict(self, newdata: Any, type: str, se_fit: bool, interval: str, level: float) -> Any:
        if type == "terms":
            if se_fit or interval != "none":
                raise ArgumentError('type="terms" comes without standard errors or intervals.')
            return prediction.by_term(self, newdata)
        each = partial(prediction.predict, type=type, se_fit=se_fit, interval=interval, level=level)
        if is_dask(newdata) or (newdata is None and is_dask(self.request.data)):
            from pystats.models.linear.partitioned import predict_partitions  # Dask is optional.

            return predict_partitions(self, newdata, each, prediction.headings(se_fit, interval))
        return each(self, newdata)

    def to_statsmodels(self) -> Any:
        """This fit as statsmodels' results, without aliased columns and rows of zero weight."""
        from pystats.models.linear.to_statsmodels import as_results  # statsmodels is slow to load.

        return as_results(self)


class Lm(_Linear):
    """A linear model, from `lm`."""

    is_lm = True
    intervals = ("conf_int", "pred_int")
    confint = confint.t_intervals
    glance = broom.glance_at_lm
    __str__ = printout.describe_lm

    @public
    def predict(
        self,
        newdata: Data | None = None,
        type: str | None = None,
        se_fit: bool = False,
        interval: str = "none",
        level: float = 0.95,
    ) -> Any:
        interval = choice("interval", interval, ("none", "confidence", "prediction"))
        return self._predict(
            newdata, choice("type", type or "response", ["response", "terms"]), se_fit, interval, level
        )

    def bounds(self, newdata: pd.DataFrame, interval: str, level: float) -> tuple[Floats, Floats, Floats]:
        found = np.asarray(self.predict(newdata, None, True, interval[:4], level), dtype=float)
        return found[:, 1], found[:, 2], found[:, 3]

    @public
    def summary(self) -> summary.LmSummary:
        summary.warn_if_perfect(self, "summary may be")
        return summary.LmSummary(self)


class Glm(_Linear):
    """A generalised linear model, from `glm`."""

    default_type = "link"
    intervals = ("conf_int",)
    confint = confint.profile_intervals
    glance = broom.glance_at_glm
    __str__ = printout.describe_glm

    @public
    def predict(
        self,
        newdata: Data | None = None,
        type: str | None = None,
        se_fit: bool = False,
        interval: str = "none",
        level: float = 0.95,
    ) -> Any:
        scales = ("link", "response", "terms")
        type = choice("type", type or "link", (*scales, "prob", "class") if self.outcomes else scales)
        if interval != "none":
            raise ArgumentError(
                "R gives intervals only for lm. For a glm, use se_fit=True on the link scale."
            )
        if type in scales:
            return self._predict(newdata, type, se_fit, interval, level)
        if se_fit:
            raise ArgumentError('Standard errors come with type="link" or "response".')
        table = None if newdata is None else as_frame(newdata, "newdata")
        return self.classified(by_class(self.mu if table is None else self.means(table)), table, type)

    def bounds(self, newdata: pd.DataFrame, interval: str, level: float) -> tuple[Floats, Floats, Floats]:
        link, errors = np.asarray(self.predict(newdata, se_fit=True, level=level), dtype=float).T
        # parsnip takes its quantile from t, even for a binomial model.
        half = stdtrit(self.df_residual, (1 + level) / 2) * errors
        inverse = self.family.link_function.inverse
        return inverse(link - half)[0], inverse(link + half)[0], errors

    @public
    def summary(self) -> summary.GlmSummary:
        return summary.GlmSummary(self)

    def give_warnings(self) -> None:
        for trouble in self.solution.troubles:
            warn(trouble, ConvergenceWarning)
        if found := find_separation(self):
            is_logistic = (
                self.family.family == "binomial" and self.family.link == "logit" and found.established
            )
            cure = " For finite estimates, use Firth's method: ps.logistf(formula, data)."
            warn(found.message + (cure if is_logistic else ""), SeparationWarning)

    def no_optimum(self) -> str | None:
        found = find_separation(self)
        return found.message if found and found.established else None
