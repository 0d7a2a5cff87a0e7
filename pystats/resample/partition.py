"""caret's `createDataPartition`."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Ints
from pystats.base.factors import factor
from pystats.base.hints import listing
from pystats.errors import ArgumentError, DataError, warn
from pystats.resample.groups import as_labels, classes_by_text, is_numeric, members, quantile_bins
from pystats.rng import sample_positions
from pystats.rng.arguments import number, whole_number
from pystats.rng.stream import locked_stream


def _numeric_groups(y: "pd.Series[Any]", edges: int) -> list[Ints]:
    values = y.to_numpy(dtype=float, na_value=np.nan)
    if missing := np.count_nonzero(np.isnan(values)):
        raise DataError(f"A numeric y cannot have missing values, and this has {missing:,}. Drop those rows.")
    # caret reads a lone quantile as a number of bins, so it stops on a constant below 2.
    if values.min() == values.max() < 2:
        raise DataError(f"y is {values[0]:g} in every row, so it has no quantiles to split by. Check y.")
    probs = np.append(np.arange(edges - 1) * (1 / (edges - 1)), 1)
    return members(*quantile_bins(values, probs))


def _class_groups(y: "pd.Series[Any]") -> list[Ints]:
    classes = (y if isinstance(y.dtype, pd.CategoricalDtype) else factor(y)).cat
    codes, count = classes.codes.to_numpy(), len(classes.categories)
    sizes = np.bincount(codes[codes >= 0], minlength=count)
    if len(empty := classes.categories[sizes == 0]):
        warn(f"Some classes have no records ({listing(empty)}) and these will be ignored.")
        # caret then rebuilds the factor from its text, which reorders the levels.
        codes, count = classes_by_text(codes, classes.categories, sizes > 0)
    if len(single := classes.categories[sizes == 1]):
        warn(f"Some classes have a single record ({listing(single)}) and will be selected for the sample.")
    return [*members(codes, count), (codes < 0).nonzero()[0]]


def create_data_partition(y: Any, *, p: float = 0.5, groups: int | None = None) -> Ints:
    """caret's `createDataPartition`: the sorted 0-based positions of a share `p` of each class, rounded up.

    A numeric `y` is first cut at `groups` (by default 5) evenly spaced quantiles, counting both extremes.
    """
    labels = as_labels(y).infer_objects()
    if len(labels) < 2:
        raise DataError("y must have at least 2 data points.")
    if not 0 <= number("p", p) <= 1:
        raise ArgumentError(f"p must be a share between 0 and 1, such as 0.8, not {p}.")
    edges = min(5, len(labels)) if groups is None else max(whole_number("groups", groups), 2)
    chosen = np.zeros(len(labels), dtype=bool)
    with locked_stream():
        for rows in _numeric_groups(labels, edges) if is_numeric(labels) else _class_groups(labels):
            chosen[
                rows if len(rows) == 1 else rows[sample_positions(len(rows), math.ceil(len(rows) * p))]
            ] = True
    return chosen.nonzero()[0]
