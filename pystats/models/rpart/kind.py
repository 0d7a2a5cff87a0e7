"""`rpart` and its helpers, as users call them and as the registry knows them."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from pystats.base.arguments import public
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError
from pystats.model.fitting import fit_request, request_for
from pystats.model.folds import recorded_folds
from pystats.model.kind import FromR, Kind, Referee, recorded_settings
from pystats.model.learner import frames
from pystats.model.model import Fitted, as_model
from pystats.models.rpart.fitting import draw_folds, fit_tree, from_json
from pystats.models.rpart.picture import plot_complexities
from pystats.models.rpart.printout import describe_complexities
from pystats.models.rpart.settings import rpart_control, tree_settings
from pystats.models.rpart.types import Tree
from pystats.rng.arguments import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _recorded(record: FromR) -> dict[str, Any]:
    return recorded_settings(record) | {"xval": recorded_folds(record) if len(record["folds"]) else 0}


RPART = Kind(
    tree_settings,
    fit_tree,
    ("auto", "fast", "r"),
    Referee("rpart::rpart", Path(__file__).with_name("referee.R")),
    encoding="raw",
    frame=frames(first_declared=0, by_column=True, takes_weights=True),
    na_action="rpart",
    folds=draw_folds,
    from_json=from_json,
    recorded_arguments=_recorded,
)


@public
def rpart(
    formula: str,
    data: Data,
    method: str | None = None,
    *,
    weights: Values | str | None = None,
    subset: Values | str | None = None,
    na_action: str = "rpart",
    parms: Mapping[str, Any] | None = None,
    control: Mapping[str, Any] | None = None,
    pruned: float | None = None,
    env: Mapping[str, Any] | None = None,
    engine: str = "auto",
    **controls: Any,
) -> Tree:
    rows: dict[str, Any] = {
        "weights": weights,
        "subset": subset,
        "na_action": na_action,
        "env": env,
        "engine": engine,
    }
    own: dict[str, Any] = {"method": method, "parms": parms, "control": control, "pruned": pruned}
    return cast(
        Tree, fit_request(request_for("rpart", formula, data, **rows, **own, **rpart_control(**controls)))
    )


def _as_tree(fit: Fitted, verb: str) -> Tree:
    if not isinstance(model := as_model(fit), Tree):
        raise ArgumentError(f"{verb} needs a tree from rpart, not a model from {model.request.kind}.")
    return model


@public
def prune(tree: Fitted, cp: float) -> Tree:
    return _as_tree(tree, "prune").pruned(number("cp", cp))


@public
def printcp(tree: Fitted) -> None:
    print(describe_complexities(_as_tree(tree, "printcp")))


@public
def plotcp(tree: Fitted, ax: "Axes | None" = None) -> "Axes":
    return plot_complexities(_as_tree(tree, "plotcp").table, ax)
