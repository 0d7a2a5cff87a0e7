"""R's answers, one value or row for each row of data, as pandas objects."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools
from pystats.base.factors import level_label
from pystats.base.missing import keeping_missing

Part = Mapping[str, Any]
"""From `as_part` in model.R: `values`, with a matrix's `headings` or a factor's `levels`."""


def _spelled(labels: Sequence[str], classes: Sequence[Any] | None) -> pd.Index:
    """R's labels as the user's data spells them."""
    own = {level_label(each): each for each in classes or ()}
    spelled: pd.Index = pd.Index([own.get(label, label) for label in labels])
    return spelled


def _values(part: Part, present: Bools, classes: Sequence[Any] | None) -> Any:
    given = np.asarray(part["values"], dtype=float)
    values = np.full((len(present), *given.shape[1:]), np.nan)
    values[present] = given
    if part["levels"]:
        codes = np.nan_to_num(values).astype(np.intp) - 1
        return pd.Series(pd.Categorical.from_codes(codes, _spelled(part["levels"], classes)))
    if values.ndim == 1:
        return pd.Series(values)
    return pd.DataFrame(values, columns=_spelled(part["headings"], classes) if part["headings"] else None)


def by_row(parts: Mapping[str, Part], present: Bools, index: pd.Index, classes: Sequence[Any] | None) -> Any:
    """A Series or a frame. Several Series become one frame, and anything more a dict."""
    found = {
        name.replace(".", "_"): keeping_missing(_values(part, present, classes).set_axis(index))
        for name, part in parts.items()
    }
    if len(found) == 1:
        return found.popitem()[1]
    if all(isinstance(each, pd.Series) for each in found.values()):
        return pd.DataFrame({name: each.array for name, each in found.items()}, index=index)
    return found
