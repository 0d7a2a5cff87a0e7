"""A table whose rows stay on a Dask cluster. Only the blocks' small summaries come back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import add
from typing import Any

import dask
import pandas as pd

from pystats.base.threads import on_this_thread
from pystats.models.linear.engines.problem import Problem, Total
from pystats.models.linear.families.family import Family

_FAN_IN = 8

Pose = Callable[[pd.DataFrame], Problem | None]


@dataclass(frozen=True, eq=False)
class Partitions:
    parts: Sequence[Any]
    """The delayed partitions. Each pass reads them again, so none need stay in memory."""
    pose: Pose
    """A partition's problem, or None where it has no usable row."""
    family: Family
    shape: tuple[int, int]

    def total(self, summarise: Callable[[Problem], Total]) -> Total:
        work = dask.delayed(partial(_summarise, pose=self.pose, summarise=summarise), traverse=False)
        sums = [work(part) for part in self.parts]
        # A fixed tree gives the same digits whichever worker finishes first.
        while len(sums) > 1:
            sums = [
                dask.delayed(_add)(*sums[start : start + _FAN_IN]) for start in range(0, len(sums), _FAN_IN)
            ]
        total: Total = sums[0].compute()
        return total

    def map(self, change: Callable[[Problem], Problem], width: int) -> "Partitions":
        return replace(
            self, pose=partial(_changed, pose=self.pose, change=change), shape=(self.shape[0], width)
        )


def _summarise(part: pd.DataFrame, pose: Pose, summarise: Callable[[Problem], Total]) -> Total | None:
    problem = pose(part)
    with on_this_thread():  # Dask already keeps every core busy.
        return None if problem is None else problem.total(summarise)


def _add(*sums: Any) -> Any:
    present = [each for each in sums if each is not None]
    return reduce(add, present) if present else None


def _changed(part: pd.DataFrame, pose: Pose, change: Callable[[Problem], Problem]) -> Problem | None:
    problem = pose(part)
    return None if problem is None else change(problem)
