"""One view of our models and of anything with a scikit-learn `predict`: which class wins at each point."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.base.frames import column_of
from pystats.base.hints import listing
from pystats.base.levels import sort_levels
from pystats.errors import ArgumentError, DataError
from pystats.formula.newdata import response_on
from pystats.formula.syntax import Name
from pystats.formula.values import Matrix, as_labelled
from pystats.model.model import Model
from pystats.model.predictors import columns_read, discrete_columns, training_rows
from pystats.plots.predictors import ignoring_grid_warnings
from pystats.rng.r_seed import stream_left_alone
from pystats.scoring.matching import mismatch
from pystats.stats.columns import Coded, encode, label_key


@dataclass(frozen=True, eq=False)
class Scores:
    classes: list[Any]
    values: Floats
    """A row for each class and a column for each point. The first highest wins; NaN means no prediction."""


@dataclass(frozen=True, eq=False)
class Classifier:
    predictors: list[str]
    response: str
    truth: Coded
    score: Callable[[pd.DataFrame], Scores]
    typical_rows: pd.DataFrame
    """Where held values come from: the training rows if known, so that all pictures of a model share them."""
    idle: list[str] = field(default_factory=list)
    """Columns that must be there, but do not move a prediction."""
    merged: Mapping[str, int] = field(default_factory=dict)
    """Labels that count as another class."""
    discrete: frozenset[str] = frozenset()

    def actual(self, classes: list[Any]) -> Ints:
        """Each row's place among the classes, -1 where missing."""
        places = {label_key(label): place for place, label in enumerate(classes)} | dict(self.merged)
        seen = _seen(self.truth)
        if strangers := [label for label in seen if label_key(label) not in places]:
            raise mismatch(self.response, strangers, "the model", classes)
        return np.array([*(places.get(label_key(level), -1) for level in self.truth.levels), -1])[
            self.truth.codes
        ]


def _seen(column: Coded) -> list[Any]:
    counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.levels))
    return [level for level, count in zip(column.levels, counts, strict=True) if count]


def _against_cutoff(p: Any, cutoff: float | None) -> Floats:
    """As in `threshold`, a probability equal to the cutoff goes to the first class."""
    return np.stack([np.full(len(p), 0.5 if cutoff is None else cutoff), np.asarray(p, dtype=float)])


def _check_two_classes(classes: list[Any], cutoff: float | None) -> None:
    if cutoff is not None and len(classes) != 2:
        raise ArgumentError(
            f"A cutoff parts two classes, but the model has {len(classes)}. Leave it out: the likeliest wins."
        )


def from_model(model: Model, data: pd.DataFrame, response: str | None, cutoff: float | None) -> Classifier:
    if (classes := model.outcomes) is None:
        raise ArgumentError(
            f"Decision regions need a model of classes, but this {model.request.kind} predicts numbers. "
            'Fit it with glm(..., family="binomial") or multinom.'
        )
    name = response or model.design.terms.variable_labels[0].strip("`")
    truth = encode(column_of(data, response), response) if response else _response_of(model, data)
    if model.classes is None and isinstance(truth.levels[0], bool):
        classes = [False, True]
    pooled = model.classes if model.classes and len(model.classes) > len(classes) else []
    merged = {label_key(label): 1 for label in pooled[1:]}
    _check_two_classes(classes, cutoff)

    def score(grid: pd.DataFrame) -> Scores:
        # A model may break ties at random, and a picture must not change the script's later draws.
        with ignoring_grid_warnings(), stream_left_alone():
            if model.votes and cutoff is None:
                return Scores(classes, _as_votes(model.class_codes(grid), len(classes)))
            p = model.probabilities(grid)
        return Scores(classes, p.T if len(classes) > 2 else _against_cutoff(p[:, 1], cutoff))

    predictors, idle = columns_read(model)
    typical_rows = data if model.training_frame is None else training_rows(model)
    return Classifier(predictors, name, truth, score, typical_rows, idle, merged, discrete_columns(model))


def from_pipeline(fit: Any, data: pd.DataFrame, response: str | None, cutoff: float | None) -> Classifier:
    """A workflow or the result of `train`, drawn over the columns as they were before it prepared them."""
    model, (outcome, predictors) = fit.fit, fit.raw_columns
    if (classes := model.outcomes) is None:
        raise ArgumentError("Decision regions need a model of classes, but this one predicts numbers.")
    _check_two_classes(classes, cutoff)

    def score(grid: pd.DataFrame) -> Scores:
        with ignoring_grid_warnings(), stream_left_alone():
            p = model.probabilities(fit.prepared(grid))
        return Scores(classes, p.T if len(classes) > 2 else _against_cutoff(p[:, 1], cutoff))

    name = response or outcome
    return Classifier(predictors, name, encode(column_of(data, name), name), score, data)


