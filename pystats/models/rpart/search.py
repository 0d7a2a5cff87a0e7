"""Each variable's best split in each node of a batch."""

from typing import Any, NamedTuple

import numpy as np

from pystats.base.arrays import Floats, Ints
from pystats.models.rpart.batch import Part, at
from pystats.models.rpart.criteria import Criterion, Sums
from pystats.models.rpart.tree import Split


class Found(NamedTuple):
    """Each array has a row for each node and a column for each variable."""

    variables: Ints
    improve: Floats
    counts: Any
    sides: Any
    """Of the values under the cut; for factors, of each level, along a third axis."""
    cuts: Floats | None = None

    def split(self, node: int, column: int, levels: int) -> Split:
        common = (
            int(self.variables[column]),
            float(self.improve[node, column]),
            int(self.counts[node, column]),
        )
        if self.cuts is None:
            return Split(*common, levels=self.sides[node, column, :levels].tolist())
        return Split(*common, float(self.cuts[node, column]), int(self.sides[node, column]))


def _best(
    criterion: Criterion, steps: Sums, totals: Sums, allowed: Any, risks: Floats
) -> tuple[Ints, Floats, Any]:
    """The first best step, its improvement, and the side of the rows up to it."""
    left, right = criterion.running(steps, totals)
    gains = criterion.gains(left, right)
    np.copyto(gains, -np.inf, where=~allowed)
    places = gains.argmax(axis=-1)
    improve = criterion.improvement(at(gains, places)[..., None], totals, risks[:, None, None])[..., 0]
    left, right = ([None if sums is None else at(sums, places) for sums in side] for side in (left, right))
    return places, np.fmax(improve, 0), np.where(criterion.is_lower(left, right), -1, 1)


def best_splits(part: Part, criterion: Criterion, smallest: int, risks: Floats) -> Found:
    steps, totals = criterion.steps(part.rows, part.counts)
    if part.levels:
        by_level, sizes = list(map(part.sums_by_level, steps)), part.sums_by_level(np.ones(1))
        search = _ranked_levels if criterion.ranks_levels else _all_subsets
        improve, sides = search(criterion, by_level, totals, sizes, smallest, risks)
        return Found(part.variables, improve, part.counts[..., 0], sides * (sizes > 0))
    places, improve, sides = _best(criterion, steps, totals, part.cuts(smallest), risks)
    return Found(part.variables, improve, part.counts[..., 0], sides, part.midpoints(places))


def _leaves_enough(moved: Floats, sizes: Floats, smallest: int) -> Any:
    left = moved.cumsum(axis=-1)
    return (left >= smallest) & (sizes.sum(axis=-1, keepdims=True) - left >= smallest)


def _ranked_levels(
    criterion: Criterion, by_level: Sums, totals: Sums, sizes: Floats, smallest: int, risks: Floats
) -> tuple[Floats, Any]:
    order = np.argsort(criterion.ranking(by_level), axis=-1, kind="stable")
    moved, *steps = (np.take_along_axis(each, order, axis=-1) for each in (sizes, *by_level))
    places, improve, side = _best(criterion, steps, totals, _leaves_enough(moved, sizes, smallest), risks)
    return improve, np.where(order.argsort(axis=-1) <= places[..., None], side[..., None], -side[..., None])


def _all_subsets(
    criterion: Criterion, by_level: Sums, totals: Sums, sizes: Floats, smallest: int, risks: Floats
) -> tuple[Floats, Any]:
    """In the order of the Gray code, where each step moves one level across."""
    improve, sides = np.zeros(sizes.shape[:2]), np.zeros(sizes.shape, dtype=int)
    for node, column in np.argwhere(np.count_nonzero(sizes, axis=-1) > 1).tolist():
        present = np.flatnonzero(sizes[node, column])
        numbers = np.arange(1, 2 ** (len(present) - 1))
        subsets, bit = numbers ^ (numbers >> 1), numbers & -numbers
        levels, signs = present[np.frexp(bit)[1] - 1], np.where(subsets & bit, 1.0, -1.0)[None, None]
        moved, *steps = (each[node, column, levels] * signs for each in (sizes, *by_level))
        own, allowed = (
            [each[node, column][None, None] for each in totals],
            _leaves_enough(moved, sizes[node, column], smallest),
        )
        place, gain, side = (
            each.item() for each in _best(criterion, steps, own, allowed, risks[node : node + 1])
        )
        improve[node, column] = gain
        sides[node, column, present] = np.where(subsets[place] >> np.arange(len(present)) & 1, side, -side)
    return improve, sides


def best_surrogates(part: Part, sides: Any, weights: Floats | None) -> Found:
    """The splits that agree most with the primary one, which gave each row its side. `improve` is their weight."""
    signed = sides if weights is None else sides * weights.take(part.rows)
    counts = np.zeros(part.rows.shape[:2], dtype=int)
    if part.levels:
        lefts, rights = (part.sums_by_level(np.maximum(side * signed, 0)) for side in (-1, 1))
        usual = np.where(lefts.sum(axis=-1) > rights.sum(axis=-1), -1, 1)[..., None]
        chosen = np.where(lefts == rights, usual, np.sign(rights - lefts)).astype(int) * (lefts + rights > 0)
        # rpart wants two rows that agree, and also two that do not.
        agreement = part.sums_by_level(sides) * chosen
        known, lead = np.count_nonzero(sides, axis=-1), agreement.sum(axis=-1)
        return Found(
            part.variables, np.maximum(lefts, rights).sum(axis=-1) * (known - lead > 2), counts, chosen
        )
    lead, passed = signed.cumsum(axis=-1), (sides != 0).cumsum(axis=-1, dtype=np.int32)
    whole = passed[..., -1] if weights is None else np.abs(signed).sum(axis=-1)
    half = lead[..., -1:] / 2
    lead = lead - half
    margins = np.abs(lead)
    margins[..., :-1] *= (
        part.cuts(1)[..., :-1] & (passed[..., :-1] >= 2) & (passed[..., :-1] <= passed[..., -1:] - 2)
    )
    places = margins[..., :-1].argmax(axis=-1)
    margin = at(margins, places)
    agreed = (whole / 2 + margin) * (margin > np.abs(half[..., 0]))
    return Found(part.variables, agreed, counts, np.sign(at(lead, places)), part.midpoints(places))
