"""A fitted `rpart`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.hints import choice
from pystats.errors import ArgumentError
from pystats.formula.design import Design
from pystats.formula.newdata import NewRows
from pystats.formula.values import Factor, Value, numbers
from pystats.model.columns import new_columns
from pystats.model.learner import Learner, labelled
from pystats.models.rpart.picture import plot_tree
from pystats.models.rpart.printout import TreeSummary, describe_tree
from pystats.models.rpart.tree import Fallback, Node, as_records
from pystats.printing.frames import NamedNumbers, NumberFrame

_HEADINGS = ("CP", "nsplit", "rel error", "xerror", "xstd")


def as_numbers(value: Value) -> Floats:
    """A factor's levels count from 0."""
    return (
        value.spread(np.arange(len(value.levels), dtype=float))
        if isinstance(value, Factor)
        else numbers(value)
    )


def term_places(design: Design) -> list[int]:
    return [place for (place,) in design.terms.members]


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Learner):
    """A classification or regression tree, from `rpart`."""

    root: Node
    table: Floats
    omitted: int
    """How many rows lacked the response, or every predictor."""

    plot = plot_tree
    __str__ = describe_tree

    @property
    def needs_complete_rows(self) -> bool:
        return False

    @property
    def votes(self) -> bool:
        return "loss" in self.request.settings.arguments().get("parms", ())

    @property
    def nobs(self) -> int:
        return self.root.count

    @cached_property
    def nodes(self) -> list[Node]:
        return list(self.root.walk())

    @cached_property
    def names(self) -> list[str]:
        return list(map(self.design.terms.plain_label, term_places(self.design)))

    @property
    def cptable(self) -> pd.DataFrame:
        return NumberFrame(
            self.table, range(1, len(self.table) + 1), list(_HEADINGS[: self.table.shape[1]]), copy=True
        )

    @property
    def variable_importance(self) -> "pd.Series[float]":
        """What each variable gains as a split, and its share of that as a surrogate."""
        as_split, as_surrogate = np.zeros((2, len(self.names)))
        for node in self.nodes:
            for split in node.splits[:1]:
                as_split[split.variable] += (gain := split.improve * (1 if self.classes else node.risk))
                for other in node.surrogates:
                    as_surrogate[other.variable] += gain * other.adj
        total = as_split + as_surrogate
        order = sorted(
            np.flatnonzero(total), key=lambda at: (-total[at], not as_split[at], self.names[at].lower())
        )
        return NamedNumbers(total[order], [self.names[place] for place in order])

    @cached_property
    def class_weights(self) -> Floats:
        """What makes a class's weight its probability under the prior."""
        totals, prior = (
            np.array(self.root.totals),
            self.request.settings.arguments().get("parms", {}).get("prior"),
        )
        return np.asarray(
            (totals / totals.sum() if prior is None else prior) / np.where(totals > 0, totals, 1)
        )

    @cached_property
    def node_means(self) -> Floats:
        if self.classes is None:
            return np.array([node.value for node in self.nodes])
        masses = np.array([node.totals for node in self.nodes]) * self.class_weights
        return np.pad(
            masses / masses.sum(axis=1, keepdims=True, dtype=np.longdouble).astype(float),
            ((0, 0), (0, len(self.classes) - masses.shape[1])),
        )

    def _places(self, rows: NewRows, fallback: Fallback) -> Ints:
        """Where each row ends, among the nodes."""
        used = {split.variable for node in self.nodes for split in (*node.splits[:1], *node.surrogates)}
        x: Any = {
            place: as_numbers(rows.values[at])
            for place, at in enumerate(term_places(self.design))
            if place in used
        }
        places, ends = (
            {node: place for place, node in enumerate(self.nodes)},
            np.zeros(rows.matrix.rows, dtype=np.intp),
        )
        for node, _, _, stopped in self.root.descend(
            x, np.arange(len(ends)), self.request.settings.control.usesurrogate, fallback
        ):
            ends[stopped] = places[node]
        return ends

    def _ends(self, newdata: pd.DataFrame | NewRows | None) -> Ints:
        return self._places(self.encoded(newdata), "growing" if newdata is None else "predicting")

    def block_means(self, rows: NewRows) -> Floats:
        return self.node_means[self._places(rows, "predicting")]

    @cached_property
    def fitted_means(self) -> Floats:
        return self.node_means[self._ends(None)]

    def class_codes(self, newdata: pd.DataFrame | NewRows | None) -> Ints:
        return np.array([node.value for node in self.nodes], dtype=np.intp)[self._ends(newdata)]

    @public
    def predict(self, newdata: Any = None, type: str | None = None) -> Any:
        """A "vector" of means; or for classes their "prob", the "class", or its number from 1 as a "vector"."""
        types, table = (
            ("prob", "class", "vector") if self.classes else ("vector",),
            new_columns(self.design, newdata),
        )
        if self.classes is None and type in ("prob", "class"):
            raise ArgumentError(
                'This is a regression tree. For classes, make the response a factor, or fit with method="class".'
            )
        wanted = choice("type", type or types[0], types)
        if wanted == types[0]:
            return self.by_any_row(
                self.row_means(table), table, **({"columns": self.classes} if self.classes else {})
            )
        codes = self.class_codes(table)
        return self.as_classes(codes, table) if wanted == "class" else self.by_any_row(codes + 1, table)

    def residuals(self, type: str | None = None) -> Any:
        """For classes, each row's loss."""
        choice("type", type or "usual", ("usual",))
        if self.classes is None:
            return self.by_row(self.observed - self.fitted_means)
        loss = self.request.settings.arguments().get("parms", {}).get("loss", 1 - np.eye(len(self.classes)))
        return self.by_row(np.asarray(loss)[self.observed.astype(int), self.class_codes(None)])

    @public
    def summary(self, cp: float = 0.0) -> TreeSummary:
        return TreeSummary(self, cp)

    def pruned(self, cp: float) -> "Tree":
        if not any(node.children and node.complexity <= cp for node in self.nodes):
            return self
        table = self.table[: np.count_nonzero(self.table[:, 0] > cp) + 1].copy()
        table[-1, 0] = cp
        request = replace(self.request, settings=replace(self.request.settings, pruned=cp))
        return replace(self, request=request, root=self.root.pruned(cp), table=table, r_model=None)

    def key_figures(self) -> "dict[str, pd.Series[float]]":
        numbers, inner = [node.number for node in self.nodes], [node for node in self.nodes if node.children]
        rows = range(1, len(self.table) + 1)
        return {
            "Rows in node": labelled([node.count for node in self.nodes], numbers),
            "Risk of node": labelled([node.risk for node in self.nodes], numbers),
            "Variable of split": labelled(
                [node.splits[0].variable + 1 for node in inner], [node.number for node in inner]
            ),
            "Complexity table": labelled(self.table[:, :3], rows, _HEADINGS[:3]),
            "Cross-validation": labelled(self.table[:, 3:], rows, _HEADINGS[3 : self.table.shape[1]]),
        }

    def stored_numbers(self) -> dict[str, Any]:
        settings = self.request.settings.arguments() | {"pruned": self.request.settings.pruned}
        if isinstance(settings.get("xval"), list):  # It has a value for each row.
            settings["xval"] = len(set(settings["xval"]))
        return {
            "settings": settings,
            "nodes": as_records(self.root),
            "table": self.table,
            "omitted": self.omitted,
        }
