"""`glmnet` and `cv_glmnet`, as users call them and as the registry knows them."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from pystats.base.arguments import public
from pystats.base.inputs import Data, Values
from pystats.model.columns import request_for_columns
from pystats.model.fitting import fit_request
from pystats.model.folds import recorded_folds
from pystats.model.kind import Kind, Referee, recorded_settings
from pystats.model.learner import frames
from pystats.models.glmnet.fitting import draw_folds, fit_glmnet, from_json
from pystats.models.glmnet.settings import path_settings, validation_settings
from pystats.models.glmnet.types import CvGlmnet, Glmnet

_REFEREE = Referee(
    "glmnet::glmnet",
    Path(__file__).with_name("referee.R"),
    tolerance=1e-5,
    stops_early=True,
    script_tolerance=1e-2,
)
GLMNET = Kind(
    path_settings,
    fit_glmnet,
    ("auto", "fast", "r"),
    _REFEREE,
    frame=frames(takes_weights=True),
    from_json=from_json,
)
CV_GLMNET = replace(
    GLMNET,
    settings=validation_settings,
    referee=replace(_REFEREE, function="glmnet::cv.glmnet"),
    folds=draw_folds,
    recorded_arguments=lambda record: recorded_settings(record) | {"foldid": recorded_folds(record)},
)


@public
def glmnet(
    x: Data | Values | str,
    y: Values | Data,
    family: str = "gaussian",
    *,
    weights: Values | str | None = None,
    alpha: float = 1,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    lambda_: Values | float | None = None,
    standardize: bool = True,
    engine: str = "auto",
) -> Glmnet:
    own = {
        "alpha": alpha,
        "nlambda": nlambda,
        "lambda_min_ratio": lambda_min_ratio,
        "lambda_": lambda_,
        "standardize": standardize,
    }
    given: dict[str, Any] = {"family": family, "weights": weights, "engine": engine, **own}
    return cast(Glmnet, fit_request(request_for_columns("glmnet", x, y, ("x", "y"), **given)))


@public
def cv_glmnet(
    x: Data | Values | str,
    y: Values | Data,
    family: str = "gaussian",
    *,
    weights: Values | str | None = None,
    type_measure: str = "default",
    nfolds: int = 10,
    foldid: Values | None = None,
    engine: str = "auto",
    **options: Any,
) -> CvGlmnet:
    own = {"type_measure": type_measure, "nfolds": nfolds, "foldid": foldid}
    given: dict[str, Any] = {
        "family": family,
        "weights": weights,
        "engine": engine,
        **own,
        **path_settings(**options).arguments(),
    }
    return cast(CvGlmnet, fit_request(request_for_columns("cv_glmnet", x, y, ("x", "y"), **given)))
