"""A fitted `glm` or `lm`. Figures that need another pass over the rows are computed on first use."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.factors import first_against_rest
from pystats.base.hints import choice
from pystats.base.threads import quiet_blas
from pystats.errors import ArgumentError
from pystats.model.likelihood import LogLik
from pystats.model.model import NEEDS_ROWS, Model, Traits, as_model
from pystats.models.linear import statistics
from pystats.models.linear.engines.problem import BlockedRows, Control, Problem, Solution
from pystats.models.linear.families.family import Family
from pystats.printing.frames import NamedNumbers, NumberFrame

_RESIDUALS = ("deviance", "pearson", "working", "response")


@lru_cache(maxsize=64)
def _index_of(*names: str) -> Any:
    """Building an index takes a tenth of a small fit's time, and repeated fits share their names."""
    return pd.Index(names, dtype=object)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Model):
    """What `Lm` and `Glm` share."""

    solution: Solution
    table: BlockedRows | None
    omitted: int = 0
    """How many rows were left out for a missing value."""
    r_model: bytes | None = None
    """On the `r` engine, R's own model without its rows."""
    stored_call: Mapping[str, str] | None = None
    """For a model from R, the arguments that R printed."""
    known: InitVar[Mapping[str, Any] | None] = None
    """Figures that need not be computed, such as R's own. A changed copy computes them afresh."""

    is_lm: ClassVar[bool] = False
    has_own_covariance: ClassVar[bool] = True
    """False in the copy that a verb makes for its argument `vcov`."""

    def __post_init__(self, known: Mapping[str, Any] | None) -> None:
        vars(self).update(known or {})

    @property
    def family(self) -> Family:
        family: Family = self.request.settings.family
        return family

    @property
    def control(self) -> Control:
        control: Control = self.request.settings.control
        return control

    @property
    def outcomes(self) -> list[Any] | None:
        if not self.family.is_binomial:
            return None
        return first_against_rest(self.classes or [0, 1])

    @property
    def observed(self) -> Floats:
        return self.problem.y

    @property
    def deviance(self) -> float:
        return self.solution.deviance

    @property
    def iter(self) -> int:
        return self.solution.iterations

    @property
    def converged(self) -> bool:
        return self.solution.converged

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def problem(self) -> Problem:
        """The model matrix, response, weights and offset, from which to refit."""
        if not isinstance(self.table, Problem):
            raise ArgumentError(NEEDS_ROWS)
        return self.table

    @property
    def _rows(self) -> BlockedRows:
        return self.table or self.problem

    @cached_property
    def counts(self) -> statistics.Counts:
        return statistics.count_rows(self._rows)

    @cached_property
    def _figures(self) -> statistics.Figures:
        intercept = self.design.terms.intercept
        return statistics.figures_of(self._rows, self.solution, self.counts, intercept, self.is_lm)

    @cached_property
    def nobs(self) -> int:
        """The rows used, not counting those of zero weight."""
        return int(self.counts.rows)

    @cached_property
    def df_residual(self) -> int:
        return self.nobs - self.rank

    @cached_property
    def df_null(self) -> int:
        return self.nobs - self.design.terms.intercept

    @cached_property
    def null_deviance(self) -> float:
        if self.design.terms.intercept and self.counts.offset:
            return statistics.refitted_null_deviance(self._rows, self.solution, self.control)
        return self._figures.null_deviance

    @property
    def parameters(self) -> int:
        """The degrees of freedom that AIC counts, an estimated dispersion among them."""
        return self.rank + (self.family.has_likelihood and not self.family.has_fixed_dispersion)

    @cached_property
    def aic(self) -> float:
        return 2 * self.parameters - 2 * self._figures.log_likelihood

    @cached_property
    def log_lik(self) -> LogLik:
        # For a glm, R's BIC counts rows of zero weight, though nobs() does not.
        rows = self.table.shape[0] if self.table and not self.is_lm else self.nobs
        return LogLik.of(self.parameters - self.aic / 2, self.parameters, rows)

    @cached_property
    def dispersion(self) -> float:
        if self.family.has_fixed_dispersion:
            return 1.0
        if self.df_residual <= 0:
            return np.nan
        squares = self.deviance if self.family.is_least_squares else self._figures.pearson
        return squares / self.df_residual

    @cached_property
    def covariance(self) -> Floats:
        """Of the coefficients, with NaN for an aliased one."""
        root, estimable = self.solution.root, self.solution.estimable
        with quiet_blas(root.size):
            inner: Floats = self.dispersion * (root @ root.T)
        if len(inner) == len(estimable):
            return inner
        full = np.full((len(estimable), len(estimable)), np.nan)
        full[np.ix_(estimable, estimable)] = inner
        return full

    @property
    def _names(self) -> pd.Index:
        index: pd.Index = _index_of(*self.design.names).view()
        return index

    @property
    def coefficients(self) -> "pd.Series[float]":
        return NamedNumbers(self.solution.coefficients, index=self._names, copy=True)

    def vcov(self) -> pd.DataFrame:
        return NumberFrame(self.covariance, index=self._names, columns=self._names, copy=True)

    @cached_property
    def eta(self) -> Floats:
        """The linear predictor of the rows used."""
        return statistics.linear_predictors(self.problem, self.solution.beta)

    @cached_property
    def mu(self) -> Floats:
        """The fitted means of the rows used."""
        means: Floats = self.family.link_function.inverse(self.eta)[0]
        return means

    @cached_property
    def working_weights(self) -> Floats:
        """The weights of the last iteration, from which R takes its errors and leverages."""
        return np.concatenate(
            self.problem.total(lambda block: [block.working_weights(self.solution.previous)])
        )

    @property
    def fitted_means(self) -> Floats:
        return self.mu

    @property
    def traits(self) -> Traits:
        weights = self.table.weights if isinstance(self.table, Problem) else None
        family = self.family.family.removeprefix("quasi") or "quasi"
        return Traits(
            family, self.family.link, "", self.converged, weights is not None and bool(np.ptp(weights))
        )

    @property
    def fitted_values(self) -> "pd.Series[float]":
        values: pd.Series[float] = self.predict(type="response")
        return values

    def residual_values(self, type: str) -> Floats:
        """Residuals of the rows used."""
        problem, family = self.problem, self.family
        error: Floats = problem.y - self.mu
        type = choice("type", type, _RESIDUALS)
        if type == "response":
            return error
        if type == "working":
            error /= family.link_function.inverse(self.eta)[1]
        elif type == "pearson" or self.is_lm:
            error *= np.sqrt(problem.prior_weights / family.distribution.variance(self.mu))
        else:
            each = problem.prior_weights * family.distribution.deviance(problem.y, self.mu)
            # R reports a saturated fit's deviance residuals as zero, not as rounding noise.
            error = np.where(error > 0, 1, -1) * np.sqrt(np.maximum(each, 0)) * (self.df_residual > 0)
        return error

    def residuals(self, type: str | None = None) -> "pd.Series[float]":
        values: pd.Series[float] = self.by_row(
            self.residual_values(type or ("response" if self.is_lm else "deviance"))
        )
        return values


def as_fit(fit: object, function: str) -> Fit:
    """The `glm` or `lm` that a function needs."""
    model = as_model(fit)
    if not isinstance(model, Fit):
        raise ArgumentError(f"{function} takes a model from glm or lm, not from {model.request.kind}.")
    return model
