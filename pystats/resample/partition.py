"""caret's `createDataPartition`."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Ints
from pystats.base.factors import factor
from pystats.base.hints import listing
from pystats.base.inputs import Values
from pystats.base.positions import Positions
from pystats.errors import ArgumentError, DataError, warn
from pystats.resample.groups import as_labels, classes_by_text, is_numeric, members, quantile_bins
from pystats.resample.resamples import numbered
from pystats.rng.arguments import exact_count, flag, number, whole_number
from pystats.rng.sampling import sample_positions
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


def _draw(groups: list[Ints], size: int, p: float) -> Positions:
    chosen = np.zeros(size, dtype=bool)
    for rows in groups:
        chosen[rows if len(rows) == 1 else rows[sample_positions(len(rows), math.ceil(len(rows) * p))]] = True
    return chosen.nonzero()[0].view(Positions)


@public
def create_data_partition(
    y: Values, *, times: int = 1, p: float = 0.5, list: bool | None = None, groups: int | None = None
) -> Any:
    """Pick a share of the rows of each class for training.

    Parameters
    ----------
    y
        Each row's class. Numbers are first cut into groups.
    times
        How many partitions to make.
    p
        The share of each class to pick. The count is rounded up.
    list
        True gives a dict with the keys Resample1, Resample2 and so on, which is the default for several
        `times`. False gives an array with a column for each.
    groups
        How many evenly spaced quantiles cut a numeric `y`, counting both ends. By default 5.

    Returns
    -------
    ndarray or dict
        The rows' positions from 0, sorted. `complement` gives the other rows.

    Notes
    -----
    In R: `caret::createDataPartition(y, p = 0.5, list = FALSE)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> ps.create_data_partition(["a", "a", "b", "b"], p=0.5).tolist()
    [0, 3]
    """
    labels, times = as_labels(y).infer_objects(), exact_count("times", times, least=1)
    as_dict = times > 1 if list is None else flag("list", list)
    if len(labels) < 2:
        raise DataError("y must have at least 2 data points.")
    if not 0 <= number("p", p) <= 1:
        raise ArgumentError(f"p must be a share between 0 and 1, such as 0.8, not {p}.")
    edges = min(5, len(labels)) if groups is None else max(whole_number("groups", groups), 2)
    strata = _numeric_groups(labels, edges) if is_numeric(labels) else _class_groups(labels)
    with locked_stream():
        draws = [_draw(strata, len(labels), p) for _ in range(times)]
    if as_dict:
        return dict(zip(numbered("Resample", times), draws, strict=True))
    return draws[0] if times == 1 else np.column_stack(draws).view(Positions)
