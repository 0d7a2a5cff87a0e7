"""A fitted `knn3`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.hints import choice
from pystats.errors import warn
from pystats.formula.newdata import NewRows
from pystats.model.centrality import remoteness
from pystats.model.columns import new_columns
from pystats.model.learner import Learner, labelled, plain_columns
from pystats.model.model import Traits
from pystats.model.probabilities import likeliest
from pystats.models.neighbours.search import Neighbours
from pystats.rng.arguments import whole_number
from pystats.rng.sampling import sample_positions
from pystats.rng.ties import largest_column
from pystats.stats.counts import Counts


@dataclass(frozen=True, eq=False, repr=False)
class Knn3(Learner):
    """A classifier by nearest neighbours, from `knn3`."""

    classes: list[Any]
    neighbours: Neighbours
    searched: tuple[NewRows, Floats] | None = None
    """Some rows whose shares of the votes are already known."""

    @property
    def k(self) -> int:
        return self.neighbours.k

    @property
    def nobs(self) -> int:
        return len(self.neighbours.x)

    @property
    def known_by(self) -> Floats:
        return remoteness(self.neighbours.x)

    @property
    def traits(self) -> Traits:
        return super().traits._replace(method=f"knn, k = {self.k}")

    def _shares(self, rows: NewRows, ks: Sequence[int]) -> Floats:
        votes = self.neighbours.votes(plain_columns(self.design, rows.matrix).to_array(), ks)
        return np.asarray(votes / votes.sum(axis=2, keepdims=True))

    def block_means(self, rows: NewRows) -> Floats:
        if self.searched and self.searched[0] is rows:
            return self.searched[1]
        shares: Floats = self._shares(rows, [self.k])[0]
        return shares

    def for_each_k(self, ks: Sequence[int], rows: NewRows) -> list["Knn3"]:
        """A model for each k, for which one search among these rows is enough."""
        if max(ks) > self.nobs:
            warn(f"k = {max(ks):,} exceeds the {self.nobs:,} training rows. As in R, they all vote.")
        ks = [min(whole_number("k", k, 1), self.nobs) for k in ks]
        widest = replace(self, neighbours=replace(self.neighbours, k=max(ks)))
        return [
            replace(self, neighbours=replace(self.neighbours, k=k), searched=(rows, shares))
            for k, shares in zip(ks, widest._shares(rows, ks), strict=True)
        ]

    def class_codes(self, newdata: pd.DataFrame | NewRows) -> Ints:
        return _drawn_winners(self.any_means(newdata))

    @public
    def predict(self, newdata: Any = None, type: str | None = None) -> Any:
        """Each class's share of the votes ("prob"), or the winning "class"."""
        wanted, table = choice("type", type or "prob", ("prob", "class")), new_columns(self.design, newdata)
        shares = self.row_means(table)
        codes = _drawn_winners(shares)  # caret draws for ties whichever type is asked for.
        return self.as_classes(codes, table) if wanted == "class" else self.classified(shares, table, "prob")

    @property
    def _sizes(self) -> Ints:
        return np.bincount(self.neighbours.codes, minlength=len(self.classes))

    def key_figures(self) -> "dict[str, pd.Series[float]]":
        return {"Rows": labelled(self._sizes, self.classes)}

    def __str__(self) -> str:
        sizes = Counts(self._sizes, [pd.Index(self.classes)])
        return f"{self.k}-nearest neighbor model\nTraining set outcome distribution:\n{sizes}\n"


def class_winners(shares: Floats) -> Ints:
    """As in the package class. It counts up from no votes at all, so a class with none ties, and uses a draw."""
    return largest_column(np.column_stack([np.zeros(len(shares)), shares])) - 1


def _drawn_winners(shares: Floats) -> Ints:
    """caret makes the draws of class, and then breaks the ties afresh."""
    class_winners(shares)
    codes, leads = likeliest(shares), shares == shares.max(axis=1, keepdims=True)
    for row in np.flatnonzero(leads.sum(axis=1) > 1):
        tied = np.flatnonzero(leads[row])
        codes[row] = tied[sample_positions(len(tied), 1)[0]]
    return codes
