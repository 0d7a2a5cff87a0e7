"""boot's confidence intervals, by the formulas of Davison and Hinkley (1997, chapter 5)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from pystats.base.arrays import Floats, Ints
from pystats.base.hints import choice
from pystats.base.numbers import format_number, format_numbers
from pystats.base.printout import Printout
from pystats.base.progress import progress
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.syntax import quote
from pystats.printing.calls import call_text
from pystats.printing.frames import NumberFrame
from pystats.rng.arguments import numbers

# For each type: R's name for the result, its heading, and its word in a remark.
_TYPES = {
    "norm": ("normal", "     Normal        ", ""),
    "basic": ("basic", "     Basic         ", "basic"),
    "stud": ("student", "   Studentized     ", "studentized"),
    "perc": ("percent", "    Percentile     ", "percentile"),
    "bca": ("bca", "      BCa          ", "BCa"),
}


@dataclass(frozen=True, eq=False)
class Replicates:
    t0: Floats
    t: Floats
    """The statistic in the first column, and any variance of it in the second."""
    strata: Ints
    drawn: Ints
    statistic: Callable[[Ints], float]


@dataclass(frozen=True, eq=False, repr=False)
class BootIntervals(Printout):
    """`bounds` has a row for each type and level. `normal`, `basic`, `student`, `percent` and `bca` are as in R."""

    R: int
    t0: float
    call: str
    tables: dict[str, Floats]
    """For each type, a row for each level: the level, the ranks of the replicates used, and the two bounds."""

    def __getattr__(self, name: str) -> Floats:
        for kind, (attribute, *_) in _TYPES.items():
            if name == attribute and kind in self.tables:
                return self.tables[kind]
        raise AttributeError(f"These intervals have no {name!r}.")

    @property
    def bounds(self) -> pd.DataFrame:
        rows = {(kind, row[0]): row[-2:] for kind, table in self.tables.items() for row in table}
        index = pd.MultiIndex.from_tuples(list(rows), names=["type", "conf"])
        return NumberFrame(list(rows.values()), index, ["lower", "upper"])

    def __str__(self) -> str:
        kinds = list(self.tables)
        largest = np.abs(self.bounds.to_numpy()).max()
        decimals = int(np.clip(4 - np.ceil(np.log10(largest or 1)), 0, 4))
        lines = []
        for part in [kinds] if len(kinds) < 4 else [kinds[:-2], kinds[-2:]]:
            levels = 100 * self.tables[part[0]][:, 0]
            values = np.column_stack([levels, *(self.tables[kind][:, -2:] for kind in part)]).round(decimals)
            cells = np.reshape(format_numbers(values.ravel()), values.shape).tolist()
            lines += ["", "Level " + " ".join(_TYPES[kind][1] for kind in part)]
            for level, (_, *row) in zip(levels, cells, strict=True):
                pairs = "".join(f" ({low}, {high} )  " for low, high in zip(row[::2], row[1::2], strict=True))
                lines.append(f"{format_number(level)}%  {pairs}")
        head = f"BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS\nBased on {self.R} bootstrap replicates\n\n"
        head += f"CALL : \n{self.call}"
        return "\n".join(
            [
                head,
                "",
                "Intervals : ",
                *lines[1:],
                "Calculations and Intervals on Original Scale",
                *self._remarks(),
            ]
        )

    def _remarks(self) -> list[str]:
        remarks = []
        for kind, table in self.tables.items():
            if word := _TYPES[kind][2]:
                low, high = table[:, 1:3].min(), table[:, 1:3].max()
                if low <= 1 or high >= self.R:
                    remarks.append(f"Warning : {word[0].upper()}{word[1:]} Intervals used Extreme Quantiles")
                if low <= 10 or high >= self.R - 9:
                    remarks.append(f"Some {word} intervals may be unstable")
        return remarks


def intervals_of(
    every: Replicates, conf: Any, type: Any, shown: dict[str, str], given: dict[str, Any]
) -> BootIntervals:
    levels = numbers("conf", conf)
    if not ((levels > 0) & (levels < 1)).all():
        raise ArgumentError(f"conf must lie between 0 and 1, such as 0.95, not {conf!r}.")
    asked = {choice("type", each, (*_TYPES, "all")) for each in ([type] if isinstance(type, str) else type)}
    kinds = [kind for kind in _TYPES if asked & {kind, "all"}]
    finite = np.isfinite(every.t if "stud" in kinds else every.t[:, :1]).all(axis=1)
    if "stud" in kinds and (len(every.t0) < 2 or (every.t[finite, 1] <= 0).any()):
        message = "bootstrap variances needed for studentized intervals"
        if kinds == ["stud"]:
            raise ArgumentError(
                f"There are {message}: have the statistic return its variance as a second value."
            )
        warn(message)
        kinds.remove("stud")
        finite = np.isfinite(every.t[:, 0])
    found = every if finite.all() else replace(every, t=every.t[finite], drawn=every.drawn[:, finite])
    if not len(found.t) or not np.ptp(found.t[:, 0]) or not np.isfinite(found.t0[0]):
        raise DataError("The statistic is missing, or the same in every resample, so it has no interval.")
    tables = {kind: _table(kind, found, levels) for kind in kinds}
    shown |= {name: _as_code(value) for name, value in given.items() if value is not None}
    return BootIntervals(len(found.t), float(found.t0[0]), call_text("boot.ci", shown), tables)


def _as_code(value: Any) -> str:
    if np.ndim(value):
        return f"c({', '.join(map(_as_code, value))})"
    return quote(value) if isinstance(value, str) else format_number(value, 15)


def _table(kind: str, found: Replicates, levels: Floats) -> Floats:
    t0, t = found.t0[0], found.t[:, 0]
    tails = np.column_stack([1 - levels, 1 + levels]) / 2
    if kind == "norm":
        return np.column_stack([levels, 2 * t0 - t.mean() + t.std(ddof=1) * ndtri(tails)])
    if kind == "basic":
        ranks, ends = _order_statistics(t, tails[:, ::-1])
        ends = 2 * t0 - ends
    elif kind == "stud":
        ranks, ends = _order_statistics((t - t0) / np.sqrt(found.t[:, 1]), tails[:, ::-1])
        ends = t0 - np.sqrt(found.t0[1]) * ends
    else:
        ranks, ends = _order_statistics(t, _adjusted(found, tails) if kind == "bca" else tails)
    return np.column_stack([levels, [[round(rank, 2) for rank in row] for row in ranks.tolist()], ends])


def _order_statistics(t: Floats, tails: Floats) -> tuple[Floats, Floats]:
    """Between two replicates, the quantile is interpolated on the normal scale."""
    count = len(t)
    ranks = (count + 1) * tails
    if (ranks <= 1).any() or (ranks >= count).any():
        warn("extreme order statistics used as endpoints")
    return ranks, np.interp(ndtri(tails), ndtri(np.arange(1, count + 1) / (count + 1)), np.sort(t))


def _adjusted(found: Replicates, tails: Floats) -> Floats:
    bias = ndtri(np.mean(found.t[:, 0] < found.t0[0]))
    influence = _influence(found)
    with np.errstate(all="ignore"):
        acceleration = (influence**3).sum() / (6 * (influence**2).sum() ** 1.5)
    if not np.isfinite(bias + acceleration):
        raise DataError('The BCa adjustment cannot be estimated from these resamples. Pass type="perc".')
    shifted = bias + ndtri(tails)
    return np.asarray(ndtr(bias + shifted / (1 - acceleration * shifted)))


def _influence(found: Replicates) -> Floats:
    """Each row's influence: by regression on how often it was drawn, or with too few resamples by the jackknife."""
    count, times = found.drawn.shape
    sizes = np.bincount(found.strata)[found.strata]
    if times < count:
        every = np.arange(count)
        without = [
            found.statistic(np.delete(every, row)) for row in progress(range(count), "Jackknife", count)
        ]
        return np.asarray((sizes - 1) * (found.t0[0] - np.array(without)))
    shares = np.array([np.bincount(column, minlength=count) for column in found.drawn.T]) / sizes
    # The shares of a stratum add up to 1, so its first row is left out.
    is_free = np.ones(count, dtype=bool)
    is_free[np.unique(found.strata, return_index=True)[1]] = False
    influence, x = np.zeros(count), shares[:, is_free]
    x -= x.mean(axis=0)
    influence[is_free] = np.linalg.lstsq(x.T @ x, x.T @ (found.t[:, 0] - found.t[:, 0].mean()), rcond=None)[0]
    return np.asarray(influence - np.bincount(found.strata, influence)[found.strata] / sizes)
