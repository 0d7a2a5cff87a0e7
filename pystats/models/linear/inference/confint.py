"""Confidence intervals for coefficients."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from pystats.base.arrays import Floats
from pystats.base.progress import progress
from pystats.errors import FitError
from pystats.model.intervals import chosen_positions, interval_headings, open_bounds, tails_of
from pystats.models.linear.engines.fast import fisher_scoring
from pystats.models.linear.engines.problem import Problem
from pystats.models.linear.fit import Fit
from pystats.models.linear.inference.refits import converges_from_any_start, refit_from_guess
from pystats.models.linear.separation import find_separation
from pystats.models.linear.statistics import linear_predictors
from pystats.printing.frames import NumberFrame

_STEPS_TO_THE_END, _MOST_STEPS = 5, 9


def _table(fit: Fit, bounds: Any, positions: list[int], level: float) -> pd.DataFrame:
    index = fit.coefficients.index[positions]
    return NumberFrame(np.reshape(bounds, (-1, 2)), index=index, columns=interval_headings(level))


def _symmetric(fit: Fit, parm: Any, level: float, quantiles: Floats) -> pd.DataFrame:
    positions = chosen_positions(fit.design.names, parm)
    bounds = fit.solution.coefficients[:, None] + np.sqrt(fit.covariance.diagonal())[:, None] * quantiles
    return _table(fit, bounds[positions], positions, level)


def wald_intervals(fit: Fit, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    return _symmetric(fit, parm, level, special.ndtri(tails_of(level)))


def t_intervals(fit: Fit, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    return _symmetric(fit, parm, level, special.stdtrit(fit.df_residual, tails_of(level)))


def profile_intervals(fit: Fit, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    if not fit.has_own_covariance:
        return wald_intervals(fit, parm, level)
    names, tails = fit.design.names, tails_of(level)
    positions, separation = chosen_positions(names, parm), find_separation(fit)
    infinite = [place for place in positions if separation and names[place] in separation.infinite]
    opened = open_bounds(fit.solution.coefficients[infinite], [names[place] for place in infinite])
    bounds = [
        opened[infinite.index(place)] if place in infinite else _profile_bounds(fit, place, tails)
        for place in progress(positions, "Profiling", len(positions))
    ]
    return _table(fit, bounds, positions, level)


def _profile_bounds(fit: Fit, place: int, tails: Floats) -> Floats:
    """R's method: step along the profile, lay a spline through it, and read the cutoffs off a grid on that."""
    if not fit.solution.estimable[place]:
        return np.full(2, np.nan)
    if not fit.dispersion > 0:
        raise FitError("The fit leaves no residual variation, so its likelihood has no profile.")
    rows, width = fit.problem.shape
    df = np.inf if fit.family.has_fixed_dispersion else rows - width
    reach = -(special.ndtri(tails[0] / 4) if np.isinf(df) else special.stdtrit(df, tails[0] / 4))
    points = [(fit.solution.coefficients[place], 0.0), *_walk(fit, place, -reach), *_walk(fit, place, reach)]
    values, roots = np.array(sorted(points)).T
    if len(np.unique(values)) >= max(len(values), 4):
        grid = np.linspace(values[0], values[-1], 3 * len(values))
        values, roots = grid, _end_cubic_spline(values, roots, grid)
    bounds = _read_off(values, roots, tails)
    # A spline through a very lopsided profile can swing back past the estimate.
    return np.where((bounds - fit.solution.coefficients[place]) * [-1, 1] >= 0, bounds, np.nan)


def _read_off(values: Floats, roots: Floats, tails: Floats) -> Floats:
    distinct, groups = np.unique(roots, return_inverse=True)
    means = np.bincount(groups, values) / np.bincount(groups)
    return np.asarray(np.interp(special.ndtri(tails), distinct, means, left=np.nan, right=np.nan))


def _walk(fit: Fit, place: int, reach: float) -> list[tuple[float, float]]:
    """The signed root of the rise in deviance, at steps from the estimate until it passes `reach`."""
    solution, problem = fit.solution, fit.problem
    estimate, error = solution.coefficients[place], np.sqrt(fit.covariance[place, place])
    others = solution.estimable & (np.arange(len(solution.estimable)) != place)
    column = problem.matrix.select([place]).to_array()[:, 0]
    rest, control = problem.select(others), replace(fit.control, start=None)
    stride = reach / _STEPS_TO_THE_END * error
    last, beta = problem, solution.beta
    # How the other coefficients move with each step, and how that changes: enough to guess the next fit.
    position, pace = beta[others], stride * fit.covariance[others, place] / error**2
    turn = np.zeros(len(pace))
    points: list[tuple[float, float]] = []
    for step in range(1, _MOST_STEPS + 1):
        value = estimate + step * stride
        if fit.family.is_least_squares:
            rise = ((value - estimate) / error) ** 2
        else:
            offset = column * value if problem.offset is None else column * value + problem.offset
            held = Problem(rest.matrix, rest.y, rest.family, rest.weights, offset)
            quick = (
                refit_from_guess(held, control, position + pace + turn)
                if converges_from_any_start(fit)
                else None
            )
            refit = quick or fisher_scoring(replace(held, eta_start=linear_predictors(last, beta)), control)
            last, beta, rise = held, refit.beta, (refit.deviance - fit.deviance) / fit.dispersion
            moved = beta - position
            position, pace, turn = beta, moved, (moved - pace) * (2 if step == 1 else 1)
        if rise <= -1e-3:
            raise FitError(
                "Profiling has found a better solution, so the fit had not converged. Raise maxit."
            )
        points.append((value, float(np.copysign(np.sqrt(max(rise, 0)), reach))))
        if abs(points[-1][1]) >= abs(reach):
            break
    return points


def _end_cubic_spline(x: Floats, y: Floats, at: Floats) -> Floats:
    """R's default spline, whose third derivative at each end is that of the cubic through the last four points."""
    gaps = np.diff(x)
    slopes = np.diff(y) / gaps
    second = np.diff(slopes) / (x[2:] - x[:-2])
    third = np.diff(second) / (x[3:] - x[:-3])
    system = np.zeros((len(x), len(x)))
    inner = np.arange(1, len(x) - 1)
    share = gaps[:-1] / (gaps[:-1] + gaps[1:])
    system[inner, inner - 1], system[inner, inner], system[inner, inner + 1] = share, 2, 1 - share
    system[0, :2] = system[-1, -2:] = -1, 1
    bends = np.linalg.solve(system, 6 * np.array([third[0] * gaps[0], *second, third[-1] * gaps[-1]]))
    piece = np.clip(np.searchsorted(x, at) - 1, 0, len(gaps) - 1)
    along = (at - x[piece]) / gaps[piece]
    curve = ((1 - along) ** 3 - (1 - along)) * bends[piece] + (along**3 - along) * bends[piece + 1]
    return np.asarray(y[piece] + along * (y[piece + 1] - y[piece]) + curve * gaps[piece] ** 2 / 6)
