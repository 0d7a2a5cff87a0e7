"""What R's density, probability and quantile functions share. SciPy computes them."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from pystats.base.arrays import Floats
from pystats.base.missing import floats_of, keeping_missing
from pystats.base.threads import join_over
from pystats.errors import ArgumentError, DataError, warn

# Below this, a probability has lost digits or underflowed, and its logarithm is found another way.
_TINY = 1e-290
# R counts a probability this near a step of a discrete distribution as on it.
_FUZZ = 8 * np.finfo(float).eps
_BLOCK = 25_000
# These spare the commonest calls the time that scipy.stats takes to load, and to check its arguments.
_SYMMETRIC: dict[str, Any] = {
    "norm": (special.ndtr, special.ndtri),
    "logistic": (special.expit, special.logit),
}


@dataclass(frozen=True)
class Distribution:
    name: str
    """SciPy's."""
    parameters: dict[str, Any]
    """Under R's names, in SciPy's order."""

    @property
    def _scipy(self) -> Any:
        from scipy import stats  # It is slow to load.

        return getattr(stats, self.name)

    @property
    def _is_discrete(self) -> bool:
        return self.name in ("binom", "poisson")

    def density(self, x: Any, log: bool) -> Any:
        values, *parameters = self._arrays("x", x)
        if self._is_discrete:
            whole = np.abs(values - np.rint(values)) <= 1e-7 * np.maximum(np.abs(values), 1)
            if (fractions := ~whole & np.isfinite(values)).any():
                warn(f"non-integer x = {values[fractions].flat[0]:f}, which has a probability of 0.")
            values = np.where(whole, np.rint(values), values)
        found = self._call(
            ("log" if log else "") + ("pmf" if self._is_discrete else "pdf"), values, parameters
        )
        is_outside = np.isinf(values) & ~np.isnan(self._call("cdf", 0.0, parameters))
        return self._result(np.where(is_outside, -np.inf if log else 0.0, found), x, values, parameters)

    def probability(self, q: Any, lower_tail: bool, log_p: bool) -> Any:
        values, *parameters = self._arrays("q", q)
        values = np.floor(values + 1e-7) if self._is_discrete else values
        tail = self._log_tail if log_p else self._tail
        return self._result(tail(values, parameters, lower_tail), q, values, parameters)

    def quantile(self, p: Any, lower_tail: bool, log_p: bool) -> Any:
        given, *parameters = self._arrays("p", p)
        if self._is_discrete:
            return self._result(self._first_count(given, parameters, lower_tail, log_p), p, given, parameters)
        shares = np.exp(given) if log_p else given
        found = self._call("ppf" if lower_tail else "isf", shares, parameters)
        if log_p:
            near_one = self._call("isf" if lower_tail else "ppf", -np.expm1(given), parameters)
            found = np.where(shares > 0.5, near_one, found)
            for place, own in _elements((shares < _TINY) & np.isfinite(given) & ~np.isnan(found), parameters):
                found[place] = self._far_quantile(np.broadcast_to(given, found.shape)[place], own, lower_tail)
        return self._result(found, p, given, parameters)

    def _first_count(self, given: Floats, parameters: list[Any], lower: bool, log_p: bool) -> Floats:
        """The least count whose tail reaches the probability, by bisection. SciPy's own fails in the far tails."""
        tail, sign = self._log_tail if log_p else self._tail, 1 if lower else -1
        none, whole = (-np.inf, 0) if log_p else (0, 1)
        is_valid = (given >= none) & (given <= whole) & ~np.isnan(self._tail(0.0, parameters, lower))
        is_last, is_first = given == (whole if lower else none), given == (none if lower else whole)
        is_inner = is_valid & ~is_last & ~is_first

        def falls_short(counts: Floats) -> Any:
            with np.errstate(invalid="ignore"):
                return is_inner & (sign * (tail(counts, parameters, lower) - given) < -_FUZZ * np.abs(given))

        low, high = (
            np.full(is_inner.shape, -1.0),
            np.ceil(np.nan_to_num(self._call("ppf", 0.5, parameters))) + is_inner,
        )
        while (short := falls_short(high)).any():
            low, high = np.where(short, high, low), np.where(short, 2 * high, high)
        while (is_inner & (high - low > np.maximum(1, np.spacing(high)))).any():
            short = falls_short(middle := np.ceil((low + high) / 2))
            low, high = np.where(short, middle, low), np.where(short, high, middle)
        last = np.where(self._tail(0.0, parameters, False) > 0, self._call("ppf", 1.0, parameters), 0)
        return np.where(is_valid, np.where(is_last, last, np.where(is_first, 0, high)), np.nan)

    def _call(self, method: str, values: Any, parameters: list[Any]) -> Floats:
        arrays = [values, *parameters]

        def of_block(start: int) -> Floats:
            parts = (each[start : start + _BLOCK] if np.size(each) > 1 else each for each in arrays)
            return self._compute(method, *parts)

        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            shape = np.broadcast(*arrays).shape
            if len(shape) == 1 and shape[0] > 2 * _BLOCK:
                return np.asarray(join_over(range(0, shape[0], _BLOCK), of_block))
            return self._compute(method, *arrays)

    def _compute(self, method: str, values: Any, *parameters: Any) -> Floats:
        if self.name in _SYMMETRIC and method in ("cdf", "sf", "ppf", "isf"):
            return self._symmetric(method, values, *parameters)
        if self.name == "f" and np.isinf(parameters[1]).any():
            # SciPy has no F with a known denominator, which is a scaled chi-squared.
            limit = Distribution("chi2", {})._compute(method, values, parameters[0], 0, 1 / parameters[0])
            finite = self._compute(
                method, values, parameters[0], np.where(np.isinf(parameters[1]), 1, parameters[1])
            )
            return np.where(np.isinf(parameters[1]), limit, finite)
        return np.array(getattr(self._scipy, method)(values, *parameters), dtype=float)

    def _symmetric(self, method: str, values: Any, centre: Any, spread: Any) -> Floats:
        tail, quantile = _SYMMETRIC[self.name]
        spread = np.where(spread < 0, np.nan, spread) * (1 if method in ("cdf", "ppf") else -1)
        if method in ("ppf", "isf"):
            return np.asarray(centre + spread * quantile(values))
        found = np.asarray(tail((values - centre) / spread))
        return found if spread.all() else np.where((spread == 0) & (values == centre), method == "cdf", found)

    def _tail(self, values: Any, parameters: list[Any], lower: bool) -> Floats:
        return self._call("cdf" if lower else "sf", values, parameters)

    def _log_tail(self, values: Any, parameters: list[Any], lower: bool) -> Floats:
        own, other = self._tail(values, parameters, lower), self._tail(values, parameters, not lower)
        with np.errstate(divide="ignore"):
            logs = np.where(own > 0.5, np.log1p(-other), np.log(own))
        is_inside = (values >= self._scipy.a) if self.name not in _SYMMETRIC else True
        for place, (value, *rest) in _elements(
            (own < _TINY) & np.isfinite(values) & is_inside, [values, *parameters]
        ):
            logs[place] = self._far_log_tail(value, rest, lower)
        return logs

    def _far_log_tail(self, value: float, parameters: list[float], lower: bool) -> float:
        """The density, relative to its value here, added up along the tail."""
        from scipy import integrate

        way = -1 if lower else 1
        if self._is_discrete:
            counts = value + (not lower) + way * np.arange(100 + 3 * np.sqrt(abs(value)), dtype=float)
            return float(special.logsumexp(self._call("logpmf", counts, parameters)))
        if self.name in _SYMMETRIC:
            return float(self._call("logcdf" if lower else "logsf", value, parameters))
        if value == 0 or not np.isfinite(here := float(self._call("logpdf", value, parameters))):
            return -np.inf
        # The distance in which the density falls by about a factor of e.
        nudge = 1e-6 * abs(value)
        unit = way * nudge / abs(here - float(self._call("logpdf", value + way * nudge, parameters)))
        end = -value / unit if lower and value > 0 else np.inf
        area = integrate.quad(
            lambda u: float(np.exp(self._call("logpdf", value + u * unit, parameters) - here)),
            0,
            end,
            epsabs=0,
            epsrel=1e-11,
        )[0]
        return float(here + np.log(area * abs(unit)))

    def _far_quantile(self, log_p: float, parameters: list[float], lower: bool) -> float:
        from scipy import optimize

        def gap(value: float) -> float:
            return max(float(self._log_tail(value, parameters, lower)), -1e300) - log_p

        start = float(self._call("ppf" if lower else "isf", _TINY, parameters))
        if not np.isfinite(start):
            raise DataError(
                f"pystats cannot find this quantile: a log probability of {log_p:g} is too far out."
            )
        middle = float(self._call("ppf", 0.5, parameters))
        inner = outer = start
        while np.isfinite(outer) and outer != 0 and gap(outer) > 0:
            inner, outer = (
                outer,
                outer / 1e3 if self._scipy.a == 0 and lower else middle + 4 * (outer - middle),
            )
        return (
            float(optimize.brentq(gap, inner, outer, xtol=1e-300)) if np.isfinite(outer) and outer else outer
        )

    def _arrays(self, argument: str, values: Any) -> list[Floats]:
        arrays = {}
        for name, each in {argument: values, **self.parameters}.items():
            try:
                is_text = np.asarray(each).dtype.kind in "US" or each is None
                arrays[name] = (
                    floats_of(each) if isinstance(each, pd.Series | pd.DataFrame) else np.asarray(each, float)
                )
            except (TypeError, ValueError):
                is_text = True
            if is_text:
                raise ArgumentError(f"{name} must hold only numbers.")
        try:
            np.broadcast_shapes(*(array.shape for array in arrays.values()))
        except ValueError:
            sizes = " and ".join(
                f"{name} has {array.size:,}" for name, array in arrays.items() if array.size != 1
            )
            raise ArgumentError(
                f"The lengths differ: {sizes} values. Each may have one, or as many as the rest."
            ) from None
        return list(arrays.values())

    def _result(self, found: Floats, given: Any, values: Floats, parameters: list[Floats]) -> Any:
        """The kind of object that came in."""
        if (
            np.isnan(found.sum())
            and (np.isnan(found) & ~np.isnan(sum(map(np.abs, parameters), np.abs(values)))).any()
        ):
            warn(
                f"NaNs produced: a probability is not between 0 and 1, or {' or '.join(self.parameters)} is "
                "out of range."
            )
        labelled = [
            each
            for each in (given, *self.parameters.values())
            if isinstance(each, pd.Series | pd.DataFrame) and each.shape == found.shape
        ]
        if not labelled:
            return found if found.ndim else float(found)
        like = labelled[0]
        if any(not each.index.equals(like.index) for each in labelled):
            raise DataError("The Series have different indexes, so their rows may not correspond.")
        labels = {"name": like.name} if like.ndim == 1 else {"columns": like.columns}
        return keeping_missing(like._constructor(found, index=like.index, **labels))  # type: ignore[operator]


def _elements(chosen: Any, arrays: list[Any]) -> list[tuple[Any, list[float]]]:
    """The place of each chosen element, with its value in each array."""
    chosen, *arrays = np.broadcast_arrays(chosen, *arrays)
    return [(place, [float(array[place]) for array in arrays]) for place in map(tuple, np.argwhere(chosen))]
