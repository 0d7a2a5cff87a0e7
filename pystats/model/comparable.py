"""Whether the likelihoods of several models can be compared."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.hints import listing
from pystats.errors import ArgumentError, DataError
from pystats.model.model import Model, member


def check_comparable(models: Sequence[Model]) -> None:
    """They must be fitted to the same rows of the same response. R checks only the count, and then only warns."""
    sizes = [member(model, "log_lik", "AIC").nobs for model in models]
    counted = {
        member(model, "nobs", "AIC") for model in models if model.request.kind == models[0].request.kind
    }
    held = [model for model in models if model.training_frame is not None]
    rows = {len(model.frame.rows) for model in held} if len(held) == len(models) else set(sizes)
    if len(rows) > 1 or len(counted) > 1:
        raise DataError(
            f"The models were not all fitted to the same size of dataset ({listing(sizes)} rows). "
            "Drop incomplete rows first."
        )
    for first, other in pairwise(held):
        if _same_response(first, other.observed):
            continue
        labels, others = first.frame.index, other.frame.index
        if len(labels.symmetric_difference(others)) or not (labels.is_unique and others.is_unique):
            raise DataError(
                "The models were fitted to different rows, though to as many. Fit them all to one table, "
                "without its incomplete rows."
            )
        if not _same_response(first, other.observed[others.get_indexer(labels)]):
            names = " and ".join(model.design.terms.variable_labels[0] for model in (first, other))
            raise ArgumentError(
                f"The models have different responses ({names}), or were fitted to other rows."
            )


def _same_response(model: Model, other: Floats) -> bool:
    """Classes in another order have the same likelihood."""
    ours = model.observed
    if np.allclose(ours, other, rtol=1e-12, atol=0):
        return True
    if model.outcomes is None:
        return False
    pairs = np.unique(np.stack([ours, other]), axis=1)
    return len(set(pairs[0])) == len(set(pairs[1])) == pairs.shape[1] <= len(model.outcomes) or np.allclose(
        1 - ours, other
    )


def numbered_formulas(models: Sequence[Model]) -> str:
    width = len(str(len(models)))
    return "".join(f"Model {place:{width}}: {model.formula_lines}\n" for place, model in enumerate(models, 1))
