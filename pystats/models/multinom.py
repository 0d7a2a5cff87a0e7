"""nnet's `multinom`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.frames import as_frame
from pystats.base.hints import choice, listing
from pystats.engines.multinomial import Choices, newton
from pystats.engines.request import Request
from pystats.errors import ConvergenceWarning, DataError, FormulaError, warn
from pystats.families import binomial
from pystats.formula.evaluate import Evaluator
from pystats.formula.frame import ModelFrame, model_frame
from pystats.formula.terms import terms_of
from pystats.formula.values import Factor, Matrix, as_factor
from pystats.models.arguments import (
    check_formula,
    control_of,
    name_of,
    refuse_trace,
    row_options,
    training_data,
)
from pystats.models.multinom_fit import Multinom
from pystats.models.multinom_separation import warn_of_separation

_MOST_CLASSES = 200
_MOST_COEFFICIENTS = 4000


@public
def multinom(
    formula: str,
    data: Any,
    *,
    weights: Any = None,
    subset: Any = None,
    na_action: str = "omit",
    env: Mapping[str, Any] | None = None,
    maxit: int = 100,
    trace: bool = False,
    engine: str = "auto",
) -> Multinom:
    """Fit a multinomial logit, each class against the first. Unlike nnet's default, it runs to convergence.

    The response holds classes, or is `cbind` of one column of counts for each class.
    `engine` is "auto", "fast" or "r". The other arguments are those of `glm`.
    """
    refuse_trace(trace)
    request = Request(
        "multinom",
        check_formula(formula),
        as_frame(training_data(data)),
        binomial(),
        row_options(weights, subset, None, na_action, env),
        control_of(maxit, 1e-8),
        choice("engine", engine, ("auto", "fast", "r")),
        name_of(data),
    )
    frame = model_frame(terms_of(request.formula, request.data.columns), request.data, request.options)
    classes, choices = _pose(request, frame)
    _check_columns(frame, choices)
    fit = Multinom(
        request, frame.design, frame, "fast", classes, choices, newton(choices, request.control.maxit)
    )
    if fit.converged:
        warn_of_separation(fit)
    if request.engine == "r":
        from pystats.models.multinom_r import estimates_from_r

        estimates, model = estimates_from_r(fit)
        fit = replace(fit, engine="r", estimates=estimates, r_model=model)
    if not fit.converged:
        cure = "nnet is quicker on columns of like scale" if engine == "r" else "Raise maxit"
        warn(f"multinom did not converge. {cure}.", ConvergenceWarning)
    return fit


def _pose(request: Request, frame: ModelFrame) -> tuple[list[Any], Choices]:
    response, label = frame.response, frame.design.terms.variable_labels[0]
    if isinstance(response, Matrix) and len(response.names) > 1:
        _check_counts(response, label, frame)
        classes: list[Any] = [name or str(place + 1) for place, name in enumerate(response.names)]
        return classes, Choices(frame.matrix, response.values, len(classes), frame.rows.weights)
    labelled = as_factor(response)
    classes = list(labelled.originals or labelled.levels)
    if len(classes) < 2:
        raise DataError(
            f"multinom needs two or more classes, but {label} is {listing(classes)} in every row used."
        )
    if len(classes) > _MOST_CLASSES:
        raise DataError(
            f"The response {label} has {len(classes):,} different values; the limit is {_MOST_CLASSES}. "
            "If it is a measurement, use lm, or make classes of it with cut()."
        )
    _warn_of_empty_classes(request, frame, labelled)
    return classes, Choices(frame.matrix, labelled.codes, len(classes), frame.rows.weights)


def _check_counts(response: Matrix, label: str, frame: ModelFrame) -> None:
    if (response.values < 0).any():
        raise DataError(f"The response {label} has a negative count.")
    if len(empty := np.flatnonzero(response.values.sum(axis=0) == 0)):
        raise DataError(
            f"Some case has no observations: {label} is all zero in rows {listing(frame.index[empty], 4)}. "
            "Leave those rows out."
        )


def _warn_of_empty_classes(request: Request, frame: ModelFrame, used: Factor) -> None:
    if not isinstance(frame.response, Factor) or frame.response.kind == "text":
        return
    whole = Evaluator(request.data, request.options.env).column(frame.design.terms.variables[0])
    assert isinstance(whole, Factor)
    if empty := [level for level in whole.levels if level not in used.levels]:
        noun, verb = ("Group", "is") if len(empty) == 1 else ("Groups", "are")
        warn(f"{noun} {listing(empty)} {verb} empty, and left out of the model.")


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
    if not choices.columns.rank:
        raise FormulaError("The model has nothing to estimate. Give it an intercept or a term.")
    if len(aliased := np.flatnonzero(~choices.columns.estimable)):
        raise DataError(
            f"The earlier columns determine {listing(names[place] for place in aliased)}. nnet would share the "
            "effect among them, so that no coefficient meant anything. Drop the redundant terms."
        )
