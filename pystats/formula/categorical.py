"""The functions that make factors in a formula. Parameters stand in R's order, under R's names."""

import math
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.hints import listing
from pystats.formula.times import unit_of
from pystats.formula.values import (
    Factor,
    Numeric,
    Value,
    ValueProblem,
    as_factor,
    as_labelled,
    common_length,
    labels_of,
    numbers,
    scalar,
    word,
)

_MOST_INTERVALS = 100_000
_MOST_LABEL_DIGITS = 12


def _present(value: Value) -> list[str]:
    return [label for label in labels_of(value) if label is not None]


def _relabel(x: Factor, labels: list[str]) -> Factor:
    """Levels that get the same label merge."""
    return Factor(x.codes, labels, x.kind).with_levels(list(dict.fromkeys(labels)))


def factor(
    x: Value,
    levels: Value | None = None,
    labels: Value | None = None,
    *,
    ordered: Value | float | None = None,
) -> Factor:
    result = as_factor(x)
    wanted = result.seen() if levels is None else _present(levels)
    if len(set(wanted)) < len(wanted):
        raise ValueProblem(f"its levels hold a value twice ({listing(wanted)})")
    result = result.with_levels(wanted)
    if labels is not None:
        names = _present(labels)
        if len(names) == 1 != len(wanted):
            names = [f"{names[0]}{place + 1}" for place in range(len(wanted))]
        if len(names) != len(wanted):
            raise ValueProblem(f"it has {len(names)} labels for the {len(wanted)} levels {listing(wanted)}")
        result = _relabel(result, names)
    return (
        result
        if ordered is None
        else replace(result, kind="ordered" if scalar(ordered, "ordered") else "factor")
    )


def ordered(x: Value, levels: Value | None = None, labels: Value | None = None) -> Factor:
    return factor(x, levels, labels, ordered=True)


def as_ordered(x: Value) -> Factor:
    return x if isinstance(x, Factor) and x.kind == "ordered" else ordered(x)


def as_character(x: Value) -> Factor:
    labelled = as_labelled(x)
    return Factor(labelled.codes, labelled.levels, "text")


def relevel(x: Value, ref: Value, *, _partial: bool) -> Factor:
    if not isinstance(x, Factor) or x.kind != "factor":
        raise ValueProblem(
            "relevel takes an unordered factor. Write relevel(factor(x, ordered = FALSE), ref)"
        )
    if len(ref) != 1:
        raise ValueProblem("ref must be one level")
    if isinstance(ref, Factor):
        first = labels_of(ref)[0] or ""
        if first not in x.levels and not _partial:
            raise ValueProblem(f"{first!r} is not one of the levels {listing(x.levels)}")
    elif 1 <= (place := scalar(ref, "ref")) <= len(x.levels):
        first = x.levels[int(place) - 1]
    else:
        raise ValueProblem(
            f"a number as ref counts the levels, and there are {len(x.levels)}. Quote the level"
        )
    return x.with_levels([first, *(level for level in x.levels if level != first)])


def interaction(
    *values: Value, drop: Value | float = False, sep: Value | None = None, lex_order: Value | float = False
) -> Factor:
    factors, rows = [as_factor(value) for value in values], common_length(*values)
    if not 0 < math.prod(len(each.levels) for each in factors) <= _MOST_INTERVALS or not factors:
        raise ValueProblem(f"it must have from 1 to {_MOST_INTERVALS:,} combinations of levels")
    joint = "." if sep is None else word(sep, "sep")
    # The first factor varies fastest, unless lex.order says the last.
    order = 1 if scalar(lex_order, "lex.order") else -1
    codes = np.zeros(rows, dtype=np.intp)
    for each in factors[::order]:
        codes = np.where((codes < 0) | (each.codes < 0), -1, codes * len(each.levels) + each.codes)
    labels = [joint.join(mix[::order]) for mix in product(*(each.levels for each in factors[::order]))]
    if len(set(labels)) < len(labels):
        raise ValueProblem(f"two combinations of levels are spelled alike. Pass another sep than {joint!r}")
    result = Factor(codes, labels)
    return result.with_levels(result.seen()) if scalar(drop, "drop") else result


def cut(
    x: Value,
    breaks: Value,
    labels: Value | None = None,
    include_lowest: Value | float = False,
    right: Value | float = True,
    dig_lab: Value | float = 3,
    ordered_result: Value | float = False,
) -> Value:
    if unit_of(x) in ("dates", "times"):
        raise ValueProblem("cut does not take dates. Cut a number of days, as in cut(as.numeric(t - u), 3)")
    values, edges = numbers(x), edges_of(x, breaks)
    if len(edges) < 2 or not (edges[1:] > edges[:-1]).all():
        raise ValueProblem("its breaks must be distinct numbers")
    closed_right, closed_ends = bool(scalar(right, "right")), bool(scalar(include_lowest, "include.lowest"))
    intervals = len(edges) - 1
    codes = np.searchsorted(edges, values, side="left" if closed_right else "right") - 1
    if closed_ends:
        codes[values == edges[0 if closed_right else -1]] = 0 if closed_right else intervals - 1
    codes[codes >= intervals] = -1
    if isinstance(labels, Numeric) and labels.kind == "logical" and labels.values.tolist() == [0]:
        return Numeric(np.where(codes < 0, np.nan, codes + 1), "integer")
    if labels is None:
        names = interval_names(edges, int(scalar(dig_lab, "dig.lab")), closed_right, closed_ends)
    elif len(names := _present(labels)) != intervals:
        raise ValueProblem(f"it has {len(names)} labels for {intervals} intervals")
    return _relabel(
        Factor(codes, names, "ordered" if scalar(ordered_result, "ordered_result") else "factor"), names
    )


def edges_of(x: Value, breaks: Value) -> Floats:
    """Where `cut` cuts."""
    return _even_edges(numbers(x), scalar(breaks, "breaks")) if len(breaks) == 1 else np.sort(numbers(breaks))


def _even_edges(values: Floats, intervals: float) -> Floats:
    known = values[~np.isnan(values)]
    if not 2 <= intervals <= _MOST_INTERVALS:
        raise ValueProblem(f"the number of intervals must be from 2 to {_MOST_INTERVALS:,}")
    if not len(known) or not np.isfinite(known).all():
        raise ValueProblem("it needs finite values to find their range")
    low, high = known.min(), known.max()
    # R moves the outer edges by a thousandth of the range, so that the extremes fall inside.
    margin = ((high - low) or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, int(intervals) + 1)
    edges: Floats = np.linspace(low, high, int(intervals) + 1)
    edges[[0, -1]] = low - margin, high + margin
    return edges


def interval_names(edges: Floats, digits: int, closed_right: bool, closed_ends: bool) -> list[str]:
    for tried in range(max(digits, 1), max(_MOST_LABEL_DIGITS, digits) + 1):
        ends = [f"{edge + 0.0:.{min(tried, 22)}g}".replace("inf", "Inf") for edge in edges]
        if all(low != high for low, high in pairwise(ends)):
            break
    else:
        return [f"Range_{place}" for place in range(1, len(edges))]
    # R pads a positive infinity to the width of a negative one.
    if ends[0] == "-Inf" and ends[-1] == "Inf":
        ends[-1] = " Inf"
    names = [f"({low},{high}]" if closed_right else f"[{low},{high})" for low, high in pairwise(ends)]
    if closed_ends:
        end = 0 if closed_right else -1
        names[end] = f"[{names[end][1:-1]}]"
    return names
