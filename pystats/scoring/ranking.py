"""How scores rank the cases above the controls: the counts behind every ROC curve."""

from dataclasses import dataclass

import numpy as np

from pystats.base.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Ranking:
    """The distinct scores, ascending, and the cases and controls below each; last come the totals."""

    scores: Floats
    cases_below: Ints
    controls_below: Ints

    @classmethod
    def of(cls, cases: Floats, controls: Floats) -> "Ranking":
        # A stable sort of two sorted runs is one merge, which is much quicker than sorting positions.
        both = np.concatenate([np.sort(controls), np.sort(cases)])
        order = both.argsort(kind="stable")
        ascending = both[order]
        edges = np.flatnonzero(np.concatenate([[True], ascending[1:] != ascending[:-1], [True]]))
        cases_below = np.concatenate([[0], np.cumsum(order >= len(controls))])[edges]
        return cls(ascending[edges[:-1]], cases_below, edges - cases_below)

    @property
    def n_cases(self) -> int:
        return int(self.cases_below[-1])

    @property
    def n_controls(self) -> int:
        return int(self.controls_below[-1])

    @property
    def sensitivity(self) -> Floats:
        """With the cut just below each score, and then above them all."""
        return (self.n_cases - self.cases_below) / self.n_cases

    @property
    def specificity(self) -> Floats:
        return self.controls_below / self.n_controls

    @property
    def auc(self) -> float:
        """The chance that a case outranks a control, with ties counting half."""
        doubled = np.diff(self.cases_below) @ (self.controls_below[:-1] + self.controls_below[1:])
        return int(doubled) / (2 * self.n_cases * self.n_controls)

    @property
    def is_clearly_reversed(self) -> bool:
        """Whether the area is further under 0.5 than chance explains, by the Mann-Whitney test."""
        if (area := self.auc) >= 0.5:
            return False
        rows, ties = self.n_cases + self.n_controls, np.diff(self.cases_below + self.controls_below)
        spread = rows + 1 - (ties.astype(float) ** 3 - ties).sum() / (rows * (rows - 1))
        errors = (0.5 - area) / np.sqrt(spread / (12 * self.n_cases * self.n_controls))
        return bool(errors > (2 if area < 0.45 else 3))

    @property
    def auc_variance(self) -> float:
        """DeLong's estimate, from the spread of each row's place among the other class."""
        if min(self.n_cases, self.n_controls) < 2:
            return np.nan

        def part(own: Ints, other: Ints) -> float:
            weights, places = np.diff(own), (other[:-1] + other[1:]) / (2 * other[-1])
            spread = (weights * (places - np.average(places, weights=weights)) ** 2).sum()
            return float(spread / (own[-1] - 1) / own[-1])

        return part(self.cases_below, self.controls_below) + part(self.controls_below, self.cases_below)
