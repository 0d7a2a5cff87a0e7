"""A fitted `logistf`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from pystats.base.arguments import public
from pystats.base.arrays import Bools, Floats
from pystats.base.hints import choice
from pystats.base.inputs import Data
from pystats.base.progress import progress
from pystats.errors import ArgumentError
from pystats.formula.newdata import NewRows
from pystats.model.intervals import chosen_positions, tails_of
from pystats.model.model import NEEDS_ROWS, Model, Traits
from pystats.model.odds import odds_table
from pystats.model.referee import refitted_object_code
from pystats.models.linear.inference.confint import wald_intervals
from pystats.models.linear.printout import modelled_class
from pystats.models.linear.types import Glm
from pystats.models.logistf.firth import Likelihood, Point
from pystats.models.logistf.printout import LogistfSummary, comparison, describe_logistf
from pystats.printing.frames import NumberFrame
from pystats.stats.tails import chi_squared_tail


@dataclass(frozen=True, eq=False, repr=False)
class Logistf(Model):
    """A logistic regression by Firth's method, from `logistf`."""

    linear: Glm
    """Firth's coefficients and their covariance in an ordinary fit, which makes the predictions."""
    likelihood: Likelihood | None
    penalised: float
    null_penalised: float
    """The penalised log-likelihoods of the model, and of its intercept alone."""
    n: float
    profiles: dict[Any, float | Floats] = field(default_factory=dict)
    """Those computed so far: a test under a coefficient's place, and bounds under its place and the level."""

    default_type = "link"
    __str__ = describe_logistf
    anova_table = comparison
    r_object_code = refitted_object_code

    @property
    def coefficients(self) -> "pd.Series[float]":
        return self.linear.coefficients

    def vcov(self) -> pd.DataFrame:
        return self.linear.vcov()

    @property
    def nobs(self) -> float:
        return int(self.n) if self.n.is_integer() else self.n

    @property
    def df(self) -> int:
        return len(self.design.names) - self.design.terms.intercept

    @property
    def fitted_means(self) -> Floats:
        return self.linear.mu

    @property
    def fitted_values(self) -> "pd.Series[float]":
        return self.linear.fitted_values

    @property
    def traits(self) -> Traits:
        return self.linear.traits._replace(method="logistf")

    @public
    def predict(self, newdata: Data | None = None, type: str | None = None, se_fit: bool = False) -> Any:
        return self.linear.predict(newdata, type, se_fit)

    def block_means(self, rows: NewRows) -> Floats:
        return self.linear.block_means(rows)

    def average_with_gradient(self, rows: NewRows, type: str | None) -> tuple[Floats, Floats]:
        return self.linear.average_with_gradient(rows, type)

    @property
    def _likelihood(self) -> Likelihood:
        if self.likelihood is None:
            raise ArgumentError(NEEDS_ROWS)
        return self.likelihood

    @cached_property
    def _top(self) -> Point:
        return self._likelihood.maximum(
            self.linear.solution.beta, np.zeros(len(self.design.names), dtype=bool)
        )

    def statistic_without(self, dropped: Bools) -> float:
        """Twice the fall in the penalised likelihood when these coefficients are held at zero."""
        beta, covariance = self._top.beta, self.linear.covariance
        guess = beta - covariance[:, dropped] @ np.linalg.solve(
            covariance[np.ix_(dropped, dropped)], beta[dropped]
        )
        return max(
            2 * (self._top.value - self._likelihood.maximum(np.where(dropped, 0.0, guess), ~dropped).value), 0
        )

    def chi_squared(self) -> Floats:
        """Each coefficient's test."""
        beta = self.linear.solution.beta
        if not self.request.settings.pl:
            return np.asarray(beta**2 / self.linear.covariance.diagonal())
        for place in progress(range(len(beta)), "Testing", len(beta)):
            if place not in self.profiles:
                self.profiles[place] = self.statistic_without(np.arange(len(beta)) == place)
        return np.array([self.profiles[place] for place in range(len(beta))])

    def _bounds(self, parm: Any, level: float, by_profile: bool) -> pd.DataFrame:
        table = wald_intervals(self.linear, parm, level)
        places = chosen_positions(self.design.names, parm) if by_profile else []
        for row, place in enumerate(progress(places, "Profiling", len(places))):
            if (key := (place, round(level, 12))) not in self.profiles:
                ends = [
                    self._likelihood.bound(self._top, self.linear.covariance, place, z)
                    for z in ndtri(tails_of(level))
                ]
                self.profiles[key] = np.array(ends)
            table.iloc[row] = self.profiles[key]
        return table

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        headings = [f"{end} {100 * level:.6g}%" for end in ("Lower", "Upper")]
        return self._bounds(parm, level, self.request.settings.pl).set_axis(headings, axis=1)

    def confint_default(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        return wald_intervals(self.linear, parm, level)

    def odds_ratios(self, level: float = 0.95, method: str | None = None) -> pd.DataFrame:
        by_profile = (
            choice(
                "method", method or ("profile" if self.request.settings.pl else "wald"), ("profile", "wald")
            )
            == "profile"
        )
        heading = f"Odds ratios by Firth's method, with {'profile-likelihood' if by_profile else 'Wald'} intervals\n"
        bounds = self._bounds(None, level, by_profile)
        return odds_table(
            self.coefficients,
            bounds,
            self.design.assign == 0,
            f"{heading}{modelled_class(self.linear)[:-1]}\n",
        )

    @public
    def summary(self) -> LogistfSummary:
        return LogistfSummary(self)

    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        scale: Any = np.exp if exponentiate else np.asarray
        columns = {
            "term": self.design.names,
            "estimate": scale(self.linear.solution.beta),
            "std.error": np.sqrt(self.linear.covariance.diagonal()),
            "statistic": (statistic := self.chi_squared()),
            "p.value": chi_squared_tail(statistic, 1),
        }
        if conf_int:
            columns["conf.low"], columns["conf.high"] = scale(self.confint(None, conf_level).to_numpy().T)
        return NumberFrame(columns)

    def drop_terms(self, labels: list[str]) -> pd.DataFrame:
        design = self.design
        own = [design.assign == design.terms.labels.index(label) + 1 for label in labels]
        statistic, df = np.array(list(map(self.statistic_without, own))), np.sum(own, axis=-1)
        return NumberFrame({"ChiSq": statistic, "df": df, "P-value": chi_squared_tail(statistic, df)}, labels)

    def stored_numbers(self) -> dict[str, Any]:
        settings, solution = self.request.settings, self.linear.solution
        bounds = self._bounds(None, 1 - settings.alpha, settings.pl).to_numpy()
        figures = {name: getattr(self, name) for name in ("penalised", "null_penalised", "n")}
        fit = {"coefficients": solution.coefficients, "triangle": solution.triangle}
        return (
            dict(settings.arguments()) | figures | fit | {"chi_squared": self.chi_squared(), "bounds": bounds}
        )
