"""R's digits for a coefficient that is exactly zero in theory, as in a balanced design.

R prints such a coefficient as its rounding error, say 7.3e-17, and that sets the notation of the whole table.
Repeating the iterations with the arithmetic in R's order gives the same error, where the BLAS rounds alike.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg.blas import daxpy, ddot, dgemv, dnrm2

from pystats.base.arrays import Floats
from pystats.engines.problem import Problem, Solution

_MOST_ROWS, _MOST_COLUMNS = 10_000, 50


def with_rs_rounding(problem: Problem, solution: Solution, iterations: int) -> Solution:
    """Only coefficients that are nothing but rounding error change."""
    if (
        solution.troubles
        or not 0 < solution.rank <= _MOST_COLUMNS
        or not solution.rank < len(problem.y) <= _MOST_ROWS
    ):
        return solution
    beta = solution.beta[solution.estimable]
    effects = solution.triangle @ beta
    noise = np.abs(beta * solution.triangle.diagonal()) <= 1e-13 * np.sqrt(
        effects @ effects + abs(solution.deviance)
    )
    if not noise.any():
        return solution
    with np.errstate(all="ignore"):
        repeated = _repeat(problem.select(solution.estimable), iterations)
    usable = noise & (
        np.abs((repeated - beta) * solution.triangle.diagonal()) < 1e-10 * np.sqrt(abs(solution.deviance))
    )
    coefficients = solution.coefficients.copy()
    coefficients[solution.estimable] = np.where(usable, repeated, beta)
    return replace(solution, coefficients=coefficients)


def _repeat(problem: Problem, iterations: int) -> Floats:
    x, family, used = problem.matrix.to_array(), problem.family, problem.prior_weights > 0
    offset = 0.0 if problem.offset is None else problem.offset
    eta, beta = problem.linear_predictor(None), np.zeros(x.shape[1])
    for _ in range(iterations):
        mu, slope = family.link_function.inverse(eta)
        response = (eta - offset) + (problem.y - mu) / slope
        weights = np.sqrt(problem.prior_weights * slope**2 / family.distribution.variance(mu))
        beta = _least_squares(np.ascontiguousarray((np.vstack([x.T, response]) * weights)[:, used]))
        eta = dgemv(1.0, x, beta) + offset
    return beta


def _least_squares(columns: Floats) -> Floats:
    """Householder reflections, one column at a time. The last column is the response."""
    width = len(columns) - 1
    for place in range(width):
        own = columns[place, place:]
        length = np.copysign(dnrm2(own), own[0] or 1.0)
        mirror = own * (1 / length)
        mirror[0] += 1
        for later in columns[place + 1 :, place:]:
            later[:] = daxpy(mirror, later, a=-ddot(mirror, later) / mirror[0])
        own[0] = -length
    beta = columns[-1, :width]
    for place in reversed(range(width)):
        beta[place] /= columns[place, place]
        if place:
            beta[:place] = daxpy(columns[place, :place], beta[:place], a=-beta[place])
    return beta.copy()
