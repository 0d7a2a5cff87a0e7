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
    script_tolerance=1e-5,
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
    """Fit the lasso, ridge regression or the elastic net, along a path of penalties.

    Parameters
    ----------
    x, y
        A table or array of numbers, as from `model_matrix` without its intercept, and the response. Or a
        formula and its table.
    family
        "gaussian", "binomial" or "poisson".
    weights
        A weight for each row.
    alpha
        1 is the lasso, 0 is ridge, and values between mix them.
    nlambda, lambda_min_ratio
        The most penalties in the path, and the smallest as a share of the largest.
    lambda_
        Your own penalties, in place of those.
    standardize
        Whether the penalty treats each column as if its standard deviation were 1.
    engine
        "auto" or "r".

    Returns
    -------
    Glmnet
        The path, with `lambda_`, `df` and `dev_ratio`. `coef` and `predict` take the penalty as `s`.

    Notes
    -----
    In R: `glmnet::glmnet(x, y)`, which stops short of convergence by default.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> fit = ps.glmnet(cars[["wt", "hp", "qsec"]], cars["mpg"])
    >>> ps.coef(fit, s=2).round(3).tolist()
    [30.578, -2.626, -0.014, 0.0]
    """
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
    """Choose a `glmnet`'s penalty by cross-validation.

    The folds are drawn from the random stream, so call `set_seed` first.

    Parameters
    ----------
    x, y, family, weights, engine
        As for `glmnet`.
    type_measure
        "deviance", "mse" or "mae"; for two classes also "class" or "auc".
    nfolds
        The number of folds.
    foldid
        Each row's fold, in place of a draw.
    **options
        Other arguments of `glmnet`, such as `alpha`.

    Returns
    -------
    CvGlmnet
        The path with `cvm`, `cvsd`, `lambda_min` and `lambda_1se`. `coef` and `predict` use the last, unless
        you pass `s`.

    Notes
    -----
    In R: `glmnet::cv.glmnet(x, y)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> ps.set_seed(1)
    >>> round(ps.cv_glmnet(cars[["wt", "hp", "qsec"]], cars["mpg"]).lambda_1se, 3)
    1.058
    """
    own = {"type_measure": type_measure, "nfolds": nfolds, "foldid": foldid}
    given: dict[str, Any] = {
        "family": family,
        "weights": weights,
        "engine": engine,
        **own,
        **path_settings(**options).arguments(),
    }
    return cast(CvGlmnet, fit_request(request_for_columns("cv_glmnet", x, y, ("x", "y"), **given)))
