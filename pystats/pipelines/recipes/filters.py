"""Steps that drop columns."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Ints
from pystats.errors import warn
from pystats.formula.values import Factor, is_missing
from pystats.pipelines.recipes.columns import Columns, Learned, Operation, nothing
from pystats.rng.arguments import number
from pystats.stats.correlation import cor


def _counts(columns: Columns, name: str) -> Ints:
    """Of each value that occurs, the commonest first."""
    value = columns.value(name)
    known = (value.codes if isinstance(value, Factor) else value.values)[~is_missing(value)]
    return np.sort(np.unique(known, return_counts=True)[1])[::-1]


def _constants(columns: Columns, names: list[str]) -> Learned:
    return dict.fromkeys(name for name in names if len(_counts(columns, name)) < 2)


def _near_constants(columns: Columns, names: list[str], freq_cut: float, unique_cut: float) -> Learned:
    def is_near(name: str) -> bool:
        counts, rows = _counts(columns, name), len(columns[name])
        return len(counts) < 2 or (
            counts[0] / counts[1] > number("freq_cut", freq_cut)
            and 100 * len(counts) / rows <= number("unique_cut", unique_cut)
        )

    return dict.fromkeys(filter(is_near, names))


def _correlated(columns: Columns, names: list[str], threshold: float, use: str, method: str) -> Learned:
    """Of each pair above the threshold, the one that is more correlated with all the columns."""
    if len(names) < 2:
        return {}
    sizes = np.abs(
        cor(pd.DataFrame({name: columns.numbers(name) for name in names}), use=use, method=method).to_numpy()
    )
    if np.isnan(sizes).any():
        warn("Some correlations are missing, and those pairs are kept.")
    averages = np.nan_to_num(sizes).mean(axis=0)
    later, earlier = np.nonzero(np.tril(sizes > number("threshold", threshold), -1))
    drops_later = averages[later] > averages[earlier]
    return dict.fromkeys(names[place] for place in (*later[drops_later], *earlier[~drops_later]))


def _drop(columns: Columns, name: str, *_: Any, **__: Any) -> None:
    del columns[name]


OPERATIONS = {
    "rm": Operation("Variables removed", (), nothing, _drop),
    "zv": Operation("Zero variance filter on", (), _constants, _drop, {}, "Zero variance filter removed"),
    "nzv": Operation(
        "Sparse, unbalanced variable filter on",
        (),
        _near_constants,
        _drop,
        {"freq_cut": 95 / 5, "unique_cut": 10},
        "Sparse, unbalanced variable filter removed",
    ),
    "corr": Operation(
        "Correlation filter on",
        ("numeric",),
        _correlated,
        _drop,
        {"threshold": 0.9, "use": "pairwise.complete.obs", "method": "pearson"},
    ),
}
