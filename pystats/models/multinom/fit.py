"""A fitted `multinom`, and its predictions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Bools, Floats
from pystats.base.factors import level_label
from pystats.base.frames import as_frame
from pystats.base.hints import choice
from pystats.base.threads import join_over, sum_over
from pystats.errors import ArgumentError
from pystats.formula.matrix import ModelMatrix
from pystats.formula.newdata import NewRows, encode_new
from pystats.model.estimability import warn_if_not_estimable
from pystats.model.likelihood import LogLik
from pystats.model.model import NEEDS_ROWS, Model, Traits
from pystats.model.probabilities import by_class
from pystats.model.referee import predict_in_r
from pystats.models.multinom.newton import Choices, Estimates, row_blocks, softmax
from pystats.printing.frames import NamedNumbers, NumberFrame


@dataclass(frozen=True, eq=False)
class Shape:
    """What the figures need to know of the training rows."""

    rows: int
    total: float
    """Their weight."""
    estimable: Bools
    null_space: Floats | None
    from_counts: bool

    @classmethod
    def of(cls, choices: Choices) -> "Shape":
        columns = choices.columns
        return cls(
            choices.matrix.rows,
            choices.total,
            columns.estimable,
            columns.null_space,
            choices.outcome.ndim == 2,
        )


@dataclass(frozen=True, eq=False, repr=False)
class MultinomFit(Model):
    """The numbers of a `Multinom`."""

    classes: list[Any]
    training_choices: Choices | None
    estimates: Estimates
    shape: Shape
    r_model: bytes | None = None
    """On the `r` engine, R's own model without its rows."""

    means_type = "probs"

    @property
    def choices(self) -> Choices:
        if self.training_choices is None:
            raise ArgumentError(NEEDS_ROWS)
        return self.training_choices

    @property
    def deviance(self) -> float:
        return self.estimates.deviance

    @property
    def converged(self) -> bool:
        return self.estimates.converged

    @property
    def rank(self) -> int:
        return int(self.shape.estimable.sum())

    @property
    def parameters(self) -> int:
        """nnet's `edf`."""
        return self.rank * (len(self.classes) - 1)

    edf = parameters

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.parameters

    @property
    def nobs(self) -> float:
        """The total weight, which is what R's `BIC` counts."""
        total = self.shape.total
        return int(total) if total.is_integer() else total

    @property
    def df_residual(self) -> float:
        """As `step` counts it."""
        return self.nobs - self.parameters

    @property
    def log_lik(self) -> LogLik:
        return LogLik.of(-self.deviance / 2, self.parameters, self.nobs)

    @property
    def is_binary(self) -> bool:
        """Whether nnet would fit a single logit. It does not for two columns of counts."""
        return len(self.classes) == 2 and not self.shape.from_counts

    def shaped(self, values: Floats) -> Any:
        """A value for each coefficient, in the shape of R's `coef`; NaN for an aliased one."""
        values = np.where(self.shape.estimable, values.reshape(-1, len(self.design.names)), np.nan)
        terms = pd.Index(self.design.names, dtype=object)
        if self.is_binary:
            return NamedNumbers(values.ravel(), index=terms, copy=True)
        return NumberFrame(values, index=self.classes[1:], columns=terms, copy=True)

    @property
    def coefficients(self) -> Any:
        return self.shaped(self.estimates.coefficients)

    @property
    def standard_errors(self) -> Any:
        return self.shaped(np.sqrt(self.estimates.covariance.diagonal()))

    @property
    def coefficient_names(self) -> list[str]:
        if self.is_binary:
            return self.design.names
        return [f"{level_label(each)}:{term}" for each in self.classes[1:] for term in self.design.names]

    def vcov(self) -> pd.DataFrame:
        names = pd.Index(self.coefficient_names, dtype=object)
        known = np.tile(self.shape.estimable, len(self.classes) - 1)
        return NumberFrame(
            np.where(np.outer(known, known), self.estimates.covariance, np.nan),
            index=names,
            columns=names,
            copy=True,
        )

    @cached_property
    def mu(self) -> Floats:
        """The probabilities of the rows used, a column for each class."""
        return probabilities_of(self.choices.matrix, self.estimates.coefficients)

    @property
    def fitted_means(self) -> Floats:
        return self.mu

    @property
    def traits(self) -> Traits:
        return super().traits._replace(link="logit", method="", converged=self.converged)

    @property
    def fitted_values(self) -> pd.DataFrame:
        values: pd.DataFrame = self.predict(type="probs")
        return values

    def residuals(self, type: str | None = None) -> pd.DataFrame:
        """Each class's observed share, less its probability."""
        choice("type", type or "response", ("response",))
        choices = self.choices
        counts = Choices(choices.matrix, choices.outcome, choices.classes, None).counts()
        values: pd.DataFrame = self.by_row((counts / counts.sum(axis=0)).T - self.mu, columns=self.classes)
        return values

    @public
    def predict(
        self,
        newdata: Any = None,
        type: str | None = None,
        se_fit: bool = False,
        interval: str = "none",
        level: float = 0.95,
    ) -> Any:
        """The likeliest "class" of each row, or the "probs" of all classes."""
        wanted = choice("type", type or "class", ("class", "probs"))
        if se_fit or interval != "none" or level != 0.95:
            raise ArgumentError("As in R, a multinom's predictions have no standard errors or intervals.")
        table = None if newdata is None else as_frame(newdata, "newdata")
        if table is None:
            return self.classified(self.mu, None, wanted)
        probabilities = self.block_means(encode_new(self.design, table, self.request.options))
        if self.r_model is not None and (complete := ~np.isnan(probabilities[:, 0])).any():
            probabilities[complete] = by_class(predict_in_r(self.r_model, self, table, type="probs")["fit"])[
                complete
            ]
        return self.classified(probabilities, table, wanted)

    def block_means(self, rows: NewRows) -> Floats:
        if self.shape.null_space is not None:
            warn_if_not_estimable(self.shape.null_space, rows)
        probabilities = probabilities_of(rows.matrix, self.estimates.coefficients)
        if rows.lacks_level is not None:
            probabilities[rows.lacks_level] = np.nan
        return probabilities

    def average_with_gradient(self, rows: NewRows, type: str | None) -> tuple[Floats, Floats]:
        """Each class's average probability, and how it moves with each coefficient."""
        choice("type", type or "probs", ("probs", "response"))

        def total(block: ModelMatrix) -> Floats:
            p, x = probabilities_of(block, self.estimates.coefficients), block.to_array()
            gradients = [
                (p[:, [own]] * (np.eye(len(self.classes))[own] - p))[:, 1:].T @ x
                for own in range(len(self.classes))
            ]
            return np.column_stack([p.sum(axis=0), np.reshape(gradients, (len(gradients), -1))])

        averages = sum_over(rows.matrix.blocks(written_out=True), total) / rows.matrix.rows
        return averages[:, 0], averages[:, 1:]


def probabilities_of(matrix: ModelMatrix, coefficients: Floats) -> Floats:
    """A column for each class; NaN in a row with a missing number."""

    def of_block(rows: slice) -> Floats:
        return softmax(coefficients @ matrix.take(rows).to_array().T)[0].T

    probabilities: Floats = join_over(row_blocks(matrix, len(coefficients) + 1), of_block)
    return probabilities
