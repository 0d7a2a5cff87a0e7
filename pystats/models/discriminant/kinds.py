"""`lda` and `qda`, as users call them and as the registry knows them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from pystats.base.arguments import public
from pystats.base.factors import level_label
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError, DataError
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame
from pystats.io.json.numbers import array_of
from pystats.model.classes import checked_prior, prior_or_shares, response_classes
from pystats.model.columns import column_names, request_for_columns
from pystats.model.fitting import fit_request
from pystats.model.kind import FromR, Kind, Referee
from pystats.model.learner import frames, plain_columns
from pystats.model.request import PlainSettings, Request
from pystats.models.discriminant.moments import class_means, linear_scaling, quadratic_scaling
from pystats.models.discriminant.types import Discriminant, Lda, Qda
from pystats.rng.arguments import number

_TOL = 1e-4


@public
def _settings(prior: Any = None, tol: Any = _TOL) -> PlainSettings:
    if not 0 < number("tol", tol) < 1:
        raise ArgumentError(f"tol must be a small positive number, not {tol}.")
    return PlainSettings({"prior": checked_prior(prior), "tol": None if tol == _TOL else float(tol)})


def _built(
    request: Request, design: Design, frame: Any, engine: str, classes: Any, numbers: Mapping[str, Any]
) -> Discriminant:
    count, width = len(classes), len(column_names(design))
    shared = (request, design, frame, engine, classes, array_of(numbers["sizes"], count).astype(int))
    centres = array_of(numbers["shares"], count), array_of(numbers["centres"], count, width)
    if request.kind == "qda":
        return Qda(*shared, *centres, array_of(numbers["rotation"], count, width, width))
    svd = array_of(numbers["svd"], -1)
    return Lda(*shared, *centres, array_of(numbers["rotation"], width, len(svd)), svd)


def _fit(request: Request, frame: ModelFrame, found: FromR | None) -> Discriminant:
    (classes, codes), design, given = response_classes(request, frame), frame.design, request.settings.given
    if found is not None:
        return _built(request, design, frame, "r", classes, found["parts"]).but(r_model=found["model"])
    x, sizes, names = plain_columns(design, frame.matrix), np.bincount(codes), column_names(design)
    if len(codes) == len(classes):
        raise DataError(f"Each class of {design.terms.variable_labels[0]} has one row, so none has a spread.")
    shares, centres = prior_or_shares(given["prior"], classes, sizes), class_means(x, codes, sizes)
    numbers = {"sizes": sizes, "shares": shares, "centres": centres}
    if request.kind == "qda":
        numbers["rotation"] = quadratic_scaling(
            x, codes, centres, sizes, list(map(level_label, classes)), names
        )
    else:
        numbers["rotation"], numbers["svd"] = linear_scaling(
            x, codes, centres, shares, given["tol"] or _TOL, names
        )
    return _built(request, design, frame, "fast", classes, numbers)


def _from_json(
    request: Request, design: Design, engine: str, classes: Any, stored: Mapping[str, Any]
) -> Discriminant:
    return _built(
        replace(request, settings=_settings(**stored["settings"])), design, None, engine, classes, stored
    )


LDA, QDA = (
    Kind(
        _settings,
        _fit,
        ("auto", "fast", "r"),
        Referee(f"MASS::{name}", Path(__file__).with_name("referee.R")),
        frame=frames(),
        from_json=_from_json,
    )
    for name in ("lda", "qda")
)


@public
def lda(
    formula: str | Data,
    data: Data | Values,
    prior: Values | None = None,
    tol: float = _TOL,
    *,
    subset: Values | str | None = None,
    na_action: str = "omit",
    env: Mapping[str, Any] | None = None,
    engine: str = "auto",
) -> Lda:
    """Linear discriminant analysis: normal classes with one shared covariance.

    Parameters
    ----------
    formula
        R's formula, as text. Or a table or array of numbers, with the classes as `data`.
    data
        The table.
    prior
        Each class's probability, in the order of the levels. By default their shares of the rows.
    tol
        A column that varies less than this within the classes is an error.
    subset, na_action, env
        As for `glm`.
    engine
        "auto" or "r".

    Returns
    -------
    Lda
        The model, with `prior`, `group_means`, `scaling` and `svd`. `predict` gives a frame with the parts
        `["class"]`, `["posterior"]` and `["x"]`.

    Notes
    -----
    In R: `MASS::lda(formula, data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lda("am ~ wt + hp", ps.data("mtcars"))
    >>> fit.scaling["LD1"].abs().round(3).tolist()
    [1.904, 0.011]
    >>> ps.predict(fit, {"wt": [2.0, 4.0], "hp": [100, 100]})["class"].tolist()
    [1.0, 0.0]
    """
    given: dict[str, Any] = {"subset": subset, "na_action": na_action, "env": env, "engine": engine}
    return cast(
        Lda,
        fit_request(
            request_for_columns("lda", formula, data, ("x", "grouping"), prior=prior, tol=tol, **given)
        ),
    )


@public
def qda(
    formula: str | Data,
    data: Data | Values,
    prior: Values | None = None,
    *,
    subset: Values | str | None = None,
    na_action: str = "omit",
    env: Mapping[str, Any] | None = None,
    engine: str = "auto",
) -> Qda:
    """Quadratic discriminant analysis: normal classes, each with its own covariance.

    Parameters
    ----------
    formula
        R's formula, as text. Or a table or array of numbers, with the classes as `data`.
    data
        The table. Each class needs more rows than the model has columns.
    prior
        Each class's probability, in the order of the levels. By default their shares of the rows.
    subset, na_action, env
        As for `glm`.
    engine
        "auto" or "r".

    Returns
    -------
    Qda
        The model, with `prior` and `group_means`. `predict` gives a frame with the parts `["class"]` and
        `["posterior"]`.

    Notes
    -----
    In R: `MASS::qda(formula, data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.qda("am ~ wt + hp", ps.data("mtcars"))
    >>> ps.predict(fit, {"wt": [3.0], "hp": [150]}, type="prob")[1].round(3).tolist()
    [0.381]
    """
    given: dict[str, Any] = {"subset": subset, "na_action": na_action, "env": env, "engine": engine}
    return cast(
        Qda, fit_request(request_for_columns("qda", formula, data, ("x", "grouping"), prior=prior, **given))
    )
