"""From a model frame to a `Tree`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pystats.base.arrays import Ints
from pystats.base.hints import listing
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame
from pystats.formula.values import Factor, Matrix, numbers
from pystats.io.json.numbers import array_of
from pystats.model.classes import prior_or_shares, response_classes
from pystats.model.folds import folds_for
from pystats.model.kind import FromR
from pystats.model.request import Request
from pystats.models.rpart.batch import Predictors
from pystats.models.rpart.complexity import grow_and_validate
from pystats.models.rpart.criteria import Criterion, Impurity, Squares
from pystats.models.rpart.grow import Grower
from pystats.models.rpart.settings import tree_settings
from pystats.models.rpart.tree import from_records
from pystats.models.rpart.types import Tree, as_numbers, term_places

_MOST_LEVELS = 22


def draw_folds(request: Request, frame: ModelFrame) -> Ints | None:
    xval = request.settings.given.get("xval", 10)
    folds = folds_for(frame, xval, "xval") if xval else None
    return folds if folds is not None and folds.max() > 1 else None


def _criterion(request: Request, frame: ModelFrame) -> tuple[list[Any] | None, Criterion]:
    given, response, label = (
        request.settings.arguments(),
        frame.response,
        frame.design.terms.variable_labels[0],
    )
    weights = np.append(np.ones(len(frame.rows)) if frame.rows.weights is None else frame.rows.weights, 0)
    if not weights[:-1].all():
        raise DataError("rpart cannot use a row whose weight is zero. Leave those rows out with subset.")
    if isinstance(response, Matrix) and len(response.names) > 1:
        raise DataError(f"rpart needs one column of classes or numbers, and {label} is several.")
    if given.get("method", "class" if isinstance(response, Factor) else "anova") == "anova":
        if isinstance(response, Factor) or "parms" in given:
            raise ArgumentError('A response of classes, and parms, need method="class".')
        return None, Squares(np.append(numbers(response), 0), weights)
    (classes, codes), parms = response_classes(request, frame), given.get("parms", {})
    totals = np.bincount(codes, weights[:-1])
    prior = prior_or_shares(parms.get("prior"), classes[: len(totals)], totals)
    loss = np.array(parms.get("loss", 1 - np.eye(len(totals))))
    if len(loss) != len(totals):
        raise ArgumentError(f"loss needs a row and a column for each of {listing(classes[: len(totals)])}.")
    return classes, Impurity(
        np.append(codes, 0).astype(np.intp), weights, prior, loss, parms.get("split") == "information"
    )


def _predictors(frame: ModelFrame, criterion: Criterion) -> Predictors:
    places, levels = term_places(frame.design), []
    x = np.full((len(places), len(frame.rows) + 1), np.nan)
    for row, place in zip(x, places, strict=True):
        value = frame.rows.values[place]
        row[:-1] = as_numbers(value)
        levels.append(len(value.levels) if isinstance(value, Factor) and value.kind != "ordered" else 0)
        if (
            levels[-1] > _MOST_LEVELS
            and not criterion.ranks_levels
            and isinstance(value, Factor)
            and len(value.seen()) > _MOST_LEVELS
        ):
            raise DataError(
                f"{frame.design.terms.variable_labels[place]} has {len(value.seen()):,} levels. With three or "
                "more classes, "
                f"a tree tries every way to part them, so the limit is {_MOST_LEVELS}. Merge rare levels."
            )
    return Predictors(x, levels)


def _built(
    request: Request,
    design: Design,
    frame: Any,
    engine: str,
    classes: Any,
    parts: Mapping[str, Any],
    omitted: int,
) -> Tree:
    table = array_of(parts["table"], len(parts["table"]), -1)
    return Tree(request, design, frame, engine, classes, from_records(parts["nodes"]), table, omitted)


def fit_tree(request: Request, frame: ModelFrame, found: FromR | None) -> Tree:
    (classes, criterion), settings, omitted = (
        _criterion(request, frame),
        request.settings,
        len(frame.rows.omitted),
    )
    if found is not None:
        fit = _built(request, frame.design, frame, "r", classes, found["parts"], omitted)
        return fit.but(r_model=found["model"], fitted_means=np.asarray(found["mu"], dtype=float))
    predictors = _predictors(frame, criterion)
    root, table = grow_and_validate(Grower(predictors, criterion, settings.control), request.folds)
    if (
        request.folds is not None
        and settings.control.usesurrogate < 2
        and (predictors.has_gaps.any() or any(predictors.levels))
    ):
        warn("R miscounts the error of a held-out row that stops short of a leaf, so its xerror may differ.")
    # A level that a node lacks can lie right on a cut. Once the tree is grown, R counts it as under the cut.
    is_ordered = [frame.design.variables[place].kind == "ordered" for place in term_places(frame.design)]
    for split in (split for node in root.walk() for split in (*node.splits, *node.surrogates)):
        if is_ordered[split.variable]:
            split.cut = split.cut // 1 + 0.5
    fit = Tree(request, frame.design, frame, "fast", classes, root, table, omitted)
    return fit if settings.pruned is None else fit.pruned(settings.pruned)


def from_json(request: Request, design: Design, engine: str, classes: Any, stored: Mapping[str, Any]) -> Tree:
    request = replace(request, settings=tree_settings(**stored["settings"]))
    return _built(request, design, None, engine, classes, stored, int(stored["omitted"]))
