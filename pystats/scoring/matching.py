"""Which class each label stands for. Where two readings would differ, we ask rather than guess."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from pystats.base.factors import first_against_rest, level_label
from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError, DataError, PystatsError
from pystats.scoring.tally import Labels
from pystats.stats.columns import Coded, label_key

Places = dict[str, int]

_ZERO_ONE: Places = {"0": 0, "1": 1}
NAME_THE_CLASSES = "Name the classes with threshold(p, labels=[class for 0, class for 1])."


@dataclass(frozen=True)
class Matching:
    """The classes, and the position among them of each side's labels, by `label_key`."""

    classes: list[Any]
    truth: Places
    estimate: Places

    def stands_for(self, label: Any) -> bool:
        """Whether an estimate of 1 is right where the truth is this label."""
        return self.truth.get(label_key(label)) == self.estimate.get("1")


def _places(labels: Iterable[Any]) -> Places:
    return {label_key(label): place for place, label in enumerate(labels)}


def _outside(labels: Iterable[Any], places: Places) -> list[Any]:
    return [label for label in labels if label_key(label) not in places]


def _is_zero_one(labels: Iterable[Any]) -> bool:
    return not _outside(labels, _ZERO_ONE)


def _zero_and_one(like: Any) -> list[Any]:
    return [False, True] if isinstance(like, bool) else ["0", "1"] if isinstance(like, str) else [0, 1]


def positions(levels: list[Any], places: Places) -> list[int]:
    """The class of each level. One that was not matched never occurs, so any place will do for it."""
    return [places.get(label_key(level), 0) for level in levels]


def position_of(positive: Any, classes: list[Any]) -> int:
    """Where `positive` stands among the classes."""
    for place, label in enumerate(classes):
        if label_key(positive) == label_key(label) or level_label(positive) == level_label(label):
            return place
    raise ArgumentError(
        f"positive={positive!r} is not one of the classes {listing(classes)}.{nearest(positive, classes)}"
    )


def two_classes(truth: Labels, positive: Any = None) -> Matching:
    """Match the truth to a probability or a 0/1 estimate. The second class is the one that it is for."""
    # As in glm, levels that never occur do not count.
    classes = truth.levels if len(truth.levels) == 2 else truth.seen
    if len(classes) > 2:
        raise DataError(
            f"truth has {len(classes)} classes ({listing(classes)}), but the estimate tells only two apart. "
            "Pass a truth with two, such as truth == one of them."
        )
    if len(classes) == 1 and _is_zero_one(classes) and (positive is None or _is_zero_one([positive])):
        classes = _zero_and_one(classes[0])
    elif len(classes) == 1:
        if positive is None:
            raise _one_class(classes[0])
        if label_key(positive) == label_key(classes[0]):
            classes = [f"not {level_label(classes[0])}", classes[0]]
        else:
            _refuse_respelling(positive, classes[0])
            classes = [classes[0], positive]
    _refuse_one_then_zero(classes, positive)
    return Matching(classes, _places(classes), _ZERO_ONE)


def _refuse_one_then_zero(classes: list[Any], positive: Any) -> None:
    """Here the second level, 0, is what a glm models, while 1 is positive by custom."""
    if positive is None and list(_places(classes)) == ["1", "0"]:
        raise ArgumentError(
            f"The levels of truth are {listing(classes)}, in that order, so the positive class is unclear. "
            "Name it with positive=."
        )


def _one_class(label: Any) -> ArgumentError:
    return ArgumentError(
        f"truth holds only {listing([label])}, so the positive class is unclear. "
        "Name it with positive=, or give truth both levels with factor(truth, levels=...)."
    )


def _refuse_respelling(positive: Any, label: Any) -> None:
    if str(positive).strip().casefold() == str(label).strip().casefold():
        position_of(positive, [label])


def _says_nothing_of(truth: Labels, model_classes: list[Any], positive: Any) -> bool:
    """Whether a model of a 0/1 column meets a labelled truth, so that only `positive` can join them."""
    if _places(model_classes) != _ZERO_ONE or _is_zero_one(truth.seen) or len(truth.seen) > 2:
        return False
    if positive is None:
        raise DataError(
            f"The model's classes are {listing(model_classes)}, but truth holds {listing(truth.seen)}. "
            f"Say which of them is {listing(model_classes[1:])} with positive=."
        )
    return True


def by_model(truth: Labels, model_classes: list[Any]) -> Matching:
    classes = first_against_rest(model_classes)
    places = {key: min(place, 1) for key, place in _places(model_classes).items()}
    if not _outside(truth.seen, places):
        return Matching(classes, places, _ZERO_ONE)
    if _is_zero_one(truth.seen):
        return Matching(classes, _ZERO_ONE, _ZERO_ONE)
    raise mismatch("truth", _outside(truth.seen, places), "the model", model_classes)


