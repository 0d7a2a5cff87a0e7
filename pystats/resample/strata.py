"""rsample's strata: classes with the rare ones pooled, or quantile bins of a number."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Ints
from pystats.base.frames import column_of
from pystats.errors import ArgumentError, warn
from pystats.resample.groups import classes_by_text, is_numeric, members, quantile_bins
from pystats.rng.arguments import number, whole_number
from pystats.rng.sampling import sample_positions

_MOST_CLASSES = 5
_ROWS_PER_BIN = 20
_USUAL_POOL = 0.1


def _unstratified(n: int, reason: str = "Too little data to stratify.") -> tuple[Ints, int]:
    warn(f"{reason} Resampling will be unstratified.")
    return np.zeros(n, dtype=np.int8), 1


def _by_class(column: "pd.Series[Any]", pool: float) -> tuple[Ints, int]:
    codes, classes = pd.factorize(column)
    shares = np.bincount(codes + 1, minlength=len(classes) + 1)[1:] / len(column)
    common = shares >= pool
    if not common.any():
        return _unstratified(len(column))
    if pool < _USUAL_POOL and shares.min() < _USUAL_POOL:
        warn(
            f"Stratifying groups that make up {round(100 * pool)}% of the data may be statistically risky. "
            "Consider increasing pool to at least 0.1."
        )
    # rsample orders classes by their text, so 10 comes before 2 and a factor's own order is lost.
    return classes_by_text(codes, classes, common)


def _by_quantile(column: "pd.Series[Any]", breaks: int) -> tuple[Ints, int]:
    n = len(column)
    if breaks < 2:
        return _unstratified(n, "The bins specified by breaks must be >=2.")
    if breaks > n // _ROWS_PER_BIN:
        breaks = n // _ROWS_PER_BIN
        warn(
            "The number of observations in each quantile is below the recommended threshold "
            f"of {_ROWS_PER_BIN}. Stratification will use {breaks} breaks instead."
        )
    if breaks < 2:
        return _unstratified(n)
    probs = np.arange(breaks + 1) / breaks
    if is_numeric(column):
        return quantile_bins(column.to_numpy(dtype=float, na_value=np.nan), probs)
    # R closes bins of times on the left.
    return quantile_bins((column - column.min()).dt.total_seconds().to_numpy(dtype=float), probs, right=False)


def _is_continuous(column: "pd.Series[Any]") -> bool:
    if not is_numeric(column) and column.dtype.kind not in "mM":
        return False
    # The first rows nearly always settle it, which spares hashing a long column.
    return column.iloc[:100].nunique() > _MOST_CLASSES or column.nunique() > _MOST_CLASSES


def strata_rows(frame: pd.DataFrame, strata: Hashable | None, breaks: int, pool: float) -> list[Ints]:
    """The positions in each stratum. Missing values and rare classes join strata at random, as in rsample."""
    if strata is None:
        return [np.arange(len(frame))]
    if not pd.api.types.is_hashable(strata):
        raise ArgumentError(f"strata must be the name of one column, not a {type(strata).__name__}.")
    column = column_of(frame, strata).infer_objects()
    breaks, pool = whole_number("breaks", breaks), number("pool", pool)
    codes, count = _by_quantile(column, breaks) if _is_continuous(column) else _by_class(column, pool)
    homeless = (codes < 0).nonzero()[0]
    codes[homeless] = sample_positions(count, len(homeless), replace=True)
    return members(codes, count)


def stratified_title(title: str, strata: Hashable | None) -> str:
    """The heading of a set of resamples."""
    return title if strata is None else f"{title} using stratification"
