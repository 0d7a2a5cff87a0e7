"""Turns what a script did into steps, and works out which step led to which."""

import hashlib
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools, Floats, Ints
from pystats.base.factors import level_label
from pystats.model.probabilities import one_mean
from pystats.parity.port.measures import design_measures, direction, share_among, sketch
from pystats.parity.port.steps import Figure, Fit, Prediction, Step, Table, Unchecked

_MOST_SEARCHED = 100
_MOST_NAMED_LABELS = 20
_NEAR = 20


def plain_label(value: Any) -> str:
    """One spelling for a class in both languages."""
    text = level_label(value).strip()
    return {"true": "1", "false": "0"}.get(text.lower(), text)


def _coded(values: Any) -> tuple[Floats, list[str]]:
    """Each row's place among the sorted labels, or NaN."""
    codes, distinct = pd.factorize(pd.Series(np.ravel(values) if np.ndim(values) > 1 else values))
    names = list(map(plain_label, distinct))
    labels = sorted(set(names), key=str.casefold)
    places = {label: place for place, label in enumerate(labels)}
    if len(labels) > _MOST_NAMED_LABELS:  # So many may be the names of people.
        labels = [hashlib.sha256(label.encode(errors="replace")).hexdigest()[:12] for label in labels]
    return np.array([*(places[name] for name in names), np.nan])[codes], labels


@dataclass(eq=False)
class _Means:
    """The predictions of a step, row by row."""

    place: int
    model: Hashable
    values: Floats
    scale: str
    classes: list[str]

    @cached_property
    def complete(self) -> Bools:
        return np.asarray(np.isfinite(self.values).all(axis=tuple(range(1, self.values.ndim))))

    @cached_property
    def known(self) -> Floats:
        return self.values[self.complete]

    @cached_property
    def order(self) -> Ints:
        return np.argsort(self.known, kind="stable")

    @cached_property
    def sorted(self) -> Floats:
        return np.sort(self.known if self.known.ndim == 1 else self.known.max(axis=1))

    def beside(self, column: Floats) -> Floats | None:
        """The column's values for the rows that have a prediction, if it is as long as they are."""
        if len(column) == len(self.values):
            return column[self.complete]
        return column if len(column) == len(self.known) else None