def mismatch(side: str, strangers: list[Any], other: str, known: list[Any]) -> DataError:
    return DataError(
        f"The labels do not correspond: {side} holds {listing(strangers)}, but the classes of {other} are "
        f"{listing(known)}.{nearest(strangers[0], known)} Spell the classes alike, or, if one side merely "
        "lacks a class, give both the same levels with factor(x, levels=...)."
    )


def usable_classes(truth: Labels, model_classes: Any, positive: Any) -> list[Any] | None:
    """The classes that an estimate remembers, if they can be set beside this truth."""
    return (
        None if not model_classes or _says_nothing_of(truth, model_classes, positive) else list(model_classes)
    )


def settled(read: Callable[[], Matching], truth: Labels, model_classes: list[Any] | None) -> Matching:
    """The reading that the values alone give. Only where they give none is the model's used."""
    try:
        return read()
    except PystatsError:
        if model_classes is None:
            raise
    return by_model(truth, model_classes)


def as_model_classes(estimate: Coded, model_classes: Any, truth: Coded) -> Coded:
    """Spell a 0/1 estimate as the two classes that it stands for, where it could not be the truth's labels."""
    known = model_classes or []
    if len(known) != 2 or not _is_zero_one(estimate.levels) or _outside(truth.levels, _places(known)):
        return estimate
    if _places(known) != _ZERO_ONE and not _outside(estimate.levels, _places(truth.levels)):
        raise _other_class(known)
    return replace(estimate, levels=[known[place] for place in positions(estimate.levels, _ZERO_ONE)])


def _other_class(model_classes: list[Any]) -> ArgumentError:
    return ArgumentError(
        f"The model predicts {listing(model_classes[1:])}, but beside this truth an estimate of 1 reads as "
        f"another class. {NAME_THE_CLASSES}"
    )


def match(truth: Labels, estimate: Labels, model_classes: Any, positive: Any) -> Matching:
    """Match the estimate's labels to the truth's. Of two classes, the second is positive by default."""
    if not _is_zero_one(estimate.levels):
        return _by_label(truth, estimate, positive)
    known = usable_classes(truth, model_classes, positive)
    matching = settled(lambda: _by_code(truth, estimate, positive), truth, known)
    if known is not None:
        meant = by_model(truth, known)
        if any(matching.stands_for(label) != meant.stands_for(label) for label in truth.seen):
            raise _other_class(known)
    return matching


def _by_code(truth: Labels, estimate: Labels, positive: Any) -> Matching:
    shared = not _outside(estimate.levels, _places(truth.levels))
    logical = isinstance(estimate.levels[0], bool)
    if shared and (_is_zero_one(truth.levels) or (len(truth.levels) > 2 and not logical)):
        return _by_label(truth, estimate, positive)

    matching = two_classes(truth, positive)
    if (
        shared
        and not logical
        and any(matching.truth.get(key) != _ZERO_ONE[key] for key in _places(estimate.seen))
    ):
        raise DataError(
            f"Every estimate is {listing(estimate.seen)}, which could be that class of truth "
            f"({listing(matching.classes)}) or a 0/1 code for the other. {NAME_THE_CLASSES}"
        )
    if positive is not None and position_of(positive, matching.classes) == 0 and matching.truth != _ZERO_ONE:
        first, second = (listing([label]) for label in matching.classes)
        raise ArgumentError(
            f"An estimate of 1 could mean {second}, the second level, which a glm models, or {first}, "
            f"the positive class. {NAME_THE_CLASSES}"
        )
    return matching


def _by_label(truth: Labels, estimate: Labels, positive: Any) -> Matching:
    classes = _shared_levels(truth, estimate, positive)
    _refuse_one_then_zero(classes, positive)
    return Matching(classes, _places(classes), _places(classes))


def _shared_levels(truth: Labels, estimate: Labels, positive: Any) -> list[Any]:
    strangers = _outside(estimate.seen, _places(truth.levels))
    if strangers or len(truth.levels) == 1:
        # A small test set may lack a class that the estimate has.
        trusted = estimate.declared or (len(truth.levels), len(estimate.levels)) == (1, 2)
        if trusted and len(estimate.levels) > 1 and not _outside(truth.seen, _places(estimate.levels)):
            return estimate.levels
        if strangers:
            raise mismatch("estimate", strangers, "truth", truth.levels)
        return two_classes(truth, positive).classes
    in_play = _places([*truth.seen, *estimate.levels])
    used = [level for level in truth.levels if label_key(level) in in_play]
    return used if len(used) > 1 else truth.levels
