"""Binomial draws with a mean of 30 or more, by the BTPE method of Kachitvichyanukul and Schmeiser (1988).

A point is drawn under a hat made of a triangle, two parallelograms and two exponential tails,
and kept if it also lies under the binomial's probabilities.
"""

from typing import Any

import numpy as np

from pystats.base.arrays import Bools, Floats, Ints


def _stirling_rest(x: Floats) -> Floats:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


def _exact_ratios(n: Floats, p: Floats, mode: Floats, row: Ints, offset: Ints) -> Floats:
    """P(mode + offset) / P(mode), from a table with one line for each binomial."""
    reach = int(np.abs(offset).max(initial=0))
    odds, steps = (p / (1 - p))[:, None], np.arange(reach)
    lead = odds * (n[:, None] + 1)
    table = np.ones((len(n), 2 * reach + 1))
    table[:, reach + 1 :] = (lead / (mode[:, None] + 1 + steps) - odds).cumprod(axis=1)
    table[:, :reach] = 1 / (lead / np.maximum(mode[:, None] - steps, 1) - odds).cumprod(axis=1)[:, ::-1]
    return table.take(row * (2 * reach + 1) + reach + offset)


def _under_approximation(height: Floats, count: Floats, n: Floats, p: Floats, mode: Floats) -> Bools:
    """Whether each height is at most P(count) / P(mode), far from the mode of a wide binomial."""
    q = 1 - p
    variance, gap, log_height = n * p * q, np.abs(count - mode), np.log(height)
    # R squares the gap in 32 bits, which wraps around when n is in the hundreds of millions.
    normal = -np.square(gap.astype(np.int32)) / (2 * variance)
    slack = gap / variance * ((gap * (gap / 3 + 0.625) + 1 / 6) / variance + 0.5)
    under: Bools = log_height < normal
    if len(close := np.flatnonzero(np.abs(log_height - normal) <= slack)):
        count, n, p, q, mode = (values[close] for values in (count, n, p, q, mode))
        successes, failures = count + 1, n - count + 1
        # All four corrections are added, as published and as R has it, though two belong to a denominator.
        under[close] = log_height[close] <= (
            (mode + 0.5) * np.log((mode + 1) / successes)
            + (n - mode + 0.5) * np.log((n - mode + 1) / failures)
            + (count - mode) * np.log(failures * p / (successes * q))
            + _stirling_rest(np.array([mode + 1, n - mode + 1, successes, failures])).sum(axis=0)
        )
    return under


def _under_probabilities(
    height: Floats, count: Floats, row: Ints, n: Floats, p: Floats, mode: Floats
) -> Bools:
    """Whether each height is at most P(count) / P(mode) of the binomial in its row."""
    offset = count - mode[row]
    gap = np.abs(offset)
    possible = (count >= 0) & (count <= n[row]) & (height > 0) & (height <= 1)
    exact = possible & ((gap <= 20) | (gap >= (n * p * (1 - p) / 2 - 1)[row]))
    under: Bools = exact & (height <= _exact_ratios(n, p, mode, row, (offset * exact).astype(np.intp)))
    if len(far := np.flatnonzero(possible ^ exact)):
        under[far] = _under_approximation(height[far], count[far], *(each[row[far]] for each in (n, p, mode)))
    return under


@np.errstate(over="ignore", divide="ignore")
def btpe_tries(trials: Ints, p: Floats, first: Floats, second: Floats) -> Ints:
    """The count that each pair of uniform draws gives, or -1 where it asks for another try.

    The draws have one row for each binomial, whose p is at most 0.5.
    """
    n, q = trials.astype(float), 1 - p
    peak = n * p + p
    mode = np.floor(peak)
    middle = mode + 0.5
    triangle = np.trunc(2.195 * np.sqrt(n * p * q) - 4.6 * q) + 0.5
    left, right = middle - triangle, middle + triangle
    lift = 0.134 + 20.5 / (15.3 + mode)
    left_slope, right_slope = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    left_rate, right_rate = left_slope * (1 + left_slope / 2), right_slope * (1 + right_slope / 2)
    body = triangle * (1 + lift + lift)
    with_left_tail = body + lift / left_rate
    points = first * (with_left_tail + lift / right_rate)[:, None]
    counts: Ints = (middle[:, None] - triangle[:, None] * second + points).astype(np.int64)

    outside = np.flatnonzero(points > triangle[:, None])
    row, point, uniform = outside // first.shape[1], points.take(outside), second.take(outside)
    x = left[row] + (point - triangle[row]) / lift[row]
    height = uniform * lift[row] + 1 - np.abs(middle[row] - x) / triangle[row]

    tail = np.flatnonzero(point > body[row])
    at, point, uniform = row[tail], point[tail], uniform[tail]
    is_left = point <= with_left_tail[at]

    def by_side(on_left: Floats, on_right: Floats) -> Any:
        return np.where(is_left, on_left[at], on_right[at])

    rate = by_side(left_rate, -right_rate)
    x[tail] = by_side(left, right) + np.log(uniform) / rate
    height[tail] = uniform * (point - by_side(body, with_left_tail)) * np.abs(rate)
    count = np.trunc(x)
    counts.put(outside, np.where(_under_probabilities(height, count, row, n, p, mode), count, -1))
    return counts
