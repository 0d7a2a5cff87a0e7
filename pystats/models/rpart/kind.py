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
    """Grow a classification or regression tree.

    It is cross-validated as it grows, which draws from the random stream.

    Parameters
    ----------
    formula
        R's formula, as text, with no interactions.
    data
        The table. A row with a missing predictor is sent on by surrogate splits.
    method
        "class" or "anova". By default "class" for a factor or text.
    weights, subset, env
        As for `glm`. No weight may be zero.
    na_action
        With "rpart", a row is left out only if it lacks the response or every predictor.
    parms
        For classes, a dict with any of `prior`, `loss` (a row for each true class) and `split` ("gini" or
        "information").
    control
        The result of `rpart_control`.
    pruned
        A `cp` at which to `prune` the grown tree.
    engine
        "auto" or "r".
    **controls
        Arguments of `rpart_control`, such as `cp` and `minsplit`.

    Returns
    -------
    Tree
        The tree, with `cptable` and `variable_importance`. `plot` draws it.

    Notes
    -----
    In R: `rpart::rpart(formula, data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> tree = ps.rpart("Species ~ .", ps.data("iris"), cp=0.1)
    >>> tree.cptable["nsplit"].tolist()
    [0.0, 1.0, 2.0]
    """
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
    """Cut a tree back to the splits that are worth more than `cp`.

    Parameters
    ----------
    tree
        A fit from `rpart`.
    cp
        The complexity, often one from `tree.cptable`.

    Returns
    -------
    Tree
        A new tree.

    Notes
    -----
    In R: `prune(tree, cp = 0.05)`.

    Examples
    --------
    >>> import pystats as ps
    >>> tree = ps.rpart("Species ~ .", ps.data("iris"))
    >>> ps.prune(tree, 0.45).cptable["nsplit"].tolist()
    [0.0, 1.0]
    """
    return _as_tree(tree, "prune").pruned(number("cp", cp))


@public
def printcp(tree: Fitted) -> None:
    """Print the size and the error of each of a tree's subtrees.

    Parameters
    ----------
    tree
        A fit from `rpart`.

    Returns
    -------
    None
        The same numbers are in `tree.cptable`.

    Notes
    -----
    In R: `printcp(tree)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.printcp(ps.rpart("mpg ~ wt", ps.data("mtcars"), xval=0))
    <BLANKLINE>
    Regression tree:
    rpart(formula = mpg ~ wt, data = data, xval = 0)
    <BLANKLINE>
    Variables actually used in tree construction:
    [1] wt
    <BLANKLINE>
    Root node error: 1126/32 = 35.189
    <BLANKLINE>
    n= 32
    <BLANKLINE>
           CP nsplit rel error
    1 0.63566      0   1.00000
    2 0.14549      1   0.36434
    3 0.01000      2   0.21884
    """
    print(describe_complexities(_as_tree(tree, "printcp")))


@public
def plotcp(tree: Fitted, ax: "Axes | None" = None) -> "Axes":
    """Draw the cross-validated error of each of a tree's subtrees.

    Parameters
    ----------
    tree
        A fit from `rpart`.
    ax
        The matplotlib axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The picture.

    Notes
    -----
    In R: `plotcp(tree)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.plotcp(ps.rpart("Species ~ .", ps.data("iris"))).get_ylabel()
    'Cross-validated relative error'
    """
    return plot_complexities(_as_tree(tree, "plotcp").table, ax)
