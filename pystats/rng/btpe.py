"""Binomial draws with a mean of 30 or more, by the BTPE method of Kachitvichyanukul and Schmeiser (1988).

A point is drawn under a hat made of a triangle, two parallelograms and two exponential tails,
and kept if it also lies under the binomial's probabilities.
"""

import math
from collections.abc import Callable
from functools import lru_cache


def _stirling_rest(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


def _under_probabilities(height: float, count: int, mode: int, n: int, p: float) -> bool:
    """Whether the height is at most P(count) / P(mode)."""
    q = 1 - p
    variance = n * p * q
    gap = abs(count - mode)
    if gap <= 20 or gap >= variance / 2 - 1:
        odds = p / q
        lead = odds * (n + 1)
        ratio = math.prod([lead / k - odds for k in range(min(count, mode) + 1, max(count, mode) + 1)])
        return height <= ratio if count >= mode else height * ratio <= 1
    # R squares the gap in 32 bits, which wraps around when n is in the hundreds of millions.
    normal = ((2**31 - gap * gap) % 2**32 - 2**31) / (2 * variance)
    slack = gap / variance * ((gap * (gap / 3 + 0.625) + 1 / 6) / variance + 0.5)
    log_height = math.log(height)
    if abs(log_height - normal) > slack:
        return log_height < normal
    successes, failures = count + 1, n - count + 1
    # All four corrections are added, as published and as R has it, though two belong to a denominator.
    return log_height <= (
        (mode + 0.5) * math.log((mode + 1) / successes)
        + (n - mode + 0.5) * math.log((n - mode + 1) / failures)
        + (count - mode) * math.log(failures * p / (successes * q))
        + sum(map(_stirling_rest, (mode + 1, n - mode + 1, successes, failures)))
    )


@lru_cache(maxsize=256)
def btpe_try(n: int, p: float) -> Callable[[float, float], int]:
    """For p <= 0.5, a function of two uniform draws that gives a count, or -1 to ask for another try."""
    q = 1 - p
    peak = n * p + p
    mode = int(peak)
    middle = mode + 0.5
    triangle = int(2.195 * math.sqrt(n * p * q) - 4.6 * q) + 0.5
    left, right = middle - triangle, middle + triangle
    lift = 0.134 + 20.5 / (15.3 + mode)
    left_slope, right_slope = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    left_rate, right_rate = left_slope * (1 + left_slope / 2), right_slope * (1 + right_slope / 2)
    body = triangle * (1 + lift + lift)
    with_left_tail = body + lift / left_rate
    area = with_left_tail + lift / right_rate

    def attempt(first: float, second: float) -> int:
        point = first * area
        if point <= triangle:
            return int(middle - triangle * second + point)
        if point <= body:
            x = left + (point - triangle) / lift
            height = second * lift + 1 - abs(middle - x) / triangle
        elif point <= with_left_tail:
            x = left + math.log(second) / left_rate
            height = second * (point - body) * left_rate
        else:
            x = right - math.log(second) / right_rate
            height = second * (point - with_left_tail) * right_rate
        count = int(x)
        possible = 0 <= count <= n and 0 < height <= 1
        return count if possible and _under_probabilities(height, count, mode, n, p) else -1

    return attempt
