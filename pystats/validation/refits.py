"""A glm fitted again to some of its rows, with the numbers that R gets from the frame."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pystats.base.arrays import Bools, Floats
from pystats.base.missing import floats_of
from pystats.engines.fast import fisher_scoring
from pystats.formula.design import Design
from pystats.formula.syntax import Call
from pystats.formula.values import Factor
from pystats.models.fit import Fit
from pystats.models.fitting import announce, finished, fit_request
from pystats.validation.folds import keeps_levels, means_of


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
    fit: Fit

    @cached_property
    def reusable(self) -> bool:
        return spans_the_same(self.fit.design)

    @cached_property
    def factors(self) -> list[Factor]:
        return [value for value in self.fit.frame.rows.values if isinstance(value, Factor)]

    def without(self, left_out: Bools) -> tuple[Floats, Floats]:
        """What a fit to the other rows predicts: for these rows, and for every row."""
        fit, problem, rows = self.fit, self.fit.problem, (~left_out).nonzero()[0]
        if self.reusable and keeps_levels(self.factors, rows):
            solution = finished(fit.request, fisher_scoring(problem.take(rows), fit.request.control))
            if solution.rank == fit.rank:
                if solution.troubles or solution.reaches_limit or not solution.settled:
                    frame = replace(fit.frame, rows=fit.frame.rows.take(rows))
                    announce(replace(fit, training_frame=frame, solution=solution, table=problem.take(rows)))
                means = means_of(problem.matrix, problem.offset, solution.beta, fit.family)
                return means[left_out], means
        return self._from_frame(left_out)

    def _from_frame(self, left_out: Bools) -> tuple[Floats, Floats]:
        request, kept = self.fit.request, self.fit.frame.rows.kept
        data, options = self.fit.data, request.options
        used = np.arange(len(data)) if kept is None else kept
        rows = used[~left_out]

        def taken(values: Any) -> Any:
            return np.asarray(values)[rows] if np.ndim(values) == 1 else values

        fewer = replace(options, weights=taken(options.weights), subset=None, offset=taken(options.offset))
        refit = fit_request(replace(request, data=data.take(rows), options=fewer, engine="fast"))
        means = floats_of(refit.predict(data.take(used), "response"))
        return means[left_out], means
