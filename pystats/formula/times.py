"""Dates, times and durations in a formula. Parameters stand in R's order, under R's names."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.hints import listing
from pystats.formula.values import SECONDS_IN, Factor, Numeric, Value, ValueProblem, numbers, word

_DAY = SECONDS_IN["days"]
_MOMENTS = ("dates", "times")
_YEAR_FIRST = r"\s*\d{4}[-/]\d\d?[-/]\d\d?(?:[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)?\s*"

Conversion = tuple[str, dict[str, str]]
"""A function to put round an operand, and its further arguments."""


def unit_of(value: Value) -> str:
    return value.unit if isinstance(value, Numeric) else ""


def _seconds_on_clock(clock: pd.DatetimeIndex, zone: str) -> Floats:
    try:
        moments = clock.tz_localize(zone)
    except Exception:  # Each library of zones has errors of its own.
        raise ValueProblem(f"{zone!r} is not a time zone in which each of its times occurs once") from None
    return np.asarray((moments - pd.Timestamp(0, tz="UTC")).total_seconds(), dtype=float)


def _parse(x: Factor, format: Value | None, zone: str) -> Floats:
    """Text as seconds. R would read 01/02/2020 as a day in the year 1."""
    texts: Any = pd.Index(list(x.levels), dtype=object)
    if format is None:
        year_first = texts.where(texts.str.fullmatch(_YEAR_FIRST))
        clock = pd.to_datetime(year_first, format="mixed", yearfirst=True, errors="coerce")
    else:
        clock = pd.to_datetime(texts, format=word(format, "format"), errors="coerce")
    if len(unread := texts[clock.isna() & (texts != "") & texts.isin(x.seen())]):
        raise ValueProblem(
            f"cannot read {listing(unread, 3)} as a date. Write the year first, as in 2020-03-01, "
            'or give the format, as in as.Date(x, format = "%d/%m/%Y")'
        )
    seconds: Floats = x.spread(_seconds_on_clock(clock, zone))
    return seconds


def _origin(origin: Value | None) -> Floats | float:
    return 0.0 if origin is None else as_date(origin).values


def as_date(
    x: Value, format: Value | None = None, *, tz: Value | None = None, origin: Value | None = None
) -> Numeric:
    if isinstance(x, Factor):
        return Numeric(np.floor(_parse(x, format, "UTC") / _DAY), unit="dates")
    if unit_of(x) != "times":
        return Numeric(numbers(x) + (0.0 if unit_of(x) else _origin(origin)), unit="dates")
    if format is not None or tz is not None:
        raise ValueProblem("as.Date takes a time's day in UTC. For another zone, use column.dt.date first")
    return Numeric(np.floor(numbers(x) / _DAY), unit="dates")


def as_posixct(
    x: Value, tz: Value | None = None, *, format: Value | None = None, origin: Value | None = None
) -> Numeric:
    zone = "UTC" if tz is None else word(tz, "tz")
    if isinstance(x, Factor):
        seconds = _parse(x, format, zone)
    elif unit_of(x) == "dates":
        seconds = _seconds_on_clock(pd.to_datetime(numbers(x), unit="D"), zone)
    else:
        seconds = numbers(x) + (0.0 if unit_of(x) else _origin(origin) * _DAY)
    return Numeric(seconds, unit="times", zone=zone)


def _duration_unit(units: Value) -> str:
    given = word(units, "units")
    if len(found := [unit for unit in SECONDS_IN if unit.startswith(given)]) != 1:
        raise ValueProblem(f"units must be one of {listing(SECONDS_IN)}")
    return found[0]


def as_difftime(tim: Value, *, units: Value) -> Numeric:
    return Numeric(numbers(tim), unit=_duration_unit(units))


def in_units(x: Value, units: Value) -> Floats:
    """A duration as a number of these units."""
    if unit_of(x) not in SECONDS_IN:
        raise ValueProblem("units applies only to a duration, such as the difference of two dates")
    return numbers(x) * (SECONDS_IN[unit_of(x)] / SECONDS_IN[_duration_unit(units)])


def is_whole_days(seconds: Floats) -> bool:
    return not (seconds[np.isfinite(seconds)] % _DAY).any()


def counts_whole_days(duration: Value) -> bool:
    return unit_of(duration) == "days" and is_whole_days(numbers(duration) * _DAY)


def difftime(time1: Value, time2: Value, *, units: Value | None = None) -> Numeric:
    if not all(isinstance(time, Factor) or unit_of(time) in _MOMENTS for time in (time1, time2)):
        raise ValueProblem("difftime takes two dates or times")
    seconds = as_posixct(time1).values - as_posixct(time2).values
    if units is not None:
        unit = _duration_unit(units)
    elif is_whole_days(seconds):
        unit = "days"  # pandas holds dates as times, and R's dates always differ by days.
    else:
        shortest = np.nanmin(np.abs(seconds))
        unit = next((unit for unit in ("days", "hours", "mins") if shortest >= SECONDS_IN[unit]), "secs")
    return Numeric(seconds / SECONDS_IN[unit], unit=unit)


def conversion(value: Value, other: Value) -> Conversion | None:
    """What makes text or dates comparable with the dates or times on the other side of an operator."""
    if isinstance(other, Numeric) and other.unit == "times":
        if isinstance(value, Factor) or unit_of(value) == "dates":
            return "as.POSIXct", {"tz": other.zone}
    elif unit_of(other) == "dates" and isinstance(value, Factor):
        return "as.Date", {}
    return None


def on_one_scale(left: Value, right: Value) -> tuple[Any, Any]:
    """The two sides, with a duration counted in the unit of what it is added to or compared with."""

    def rescaled(value: Value, other: Value) -> Value:
        unit = unit_of(value)
        if unit not in SECONDS_IN or unit_of(other) in ("", unit):
            return value
        seconds = numbers(value) * SECONDS_IN[unit]
        if unit_of(other) == "dates":
            return Numeric(np.rint(seconds / _DAY), unit="days")
        return Numeric(seconds, unit="secs")

    return rescaled(left, right), rescaled(right, left)


def with_unit(result: Floats, operator: str, left: Value, right: Value) -> Numeric:
    """The result of arithmetic in which a side is a date, a time or a duration."""
    moments = [side for side in (left, right) if isinstance(side, Numeric) and side.unit in _MOMENTS]
    if not moments:
        is_ratio = operator not in "+-" and unit_of(left) and unit_of(right)
        return Numeric(result, unit="" if is_ratio else unit_of(left) or unit_of(right))
    if operator == "-" and unit_of(left) == unit_of(right) == "dates":
        return Numeric(result, unit="days")
    moment = moments[0]
    if len(moments) > 1 or not (operator == "+" or (operator == "-" and moment is left)):
        raise ValueProblem(
            f"{operator} has no meaning for these dates. Write as.numeric(x) for their numbers"
        )
    if moment.unit == "times" and not (unit_of(left) and unit_of(right)) and is_whole_days(moment.values):
        raise ValueProblem(
            "these dates are stored as times, so the number could count days or seconds. "
            "Write as.Date(x) for days, or as.numeric(x) for seconds"
        )
    return replace(moment, values=result)
