"""caret's methods, as data: each one's kind of model, its default grid, and which candidates share a fit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.expand_grid import expand_grid
from pystats.model.model import Model
from pystats.rng.sampling import sample_positions

Fitter = Callable[..., Any]
"""Fits the method's kind to all the rows, with these arguments."""


@dataclass(frozen=True)
class Method:
    kind: str
    label: str
    grid: Callable[[Fitter, int], pd.DataFrame] = lambda *_: pd.DataFrame({"parameter": ["none"]})
    simplest_first: dict[str, bool] = field(default_factory=dict)
    """Each tuned argument, and whether its small values are the simple ones. A tie goes to the simplest."""
    shared: str = ""
    """The argument whose values are all tried on one fit."""
    shared_fit: Callable[[list[float]], dict[str, Any]] = lambda _: {}
    variants: Callable[[Any, list[float], Any], list[Model]] = lambda model, *_: [model]
    """From that fit, a model for each value. It is told which rows they will predict."""
    last_values: list[float] | None = None
    """The values for which the last fit is made, if not the best one alone."""
    seeds_each_value: bool = False
    """Whether caret fits afresh for each value of the shared argument, and so with a seed of its own."""
    takes_numbers: bool = False
    takes_classes: bool = True
    has_family: bool = False


def _tree_grid(fit: Fitter, length: int) -> pd.DataFrame:
    tree = fit(cp=0, xval=0)
    sample_positions(tree.nobs)  # caret's tree draws folds here, but their errors are never used.
    found = tree.cptable["CP"].to_numpy()
    return pd.DataFrame(
        {"cp": found[:length] if len(found) >= length else np.linspace(found.min(), found.max(), length)}
    )


def _penalty_grid(fit: Fitter, length: int) -> pd.DataFrame:
    penalties = fit(alpha=0.5, nlambda=length + 2).lambda_[1:-1]
    return expand_grid(**{"alpha": np.linspace(0.1, 1, length), "lambda": penalties})


METHODS = {
    "glm": Method("glm", "Generalized Linear Model", takes_numbers=True, has_family=True),
    "lm": Method(
        "lm",
        "Linear Regression",
        lambda *_: pd.DataFrame({"intercept": [True]}),
        takes_numbers=True,
        takes_classes=False,
    ),
    "lda": Method("lda", "Linear Discriminant Analysis"),
    "qda": Method("qda", "Quadratic Discriminant Analysis"),
    "knn": Method(
        "knn3",
        "k-Nearest Neighbors",
        lambda _, length: pd.DataFrame({"k": 5 + 2 * np.arange(length)}),
        {"k": False},
        "k",
        lambda ks: {"k": min(ks)},
        lambda model, ks, rows: [model] if rows is None else model.for_each_k(ks, rows),
        seeds_each_value=True,
    ),
    "multinom": Method(
        "multinom",
        "Penalized Multinomial Regression",
        lambda _, length: pd.DataFrame({"decay": [0, *10 ** np.linspace(-1, -4, length - 1)]}),
        {"decay": False},
    ),
    "rpart": Method(
        "rpart",
        "CART",
        _tree_grid,
        {"cp": False},
        "cp",
        lambda cps: {"cp": min(cps), "xval": 0},
        lambda tree, cps, _: list(map(tree.pruned, cps)),
        last_values=[0],  # caret grows its last tree whole, and then prunes it.
        takes_numbers=True,
    ),
    "glmnet": Method(
        "glmnet",
        "glmnet",
        _penalty_grid,
        {"lambda": False, "alpha": True},
        "lambda",
        variants=lambda path, penalties, _: [path.as_asked(s=s) for s in penalties],
        takes_numbers=True,
        has_family=True,
    ),
}
