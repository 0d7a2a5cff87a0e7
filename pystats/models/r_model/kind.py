"""`r_model`, as users call it and as the registry knows it."""

from collections.abc import Mapping
from typing import Any, cast

import rbridge
from pystats.base.arguments import public
from pystats.base.inputs import Data, Values
from pystats.base.positions import is_positions
from pystats.errors import ArgumentError, FitError
from pystats.formula.evaluate import aligned
from pystats.formula.frame import ModelFrame
from pystats.formula.parser import Formula, parse_formula
from pystats.formula.syntax import Call, Name, deparse, names_in
from pystats.formula.values import Factor, Matrix, as_factor
from pystats.model.fitting import fit_request, request_for
from pystats.model.kind import FromR, Kind
from pystats.model.request import Request
from pystats.models.r_model.columns import Columns, frame_for_r
from pystats.models.r_model.session import run_in_r
from pystats.models.r_model.settings import code_and_values, is_formula, r_settings
from pystats.models.r_model.types import RModel


def _row_arguments(request: Request) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """`weights` and `subset` for R, and the columns that they read."""
    options, data = request.options, request.data
    if options.offset is not None:
        # Several packages leave an offset argument out of their predictions.
        raise ArgumentError("For r_model, put offset(...) in the formula.")
    arguments: dict[str, dict[str, Any]] = {}
    names = []
    for name in ("weights", "subset"):
        if (node := options.expression(name, data.columns)) is not None:
            arguments[name] = {"code": deparse(node, exact=True)}
            names += names_in(node)
        elif (given := getattr(options, name)) is not None:
            by_position = name == "subset" and is_positions(given)
            arguments[name] = {"value": given + 1 if by_position else aligned(given, data, name).to_numpy()}
    return arguments, names


def _fit(request: Request, frame: ModelFrame, _: FromR | None) -> RModel:
    settings, options, response = request.settings, request.options, frame.response
    formula = parse_formula(request.formula)
    if isinstance(response, Factor) and response.kind == "text" and not isinstance(formula.response, Name):
        formula = Formula(Call("factor", frame.design.terms.variables[:1], ("",)), formula.right)
    given = dict(settings.given) | ({} if options.na_action == "omit" else {"na.action": options.na_action})
    arguments, names = _row_arguments(request)
    names += [
        name for each in given.values() if is_formula(each) for name in names_in(parse_formula(each).right)
    ]
    columns = Columns.learned(request, frame.design, names)
    try:
        found = run_in_r(
            settings.package,
            "fitted_model(package, name, formula, data, data_name, arguments, env, beside)",
            name=settings.name,
            formula=formula.text(exact=True),
            data=columns.for_training(request.data),
            data_name=request.data_name,
            arguments=code_and_values(given) | arguments,
            env=dict(options.env),
            beside=names,
        )
    except FitError as error:
        if "missing values in object" not in str(error):
            raise
        raise FitError(f'{settings.name} takes no missing values. Pass na_action="omit".') from None
    classes = None
    is_numbers = not (isinstance(response, Factor) or found["binomial"] or found["classifies"])
    if not is_numbers and not isinstance(response, Matrix):
        labelled = as_factor(response)
        classes = list(labelled.originals or labelled.levels)
        if found["binomial"] and not isinstance(response, Factor) and not isinstance(classes[0], bool):
            classes = [0, 1] if classes == [0, 1] else None
    model = rbridge.RObject(found["model"], tuple(found["classes"]))
    facts = (found["binomial"], found["has_link"], tuple(found["predict_arguments"]))
    return RModel(request, frame.design, frame, "r", classes, model, columns, *facts)


R_MODEL = Kind(r_settings, _fit, ("auto", "r"), encoding="raw", frame=frame_for_r)


@public
def r_model(
    function: str,
    formula: str,
    data: Data,
    *,
    weights: Values | str | None = None,
    subset: Values | str | None = None,
    na_action: str | None = None,
    env: Mapping[str, Any] | None = None,
    **arguments: Any,
) -> RModel:
    """Fit any R model that takes a formula, and use it as you use our own. This needs R.

    R draws from our random stream, so a seeded script gets R's very numbers.

    Parameters
    ----------
    function
        The R function, with its package: "randomForest::randomForest".
    formula
        As for `glm`. It may also hold smooths such as `s(x)`, and random effects such as `(1 | g)`.
    data
        The table. Its text columns reach R as factors.
    weights, subset, env
        As for `glm`.
    na_action
        "omit", "exclude", "fail", or a package's own, such as "roughfix". The default is the R function's.
    **arguments
        The R function's other arguments. Write `n.trees` as `n_trees`.

    Returns
    -------
    RModel
        For `predict`, `summary`, `coef`, `plot`, `fit_resamples`, `write_rds` and the other verbs.

    Notes
    -----
    In R: `randomForest::randomForest(y ~ ., data, ntree = 200)`, or whichever function you name.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.r_model("loess", "mpg ~ wt", ps.data("mtcars"), span=0.9)
    >>> ps.predict(fit, {"wt": [2.5, 3.5]}).round(2).tolist()
    [23.59, 17.46]
    """
    if na_action is not None:
        arguments["na.action"] = na_action
    rows: dict[str, Any] = {"weights": weights, "subset": subset, "env": env}
    return cast(
        RModel, fit_request(request_for("r_model", formula, data, function=function, **rows, **arguments))
    )