def _response_of(model: Model, data: pd.DataFrame) -> Coded:
    node, label = model.design.terms.variables[0], model.design.terms.variable_labels[0]
    if isinstance(node, Name):
        column = column_of(data, node.name)
    else:
        value = response_on(model.design, data, model.request.options.env)
        if isinstance(value, Matrix):
            raise DataError(
                f"{label} holds counts, not one class a row. Name a column of classes with response=."
            )
        labelled = as_labelled(value)
        column = pd.Series(
            pd.Categorical.from_codes(labelled.codes, pd.Index(labelled.originals or labelled.levels))
        )
    if column.isna().all():
        raise DataError(f"The data has no values of {label} to draw.")
    if column.dtype.kind == "f" and (column % 1 > 0).any():
        raise DataError(
            f"{label} holds shares, not one class a row. Name a column of classes with response=."
        )
    return encode(column, label)


def from_estimator(
    estimator: Any, data: pd.DataFrame, axes: list[str], response: str | None, cutoff: float | None
) -> Classifier:
    """`axes` holds the names given as x and y. An estimator fitted without names gets them in that order."""
    if isinstance(estimator, type) or not callable(getattr(estimator, "predict", None)):
        raise ArgumentError(
            "model must be one of ours, or a fitted object with a scikit-learn predict, "
            f"not {type(estimator).__name__}."
        )
    features = [str(name) for name in getattr(estimator, "feature_names_in_", ())]
    known = np.asarray(getattr(estimator, "classes_", ())).tolist()
    response = response or _only_response(data, features or axes, known)
    predictors = features or _unnamed_predictors(estimator, data, axes, response)
    truth = encode(column_of(data, response), response)
    if cutoff is not None and not hasattr(estimator, "predict_proba"):
        raise ArgumentError(
            f"A cutoff needs probabilities, and {type(estimator).__name__} has no predict_proba."
        )

    def score(grid: pd.DataFrame) -> Scores:
        rows = grid[predictors] if features else grid[predictors].to_numpy()
        if cutoff is None:
            return _votes(_ask(estimator, "predict", rows), known, truth, response)
        p = _ask(estimator, "predict_proba", rows)
        classes = known or _seen(truth)
        _check_two_classes(classes, cutoff)
        return Scores(classes, _against_cutoff(p[:, -1], cutoff))

    return Classifier(predictors, response, truth, score, data)


def _only_response(data: pd.DataFrame, predictors: list[str], classes: list[Any]) -> str:
    others = [name for name in data.columns if name not in predictors]
    if len(others) > 1 and len(data.columns) == 3:
        keys = set(map(label_key, classes))
        distinct = {name: column_of(data, name).dropna().unique() for name in others}
        fewest = min(map(len, distinct.values()))
        others = [
            name
            for name, values in distinct.items()
            if (len(values) <= len(keys) and keys >= set(map(label_key, values)))
            or (not keys and len(values) == fewest)
        ]
    if len(others) != 1:
        raise ArgumentError(
            f"Cannot tell which of {listing(data.columns)} holds the classes. Name it with response=."
        )
    return str(others[0])


def _unnamed_predictors(estimator: Any, data: pd.DataFrame, axes: list[str], response: str) -> list[str]:
    if (count := getattr(estimator, "n_features_in_", 2)) != 2:
        raise ArgumentError(
            f"The model takes {count} unnamed columns, and the picture has two axes. "
            "Fit it on a frame, so that it knows their names."
        )
    predictors = axes if len(axes) == 2 else [name for name in data.columns if name != response]
    if len(predictors) != 2:
        raise ArgumentError(
            "The model does not know its columns' names. Give its first as x= and its second as y=."
        )
    return predictors


def _ask(estimator: Any, method: str, rows: Any) -> Any:
    try:
        answer = np.asarray(getattr(estimator, method)(rows))
    except (ValueError, TypeError) as error:
        raise DataError(
            f"{type(estimator).__name__}.{method} failed on the picture's grid: {error}"
        ) from error
    if method == "predict" and answer.shape not in ((len(rows),), (len(rows), 1)):
        raise DataError(f"predict must give one class for each row, but gave the shape {answer.shape}.")
    return answer


def _votes(answer: Any, known: list[Any], truth: Coded, response: str) -> Scores:
    if answer.dtype.kind == "f" and (answer % 1 > 0).any() and not known:
        raise DataError(
            "The model's predict gives fractions, not classes. Decision regions need a classifier."
        )
    predicted = encode(pd.Series(answer.ravel()), "The prediction")
    classes = known
    if not classes:
        seen = {label_key(label): label for label in _seen(truth)}
        extra = [label for label in predicted.levels if label_key(label) not in seen]
        if len(extra) == len(predicted.levels) and len(seen) > 1:
            raise mismatch(response, list(seen.values()), "the model", predicted.levels)
        classes = [*seen.values(), *sort_levels(extra)]
    places = {label_key(label): place for place, label in enumerate(classes)}
    if strangers := [label for label in predicted.levels if label_key(label) not in places]:
        raise mismatch("the prediction", strangers, "the model", classes)
    codes = np.array([*(places[label_key(label)] for label in predicted.levels), -1])[predicted.codes]
    return Scores(classes, _as_votes(codes, len(classes)))


def _as_votes(codes: Ints, classes: int) -> Floats:
    return np.where(codes < 0, np.nan, codes == np.arange(classes)[:, None])
