"""The folds of a model that cross-validates itself."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pystats.base.arrays import Ints
from pystats.errors import ArgumentError
from pystats.formula.frame import ModelFrame
from pystats.rng.sampling import sample_positions


def folds_for(frame: ModelFrame, given: int | list[float], argument: str) -> Ints:
    """Each row's fold, from 1. A number is how many to draw; a list has a fold for each row."""
    rows = len(frame.rows)
    if isinstance(given, int):
        return sample_positions(rows) % given + 1
    labels = np.array(given)
    if len(labels) != rows and len(labels) == len(frame.data_index):
        labels = labels[frame.rows.kept]
    if len(labels) != rows or np.isnan(labels).any():
        raise ArgumentError(
            f"{argument} needs a fold for each of the {rows:,} rows, and has {np.isfinite(labels).sum():,}."
        )
    return np.asarray(np.unique(labels, return_inverse=True)[1] + 1)


def recorded_folds(record: Mapping[str, Any]) -> list[int]:
    """Those that R drew in a script. `check` fits the rows in the table's order."""
    return list(np.asarray(record["folds"], dtype=int)[np.argsort(record["used"], kind="stable")].tolist())
