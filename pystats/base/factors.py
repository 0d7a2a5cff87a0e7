"""R's factors as pandas categoricals."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_series
from pystats.base.hints import listing, nearest
from pystats.base.inputs import Values
from pystats.base.levels import sort_levels
from pystats.base.numbers import format_number
from pystats.errors import ArgumentError


@lru_cache(maxsize=1024)
def _number_label(value: float) -> str:
    return format_number(value, 15)


def level_label(value: Any) -> str:
    """A value as R would spell it as a factor level."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        return _number_label(float(value))
    if isinstance(value, pd.Timestamp) and value == value.normalize():
        return value.date().isoformat()
    return str(value)


def _as_series(x: Any) -> "pd.Series[Any]":
    if np.ndim(x) != 1 and not isinstance(x, range):
        raise ArgumentError(f"x must be one column of values, not {type(x).__name__}.")
    return as_series(x, "x")


def _level_names(wanted: list[Any], labels: Sequence[Any] | None) -> list[Any]:
    if labels is None:
        return wanted
    if isinstance(labels, Mapping):
        raise ArgumentError("labels must be a list in the order of levels. Pass the dict's keys as levels.")
    if isinstance(labels, str):
        # R numbers a single label: L1, L2, ...
        return [labels] if len(wanted) == 1 else [f"{labels}{place + 1}" for place in range(len(wanted))]
    names = list(labels)
    if len(names) != len(wanted):
        raise ArgumentError(
            f"labels needs one value for each of the {len(wanted)} levels ({listing(wanted)})."
        )
    return names


@public
def factor(
    x: Values,
    levels: Sequence[Any] | None = None,
    labels: Sequence[Any] | None = None,
    ordered: bool | None = None,
) -> "pd.Series[Any]":
    """Make a column of categories, with its levels in R's order.

    Parameters
    ----------
    x
        The values.
    levels
        The levels, in the order that you want. Other values become missing.
    labels
        New names for the levels.
    ordered
        Whether the levels have a rank. By default only if those of `x` have.

    Returns
    -------
    Series
        A categorical column.

    Notes
    -----
    In R: `factor(x, levels, labels)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.factor([1, 0, 1], labels=["No", "Yes"]).tolist()
    ['Yes', 'No', 'Yes']
    """
    series = _as_series(x)
    if ordered is None:
        ordered = isinstance(series.dtype, pd.CategoricalDtype) and bool(series.dtype.ordered)
    codes, seen = pd.factorize(series, sort=isinstance(series.dtype, pd.CategoricalDtype))
    if levels is not None:
        wanted = [levels] if isinstance(levels, str) else list(levels)
    else:
        wanted = list(seen) if isinstance(series.dtype, pd.CategoricalDtype) else sort_levels(seen)
    # R matches values to levels by their text, so 1, 1.0 and "1" are one level, as are 0.3 and 0.1 + 0.2.
    by_key = {_match_key(level): level for level in reversed(wanted)}
    if levels is not None and len(by_key) < len(wanted):
        raise ArgumentError(f"levels holds a value twice: {listing(wanted)}.")
    position = {key: place for place, key in enumerate(reversed(by_key))}
    names = _level_names(list(reversed(by_key.values())), labels)
    merged, categories = pd.factorize(pd.Index(names))
    recode = np.array([*(position.get(_match_key(value), -1) for value in seen), -1])
    values = pd.Categorical.from_codes(np.append(merged, -1)[recode][codes], categories, ordered=ordered)
    return pd.Series(values, index=series.index, name=series.name)


def _match_key(value: Any) -> str:
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value)) if whole else level_label(value)


@public
def levels(x: Values) -> list[Any]:
    """The levels of a column, in R's order.

    Parameters
    ----------
    x
        A categorical column. Any other gets the levels that `factor` would give it.

    Returns
    -------
    list
        A model measures the other levels against the first.

    Notes
    -----
    In R: `levels(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.levels(["b", "C", "a"])
    ['a', 'b', 'C']
    """
    series = _as_series(x)
    return list((series if isinstance(series.dtype, pd.CategoricalDtype) else factor(series)).cat.categories)


@public
def relevel(x: Values, ref: Hashable) -> "pd.Series[Any]":
    """Make one level the first, so that a model measures the others against it.

    Parameters
    ----------
    x
        The column.
    ref
        The level.

    Returns
    -------
    Series
        A categorical column with the same values.

    Notes
    -----
    In R: `relevel(x, ref)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.levels(ps.relevel(ps.factor(["a", "b", "c"]), "c"))
    ['c', 'a', 'b']
    """
    series = _as_series(x)
    if isinstance(series.dtype, pd.CategoricalDtype) and series.dtype.ordered:
        raise ArgumentError(
            "relevel takes an unordered factor. Use factor(x, levels=...) to reorder this one."
        )
    known = levels(series)
    first = [level for level in known if _match_key(level) == _match_key(ref)]
    if not first:
        raise ArgumentError(f"{ref!r} is not one of the levels {listing(known)}.{nearest(ref, known)}")
    return factor(series, levels=[*first, *(level for level in known if level not in first)])


def first_against_rest(classes: Sequence[Any]) -> list[Any]:
    """The two classes that a binomial model tells apart."""
    first, *others = classes
    return [first, others[0] if len(others) == 1 else f"not {level_label(first)}"]
