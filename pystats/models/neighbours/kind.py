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
    with_shares, train = flag("prob", prob), as_columns(train, "train") if isinstance(train, str) else train
    fit = cast(Knn3, fit_request(request_for_columns("knn3", train, cl, ("train", "cl"), k=k, engine=engine)))
    rows = as_columns(test, "test", column_names(fit.design))
    check_numbers(rows[rows.columns.intersection(column_names(fit.design))], "test")
    shares = fit.row_means(rows)
    classes: pd.Series[Any] = fit.as_classes(class_winners(shares), rows)
    if with_shares:
        classes.attrs["prob"] = tuple(shares.max(axis=1).tolist())
    return classes
