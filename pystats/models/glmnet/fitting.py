"""From a model frame to a `Glmnet` or a `CvGlmnet`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pystats.base.arrays import Floats, Ints
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame
from pystats.formula.values import Numeric
from pystats.io.json.numbers import array_of
from pystats.model.classes import response_classes
from pystats.model.columns import column_names
from pystats.model.folds import folds_for
from pystats.model.kind import FromR
from pystats.model.learner import plain_columns
from pystats.model.registry import kind_named
from pystats.model.request import Request
from pystats.models.glmnet.path import Path, fit_paths
from pystats.models.glmnet.types import CvGlmnet, Glmnet
from pystats.models.glmnet.validation import MEASURES, Validation, validate

_FEW_OF_A_CLASS = 8


def draw_folds(request: Request, frame: ModelFrame) -> Ints:
    given = request.settings.validation
    folds = folds_for(frame, given.get("foldid", given.get("nfolds", 10)), "foldid")
    if folds.max() < 3:
        raise ArgumentError("cv_glmnet needs three or more folds.")
    return folds


def _response(request: Request, frame: ModelFrame, family: str) -> tuple[list[Any] | None, Floats]:
    response = frame.response
    if family != "binomial":
        if not isinstance(response, Numeric):
            raise DataError(
                f"The family {family} needs one column of numbers as its response. For two classes, pass "
                'family="binomial".'
            )
        if family == "poisson" and (response.values < 0).any():
            raise DataError("The family poisson needs counts, and the response has a negative number.")
        return None, response.values
    classes, codes = response_classes(request, frame)
    if len(classes) > 2:
        raise DataError(f"The family binomial needs two classes, and the response has {len(classes)}.")
    sizes = np.bincount(codes)
    if sizes.min() < 2:
        raise DataError(
            f"The class {classes[sizes.argmin()]!r} has only one row, and glmnet needs two or more."
        )
    if sizes.min() < _FEW_OF_A_CLASS:
        warn(
            f"The class {classes[sizes.argmin()]!r} has fewer than {_FEW_OF_A_CLASS} rows, so the fit is fragile."
        )
    return classes, codes.astype(float)


def _built(
    request: Request, design: Design, frame: Any, engine: str, classes: Any, parts: Mapping[str, Any]
) -> Glmnet:
    count = len(penalties := array_of(parts["penalties"], -1))
    beta = array_of(parts["coefficients"], count, len(column_names(design)) + 1)
    path = Path(penalties, beta, array_of(parts["explained"], count), float(parts["null_deviance"]))
    shared = request, design, frame, engine, classes, path, int(parts["rows"])
    if request.kind == "glmnet":
        return Glmnet(*shared)
    return CvGlmnet(
        *shared,
        Validation(parts["measure"], array_of(parts["means"], count), array_of(parts["errors"], count)),
    )


def fit_glmnet(request: Request, frame: ModelFrame, found: FromR | None) -> Glmnet:
    settings, design, folds = request.settings, frame.design, request.folds
    family = settings.given["family"] or "gaussian"
    classes, y = _response(request, frame, family)
    if found is not None:
        return _built(request, design, frame, "r", classes, found["parts"]).but(r_model=found["model"])
    x, weights = (
        plain_columns(design, frame.matrix).to_array().T,
        np.ones(len(y)) if frame.rows.weights is None else frame.rows.weights,
    )
    chosen = np.ones((1, 1)) if folds is None else folds != np.arange(folds.max() + 1)[:, None]
    paths = fit_paths(family, x, y, chosen * weights, settings.penalty)
    parts = vars(paths[0]) | {"rows": len(y)}
    if folds is not None:
        measure = settings.validation.get("type_measure", next(iter(MEASURES[family])))
        parts |= vars(validate(family, measure, x, y, weights, folds, paths))
    return _built(request, design, frame, "fast", classes, parts)


def from_json(
    request: Request, design: Design, engine: str, classes: Any, stored: Mapping[str, Any]
) -> Glmnet:
    request = replace(request, settings=kind_named(request.kind).settings(**stored["settings"]))
    return _built(request, design, None, engine, classes, stored)
