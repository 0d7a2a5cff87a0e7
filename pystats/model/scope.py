"""Which terms may leave or join a model: never a margin of a term that stays."""

from collections.abc import Sequence
from typing import Any

from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError
from pystats.formula.terms import Terms, terms_of, update_formula

TermSets = dict[frozenset[str], str]


def term_sets(terms: Terms) -> TermSets:
    """Each term's label under its set of variables, since a:b and b:a are one term."""
    sets = (frozenset(terms.variable_labels[member] for member in term) for term in terms.members)
    return dict(zip(sets, terms.labels, strict=True))


def scope_terms(terms: Terms, scope: Any) -> TermSets:
    """The terms of a formula, whose dot is the model's own terms, or of a list of labels."""
    if isinstance(scope, str) and "~" in scope:
        return term_sets(terms_of(update_formula(terms.formula, scope)))
    if fitted := getattr(getattr(scope, "design", None), "terms", None):
        return term_sets(fitted)
    labels = [scope] if isinstance(scope, str) else scope
    if not isinstance(labels, Sequence) or not all(isinstance(label, str) for label in labels):
        raise ArgumentError('scope must be a formula such as "~ . + x", a list of terms, or a fitted model.')
    return {key: label for text in labels for key, label in term_sets(terms_of(f"~ {text}")).items()}


def require_in_model(wanted: TermSets, present: TermSets, what: str) -> None:
    if absent := [label for key, label in wanted.items() if key not in present]:
        raise ArgumentError(
            f"{what} has terms that are not in the model: {listing(absent)}.{nearest(absent[0], present.values())}"
        )


def droppable(present: TermSets, kept: TermSets) -> list[str]:
    return [
        label
        for key, label in present.items()
        if key not in kept and not any(key < other for other in present)
    ]


def addable(present: TermSets, upper: TermSets) -> list[str]:
    new = {key: label for key, label in upper.items() if key not in present}
    return [label for key, label in new.items() if not any(other < key for other in new)]
