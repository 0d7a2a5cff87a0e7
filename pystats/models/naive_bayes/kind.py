"""`naive_bayes`, as users call it and as the registry knows it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame
from pystats.formula.values import is_missing, numbers
from pystats.io.json.numbers import array_of
from pystats.model.classes import response_classes
from pystats.model.columns import request_for_columns
from pystats.model.fitting import fit_request
from pystats.model.kind import FromR, Kind, Referee
from pystats.model.learner import frames
from pystats.model.request import PlainSettings, Request
from pystats.models.naive_bayes.types import NaiveBayes, codes_of
from pystats.rng.arguments import number


@public
def _settings(laplace: Any = 0) -> PlainSettings:
    if number("laplace", laplace) < 0:
        raise ArgumentError(f"laplace cannot be negative, and is {laplace}.")
    return PlainSettings({"laplace": float(laplace) or None})


def _table(
    frame: ModelFrame, place: int, classes: list[Any], order: Ints, codes: Ints, laplace: float
) -> Floats:
    """`order` sorts the rows by class, and `codes` are their classes then."""
    value = frame.rows.values[place].take(order)
    width, count = len(frame.design.variables[place].levels), len(classes)
    if (gaps := is_missing(value)).any():
        value, codes = value.take(~gaps), codes[~gaps]
    edges = codes.searchsorted(np.arange(count + 1))
    starts, sizes, needed = edges[:-1], edges[1:] - edges[:-1], (0 if laplace else 1) if width else 2
    if sizes.min() < needed:
        raise DataError(
            f"The class {classes[sizes.argmin()]!r} is too small: it has {sizes.min()} known values of "
            f"{frame.design.terms.variable_labels[place]}, and needs {needed}. Merge it with another, or leave it out."
        )
    if laplace and getattr(value, "kind", "") == "text":
        warn(
            f"{frame.design.terms.variable_labels[place]} is text, and is smoothed as a factor is. "
            "For text, R leaves laplace out of the denominator, so its probabilities differ."
        )
    if width:
        cells = np.bincount(codes * width + codes_of(value), minlength=count * width).reshape(count, width)
        return np.asarray((cells + laplace) / (sizes[:, None] + laplace * width))
    x = numbers(value)
    means = np.add.reduceat(x, starts) / sizes
    # A second pass, so that a constant has no spread at all.
    means += np.add.reduceat(x - means.repeat(sizes), starts) / sizes
    squares = np.add.reduceat(np.square(x - means.repeat(sizes)), starts)
    return np.column_stack([means, np.sqrt(squares / (sizes - 1))])


def _built(
    request: Request, design: Design, frame: Any, engine: str, classes: Any, sizes: Any, cells: Any
) -> NaiveBayes:
    ends = np.cumsum(
        [len(classes) * (len(design.variables[at].levels) or 2) for (at,) in design.terms.members]
    )
    tables = [part.reshape(len(classes), -1) for part in np.split(array_of(cells, ends[-1]), ends[:-1])]
    return NaiveBayes(
        request, design, frame, engine, classes, array_of(sizes, len(classes)).astype(int), tables
    )


def _fit(request: Request, frame: ModelFrame, found: FromR | None) -> NaiveBayes:
    (classes, codes), design = response_classes(request, frame), frame.design
    if found is not None:
        sizes, cells = (found["numbers"][name] for name in ("Rows", "Table"))
        return _built(request, design, frame, "r", classes, sizes, cells).but(r_model=found["model"])
    order = np.argsort(codes.astype(np.min_scalar_type(len(classes))), kind="stable")
    codes, laplace = codes[order].astype(np.intp), request.settings.given["laplace"] or 0
    tables = [_table(frame, place, classes, order, codes, laplace) for (place,) in design.terms.members]
    return NaiveBayes(request, design, frame, "fast", classes, np.bincount(codes), tables)


def _from_json(
    request: Request, design: Design, engine: str, classes: Any, stored: Mapping[str, Any]
) -> NaiveBayes:
    request = replace(request, settings=_settings(**stored["settings"]))
    return _built(request, design, None, engine, classes, stored["sizes"], stored["cells"])


NAIVE_BAYES = Kind(
    _settings,
    _fit,
    ("auto", "fast", "r"),
    Referee("e1071::naiveBayes", Path(__file__).with_name("referee.R")),
    encoding="raw",
    frame=frames(first_declared=1, by_column=True),
    na_action="pass",
    from_json=_from_json,
)


@public
def naive_bayes(
    formula: str | Data,
    data: Data | Values,
    laplace: float = 0,
    *,
    subset: Values | str | None = None,
    na_action: str = "pass",
    env: Mapping[str, Any] | None = None,
    engine: str = "auto",
) -> NaiveBayes:
    """The naive Bayes classifier, which takes the predictors to be independent within each class.

    Parameters
    ----------
    formula
        R's formula, as text, with no interactions. Or a table of predictors, with the classes as `data`.
    data
        The table. Numbers are taken to be normal; factors, text and logicals are counted.
    laplace
        What is added to each count.
    na_action
        With "pass", a row counts for the variables that it has. The others are as for `glm`.
    subset, env
        As for `glm`.
    engine
        "auto" or "r".

    Returns
    -------
    NaiveBayes
        The model, with `apriori` and `tables`. `predict` gives classes, or with `type="raw"` their
        probabilities.

    Notes
    -----
    In R: `e1071::naiveBayes(formula, data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.naive_bayes("Species ~ .", ps.data("iris"))
    >>> ps.predict(fit, ps.data("iris").iloc[[0, 60]]).tolist()
    ['setosa', 'versicolor']
    """
    given: dict[str, Any] = {"subset": subset, "na_action": na_action, "env": env, "engine": engine}
    request = request_for_columns(
        "naive_bayes", formula, data, ("x", "y"), only_numbers=False, laplace=laplace, **given
    )
    return cast(NaiveBayes, fit_request(request))
