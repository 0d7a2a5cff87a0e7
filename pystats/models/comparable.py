"""Whether the likelihoods of several models can be compared."""

from collections.abc import Sequence

import numpy as np

from pystats.base.arrays import Floats
from pystats.errors import ArgumentError, DataError
from pystats.models.fit import Fit
from pystats.models.model import Model


def check_comparable(models: Sequence[Model]) -> None:
    """They must be fitted to the same rows of the same response. R checks only the count, and then only warns."""
    sizes = [len(model.frame.rows) if model.training_frame else _counted(model) for model in models]
    if len(set(sizes)) > 1 or len({model.nobs for model in models if isinstance(model, Fit)}) > 1:
        counts = ", ".join(f"{_counted(model):,}" for model in models)
        raise DataError(
            f"The models were not all fitted to the same size of dataset ({counts} rows). "
            "Drop incomplete rows first."
        )
    first, *others = [model for model in models if model.training_frame is not None] or models[:1]
    for other in others:
        if _match_row_by_row(first, other):
            continue
        if len(first.frame.index.symmetric_difference(other.frame.index)):
            raise DataError(
                "The models were fitted to different rows, though to as many. Fit them all to one table, "
                "without its incomplete rows."
            )
        if not _have_same_values(first, other):
            labels = " and ".join(model.design.terms.variable_labels[0] for model in (first, other))
            raise ArgumentError(
                f"The models have different responses ({labels}), or were fitted to other rows."
            )


def _counted(model: Model) -> int:
    return model.nobs if isinstance(model, Fit) else len(model.frame.rows)


def _responses(model: Model) -> list[Floats]:
    """Each coding of the response that has the same likelihood."""
    assert isinstance(model, Fit)
    y = model.problem.y
    return [y, 1 - y] if model.family.is_binomial else [y]


def _match_row_by_row(first: Model, other: Model) -> bool:
    if not (isinstance(first, Fit) and isinstance(other, Fit)):
        return first.frame.index.equals(other.frame.index)
    return any(np.allclose(y, other.problem.y, rtol=1e-12, atol=0) for y in _responses(first))


def _have_same_values(first: Model, other: Model) -> bool:
    if not (isinstance(first, Fit) and isinstance(other, Fit)):
        return True
    if not (first.frame.index.is_unique and other.frame.index.is_unique):
        return np.array_equal(np.sort(first.problem.y), np.sort(other.problem.y))
    theirs = other.problem.y[other.frame.index.get_indexer(first.frame.index)]
    return any(np.allclose(y, theirs, rtol=1e-12, atol=0) for y in _responses(first))
