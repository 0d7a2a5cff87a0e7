"""A model fitted again to some of its rows, with the numbers that R gets from the frame."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pystats.base.arrays import Bools, Floats, Ints
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame
from pystats.formula.newdata import NewRows
from pystats.formula.syntax import Call
from pystats.formula.values import Factor, keeps_levels
from pystats.model.fitting import fit_request, quick_engine
from pystats.model.model import Model
from pystats.model.probabilities import one_mean
from pystats.model.registry import kind_named
from pystats.model.request import Request


def spans_the_same(design: Design) -> bool:
    """Whether a design learned from fewer rows would give the same predictions.

    `poly` and `scale` learn only a shift and a mix of their columns, which an intercept absorbs.
    """
    terms, harmless = design.terms, set()
    for place in terms.used:
        node = terms.variables[place]
        margins = [tuple(m for m in term if m != place) for term in terms.members if place in term]
        absorbed = all(not rest or (len(rest) == 1 and rest in terms.members) for rest in margins)
        if isinstance(node, Call) and node.function in ("poly", "scale") and terms.intercept and absorbed:
            harmless.add(terms.variable_labels[place])
    return harmless.issuperset(design.learned.whole_column)


@dataclass(frozen=True, eq=False)
class Refits:
    fit: Model

    @cached_property
    def reusable(self) -> bool:
        return kind_named(self.fit.request.kind).encoding == "matrix" and spans_the_same(self.fit.design)

    @cached_property
    def _request(self) -> Request:
        return replace(self.fit.request, engine=quick_engine(self.fit.request))

    @cached_property
    def _factors(self) -> list[Factor]:
        return [value for value in self.fit.frame.rows.values if isinstance(value, Factor)]

    @cached_property
    def _every_row(self) -> NewRows:
        return NewRows(self.fit.frame.matrix, self.fit.frame.rows.offset, None)

    @cached_property
    def _positions(self) -> Ints:
        rows = self.fit.frame.rows
        return np.arange(len(rows)) if rows.kept is None else rows.kept

    def own_means(self) -> Floats:
        """What the model itself predicts for every row."""
        if self.reusable:
            return one_mean(self.fit.block_means(self._every_row))
        with warnings.catch_warnings(action="ignore"):
            return one_mean(self.fit.means(self.fit.data.take(self._positions)))

    def without(self, left_out: Bools) -> Floats:
        """What a fit to the other rows predicts for every row."""
        frame, places = self.fit.frame, (~left_out).nonzero()[0]
        if self.reusable and keeps_levels(self._factors, places):
            fewer = ModelFrame(frame.design, frame.rows.take(places), frame.data_index)
            return one_mean(fit_request(self._request, fewer).block_means(self._every_row))
        data, options, rows = self.fit.data, self._request.options, self._positions[places]

        def taken(values: Any) -> Any:
            return np.asarray(values)[rows] if np.ndim(values) == 1 else values

        options = replace(options, weights=taken(options.weights), subset=None, offset=taken(options.offset))
        refit = fit_request(replace(self._request, data=data.take(rows), options=options))
        return one_mean(refit.means(data.take(self._positions)))
