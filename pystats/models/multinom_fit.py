"""A fitted `multinom`, and its predictions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.factors import level_label
from pystats.base.frames import as_frame
from pystats.base.hints import choice
from pystats.engines.multinomial import Choices, Estimates, row_blocks, softmax
from pystats.engines.threads import join_over
from pystats.errors import ArgumentError
from pystats.formula.matrix import ModelMatrix
from pystats.formula.newdata import encode_new
from pystats.models.model import Model
from pystats.printing.frames import NamedNumbers, NumberFrame


@dataclass(frozen=True, eq=False, repr=False)
class Multinom(Model):
    classes: list[Any]
    choices: Choices
    estimates: Estimates
    r_model: bytes | None = None
    """On the `r` engine, R's own model without its rows."""

    @property
    def deviance(self) -> float:
        return self.estimates.deviance

    @property
    def converged(self) -> bool:
        return self.estimates.converged

    @property
    def rank(self) -> int:
        return self.choices.columns.rank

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
        total = self.choices.total
        return int(total) if total.is_integer() else total

    @property
    def is_binary(self) -> bool:
        """Whether nnet would fit a single logit. It does not for two columns of counts."""
        return len(self.classes) == 2 and self.choices.outcome.ndim == 1

    def shaped(self, values: Floats) -> Any:
        """A value for each coefficient, in the shape of R's `coef`."""
        terms = pd.Index(self.design.names, dtype=object)
        if self.is_binary:
            return NamedNumbers(values.ravel(), index=terms, copy=True)
        return NumberFrame(values.reshape(-1, len(terms)), index=self.classes[1:], columns=terms, copy=True)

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
        return NumberFrame(self.estimates.covariance, index=names, columns=names, copy=True)

    @cached_property
    def mu(self) -> Floats:
        """The probabilities of the rows used, a column for each class."""
        return probabilities_of(self.choices.matrix, self.estimates.coefficients)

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
        probabilities = self.mu if table is None else self._new_probabilities(table)
        values: Any = probabilities
        labels: dict[str, Any] = {"columns": self.classes}
        if wanted == "class":
            codes = np.where(np.isnan(probabilities[:, 0]), -1, probabilities.argmax(axis=1))
            values, labels = pd.Categorical.from_codes(codes, pd.Index(self.classes)), {}
        return (
            self.by_row(values, **labels) if table is None else self.by_new_row(values, table.index, **labels)
        )

    def _new_probabilities(self, newdata: pd.DataFrame) -> Floats:
        rows = encode_new(self.design, newdata, self.request.options)
        probabilities = probabilities_of(rows.matrix, self.estimates.coefficients)
        if rows.lacks_level is not None:
            probabilities[rows.lacks_level] = np.nan
        if self.r_model is not None and (complete := ~np.isnan(probabilities[:, 0])).any():
            from pystats.engines.r import predict_in_r

            found = predict_in_r(self.r_model, self.request, self.design, newdata, "probs")["fit"]
            found = found.reshape((len(newdata), -1), order="F")
            probabilities[complete] = (np.hstack([1 - found, found]) if self.is_binary else found)[complete]
        return probabilities

    def __str__(self) -> str:
        from pystats.models.multinom_printout import describe_multinom

        return describe_multinom(self)


def probabilities_of(matrix: ModelMatrix, coefficients: Floats) -> Floats:
    """A column for each class; NaN in a row with a missing number."""

    def of_block(rows: slice) -> Floats:
        return softmax(coefficients @ matrix.take(rows).to_array().T)[0].T

    probabilities: Floats = join_over(row_blocks(matrix, len(coefficients) + 1), of_block)
    return probabilities
