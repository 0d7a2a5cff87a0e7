"""The classes of a classifier's response."""

from typing import Any

import numpy as np

from pystats.base.arrays import Ints
from pystats.base.hints import listing
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.evaluate import Evaluator
from pystats.formula.frame import ModelFrame
from pystats.formula.values import Factor, Matrix, as_factor
from pystats.model.request import Request
from pystats.rng.arguments import numbers

_MOST_CLASSES = 200


def response_classes(request: Request, frame: ModelFrame) -> tuple[list[Any], Ints]:
    """The classes as the data spells them, and each row's place among them."""
    label = frame.design.terms.variable_labels[0]
    if isinstance(frame.response, Matrix) and len(frame.response.names) > 1:
        raise DataError(f"{request.kind} needs one column of classes, and {label} is several.")
    labelled = as_factor(frame.response)
    classes = list(labelled.originals or labelled.levels)
    if len(seen := labelled.seen()) < 2:
        raise DataError(
            f"{request.kind} needs two or more classes, but {label} is {listing(seen)} in every row used."
        )
    if len(classes) > _MOST_CLASSES:
        raise DataError(
            f"The response {label} has {len(classes):,} different values; the limit is {_MOST_CLASSES}. "
            "If it is a measurement, use lm, or make classes of it with cut()."
        )
    if isinstance(frame.response, Factor) and frame.response.kind != "text":
        whole = Evaluator(request.data, request.options.env).column(frame.design.terms.variables[0])
        assert isinstance(whole, Factor)
        if empty := [level for level in whole.levels if level not in labelled.levels]:
            noun, verb = ("Group", "is") if len(empty) == 1 else ("Groups", "are")
            warn(f"{noun} {listing(empty)} {verb} empty, and left out of the model.")
    return classes, labelled.codes


def checked_prior(prior: Any) -> list[float] | None:
    if prior is None:
        return None
    shares = numbers("prior", prior)
    if not (shares >= 0).all() or round(shares.sum(), 5) != 1:
        raise ArgumentError(f"prior must be probabilities that add up to 1, not {listing(shares.tolist())}.")
    return list(shares.tolist())


def prior_or_shares(prior: list[float] | None, classes: list[Any], totals: Any) -> Any:
    if prior is not None and len(prior) != len(classes):
        raise ArgumentError(
            f"prior needs one probability for each of {listing(classes)}, and has {len(prior)}."
        )
    return totals / totals.sum() if prior is None else np.array(prior)
