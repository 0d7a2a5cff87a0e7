"""The fitted type, with the methods that the verbs call."""

from pathlib import Path
from typing import Any

import numpy as np

from pystats.base.arguments import public
from pystats.errors import ConvergenceWarning, SeparationWarning, warn
from pystats.io.rds.parts import ASSEMBLE, model_parts
from pystats.model.model import RObjectCode
from pystats.model.referee import refitted_object_code
from pystats.models.multinom import inference, printout, terms
from pystats.models.multinom.fit import MultinomFit
from pystats.models.multinom.separation import describe_separation


class Multinom(MultinomFit):
    """A multinomial logit, from `multinom`."""

    confint = inference.intervals
    confint_default = inference.wald_intervals
    odds_ratios = inference.odds_ratios
    anova_table = inference.likelihood_ratios
    criterion = terms.criterion
    without_terms = terms.without_terms
    with_terms = terms.with_terms
    term_tests = terms.term_tests
    tidy = inference.tidy
    glance = inference.glance
    __str__ = printout.describe_multinom

    @public
    def summary(self, wald_ratios: bool = False) -> inference.MultinomSummary:
        return inference.MultinomSummary(self, wald_ratios)

    def give_warnings(self) -> None:
        if (
            (self.converged or self.engine == "r")
            and not self.request.settings.decay
            and (message := describe_separation(self))
        ):
            warn(message, SeparationWarning)
        if not self.converged:
            cure = "nnet is quicker on columns of like scale" if self.engine == "r" else "Raise maxit"
            warn(f"multinom did not converge. {cure}.", ConvergenceWarning)

    def no_optimum(self) -> str | None:
        if self.rank < len(self.design.names):
            return "Some columns determine others, so no one set of coefficients is the best."
        return None if self.request.settings.decay else describe_separation(self)

    def stored_numbers(self) -> dict[str, Any]:
        figures = ("coefficients", "covariance", "deviance", "converged")
        numbers = {name: getattr(self.estimates, name) for name in figures}
        return {**self.request.settings.arguments(), **numbers, **vars(self.shape)}

    def r_object_code(self) -> RObjectCode:
        if self.request.settings.decay:
            return refitted_object_code(self)
        parts = model_parts(self, {}) | {
            "coefficients": self.estimates.coefficients,
            "probabilities": self.mu,
            "errors": np.ravel(self.standard_errors),
            "converged": bool(self.converged),
        }
        sources = (ASSEMBLE, Path(__file__).with_name("assemble.R"))
        return RObjectCode("assemble_multinom(parts)", sources, {"parts": parts})
