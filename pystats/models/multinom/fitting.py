"""From a model frame to a `Multinom`."""

from dataclasses import replace
from typing import Any

import numpy as np

from pystats.base.hints import listing
from pystats.errors import DataError, FitError, FormulaError
from pystats.formula.frame import ModelFrame
from pystats.formula.values import Matrix
from pystats.model.classes import response_classes
from pystats.model.kind import FromR
from pystats.model.request import Request
from pystats.models.multinom.fit import Shape
from pystats.models.multinom.newton import Choices, Estimates, covariance_from, inverse_root, newton
from pystats.models.multinom.types import Multinom

_MOST_COEFFICIENTS = 4000


def fit_frame(request: Request, frame: ModelFrame, found: FromR | None) -> Multinom:
    classes, choices = _pose(request, frame)
    choices = replace(choices, decay=request.settings.decay)
    _check_columns(frame, choices)
    estimates = newton(choices, request.settings.maxit)
    if found is not None:
        estimates = _from_r(estimates, choices, found)
    engine, r_model = ("r", found["model"]) if found else ("fast", None)
    return Multinom(
        request, frame.design, frame, engine, classes, choices, estimates, Shape.of(choices), r_model
    )


def _from_r(ours: Estimates, choices: Choices, found: FromR) -> Estimates:
    if not choices.columns.estimable.all():
        raise FitError(
            "nnet shares an effect among columns that determine each other. Drop the redundant terms."
        )
    # nnet's vcov discards the Hessian's small directions, which columns of unlike scale always have.
    turn = np.kron(np.eye(choices.classes - 1), choices.rotation)
    information = turn.T @ np.reshape(found["hessian"], (len(turn), -1)) @ turn
    return replace(
        ours,
        coefficients=np.reshape(found["coefficients"], ours.coefficients.shape),
        covariance=covariance_from(inverse_root(information), choices.rotation),
        deviance=found["deviance"],
        converged=found["converged"],
    )


def _pose(request: Request, frame: ModelFrame) -> tuple[list[Any], Choices]:
    response, label = frame.response, frame.design.terms.variable_labels[0]
    if isinstance(response, Matrix) and len(response.names) > 1:
        _check_counts(response, label, frame)
        classes: list[Any] = [name or str(place + 1) for place, name in enumerate(response.names)]
        return classes, Choices(frame.matrix, response.values, len(classes), frame.rows.weights)
    classes, codes = response_classes(request, frame)
    return classes, Choices(frame.matrix, codes, len(classes), frame.rows.weights)


def _check_counts(response: Matrix, label: str, frame: ModelFrame) -> None:
    if (response.values < 0).any():
        raise DataError(f"The response {label} has a negative count.")
    if len(empty := np.flatnonzero(response.values.sum(axis=0) == 0)):
        raise DataError(
            f"Some case has no observations: {label} is all zero in rows {listing(frame.index[empty], 4)}. "
            "Leave those rows out."
        )


def _check_columns(frame: ModelFrame, choices: Choices) -> None:
    names = frame.design.names
    if frame.rows.offset is not None:
        raise FormulaError("multinom takes no offset(). For two classes, use glm.")
    if (count := len(names) * (choices.classes - 1)) > _MOST_COEFFICIENTS:
        raise DataError(
            f"{len(names):,} columns and {choices.classes} classes make {count:,} coefficients; "
            f"the limit is {_MOST_COEFFICIENTS:,}. Merge rare levels or classes."
        )
    if not choices.total:
        raise DataError("Every row has a weight of zero, so there is nothing to fit.")
    if choices.decay and (~choices.columns.estimable & frame.matrix.to_array().any(axis=0)).any():
        raise DataError("With decay, no column may follow from the others. Leave out the redundant terms.")
    if not choices.columns.rank:
        raise FormulaError("The model has nothing to estimate. Give it an intercept or a term.")
