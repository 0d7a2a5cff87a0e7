"""Predictions as the columns that tidymodels gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.base.missing import keeping_missing
from pystats.errors import DataError
from pystats.formula.values import Factor


def dtype_of(outcome: Factor) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(outcome.originals or outcome.levels), outcome.kind == "ordered")


def spread_over(probabilities: Floats, places: Sequence[int] | Ints, levels: int) -> Floats:
    """A column for every level, with 0 for those that the model never saw."""
    if probabilities.shape[1] == levels:
        return probabilities
    spread: Floats = np.repeat(0 * probabilities[:, :1], levels, axis=1)
    spread[:, places] = probabilities
    return spread


def class_columns(
    probabilities: Floats | None, codes: Ints, outcome: pd.CategoricalDtype, index: pd.Index
) -> pd.DataFrame:
    names = [f".pred_{level_label(level)}" for level in outcome.categories]
    if ".pred_class" in names:
        raise DataError("The outcome has a level 'class', so two columns would be .pred_class. Rename it.")
    if probabilities is None:
        probabilities, names = np.empty((len(index), 0)), []
    columns: pd.DataFrame = keeping_missing(pd.DataFrame(probabilities, index, pd.Index(names), copy=False))
    classes: Any = pd.Categorical.from_codes(codes, dtype=outcome)
    columns.insert(0, ".pred_class", classes)
    return columns
