"""A sequence of named splits, as `vfold_cv` and `bootstraps` return."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import overload

import pandas as pd

from pystats.base.printout import Printout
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

    def __str__(self) -> str:
        shown = self[:_MOST_SHOWN]
        sizes = [f"<split [{len(split.in_id)}/{len(split.out_id)}]>" for split in shown]
        table = shown.labels.assign(splits=sizes)[["splits", *shown.labels.columns]]
        rest = f"\n# {len(self) - len(shown):,} more splits" if len(self) > len(shown) else ""
        return f"# {self.title}\n{table.to_string()}{rest}"
