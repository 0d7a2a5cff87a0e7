"""Finds each R step's partner among the port's steps: an equal one, or else the nearest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pystats.parity.port.measures import gap
from pystats.parity.port.steps import Figure, Fit, Prediction, Step, Table
from pystats.parity.port.tables import rows_moved

EXACT = 1e-7
_AREA, _LOOSE_AREA = 1e-6, 1e-3
_MOST_RANKED = 200
_OTHER_MODEL = 100.0  # Further than any prediction from the right model.


def is_close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-12)


def same_terms(a: Fit, b: Fit) -> bool:
    return (a.rows, a.rank) == (b.rows, b.rank) and is_close(a.leverage, b.leverage)


def _same_method(a: Fit, b: Fit) -> bool:
    """Another library's penalised regression can be a glmnet."""
    return a.method == b.method or (a.method.startswith("glmnet") and bool(b.penalty))


def shared_columns(a: Fit, b: Fit) -> list[dict[str, Any]]:
    """The columns of `a` that `b` has too, on any scale."""
    return [
        column
        for column in a.columns
        if any(
            math.isclose(column["rho"], other["rho"], rel_tol=1e-10, abs_tol=1e-13)
            and column["counts"] == other["counts"]
            for other in b.columns
        )
    ]


@dataclass(frozen=True)
class Match:
    partner: int
    equal: bool
    difference: float = 0.0
    tolerance: float = EXACT
    ties: int = 0


@dataclass
class Pairing:
    """`ours` are the steps to be matched, which are R's."""

    ours: Sequence[Step]
    theirs: Sequence[Step]
    matches: dict[int, Match] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Each kind of step relies on the verdicts of the kinds before it.
        for kind in (Fit, Prediction, Table, Figure):
            self._pair([place for place, step in enumerate(self.ours) if isinstance(step, kind)], kind)

    def _pair(self, places: list[int], kind: type[Step]) -> None:
        # A fit's own fitted values can stand for a prediction of its rows.
        kinds = (Prediction, Fit) if kind is Prediction else (kind,)
        candidates = [
            place for each in kinds for place, step in enumerate(self.theirs) if isinstance(step, each)
        ]
        start = 0
        for place in places:
            # Most ports keep the order, so the search starts after the last partner.
            in_turn = candidates[start:] + candidates[:start]
            in_turn.sort(key=lambda other: not isinstance(self.theirs[other], kind))
            if match := next((found for other in in_turn if (found := self.equal(place, other))), None):
                self.matches[place], start = match, candidates.index(match.partner) + 1
        left = [place for place in places if place not in self.matches]
        taken = {self.matches[place].partner for place in places if place in self.matches}
        free = [other for other in candidates if other not in taken and isinstance(self.theirs[other], kind)]
        for place in left:
            # Two R steps with the same content may share a partner that differs, as they may an equal one.
            twin = next(
                (each for each in left if each in self.matches and _alike(self.ours[each], self.ours[place])),
                None,
            )
            ranked = [
                (far, other)
                for other in free[:_MOST_RANKED]
                if (far := self._distance(place, other)) < math.inf
            ]
            if twin is not None:
                self.matches[place] = self.matches[twin]
            elif ranked:
                self.matches[place] = Match(min(ranked)[1], False)
                free.remove(min(ranked)[1])

    def fit_of(self, steps: Sequence[Step], place: int | None) -> Fit | None:
        step = None if place is None else steps[place]
        if isinstance(step, Prediction):
            return self.fit_of(steps, step.fit)
        return step if isinstance(step, Fit) else None

    def equal(self, place: int | None, other: int | None) -> Match | None:
        if place is None or other is None:
            return None
        a, b = self.ours[place], self.theirs[other]
        if isinstance(a, Fit | Prediction) and isinstance(b, Fit | Prediction):
            return self._equal_values(place, other, a, b)
        if isinstance(a, Table) and isinstance(b, Table):
            return self._equal_tables(other, a, b)
        if isinstance(a, Figure) and isinstance(b, Figure) and a.name == b.name:
            source = self.equal(a.source, b.source)
            limit = _LOOSE_AREA if source and source.tolerance > EXACT else max(_AREA, a.tolerance)
            difference = abs(a.value - b.value) / (1 if a.name == "area" else abs(a.value) or 1)
            return Match(other, True, difference, limit) if difference <= limit else None
        return None

    def _equal_values(self, place: int, other: int, a: Fit | Prediction, b: Fit | Prediction) -> Match | None:
        # The first test is quick, since a loop compares each of its steps with each of the port's.
        if a.rows != b.rows or (
            a.values
            and not math.isclose(
                a.values[0], b.values[0], rel_tol=0.1, abs_tol=0.01 + 0.01 * (a.values[-2] - a.values[0])
            )
        ):
            return None
        ours, theirs = self.fit_of(self.ours, place), self.fit_of(self.theirs, other)
        tolerance = EXACT
        if (
            ours
            and theirs
            and isinstance(a, Fit)
            and ours.method.startswith("knn")
            and ours.method != theirs.method
        ):
            return None  # Their values do not depend on k.
        # A looser tolerance is only for the same model, stopped at another point.
        if ours and theirs and same_terms(ours, theirs) and is_close(ours.explained, theirs.explained):
            if (ours.family, ours.link) != (theirs.family, theirs.link) or not _same_method(ours, theirs):
                return None
            tolerance = max(ours.tolerance, theirs.tolerance)
        difference = gap(a.values, b.values, bool(ours and ours.outcome != "numbers"))
        return Match(other, True, difference, tolerance) if difference <= tolerance else None

    def _equal_tables(self, other: int, a: Table, b: Table) -> Match | None:
        if a.total != b.total:
            return None
        if _alike(a, b):
            return Match(other, True)
        if a.source not in self.matches or not self.matches[a.source].equal:
            return None
        if not (source := self.equal(a.source, b.source)):
            return None
        moved, same_truth = rows_moved(a, b)
        if same_truth and a.reversed == b.reversed and moved <= _ties(a, b, source.tolerance):
            return Match(other, True, tolerance=source.tolerance, ties=moved)
        return None

    def are_partners(self, ours: int | None, theirs: int | None) -> bool:
        """Whether the steps that two others were made from are partners."""
        match = None if ours is None else self.matches.get(ours)
        return (match is not None and match.partner == theirs) or self.equal(ours, theirs) is not None

    def _same_model(self, ours: int | None, theirs: int | None) -> bool:
        a, b = (
            None if place is None else steps[place]
            for steps, place in ((self.ours, ours), (self.theirs, theirs))
        )
        return self.are_partners(
            a.fit if isinstance(a, Prediction) else ours, b.fit if isinstance(b, Prediction) else theirs
        )

    def _distance(self, place: int, other: int) -> float:
        """Infinite where the two are not attempts at the same step."""
        a, b = self.ours[place], self.theirs[other]
        if isinstance(a, Fit) and isinstance(b, Fit):
            return _fit_distance(a, b)
        if isinstance(a, Prediction) and isinstance(b, Prediction):
            if self.are_partners(a.fit, b.fit):
                return _ratio(a.rows, b.rows)
            return _OTHER_MODEL if a.rows == b.rows and a.fit in self.matches else math.inf
        if isinstance(a, Table) and isinstance(b, Table):
            far = _ratio(a.total, b.total) + rows_moved(a, b)[0] / max(a.total, 1)
            if a.source is None or b.source is None:
                return 2 + far if b.source is None and far < 1 else math.inf
        elif isinstance(a, Figure) and isinstance(b, Figure) and a.name == b.name:
            far = abs(a.value - b.value) / (max(abs(a.value), abs(b.value)) or 1)
            if a.source is None or b.source is None:
                return 2 + far
        else:
            return math.inf
        if self.are_partners(a.source, b.source):
            return far / (1 + far)
        return 1 + far / (1 + far) if self._same_model(a.source, b.source) else math.inf


