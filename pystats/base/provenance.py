"""What a prediction remembers of its model, in `Series.attrs`, so that metrics need not guess."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

_CLASSES = "pystats_classes"
_LOG_ODDS = "pystats_link_scale"


def mark_classes(values: "pd.Series[Any]", classes: Sequence[Any] | None) -> None:
    """Record the response's classes in the model's order: the reference, then those modelled."""
    if classes is not None:
        values.attrs[_CLASSES] = list(classes)


def classes_of(values: object) -> list[Any] | None:
    """The classes recorded by `mark_classes`, as the user's data spells them."""
    classes: list[Any] | None = values.attrs.get(_CLASSES) if isinstance(values, pd.Series) else None
    return classes


def _fingerprint(values: "pd.Series[Any]") -> str:
    return np.asarray(values.iloc[:8], dtype=float).tobytes().hex()


def mark_link_scale(values: "pd.Series[Any]") -> None:
    """Record that these are log-odds or the like, even if they happen to lie between 0 and 1."""
    # pandas copies attrs through arithmetic, so the mark must lapse once the values change.
    values.attrs[_LOG_ODDS] = _fingerprint(values)


def is_link_scale(values: object) -> bool:
    """Whether these are the very values that `mark_link_scale` saw."""
    return (
        isinstance(values, pd.Series)
        and _LOG_ODDS in values.attrs
        and values.attrs[_LOG_ODDS] == _fingerprint(values)
    )
