"""From a model frame to a fit: the problem, then the engine."""

from dataclasses import replace
from typing import Any

import numpy as np

from pystats.base.hints import listing
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame
from pystats.model.kind import FromR
from pystats.model.request import Request
from pystats.models.linear.engines.fast import AT_BOUNDARY, NOT_CONVERGED
from pystats.models.linear.engines.native import solve_natively
from pystats.models.linear.engines.problem import BlockedRows, Solution
from pystats.models.linear.fit import Fit
from pystats.models.linear.response import (
    check_classes,
    check_start,
    classes_of_response,
    pose_problem,
)
from pystats.models.linear.statistics import Counts, count_rows

_FROM_R = ("null_deviance", "aic", "dispersion", "df_residual", "df_null", "working_weights", "eta", "mu")


def fit_frame(fit_type: type[Fit], request: Request, frame: ModelFrame, found: FromR | None) -> Fit:
    family, control = request.settings.family, request.settings.control
    problem = pose_problem(frame, family)
    check_classes(frame)
    known: dict[str, Any] = {"counts": checked_counts(problem, frame.design, request)}
    if control.start is None:
        check_start(problem, frame.design.terms.variable_labels[0])
    if found is None:
        solution, engine = solve_natively(problem, control, request.engine)
        solution = without_convergence(solution) if fit_type.is_lm else solution
    else:
        solution, engine = _as_solution(found), "r"
        known |= {name: found[name] for name in _FROM_R if name in found}
    classes, omitted = classes_of_response(frame, family), len(frame.rows.omitted)
    r_model = found["model"] if found else None
    return fit_type(
        request, frame.design, frame, engine, classes, solution, problem, omitted, r_model, known=known
    )


def without_convergence(solution: Solution) -> Solution:
    """Least squares has no convergence to fail."""
    return replace(solution, converged=True, troubles=())


def checked_counts(table: BlockedRows, design: Design, request: Request) -> Counts:
    counts = count_rows(table)
    if not counts.rows:
        raise DataError("Every row has a weight of zero, or no trials, so there is nothing to fit.")
    start, names = request.settings.control.start, design.names
    if start is not None and len(start) != len(names):
        raise ArgumentError(
            f"start has {len(start)} values, but the model has {len(names)}: {listing(names)}."
        )
    if counts.fractional:
        what = "#successes in a binomial glm" if table.family.is_binomial else "counts in a poisson glm"
        warn(f"non-integer {what}! If that is meant, use the quasi{table.family.family} family.")
    return counts


def _as_solution(found: FromR) -> Solution:
    coefficients = np.asarray(found["coefficients"], dtype=float)
    rank = int(np.count_nonzero(~np.isnan(coefficients)))
    messages = dict.fromkeys(found["warnings"])
    return Solution(
        coefficients,
        np.asarray(found["triangle"], dtype=float).reshape((rank, rank), order="F"),
        found["deviance"],
        found.get("iter", 1),
        found.get("converged", True),
        troubles=tuple(m for m in messages if m in (NOT_CONVERGED, AT_BOUNDARY) or m.startswith("step size")),
        boundary=found.get("boundary", False),
        reaches_limit=any("numerically 0" in message for message in messages),
    )
