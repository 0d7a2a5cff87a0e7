"""`write_model` and `read_model`."""

import json
from typing import Any

from pystats.base.arguments import public
from pystats.base.atomic import atomic_path
from pystats.base.factors import level_label
from pystats.base.inputs import FileName
from pystats.errors import DataError
from pystats.io.json.design import describe_design, read_design
from pystats.io.json.envelope import read_sealed, seal
from pystats.io.json.numbers import plain
from pystats.io.tables.arguments import checked_path
from pystats.model.model import Fitted, Model, as_model, member
from pystats.model.registry import KINDS, kind_named
from pystats.model.request import Request
from pystats.pipelines.recipes.recipe import Recipe
from pystats.pipelines.specs import ModelFit
from pystats.pipelines.workflow import WorkflowFit

_FORMAT, _VERSION = "pystats model", 2


@public
def write_model(fit: Fitted, path: FileName) -> None:
    """Store a model as JSON, with no rows of data. It needs no R.

    Parameters
    ----------
    fit
        The model. It may be a parsnip fit, or come from `read_rds`.
    path
        The file to write. It appears whole or not at all.

    Returns
    -------
    None
        The result is the file.

    Notes
    -----
    In R: no counterpart. `saveRDS` stores the rows too, and only R reads its files.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.write_model(ps.lm("mpg ~ wt", ps.data("mtcars")), "line.json")
    >>> ps.read_model("line.json").formula
    'mpg ~ wt'
    """
    recipe = fit.recipe if isinstance(fit, WorkflowFit) else None
    is_workflow, fit = isinstance(fit, WorkflowFit), fit.parsnip if isinstance(fit, WorkflowFit) else fit
    target, model = checked_path(path), as_model(fit)
    numbers = member(model, "stored_numbers", "write_model")()
    classes = model.classes and [
        label if isinstance(label, int | float | str) else level_label(label)
        for label in plain(model.classes)
    ]
    content = {
        "kind": model.request.kind,
        "data_name": model.request.data_name,
        "engine": model.engine,
        "classes": classes,
        "design": describe_design(model),
        "numbers": numbers,
        "parsnip": fit.note() if isinstance(fit, ModelFit) else None,
        "workflow": {"recipe": recipe and recipe.stored()} if is_workflow else None,
    }
    whole = seal(_FORMAT, _VERSION, "model", plain(content))
    with atomic_path(target) as scratch:
        scratch.write_text(json.dumps(whole, indent=1, allow_nan=False) + "\n", encoding="utf-8")


@public
def read_model(path: FileName) -> Model | ModelFit | WorkflowFit:
    """Read a model that `write_model` stored. It needs no R, and nothing in the file is run.

    Parameters
    ----------
    path
        The JSON file.

    Returns
    -------
    Model
        It predicts new data exactly as the stored one did, and has its coefficients, errors and summary.
        It holds no rows, so it has no residuals.

    Notes
    -----
    In R: the nearest is `readRDS(file)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.write_model(ps.lm("mpg ~ wt", ps.data("mtcars")), "line.json")
    >>> model = ps.read_model("line.json")
    >>> ps.predict(model, {"wt": [3.0]}).round(2).tolist()
    [21.25]
    """
    with read_sealed(checked_path(path), _FORMAT, _VERSION, "model", "write_model") as content:
        return _model_in(content)


def _model_in(content: Any) -> Model | ModelFit | WorkflowFit:
    kind = kind_named(content["kind"]) if content["kind"] in KINDS else None
    if kind is None or kind.from_json is None:
        raise DataError(f"This pystats cannot read a model of the kind {content['kind']!r:.40}. Upgrade it.")
    design, options = read_design(content["design"])
    request = Request(
        content["kind"], content["design"]["formula"], None, options, None, "auto", content["data_name"]
    )
    model = kind.from_json(request, design, content["engine"], content["classes"], content["numbers"])
    if not content["parsnip"]:
        return model
    fit, flow = ModelFit.from_note(model, content["parsnip"]), content.get("workflow")
    return WorkflowFit(fit, flow["recipe"] and Recipe.from_stored(flow["recipe"])) if flow else fit
