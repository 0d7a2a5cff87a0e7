"""A fit as the object that statsmodels' own tools take.

statsmodels sees only the model matrix. Each method that would go wrong without the formula, the offset or the
trials gives the fit's own answer here, or stops.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.genmod.generalized_linear_model import GLMResults, GLMResultsWrapper
from statsmodels.regression.linear_model import (
    OLS,
    WLS,
    OLSResults,
    RegressionResults,
    RegressionResultsWrapper,
)

from pystats.base.frames import as_frame
from pystats.base.hints import choice, listing
from pystats.errors import ArgumentError
from pystats.formula.newdata import encode_new
from pystats.formula.syntax import Name, names_in
from pystats.model.estimability import warn_if_not_estimable
from pystats.models.linear.engines.fast import fisher_scoring
from pystats.models.linear.engines.statsmodels import quiet_model, without_idle
from pystats.models.linear.fit import Fit


class _KnowsTheFit:
    pystats_fit: Fit
    model: Any

    @property
    def llf(self) -> float:
        return float(self.pystats_fit.log_lik)

    @property
    def aic(self) -> float:
        return self.pystats_fit.aic

    @property
    def bic(self) -> float:
        return self.pystats_fit.log_lik.bic

    bic_llf = bic

    @property
    def deviance(self) -> float:
        return self.pystats_fit.deviance

    @property
    def null_deviance(self) -> float:
        return self.pystats_fit.null_deviance

    def info_criteria(self, crit: str, dk_params: int = 0) -> float:
        """R's AIC or BIC, which count an estimated dispersion."""
        if choice("crit", crit.lower(), ("aic", "bic")) == "aic":
            return self.aic + 2 * dk_params
        return self.bic + dk_params * float(np.log(self.pystats_fit.nobs))

    def predict(self, exog: Any = None, transform: bool = True, *args: Any, **options: Any) -> Any:
        """`exog` is a table of the formula's variables, or rows of the model matrix."""
        return super().predict(self._columns(exog, options), False, *args, **options)  # type: ignore[misc]

    def get_prediction(self, exog: Any = None, **options: Any) -> Any:
        """`exog` is as in `predict`."""
        return super().get_prediction(self._columns(exog, options), **options)  # type: ignore[misc]

    def _columns(self, exog: Any, options: dict[str, Any]) -> Any:
        """The model matrix of new rows. Their offset is added to the options."""
        fit, names = self.pystats_fit, self.model.exog_names
        if exog is None:
            return None
        has_our_columns = list(getattr(exog, "columns", ())) == names
        if isinstance(exog, np.ndarray | list) or has_our_columns:
            self._check_matrix(np.atleast_2d(exog), options)
            return exog
        table = as_frame(exog.to_frame().T.infer_objects() if isinstance(exog, pd.Series) else exog, "exog")
        rows = encode_new(fit.design, table, fit.request.options)
        matrix = rows.matrix.select(fit.solution.estimable).to_array()
        if fit.rank < rows.matrix.width:
            warn_if_not_estimable(fit.solution.null_space, rows)
        if rows.lacks_level is not None:
            matrix[rows.lacks_level] = np.nan
        if rows.offset is not None:
            options.setdefault("offset", rows.offset)
        return pd.DataFrame(matrix, table.index, names)

    def _check_matrix(self, matrix: Any, options: dict[str, Any]) -> None:
        fit, names = self.pystats_fit, self.model.exog_names
        if matrix.shape[1] != len(names) or (fit.design.terms.intercept and (matrix[:, 0] != 1).any()):
            raise ArgumentError(
                f"An array must have the model's columns {listing(names)}. Pass a frame instead."
            )
        if fit.problem.offset is not None and options.get("offset") is None:
            raise ArgumentError(
                "The model has an offset. Pass offset=, or a frame of the formula's variables."
            )


