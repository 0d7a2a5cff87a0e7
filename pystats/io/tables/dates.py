"""Dates from text. A date is a `datetime.date`, which a model counts in days; a time is a datetime64."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pystats.io.tables.cells import Texts, matches

_ISO = r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?"
_DAY = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
_WITH_MONTH_NAME = r"\d\d?[- ][A-Za-z]{3,9}[- ](\d\d){1,2}|[A-Za-z]{3,9} \d\d?,? \d{4}"
DATE = rf"({_DAY}|{_WITH_MONTH_NAME})([ T]\d\d?:\d\d.*)?"
"""Whatever looks like a date or a time, whether or not it can be read."""
_FORMATS = ("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y")


def dates_or_times(times: "pd.Series[Any]") -> "pd.Series[Any]":
    """Times that all fall on midnight are dates."""
    if times.dt.tz is not None or not times.dropna().dt.normalize().equals(times.dropna()):
        return times
    dates: pd.Series[Any] = times.dt.date.astype(object).where(times.notna(), None)
    return dates


def read_dates(bare: Texts) -> "pd.Series[Any] | int":
    """The column as dates or times, or else the first row that cannot be read in exactly one way."""
    missing = np.asarray(bare.is_null())
    if (missing | matches(bare, _ISO)).all():
        readings = [pd.to_datetime(bare.to_pandas(), format="ISO8601", errors="coerce")]
    else:
        dashed = pc.replace_substring_regex(bare, "[/., ]+", "-").to_pandas()
        readings = [pd.to_datetime(dashed, format=form, errors="coerce") for form in _FORMATS]
    best = max(readings, key=pd.Series.count)
    unread = best.isna().to_numpy() & ~missing
    for other in readings:
        if other.count() == best.count() and not unread.any():
            unread = (other != best).to_numpy() & ~missing
    return int(unread.argmax()) if unread.any() else dates_or_times(best)
