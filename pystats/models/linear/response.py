"""From a model frame to the numbers that a family fits."""

from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.hints import listing
from pystats.errors import DataError, FitError, warn
from pystats.formula.frame import ModelFrame
from pystats.formula.syntax import Name
from pystats.formula.values import Factor, Matrix, Numeric, numbers
from pystats.models.linear.engines.problem import Problem
from pystats.models.linear.families.family import Family

_MUST_BE_POSITIVE = ("Gamma", "inverse.gaussian")


def pose_problem(frame: ModelFrame, family: Family) -> Problem:
    response, weights, label = frame.response, frame.rows.weights, frame.design.terms.variable_labels[0]
    trials = None
    if isinstance(response, Factor):
        if not family.is_binomial:
            raise DataError(
                f"The response {label} is not numeric: it holds {listing(response.levels, 4)}. "
                'For two classes pass family="binomial" to glm; for more, use multinom.'
            )
        y = (response.codes > 0).astype(float)
    elif isinstance(response, Matrix) and len(response.names) > 1:
        if not family.is_binomial or len(response.names) > 2:
            raise DataError(
                f"The response {label} has several columns. Only binomial takes two: successes, failures."
            )
        if (response.values < 0).any():
            raise DataError(
                f"The response {label} has a negative count. It should be cbind(successes, failures)."
            )
        trials = response.values.sum(axis=0)
        y = np.divide(response.values[0], trials, out=np.zeros(len(trials)), where=trials > 0)
        weights = trials if weights is None else weights * trials
    else:
        y = numbers(response)
        if family.is_binomial and weights is not None:
            y = np.where(weights == 0, 0.0, y)
        _check_range(y, family, label)
    return Problem(frame.matrix, y, family, weights, frame.rows.offset, trials)


def _check_range(y: Floats, family: Family, label: str) -> None:
    low = y.min()
    if family.is_binomial and (low < 0 or y.max() > 1):
        values = np.unique(y)
        cure = "For counts write cbind(successes, failures); for a class, compare it or use factor()."
        if len(values) == 2:
            cure = f"Write factor({label}) or I({label} == {values[1]:g}) to model {values[1]:g} against {low:g}."
        shown = listing((f"{value:g}" for value in values[:200]), 6).replace("'", "")
        raise DataError(f"A binomial response must lie between 0 and 1, but {label} holds {shown}. {cure}")
    if low <= 0 and (family.family in _MUST_BE_POSITIVE or (low < 0 and family.family.endswith("poisson"))):
        allowed = "positive" if family.family in _MUST_BE_POSITIVE else "zero or more"
        raise DataError(
            f"The {family.family} family needs a response that is {allowed}, but {label} holds {low:g}."
        )


def check_start(problem: Problem, label: str) -> None:
    """The gaussian family starts from the response itself, which its link must be able to take."""
    link, y = problem.family.link, problem.y
    if problem.family.family == "gaussian" and (
        (link == "log" and y.min() <= 0) or (link == "inverse" and not y.all())
    ):
        raise FitError(
            f"Cannot find valid starting values: the {link} link cannot take all of {label}. Pass start=."
        )


def check_classes(frame: ModelFrame) -> None:
    """Stop or warn where a labelled response is not two classes."""
    response, label = frame.response, frame.design.terms.variable_labels[0]
    if not isinstance(response, Factor) or len(response.levels) == 2:
        return
    levels = response.levels
    if len(levels) == 1:
        raise DataError(
            f"The response {label} is {levels[0]!r} in every row used, and a binomial model needs both classes. "
            "Check the subset, the split and the rows left out for a missing value."
        )
    if response.kind == "text":
        raise DataError(
            f"The response {label} has {len(levels):,} values: {listing(levels)}. A binomial model needs two. "
            f'Mend any misspelling, compare with one as in I({label} == "{levels[-1]}"), or use multinom.'
        )
    warn(
        f"The response {label} has {len(levels)} levels. As in R, {levels[0]!r} is set against all the rest."
    )


def classes_of_response(frame: ModelFrame, family: Family) -> list[Any] | None:
    """A binomial response's classes as the data spells them, the reference first."""
    response = frame.response
    if not family.is_binomial:
        return None
    if isinstance(response, Factor):
        return list(response.originals or response.levels) if len(response.levels) > 1 else None
    if not isinstance(response, Numeric) or not isinstance(frame.design.terms.variables[0], Name):
        return None
    return [False, True] if response.kind == "logical" else [0, 1]