def _alike(a: Step, b: Step) -> bool:
    if isinstance(a, Table) and isinstance(b, Table):
        return a.counts == b.counts and not rows_moved(a, b)[0]
    if isinstance(a, Figure) and isinstance(b, Figure):
        return is_close(a.value, b.value)
    return isinstance(a, Fit | Prediction) and isinstance(b, Fit | Prediction) and a.values == b.values


def _ratio(a: int, b: int) -> float:
    return abs(math.log((a + 1) / (b + 1)))


def _fit_distance(a: Fit, b: Fit) -> float:
    shared = len(shared_columns(a, b)) / max(len(a.columns), len(b.columns), 1)
    apart = min(abs(a.mean - b.mean), abs(a.mean - 1 + b.mean) if a.outcome == "two classes" else math.inf)
    apart /= max(a.spread, b.spread) or 1
    if not shared and not same_terms(a, b) and (a.outcome != b.outcome or apart > 1):
        return math.inf
    ranks = abs(a.rank - b.rank) / max(a.rank, b.rank, 1)
    return (
        _ratio(a.rows, b.rows) / 4
        + min(apart, 1)
        + abs(a.explained - b.explained)
        + ranks
        + 1
        - shared
        + _other_method(a, b)
    )


def _other_method(a: Fit, b: Fit) -> float:
    return 2.0 * (a.method.partition(",")[0] != b.method.partition(",")[0])


def _ties(a: Table, b: Table, tolerance: float) -> int:
    """How many predictions are so near the cutoff that they may fall on either side."""
    if not a.cut or not b.cut:
        return sum(win <= 2 * tolerance for win in a.near)
    low, high = max(a.cut[0], b.cut[0]), min(a.cut[1], b.cut[1])
    cutoffs = [each / 100 for each in range(101) if low <= each / 100 <= high]
    return max((sum(abs(p - cutoff) <= tolerance for p in a.near) for cutoff in cutoffs), default=0)
