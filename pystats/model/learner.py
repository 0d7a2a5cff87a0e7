"""What the models without standard errors share: classifiers, trees and penalised fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.base.frames import as_frame
from pystats.base.hints import listing
from pystats.base.missing import floats_of
from pystats.errors import ArgumentError, FormulaError
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame, model_frame
from pystats.formula.matrix import ModelMatrix
from pystats.formula.newdata import NewRows, encode_new
from pystats.formula.terms import terms_of
from pystats.model.arguments import check_formula
from pystats.model.model import Model
from pystats.model.referee import predict_in_r, refitted_object_code
from pystats.model.request import Request


@dataclass(frozen=True, eq=False, repr=False)
class Learner(Model):
    """A subclass gives `block_means`, and its own `predict`."""

    r_model: bytes | None = field(default=None, kw_only=True)
    """On the `r` engine, R's own model, which then makes the predictions."""

    r_object_code = refitted_object_code

    def summary(self) -> Any:
        """R's summary of these models only lists the parts of the object."""
        return self

    def encoded(self, newdata: Any) -> NewRows:
        if isinstance(newdata, NewRows):
            return newdata
        if newdata is None:
            return NewRows(self.frame.matrix, None, None, values=dict(enumerate(self.frame.rows.values)))
        return encode_new(self.design, as_frame(newdata, "newdata"), self.request.options)

    @cached_property
    def fitted_means(self) -> Floats:
        return self.block_means(self.encoded(None))

    def row_means(self, newdata: pd.DataFrame | None) -> Floats:
        """Those of new rows, or of the rows used."""
        if newdata is None:
            return self.fitted_means
        rows = self.encoded(newdata)
        means = self.block_means(rows)
        if rows.lacks_level is not None and self.needs_complete_rows:
            means[rows.lacks_level] = np.nan
        if self.r_model is not None and (known := ~np.isnan(means.reshape(len(means), -1)[:, 0])).any():
            means[known] = predict_in_r(self.r_model, self, newdata[known], **self.referee_options)["fit"]
        return means

    @property
    def needs_complete_rows(self) -> bool:
        return True

    def means(self, newdata: pd.DataFrame | None) -> Floats:
        return floats_of(self.by_row(self.fitted_means)) if newdata is None else self.row_means(newdata)

    def as_classes(self, codes: Ints, newdata: pd.DataFrame | None) -> Any:
        return self.by_any_row(pd.Categorical.from_codes(codes, pd.Index(self.outcomes or [])), newdata)


def frames(
    first_declared: int | None = None, by_column: bool = False, takes_weights: bool = False
) -> Callable[[Request], ModelFrame]:
    """How a kind makes its frame. From the place `first_declared` on, factors keep levels that no row has.

    `by_column` is for a kind that takes each variable as it is, and makes no model matrix.
    """

    def frame_of(request: Request) -> ModelFrame:
        terms = terms_of(check_formula(request.formula), request.data.columns)
        if not terms.members or terms.offsets:
            raise FormulaError(f"{request.kind} needs at least one predictor, and takes no offset().")
        options = request.options
        if (
            options.offset is not None
            or options.contrasts
            or (options.weights is not None and not takes_weights)
        ):
            raise ArgumentError(
                f"{request.kind} takes no {'' if takes_weights else 'weights, '}offset or contrasts."
            )
        declared = () if first_declared is None else range(first_declared, len(terms.variables))
        frame = model_frame(terms, request.data, request.options, not by_column, declared)
        wide = [
            label
            for label, term in zip(terms.labels, terms.members, strict=True)
            if len(term) > 1 or len(frame.design.variables[term[0]].headings) > 1
        ]
        if by_column and wide:
            raise FormulaError(
                f"{request.kind} takes one column at a time, so it cannot use {listing(wide)}."
            )
        return frame

    return frame_of


def plain_columns(design: Design, matrix: ModelMatrix) -> ModelMatrix:
    """Without the intercept."""
    return matrix.select(design.assign > 0) if design.terms.intercept else matrix


def labelled(values: Any, *axes: Sequence[Any]) -> "pd.Series[float]":
    """An array read row by row, as one group of `key_figures`."""
    names = [", ".join(map(level_label, mix)) for mix in product(*axes)]
    return pd.Series(np.ravel(values), names, dtype=float)
