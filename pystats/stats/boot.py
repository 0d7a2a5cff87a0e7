"""boot's `boot`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.frames import as_frame, column_of
from pystats.base.inputs import Data, Values
from pystats.base.naming import name_of
from pystats.base.positions import Positions
from pystats.base.printout import Printout
from pystats.base.progress import progress
from pystats.base.warning_groups import group_warnings, recorded_warnings
from pystats.errors import ArgumentError, DataError, PystatsError, warn
from pystats.printing.calls import call_text
from pystats.printing.frames import NumberFrame
from pystats.printing.tables import number_matrix
from pystats.rng.arguments import whole_number
from pystats.rng.sampling import sample_positions
from pystats.rng.stream import locked_stream
from pystats.stats.boot_intervals import BootIntervals, Replicates, intervals_of
from pystats.stats.columns import as_column, encode

_MOST_DRAWS = 2**31 - 1
_BLOCK = 2**20
_R_OPTIONS = ("sim", "stype", "L", "m", "weights", "ran_gen", "mle", "simple", "parallel", "ncpus")


@dataclass(frozen=True, eq=False, repr=False)
class Boot(Printout):
    """A statistic on the data, and on each resample."""

    t0: Floats
    t: Floats
    """A row for each resample, and a column for each value of the statistic."""
    names: list[str] | None
    call: str
    strata: Ints
    drawn: Ints = field(repr=False)
    """For each row of the data, the position that takes its place in each resample."""
    statistic: Callable[[Ints], Floats] = field(repr=False)

    @property
    def R(self) -> int:
        return len(self.t)

    def _figures(self) -> pd.DataFrame:
        values = pd.DataFrame(self.t)
        return pd.DataFrame({"original": self.t0, "bias": values.mean() - self.t0, "std.error": values.std()})

    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        table = self._figures().rename(columns={"original": "statistic"})
        if conf_int:
            ends = [
                boot_ci(self, conf_level, "perc", place + 1).bounds.iloc[0] for place in range(len(self.t0))
            ]
            table[["conf.low", "conf.high"]] = np.array(ends)
        if exponentiate:
            changed = table.columns.intersection(["statistic", "conf.low", "conf.high"])
            table[changed] = np.exp(table[changed])
        if self.names:
            table.insert(0, "term", self.names)
        return NumberFrame(table)

    def __str__(self) -> str:
        table = self._figures().set_axis(["original", " bias  ", " std. error"], axis=1)
        table.index = pd.Index([f"t{place + 1}*" for place in range(len(table))])
        is_lost = np.asarray(np.isnan(self.t).all(axis=0))
        lines = [] if is_lost.all() else [number_matrix(table[~is_lost])]
        lines += [f"WARNING: All values of {label} are NA" for label in table.index[is_lost]]
        kind = "STRATIFIED" if self.strata.any() else "ORDINARY NONPARAMETRIC"
        return "\n".join([f"\n{kind} BOOTSTRAP\n\n\nCall:\n{self.call}\n\n\nBootstrap Statistics :", *lines])


@public
def boot(
    data: Data | Values,
    statistic: Callable[..., Any],
    R: int,
    *,
    strata: Values | str | None = None,
    **arguments: Any,
) -> Boot:
    """Compute a statistic on resamples of the rows, to see how much it varies.

    Parameters
    ----------
    data
        A table, or one column. The statistic gets it with the index 0, 1, 2 and so on.
    statistic
        A function of the data and of the positions drawn, which count from 0. It returns a number or several.
    R
        How many resamples.
    strata
        A column or its name. Each of its groups is resampled by itself.
    **arguments
        More arguments for the statistic.

    Returns
    -------
    Boot
        With the statistic `t0`, and `t`, which has a row for each resample. Pass it to `boot_ci` or `tidy`.

    Notes
    -----
    In R: `boot::boot(data, statistic, R)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> found = ps.boot(ps.data("mtcars"), lambda d, rows: d["mpg"].iloc[rows].mean(), 200)
    >>> ps.tidy(found).round(3)
      statistic bias std.error
    0    20.091 0.09     0.993
    """
    if lacking := [name for name in _R_OPTIONS if name in arguments]:
        raise ArgumentError(
            f"boot has no argument {lacking[0]}=. It draws ordinary resamples, and passes their positions."
        )
    if not callable(statistic):
        raise ArgumentError("statistic must be a function of the data and of the positions drawn.")
    rows: Any = np.asarray(data) if isinstance(data, list | tuple | range) else data
    if isinstance(rows, dict) or hasattr(rows, "columns"):
        rows = as_frame(rows)
    if not np.ndim(rows) or not len(rows):
        raise DataError("There are no rows to resample.")
    count, times = len(rows), whole_number("R", R, 1)
    if count * times > _MOST_DRAWS:
        raise ArgumentError(
            f"{times:,} resamples of {count:,} rows are more than {_MOST_DRAWS:,} draws. Lower R."
        )
    # Labels that are also positions make data[i] and data.loc[i] right too.
    rows = rows.reset_index(drop=True) if isinstance(rows, pd.Series | pd.DataFrame) else rows
    groups = _groups(column_of(rows, strata) if isinstance(strata, str) else strata, count)
    drawn = _resamples(groups, times)

    def ask(positions: Ints) -> Any:
        return statistic(rows, positions.astype(np.int64).view(Positions), **arguments)

    first = ask(np.arange(count))
    t0 = _as_numbers(first, None)
    names = list(map(str, first.index)) if isinstance(first, pd.Series) else None

    def values(positions: Ints) -> Floats:
        found = ask(positions)
        if names and isinstance(found, pd.Series) and list(map(str, found.index)) != names:
            raise DataError(f"The statistic gives {list(found.index)}, but on the whole data gave {names}.")
        return _as_numbers(found, len(t0))

    t = np.empty((times, len(t0)))
    with recorded_warnings() as caught:
        for turn in progress(range(times), "Resampling", times):
            try:
                t[turn] = values(drawn[:, turn])
            except PystatsError as error:
                raise type(error)(f"In resample {turn + 1:,} of {times:,}: {error}") from None
    for same in group_warnings(caught):
        warn(f"{same[0].message} ({len(same):,} times in {times:,} resamples)", same[0].category)
    shown = {"data": name_of(data), "statistic": name_of(statistic, "statistic"), "R": str(times)}
    shown |= (
        {} if strata is None else {"strata": strata if isinstance(strata, str) else name_of(strata, "strata")}
    )
    return Boot(t0, t, names, call_text("boot", shown), groups, drawn, values)


def _groups(strata: Any, count: int) -> Ints:
    if strata is None:
        return np.zeros(count, dtype=np.int8)
    codes = encode(as_column(strata, "strata"), "strata", count).codes
    if len(codes) != count or codes.min() < 0:
        raise DataError(f"strata must have a value for each of the {count:,} rows, with none missing.")
    return np.unique(codes, return_inverse=True)[1]


def _resamples(groups: Ints, times: int) -> Ints:
    """R draws a stratum at a time, and within it the first row of every resample, then the second, and so on."""
    drawn = np.empty((len(groups), times), dtype=np.min_scalar_type(len(groups)))
    step = max(_BLOCK // times, 1)
    with locked_stream():
        for members in np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1]):
            for start in range(0, len(members), step):
                part = members[start : start + step]
                size = len(part) * times
                places = (
                    sample_positions(len(members), size, True) if len(members) > 1 else np.zeros(size, int)
                )
                drawn[part] = members[places].reshape(-1, times)
    return drawn


def _as_numbers(found: Any, count: int | None) -> Floats:
    try:
        values = np.ravel(np.asarray(found, dtype=float), order="F")
    except (TypeError, ValueError):
        values = np.empty(0)
    if found is None or not len(values):
        raise ArgumentError(f"statistic must return a number or several, not this {type(found).__name__}.")
    if count not in (None, len(values)):
        raise DataError(f"The statistic gives {len(values)} values, but on the whole data gave {count}.")
    return values


@public
def boot_ci(
    boot_out: Boot,
    conf: Values = 0.95,
    type: str | list[str] = "all",
    index: int | str | list[int | str] | None = None,
) -> BootIntervals:
    """Confidence intervals from a bootstrap.

    Parameters
    ----------
    boot_out
        The result of `boot`.
    conf
        The confidence level, or several.
    type
        "norm", "basic", "stud", "perc", "bca" or "all"; or a list of them.
    index
        Which value of the statistic, by name or, as in R, by number from 1. A second one is its variance, for
        "stud". By default the first two.

    Returns
    -------
    Printout
        Its `bounds` is a frame, and `normal`, `basic`, `student`, `percent` and `bca` are R's matrices.

    Notes
    -----
    In R: `boot::boot.ci(boot.out)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> found = ps.boot(ps.data("mtcars"), lambda d, rows: d["mpg"].iloc[rows].mean(), 999)
    >>> ps.boot_ci(found, type="perc").bounds.round(2).to_numpy().tolist()
    [[18.03, 22.09]]
    """
    if not isinstance(boot_out, Boot):
        raise ArgumentError("boot_ci takes the result of boot.")
    names, width = boot_out.names or [], len(boot_out.t0)
    # As in R, a second value is taken for the variance of the first.
    chosen = index if isinstance(index, list | tuple) else [1, 2][:width] if index is None else [index]
    places = [names.index(each) + 1 if each in names else each for each in chosen]
    if not 1 <= len(places) <= 2 or any(place not in range(1, width + 1) for place in places):
        raise ArgumentError(
            f"index cannot be {index!r}. As in R, it counts the statistic's values from 1 to {width}."
        )
    columns = [int(place) - 1 for place in places]
    replicates = Replicates(
        boot_out.t0[columns],
        boot_out.t[:, columns],
        boot_out.strata,
        boot_out.drawn,
        lambda positions: float(boot_out.statistic(positions)[columns[0]]),
    )
    given = {
        "conf": None if np.array_equal(conf, 0.95) else conf,
        "type": None if type == "all" else type,
        "index": index,
    }
    return intervals_of(replicates, conf, type, {"boot.out": name_of(boot_out, "boot_out")}, given)
