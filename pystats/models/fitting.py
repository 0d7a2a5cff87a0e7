"""From a request to a fit: frame, problem, engine, warnings."""

from dataclasses import replace
from typing import Any

from pystats.base.frames import is_dask
from pystats.base.hints import listing
from pystats.engines.native import solve_natively
from pystats.engines.problem import Problem, Solution, Table
from pystats.engines.request import Request
from pystats.errors import ArgumentError, ConvergenceWarning, DataError, FitError, warn
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame, model_frame
from pystats.formula.terms import terms_of
from pystats.models.fit import Fit
from pystats.models.response import (
    check_classes,
    check_start,
    classes_of_response,
    pose_problem,
)
from pystats.models.separation import warn_of_separation
from pystats.models.statistics import Counts, count_rows

_FROM_R = ("null_deviance", "aic", "dispersion", "df_residual", "df_null", "working_weights", "eta", "mu")


def fit_request(request: Request, quiet: bool = False) -> Fit:
    if is_dask(request.data):
        from pystats.models.partitioned import fit_partitions

        fit = fit_partitions(request)
    else:
        frame = model_frame(terms_of(request.formula, request.data.columns), request.data, request.options)
        fit = fit_frame(request, frame)
    if not quiet:
        announce(fit)
    return fit


def fit_frame(request: Request, frame: ModelFrame) -> Fit:
    problem = pose_problem(frame, request.family)
    check_classes(frame)
    counts = checked_counts(problem, frame.design, request)
    if request.control.start is None:
        check_start(problem, frame.design.terms.variable_labels[0])
    if request.engine == "r":
        from pystats.engines.r import fit_in_r

        return fit_from_r(request, frame, problem, fit_in_r(request, frame.design))
    solution, engine = solve_natively(problem, request.control, request.engine)
    solution = finished(request, solution)
    classes, omitted = classes_of_response(frame, request.family), len(frame.rows.omitted)
    fit = Fit(request, frame.design, frame, engine, classes, solution, problem, omitted)
    return fit.knowing(counts=counts)


def finished(request: Request, solution: Solution) -> Solution:
    """Least squares has no convergence to fail."""
    return replace(solution, converged=True, troubles=()) if request.function == "lm" else solution


def checked_counts(table: Table, design: Design, request: Request) -> Counts:
    counts = count_rows(table)
    if not counts.rows:
        raise DataError("Every row has a weight of zero, or no trials, so there is nothing to fit.")
    start, names = request.control.start, design.names
    if start is not None and len(start) != len(names):
        raise ArgumentError(
            f"start has {len(start)} values, but the model has {len(names)}: {listing(names)}."
        )
    if counts.fractional:
        what = "#successes in a binomial glm" if request.family.is_binomial else "counts in a poisson glm"
        warn(f"non-integer {what}! If that is meant, use the quasi{request.family.family} family.")
    return counts


def fit_from_r(request: Request, frame: ModelFrame, problem: Problem, found: dict[str, Any]) -> Fit:
    """R's numbers in a fit of ours, which is sound only if R used the same rows and columns."""
    from pystats.engines.r import as_solution

    if not frame.rows.are_at(found["rows"]) or list(found["names"]) != frame.design.names:
        raise FitError(
            "R used other rows or columns than pystats did. Run ps.compare to see where the two part."
        )
    classes, omitted = classes_of_response(frame, request.family), len(frame.rows.omitted)
    fit = Fit(
        request, frame.design, frame, "r", classes, as_solution(found), problem, omitted, found["model"]
    )
    return fit.knowing(**{name: found[name] for name in _FROM_R if name in found})


def announce(fit: Fit) -> None:
    """Give R's warnings about the fit, and ours about separation."""
    for trouble in fit.solution.troubles:
        warn(trouble, ConvergenceWarning)
    warn_of_separation(fit)