class GlmResults(_KnowsTheFit, GLMResults):  # type: ignore[misc]
    @cached_property
    def _null_fit(self) -> Fit:
        fit = self.pystats_fit
        problem = fit.problem.select([0] if fit.design.terms.intercept else [])
        return replace(fit, table=problem, solution=fisher_scoring(problem, replace(fit.control, start=None)))

    @property
    def null(self) -> Any:
        return self._null_fit.mu[self.pystats_fit.problem.prior_weights > 0]

    @property
    def llnull(self) -> float:
        return float(self._null_fit.log_lik)

    def llf_scaled(self, scale: float | None = None) -> float:
        if scale is None or (scale == 1 and self.pystats_fit.family.has_fixed_dispersion):
            return self.llf
        self._refuse_weights("llf_scaled")
        return float(super().llf_scaled(scale))

    def get_distribution(self, exog: Any = None, **options: Any) -> Any:
        if not options.keys() & {"n_trials", "var_weights"}:
            self._refuse_weights("get_distribution, without n_trials or var_weights,")
        return self.model.get_distribution(self.params, self.scale, self._columns(exog, options), **options)

    def get_margeff(self, *args: Any, **options: Any) -> Any:
        """statsmodels moves one column at a time, which is right only if each variable has one to itself."""
        design = self.pystats_fit.design
        terms = design.terms
        for label, members, width in zip(terms.labels, terms.members, design.widths, strict=True):
            is_dummies = design.variables[members[0]].kind in ("factor", "logical")
            if (
                len(members) > 1
                or width > 1
                or not (is_dummies or isinstance(terms.variables[members[0]], Name))
            ):
                raise ArgumentError(
                    f"statsmodels' get_margeff moves one column at a time, which is wrong for the term {label}. "
                    "Compare predictions at two values of the variable instead."
                )
        read = [name for place in terms.used for name in names_in(terms.variables[place])]
        if len(set(read)) < len(read) or self.pystats_fit.problem.offset is not None:
            raise ArgumentError(
                "statsmodels' get_margeff cannot follow an offset, or a variable in two terms."
            )
        self._refuse_weights("get_margeff")
        if not hasattr(GLMResults, "get_margeff"):
            raise ArgumentError("This statsmodels has no marginal effects for a GLM. Upgrade it.")
        return super().get_margeff(*args, **options)

    def get_influence(self, observed: bool = False) -> Any:
        """By default from the expected information, as in R."""
        return super().get_influence(observed)

    def get_hat_matrix_diag(self, observed: bool = False) -> Any:
        return super().get_hat_matrix_diag(observed)

    def _refuse_weights(self, method: str) -> None:
        if self.pystats_fit.problem.weights is not None:
            raise ArgumentError(f"statsmodels' {method} would ignore this model's weights or trials.")


class LmResults(_KnowsTheFit, OLSResults):  # type: ignore[misc]
    """Without weights."""


class WeightedLmResults(_KnowsTheFit, RegressionResults):  # type: ignore[misc]
    """statsmodels' influence measures would ignore the weights, so this class has none."""


def as_results(fit: Fit) -> Any:
    """The results hold this fit's own coefficients and covariance; nothing is fitted again."""
    solution, weighed = fit.solution, fit.problem.prior_weights > 0
    problem, index = without_idle(fit.problem, solution), fit.frame.index[weighed]
    exog = pd.DataFrame(problem.matrix.to_array(), index, fit.coefficients.index[solution.estimable])
    endog = pd.Series(problem.y, index, name=fit.design.terms.variable_labels[0], copy=True)
    params, unscaled = solution.beta[solution.estimable], solution.root @ solution.root.T
    if fit.is_lm and problem.offset is None:
        constant = fit.design.terms.intercept
        if problem.weights is None:
            model, kind = OLS(endog, exog, hasconst=constant), LmResults
        else:
            model, kind = WLS(endog, exog, problem.weights, hasconst=constant), WeightedLmResults
        model.fit()  # It leaves the pseudo-inverse on the model, for robust errors and influence.
        results = kind(model, params, unscaled, use_t=True)
        results.pystats_fit = fit
        return RegressionResultsWrapper(results)
    model, estimated = quiet_model(problem, endog, exog), not fit.family.has_fixed_dispersion
    # These are the attributes that GLM.fit would have left on the model.
    model.scaletype, model.scale = "x2" if estimated else None, fit.dispersion
    model.mu, model.weights = model.predict(params), fit.working_weights[weighed]
    model.df_model, model.df_resid = fit.df_null - fit.df_residual, fit.df_residual
    results = GlmResults(model, params, unscaled, fit.dispersion, use_t=estimated)
    results.pystats_fit, results.method, results.converged = fit, "IRLS", fit.converged
    results.mle_settings, results.fit_history = {"optimizer": "IRLS"}, {"iteration": fit.iter}
    return GLMResultsWrapper(results)
