"""A sequence of named splits, as `vfold_cv` and `bootstraps` return."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np
import pandas as pd

from pystats.base.printout import Printout
from pystats.errors import DataError
from pystats.resample.split import Split

_MOST_SHOWN = 25


def numbered(prefix: str, count: int) -> list[str]:
    """rsample's names: Fold1 to Fold5, but Fold01 to Fold10."""
    return [f"{prefix}{place:0{len(str(count))}}" for place in range(1, count + 1)]


@dataclass(frozen=True, eq=False, repr=False)
class Resamples(Printout, Sequence[Split]):
    """Splits of one frame. `labels` holds rsample's column `id`, and `id2` under repeats."""

    splits: tuple[Split, ...]
    labels: pd.DataFrame
    title: str

    @property
    def ids(self) -> list[str]:
        """One distinct name for each split: "Fold01", "Bootstrap01" or "Repeat1/Fold01"."""
        return ["/".join(row) for row in self.labels.to_numpy()]

    def __len__(self) -> int:
        return len(self.splits)

    @overload
    def __getitem__(self, index: int) -> Split: ...
    @overload
    def __getitem__(self, index: slice) -> "Resamples": ...
    def __getitem__(self, index: int | slice) -> "Split | Resamples":
        if isinstance(index, slice):
            return replace(self, splits=self.splits[index], labels=self.labels[index].reset_index(drop=True))
        return self.splits[index]

    def split(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[tuple[Any, Any]]:
        """For scikit-learn's `cv=`. The folds are positions, so X must have the rows that were split."""
        if X is not None and self.splits:
            own = self.splits[0].data.index
            if len(X) != len(own) or not own.equals(X.index if isinstance(X, pd.DataFrame) else own):
                raise DataError(
                    f"These folds are of another table, with {len(own):,} rows. Pass its rows, in their order."
                )
        return ((np.asarray(split.in_id), np.asarray(split.out_id)) for split in self.splits)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return len(self)

    def __str__(self) -> str:
        shown = self[:_MOST_SHOWN]
        sizes = [f"<split [{len(split.in_id)}/{len(split.out_id)}]>" for split in shown]
        table = shown.labels.assign(splits=sizes)[["splits", *shown.labels.columns]]
        rest = f"\n# {len(self) - len(shown):,} more splits" if len(self) > len(shown) else ""
        return f"# {self.title}\n{table.to_string()}{rest}"