class Ledger:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.hints: dict[str, str] = {}
        self._fits: dict[Hashable, _Means] = {}
        self._means: list[_Means] = []

    def has_fit(self, model: Hashable) -> bool:
        return model in self._fits

    def unchecked(self, line: str, title: str, reason: str) -> None:
        step = Unchecked(line=line, title=title, reason=reason)
        if step not in self.steps[-_MOST_SEARCHED:]:
            self.steps.append(step)

    def fit(
        self,
        line: str,
        title: str,
        model: Hashable,
        means: Floats,
        design: tuple[Floats, Floats, Sequence[str]] | None,
        classes: Sequence[Any] = (),
        **facts: Any,
    ) -> None:
        """`model` is any key that its predictions will also have. `design` is x, y and the columns' names."""
        if not np.isfinite(means).all():
            return self.unchecked(line, title, "Its fitted values are not finite.")
        means = one_mean(means)
        if facts["family"] == "multinomial" and means.ndim == 1:
            facts["family"] = "binomial"
        if design is not None:
            facts |= design_measures(design[0], one_mean(design[1]), design[2])
        self._fits[model] = _Means(len(self.steps), model, means, "", list(map(plain_label, classes)))
        self._means.append(self._fits[model])
        values, hints = sketch(means), dict(self.hints)
        return self.steps.append(
            Fit(line=line, title=title, rows=len(means), values=values, hints=hints, **facts)
        )

    def prediction(self, line: str, title: str, model: Hashable, means: Floats, scale: str) -> None:
        """`means` is on the scale of the response, whatever `scale` the script asked for."""
        fit = self._fits.get(model)
        found = _Means(len(self.steps), model, one_mean(means), scale, fit.classes if fit else [])
        step = Prediction(
            line=line,
            title=title,
            fit=fit.place if fit else None,
            rows=len(found.known),
            missing=len(means) - len(found.known),
            values=sketch(found.known),
            scale=scale,
            trained_on=_trained_on(found, fit) if fit else 0.0,
        )
        last = self.steps[-1] if self.steps else None
        # One call may ask twice, for the classes and for their probabilities.
        if isinstance(last, Prediction) and (last.line, last.fit, last.values) == (
            line,
            step.fit,
            step.values,
        ):
            found.place -= 1
        else:
            self.steps.append(step)
        self._means.append(found)

    def _recent(self, column: Floats) -> Iterator[tuple[_Means, Floats]]:
        for means in self._means[: -_MOST_SEARCHED - 1 : -1]:
            if (beside := means.beside(column)) is not None and len(beside):
                yield means, beside

    def table(self, line: str, title: str, first: Any, second: Any) -> None:
        sides = [_coded(first), _coded(second)]
        facts: dict[str, Any] = {}
        # A column of one class is a cut of any predictions, so it is tried last.
        for side in sorted((1, 0), key=lambda side: len(sides[side][1]) < 2):
            if facts := self._made_from(*sides[side]):
                sides = [sides[1 - side], sides[side]]
                break
        (rows, row_labels), (columns, column_labels) = sides
        pairs = rows * len(column_labels) + columns
        found, counts = np.unique(pairs[~np.isnan(pairs)].astype(int), return_counts=True)
        cells = [
            [row_labels[pair // len(column_labels)], column_labels[pair % len(column_labels)], count]
            for pair, count in zip(found.tolist(), counts.tolist(), strict=True)
        ]
        step = Table(line=line, title=title, cells=cells, **facts)
        if step not in self.steps[-1:]:
            self.steps.append(step)

    def _made_from(self, codes: Floats, labels: list[str]) -> dict[str, Any]:
        """If these classes were made from some predictions, which and how."""
        for means, beside in self._recent(codes):
            if len(labels) == 1 and not means.scale:
                continue
            facts = _cut(means, beside, labels) if means.known.ndim == 1 else _votes(means, beside)
            if facts:
                twins = [each for each in self._means[-_MOST_SEARCHED:] if each.model == means.model]
                scales = {each.scale for each in twins if np.array_equal(each.known, means.known)} - {""}
                return facts | {"source": means.place, "classes": means.classes, "scales": sorted(scales)}
        return {}

    def area(self, line: str, title: str, value: float, scores: Floats | None) -> None:
        source, from_classes = None, False
        for means, beside in self._recent(scores) if scores is not None else ():
            if means.known.ndim > 1 or direction(beside, means.order):
                source, from_classes = means.place, len(np.unique(beside)) <= 2 < len(np.unique(means.known))
                break
        self.figure(line, title, "area", value, source=source, from_classes=from_classes)

    def figure(self, line: str, title: str, name: str, value: float, **facts: Any) -> None:
        if not np.isfinite(value):
            return self.unchecked(line, title, "Its value is missing.")
        step = Figure(line=line, title=title, name=name, value=float(value), hints=dict(self.hints), **facts)
        return None if step in self.steps[-1:] else self.steps.append(step)


def _trained_on(predicted: _Means, fit: _Means) -> float:
    """A row that the model was fitted to gets its fitted value again. With few distinct rows, so does any."""
    share = share_among(predicted.sorted, fit.sorted)
    if share == 1 and np.array_equal(predicted.sorted.round(9), fit.sorted.round(9)):
        return 1.0
    repeats = np.isclose(fit.sorted[1:], fit.sorted[:-1], rtol=1e-11, atol=0)
    chance = float(np.mean(np.append(repeats, False) | np.insert(repeats, 0, False)))
    noise = 4 * np.sqrt(chance * (1 - chance) / max(len(predicted.known), 1))
    return share if share > chance + noise + 0.05 else 0.0


def _cut(means: _Means, codes: Floats, labels: list[str]) -> dict[str, Any]:
    if len(labels) > 2 or not (way := direction(codes, means.order)):
        return {}
    in_order = codes[means.order]
    ordered, in_order = means.sorted[~np.isnan(in_order)], in_order[~np.isnan(in_order)]
    if not len(ordered):
        return {}
    below = int((in_order == in_order[0]).sum())
    second = {"1", *means.classes[1:2]}
    if below == len(ordered) and labels[int(in_order[0])] in second:
        below = 0
    edges = np.concatenate([[min(0.0, ordered[0])], ordered, [max(1.0, ordered[-1])]])
    if edges[below] == edges[below + 1] and 0 < below < len(ordered):
        return {}  # Equal predictions went to both classes, so these are not cut from them.
    is_reversed = labels[int(in_order[0])] in second if second & set(labels) else way < 0
    return {
        "cut": edges[below : below + 2].tolist(),
        "reversed": bool(is_reversed and 0 < below < len(ordered)),
        "near": ordered[max(below - _NEAR, 0) : below + _NEAR].tolist(),
    }


def _votes(means: _Means, codes: Floats) -> dict[str, Any]:
    winners = means.known.argmax(axis=1)
    if pd.crosstab(winners, codes).max(axis=1).sum() < 0.99 * len(codes) or np.nanstd(codes) == 0:
        return {}
    top = np.sort(means.known, axis=1)
    return {"near": np.sort(top[:, -1] - top[:, -2])[: 2 * _NEAR].tolist()}
