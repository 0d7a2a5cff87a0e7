"""Separation among several classes, which nnet passes in silence.

At a true maximum the next Newton step is nothing. Under separation it goes on lowering the odds of classes
that some rows never chose, by about a factor of e each time.
"""

from itertools import compress

import numpy as np

from pystats.base.arrays import Bools, Floats
from pystats.base.hints import listing
from pystats.base.threads import sum_over
from pystats.formula.values import level_codes
from pystats.model.intervals import consequence
from pystats.models.multinom.fit import MultinomFit

_STILL_MOVING = 0.01
_MOST_CAUSES = 5


def describe_separation(fit: MultinomFit) -> str | None:
    ruled_out, sizes = _ruled_out(fit)
    if not ruled_out.any() and sizes.all():
        return None
    empty_cells = _empty_cells(fit)
    causes = _absent_classes(fit, sizes) or empty_cells or _parted_classes(fit, ruled_out, sizes)
    more = f"; and {len(causes) - _MOST_CAUSES} more such" if len(causes) > _MOST_CAUSES else ""
    infinite = list(compress(fit.coefficient_names, still_moving(fit)))
    others = fit.parameters - len(infinite) if infinite and empty_cells else 0
    return f"Separation: {'; '.join(causes[:_MOST_CAUSES])}{more}. {consequence(infinite, others)}"


def still_moving(fit: MultinomFit) -> Bools:
    """For each coefficient, whether the data fails to determine it."""
    blocks = fit.choices.matrix.blocks(written_out=True)
    sizes = np.max([np.abs(block.to_array()).max(axis=0) for block in blocks], axis=0)
    return np.ravel(np.abs(fit.estimates.next_step) * sizes > _STILL_MOVING)


def _ruled_out(fit: MultinomFit) -> tuple[Floats, Floats]:
    """For each class, in how many of its rows each other class is still losing ground; and its rows."""
    choices = fit.choices

    def of_block(rows: slice) -> Floats:
        moves = fit.estimates.next_step @ choices.matrix.take(rows).to_array().T
        moves = np.vstack([np.zeros(moves.shape[1]), moves])
        losing = np.vstack([moves < moves.max(axis=0) - _STILL_MOVING, np.ones(moves.shape[1])])
        tally: Floats = np.sign(choices.counts(rows)) @ losing.T
        return tally

    tally = sum_over(choices.blocks, of_block)
    # Near the boundary a row's own class can lose ground too, which tells nothing apart.
    np.fill_diagonal(tally, 0)
    return tally[:, :-1], tally[:, -1]


def _absent_classes(fit: MultinomFit, sizes: Floats) -> list[str]:
    absent = [each for each, size in zip(fit.classes, sizes, strict=True) if not size]
    return [f"no row with any weight has class {listing(absent)}"] if absent else []


def _empty_cells(fit: MultinomFit) -> list[str]:
    terms, counts, causes = fit.design.terms, fit.choices.counts(), []
    for label, (member, *others) in zip(terms.labels, terms.members, strict=True):
        levels, value = fit.design.variables[member].levels, fit.frame.rows.values[member]
        if others or not levels:
            continue
        codes = level_codes(value)
        cells = np.array([np.bincount(codes, row, len(levels)) for row in counts])
        for level, cell in zip(levels, cells.T, strict=True):
            if cell.any() and not cell.all():
                lacking = [fit.classes[place] for place in np.flatnonzero(cell == 0)]
                causes.append(f"level {level!r} of {label} never has class {listing(lacking)}")
    return causes


def _parted_classes(fit: MultinomFit, ruled_out: Floats, sizes: Floats) -> list[str]:
    wholly = ruled_out == sizes[:, None]
    wholly &= wholly.T
    how, parted = ("all", wholly) if wholly.any() else ("some", (ruled_out + ruled_out.T) > 0)
    labels = fit.design.terms.labels
    subject = f"{listing(labels)} {'tells' if len(labels) == 1 else 'together tell'}"
    pairs = [
        f"class {listing([fit.classes[first]])} from {listing(fit.classes[other] for other in others)}"
        for first, row in enumerate(np.triu(parted))
        if len(others := np.flatnonzero(row))
    ]
    return [f"{subject} {', and '.join(pairs[:_MOST_CAUSES])} perfectly, in {how} of their rows"]
