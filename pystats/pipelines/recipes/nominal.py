"""Steps for factors and dates."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.hints import choice, listing
from pystats.base.names import make_name
from pystats.errors import DataError, warn
from pystats.formula.design import Variable
from pystats.formula.terms import MAX_COLUMNS
from pystats.formula.values import Factor, Numeric
from pystats.pipelines.recipes.columns import Columns, Learned, Operation, each, nothing
from pystats.rng.arguments import number

_DAYS = ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def learn_levels(columns: Columns, name: str, **_: Any) -> Learned:
    value = columns.factor(name)
    return {"levels": list(value.levels), "ordered": value.kind == "ordered"}


def with_known_levels(columns: Columns, name: str, levels: list[str]) -> Factor:
    value = columns.factor(name)
    if new := sorted(set(value.seen()) - set(levels)):
        warn(
            f"There are new levels in {name}: {listing(new)}. They are now missing. Consider step_novel or step_other."
        )
    return value.with_levels(levels)


def coded(columns: Columns, name: str, learned: Learned, contrasts: bool = True) -> dict[str, Floats]:
    """A factor's columns in a model matrix, by their suffixes."""
    variable = Variable("ordered" if learned["ordered"] else "factor", learned["levels"])
    if not 2 <= len(variable.levels) <= MAX_COLUMNS:
        raise DataError(
            f"{name} has {len(variable.levels):,} levels, and dummies need from 2 to {MAX_COLUMNS:,}. "
            "Drop a constant with step_zv, or give an ID another role."
        )
    value = with_known_levels(columns, name, learned["levels"])
    return dict(zip(variable.suffixes(contrasts), map(value.spread, variable.coding(contrasts)), strict=True))


def _dummies(columns: Columns, name: str, learned: Learned, one_hot: bool, keep_original_cols: bool) -> None:
    if (columns.factor(name).codes < 0).any():
        warn(f"{name} has missing values, so its dummies do too. Consider step_unknown or step_impute_mode.")
    for place, (suffix, values) in enumerate(coded(columns, name, learned, not one_hot).items(), 1):
        columns.add(f"{name}_{place if learned['ordered'] else make_name(suffix)}", Numeric(values))
    if not keep_original_cols:
        del columns[name]


def _relabel(columns: Columns, name: str, learned: Learned, label: str, of_missing: bool = False) -> None:
    """Values outside the levels, or else missing ones, get a new last level."""
    value, levels = columns.factor(name), learned["levels"]
    if label in levels:
        raise DataError(f"{name} already has a level {label!r}. Choose another name for the new one.")
    codes = (with_known_levels(columns, name, levels) if of_missing else value.with_levels(levels)).codes
    moved = value.codes < 0 if of_missing else (codes < 0) & (value.codes >= 0)
    columns[name] = Factor(
        np.where(moved, len(levels), codes.astype(np.intp)),
        [*levels, label],
        "ordered" if learned["ordered"] else "factor",
    )


def _learn_common(columns: Columns, names: list[str], threshold: float, **_: Any) -> Learned:
    found = {}
    for name in names:
        value = columns.factor(name)
        counts = np.bincount(value.codes[value.codes >= 0], minlength=len(value.levels))
        common = counts / (1 if number("threshold", threshold) >= 1 else counts.sum() or 1) >= threshold
        if not common.all():
            common[counts.argmax()] = True
            found[name] = {"levels": np.array(value.levels)[common].tolist(), "ordered": False}
    return found


def _date_parts(
    columns: Columns, name: str, _: None, features: Any, label: bool, ordinal: bool, keep_original_cols: bool
) -> None:
    value = columns.value(name)
    if not isinstance(value, Numeric) or (
        value.unit not in ("dates", "times") and not np.isnan(value.values).all()
    ):
        raise DataError(f"{name} held dates in training, and does not here. Convert it with pd.to_datetime.")
    dates = pd.to_datetime(value.values, unit="D" if value.unit == "dates" else "s", utc=True).tz_convert(
        value.zone
    )
    parts: dict[str, Any] = {
        "year": dates.year,
        "doy": dates.dayofyear,
        "mday": dates.day,
        "week": (dates.dayofyear - 1) // 7 + 1,
        "quarter": dates.quarter,
        "semester": (dates.month - 1) // 6 + 1,
        "dow": (dates.dayofweek + 1) % 7 + 1,
        "month": dates.month,
    }
    for given in [features] if isinstance(features, str) else features:
        feature = choice("each of features", given, parts)
        part, labels = (
            np.asarray(parts[feature], dtype=float),
            label and {"dow": _DAYS, "month": _MONTHS}.get(feature),
        )
        codes = np.nan_to_num(part).astype(int) - 1
        columns.add(
            f"{name}_{feature}",
            Factor(codes, labels, "ordered" if ordinal else "factor") if labels else Numeric(part, "integer"),
        )
    if not keep_original_cols:
        del columns[name]


OPERATIONS = {
    "dummy": Operation(
        "Dummy variables from",
        ("nominal",),
        each(learn_levels),
        _dummies,
        {"one_hot": False, "keep_original_cols": False},
    ),
    "other": Operation(
        "Collapsing factor levels for",
        ("nominal",),
        _learn_common,
        lambda columns, name, learned, other, **_: _relabel(columns, name, learned, other),
        {"threshold": 0.05, "other": "other"},
    ),
    "novel": Operation(
        "Novel factor level assignment for",
        ("nominal",),
        each(learn_levels),
        lambda columns, name, learned, new_level: _relabel(columns, name, learned, new_level),
        {"new_level": "new"},
    ),
    "unknown": Operation(
        "Unknown factor level assignment for",
        ("nominal",),
        each(learn_levels),
        lambda columns, name, learned, new_level: _relabel(columns, name, learned, new_level, True),
        {"new_level": "unknown"},
    ),
    "date": Operation(
        "Date features from",
        ("date",),
        nothing,
        _date_parts,
        {"features": ("dow", "month", "year"), "label": True, "ordinal": False, "keep_original_cols": True},
    ),
}
