"""`knn` and `knn3`, as users call them and as the registry knows them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError
from pystats.formula.frame import ModelFrame
from pystats.model.classes import response_classes
from pystats.model.columns import as_columns, check_numbers, column_names, request_for_columns
from pystats.model.fitting import fit_request
from pystats.model.kind import FromR, Kind, Referee
from pystats.model.learner import frames, plain_columns
from pystats.model.request import PlainSettings, Request
from pystats.models.neighbours.search import Neighbours
from pystats.models.neighbours.types import Knn3, class_winners
from pystats.rng.arguments import flag, whole_number


@public
def _settings(k: Any = 5) -> PlainSettings:
    return PlainSettings({"k": whole_number("k", k, 1)})


def _fit(request: Request, frame: ModelFrame, found: FromR | None) -> Knn3:
    (classes, codes), k = response_classes(request, frame), request.settings.given["k"]
    if k > len(codes):
        raise ArgumentError(f"k is {k:,}, but there are only {len(codes):,} training rows.")
    x = np.ascontiguousarray(plain_columns(frame.design, frame.matrix).to_array())
    neighbours = Neighbours(x, codes.astype(np.intp), len(classes), k)
    engine, r_model = ("r", found["model"]) if found else ("fast", None)
    return Knn3(request, frame.design, frame, engine, classes, neighbours, r_model=r_model)


KNN3 = Kind(
    _settings,
    _fit,
    ("auto", "fast", "r"),
    Referee("caret::knn3", Path(__file__).with_name("referee.R")),
    frame=frames(first_declared=0),
)


@public
def knn3(
    formula: str | Data,
    data: Data | Values,
    k: int = 5,
    *,
    subset: Values | str | None = None,
    na_action: str = "omit",
    env: Mapping[str, Any] | None = None,
    engine: str = "auto",
) -> Knn3:
    """A model that classifies each row by the votes of its nearest training rows.

    Parameters
    ----------
    formula
        R's formula, as text. Or a table or array of numbers, with the classes as `data`.
    data
        The table. Distances are Euclidean, so scale the columns first.
    k
        How many neighbours vote. Any that tie with the kth vote too.
    subset, na_action, env
        As for `glm`.
    engine
        "auto" or "r".

    Returns
    -------
    Knn3
        The model. `predict` gives each class's share of the votes, or with `type="class"` the winner.

    Notes
    -----
    In R: `caret::knn3(formula, data, k = 5)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.knn3("am ~ wt", ps.data("mtcars"), k=5)
    >>> ps.predict(fit, {"wt": [2.9]})[1].tolist()
    [0.8]
    """
    given: dict[str, Any] = {"subset": subset, "na_action": na_action, "env": env, "engine": engine}
    return cast(Knn3, fit_request(request_for_columns("knn3", formula, data, ("x", "y"), k=k, **given)))


@public
def knn(
    train: Data | Values,
    test: Data | Values,
    cl: Values,
    k: int = 1,
    prob: bool = False,
    *,
    engine: str = "auto",
) -> "pd.Series[Any]":
    """Classify each test row by the votes of its nearest training rows.

    A tied vote is drawn from the random stream, so call `set_seed` first.

    Parameters
    ----------
    train, test
        Tables or arrays of numbers, with no missing value. Distances are Euclidean, so scale the columns
        first.
    cl
        The classes of the training rows.
    k
        How many neighbours vote. Any that tie with the kth vote too.
    prob
        Whether to put each winner's share of the votes in `.attrs["prob"]`.
    engine
        "auto" or "r".

    Returns
    -------
    pandas.Series
        The classes, as a categorical with the index of `test`.

    Notes
    -----
    In R: `class::knn(train, test, cl, k = 1)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.knn({"x": [1, 2, 8, 9]}, {"x": [3, 7]}, ["low", "low", "high", "high"]).tolist()
    ['low', 'high']
    """
    with_shares, train = flag("prob", prob), as_columns(train, "train") if isinstance(train, str) else train
    fit = cast(Knn3, fit_request(request_for_columns("knn3", train, cl, ("train", "cl"), k=k, engine=engine)))
    rows = as_columns(test, "test", column_names(fit.design))
    is_used = np.isin(rows.columns, column_names(fit.design))
    check_numbers(rows if is_used.all() else rows.loc[:, is_used], "test")
    shares = fit.row_means(rows)
    classes: pd.Series[Any] = fit.as_classes(class_winners(shares), rows)
    if with_shares:
        classes.attrs["prob"] = tuple(shares.max(axis=1).tolist())
    return classes
