"""Rows grouped by class or by quantile, in the order in which R visits the groups."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools, Floats, Ints
from pystats.base.collation import sort_text
from pystats.base.factors import level_label
from pystats.base.frames import as_series
from pystats.base.summaries import quantiles
from pystats.errors import ArgumentError


def as_labels(y: Any, argument: str = "y") -> "pd.Series[Any]":
    """One column of outcomes."""
    if isinstance(y, pd.Series):
        return y
    if isinstance(y, pd.DataFrame) or np.ndim(y) != 1:
        raise ArgumentError(
            f'{argument} must be one column of values, such as data["outcome"], not {type(y).__name__}.'
        )
    return as_series(y, argument)


def is_numeric(column: "pd.Series[Any]") -> bool:
    """R's `is.numeric`: logicals and factors are not."""
    return pd.api.types.is_any_real_numeric_dtype(column.dtype)


def members(codes: Ints, count: int) -> list[Ints]:
    """The positions of each code from 0 to count - 1. Rows coded -1 belong to none."""
    if count <= 8:
        return [(codes == code).nonzero()[0] for code in range(count)]
    # NumPy sorts narrow integers by radix.
    order: Ints = codes.astype(np.min_scalar_type(-count)).argsort(kind="stable")
    return np.split(order, np.bincount(np.add(codes, 1, dtype=np.intp), minlength=count + 1).cumsum()[:-1])[
        1:
    ]


def classes_by_text(codes: Ints, classes: "pd.Index[Any]", kept: Bools) -> tuple[Ints, int]:
    """Codes for the kept classes in the order of their text (-1 for the rest), and their count."""
    labels = [level_label(value) for value in classes[kept]]
    rank = {label: place for place, label in enumerate(sort_text(set(labels)))}
    recode = np.full(len(classes) + 1, -1, dtype=np.min_scalar_type(-len(rank) - 1))
    recode[:-1][kept] = [rank[label] for label in labels]
    return recode[codes], len(rank)


def quantile_bins(values: Floats, probs: Floats, right: bool = True) -> tuple[Ints, int]:
    """Codes (-1 for NaN) for the bins between distinct quantiles, and their count. `right` is as in `cut`."""
    missing = np.isnan(values)
    ordered = np.sort(values)[: len(values) - np.count_nonzero(missing)]
    edges = np.unique(quantiles(ordered, probs))
    codes: Ints
    if len(edges) <= 16:
        codes = np.zeros(len(values), dtype=np.int8)
        for edge in edges[1:-1]:
            codes += values > edge if right else values >= edge
    else:
        codes = edges[1:-1].searchsorted(values, side="left" if right else "right")
    codes[missing] = -1
    return codes, max(len(edges) - 1, 1)
