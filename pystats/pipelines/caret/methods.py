"""caret's methods, as data: each one's kind of model, its default grid, and which candidates share a fit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.expand_grid import expand_grid
from pystats.model.model import Model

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
    variant: Callable[[Any, float], Model] = lambda model, _: model
    takes_numbers: bool = False
    takes_classes: bool = True
    has_family: bool = False


def _tree_grid(fit: Fitter, length: int) -> pd.DataFrame:
    found = fit(cp=0).cptable["CP"].to_numpy()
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
        lambda tree, cp: tree.pruned(cp),
        takes_numbers=True,
    ),
    "glmnet": Method(
        "glmnet",
        "glmnet",
        _penalty_grid,
        {"lambda": False, "alpha": True},
        "lambda",
        variant=lambda path, s: path.as_asked(s=s),
        takes_numbers=True,
        has_family=True,
    ),
}
