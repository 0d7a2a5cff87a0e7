"""parsnip's model specifications, and the fits that they make."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.factors import level_label
from pystats.base.frames import as_frame
from pystats.base.hints import choice, listing
from pystats.base.inputs import Data
from pystats.base.missing import keeping_missing
from pystats.base.printout import Printout
from pystats.errors import ArgumentError, DataError
from pystats.formula.evaluate import Evaluator
from pystats.formula.frame import RowOptions, complete_rows
from pystats.formula.newdata import response_on
from pystats.formula.syntax import names_in
from pystats.formula.terms import terms_of
from pystats.formula.values import Factor, Matrix, Numeric, Value, as_factor, numbers
from pystats.model.arguments import check_formula
from pystats.model.fitting import fit_request, request_for
from pystats.model.model import Model, member
from pystats.model.probabilities import likeliest
from pystats.model.registry import kind_named
from pystats.model.request import Request
from pystats.pipelines.columns import class_columns, dtype_of, spread_over
from pystats.pipelines.engines import MODEL_TYPES, Engine, ModelType
from pystats.printing.calls import call_text


@dataclass(frozen=True, repr=False)
class ModelSpec(Printout):
    """A kind of model, not yet fitted."""

    name: str
    engine: str
    """One of parsnip's, or one of ours for parsnip's default."""

    def __post_init__(self) -> None:
        ours = kind_named(self.declared_engine.kind).engines
        object.__setattr__(self, "engine", choice("engine", self.engine, (*ours, *self.model_type.engines)))

    @property
    def model_type(self) -> ModelType:
        return MODEL_TYPES[self.name]

    @property
    def declared_engine(self) -> Engine:
        engines = self.model_type.engines
        return engines.get(str(self.engine)) or next(iter(engines.values()))

    @property
    def mode(self) -> str:
        return self.model_type.mode

    def set_engine(self, engine: str) -> "ModelSpec":
        return replace(self, engine=engine)

    def set_mode(self, mode: str) -> "ModelSpec":
        choice("mode", mode, (self.mode,))
        return self

    def outcome(self, formula: str, data: pd.DataFrame) -> Value:
        """The outcome in every row, once it is sure to be of the kind that this model predicts."""
        terms = terms_of(check_formula(formula), data.columns)
        value, label = Evaluator(data, {}).column(terms.variables[0]), terms.variable_labels[0]
        if self.mode == "classification":
            if not isinstance(value, Factor):
                kind = "logical" if isinstance(value, Numeric) and value.kind == "logical" else "numeric"
                raise DataError(
                    f"For a classification model, the outcome should be a factor, but {label} is {kind}. "
                    f"Convert the column with ps.factor, or write factor({label}) in the formula."
                )
            if self.name == "logistic_reg":
                _check_two_classes(
                    as_factor(complete_rows(terms, data, RowOptions()).values[0]).seen(), label
                )
            return as_factor(value)
        if isinstance(value, Factor) or (isinstance(value, Matrix) and len(value.names) > 1):
            raise DataError(
                f"For a regression model, the outcome should be one numeric column, but {label} is not. "
                "For classes, use logistic_reg or multinom_reg."
            )
        return value

    def request(self, formula: str, data: Data) -> Request:
        declared = self.declared_engine
        engine = "auto" if self.engine in self.model_type.engines else self.engine
        return request_for(declared.kind, formula, as_frame(data), engine=engine, **declared.arguments)

    @public
    def fit(self, formula: str, data: Data) -> "ModelFit":
        request = self.request(formula, data)
        outcome = self.outcome(formula, request.data)
        return ModelFit(
            self, fit_request(request), dtype_of(outcome) if isinstance(outcome, Factor) else None
        )

    def __str__(self) -> str:
        engine = next(iter(self.model_type.engines)) if self.engine == "auto" else self.engine
        return (
            f"{self.model_type.title} Model Specification ({self.mode})\n\nComputational engine: {engine} \n"
        )


def _check_two_classes(seen: Sequence[str], label: str) -> None:
    """parsnip would go on, and label the probabilities with the first two levels whatever was modelled."""
    if len(seen) != 2:
        raise DataError(
            f"logistic_reg needs two classes, but in the rows used {label} has {listing(seen)}."
            + (" Use multinom_reg." if len(seen) > 2 else "")
        )


@dataclass(frozen=True, eq=False, repr=False)
class ModelFit(Printout):
    """A fitted specification. `fit` is the model itself."""

    spec: ModelSpec
    fit: Model
    outcome: pd.CategoricalDtype | None
    """The outcome's levels, unused ones too; None for a regression."""

    def holding(self, model: Model) -> "ModelFit":
        """The same specification round a refitted model."""
        outcome = self.spec.outcome(model.request.formula, model.data)
        return ModelFit(self.spec, model, dtype_of(outcome) if isinstance(outcome, Factor) else None)

    def note(self) -> dict[str, Any]:
        """What a file must hold beside the model, to be read as a parsnip fit."""
        levels = [] if self.outcome is None else list(map(level_label, self.outcome.categories))
        return {"levels": levels, "ordered": bool(self.outcome is not None and self.outcome.ordered)}

    @classmethod
    def from_note(cls, model: Model, note: Mapping[str, Any]) -> "ModelFit":
        spelled = {level_label(label): label for label in model.classes or ()}
        levels = [spelled.get(level, level) for level in np.ravel(note["levels"]).tolist()]
        if levels and model.outcomes != model.classes:
            raise DataError("Its parsnip fit has more than two classes, which parsnip itself labels wrongly.")
        spec = next(
            ModelSpec(name, engine)
            for name, model_type in MODEL_TYPES.items()
            for engine, declared in model_type.engines.items()
            if declared.kind == model.request.kind and bool(levels) == (model_type.mode == "classification")
        )
        return cls(spec, model, pd.CategoricalDtype(levels, bool(note["ordered"])) if levels else None)

    @public
    def predict(
        self,
        new_data: Data | None = None,
        type: str | None = None,
        se_fit: bool = False,
        interval: str = "none",
        level: float = 0.95,
    ) -> Any:
        """A frame of `.pred` columns, under the index of the new rows."""
        points = ("numeric",) if self.outcome is None else ("class", "prob")
        wanted = choice("type", type or points[0], (*points, *self.fit.intervals, "raw"))
        if interval != "none" or (se_fit and wanted not in self.fit.intervals):
            raise ArgumentError('For a parsnip fit, intervals and errors come with type="conf_int".')
        table = _rows_to_predict(new_data)
        if wanted == "raw":
            return self.fit.predict(table)
        if wanted in self.fit.intervals:
            return self._interval(table, wanted, level, se_fit)
        columns = self._columns(table)
        return columns.iloc[:, 1:] if wanted == "prob" else columns.iloc[:, :1]

    def _columns(self, data: pd.DataFrame) -> pd.DataFrame:
        """`.pred`; or `.pred_class`, then each level's probability."""
        if self.outcome is None:
            return pd.DataFrame({".pred": self.fit.predict(data, type=self.fit.means_type)})
        levels = list(self.outcome.categories)
        places = [levels.index(each) for each in self.fit.classes or []]
        probabilities = spread_over(self.fit.probabilities(data), places, len(levels))
        codes = likeliest(probabilities, self.spec.model_type.last_wins_tie)
        return class_columns(probabilities, codes, self.outcome, data.index)

    def _interval(self, data: pd.DataFrame, type: str, level: float, std_error: bool) -> pd.DataFrame:
        low, high, errors = self.fit.bounds(data, type, level)
        columns = {".pred_lower": low, ".pred_upper": high}
        if self.outcome is not None:
            first, second = map(level_label, self.fit.classes or [])
            columns = {
                f".pred_lower_{first}": 1 - high,
                f".pred_upper_{first}": 1 - low,
                f".pred_lower_{second}": low,
                f".pred_upper_{second}": high,
            }
        if std_error:
            columns[".std_error"] = errors
        bounds: pd.DataFrame = keeping_missing(pd.DataFrame(columns, index=data.index))
        return bounds

    @public
    def augment(self, new_data: Data | None = None) -> pd.DataFrame:
        """The predictions, then the data's own columns."""
        table, design = _rows_to_predict(new_data), self.fit.design
        added = self._columns(table)
        if self.outcome is None and set(names_in(design.terms.variables[0])) <= set(map(str, table.columns)):
            # parsnip subtracts a prediction of log(y) from y itself.
            added[".resid"] = numbers(response_on(design, table, {})) - added[".pred"]
        return pd.concat([added, table.drop(columns=added.columns, errors="ignore")], axis=1)

    def summary(self, *more: Any, **options: Any) -> Any:
        """The summary of the model inside."""
        return member(self.fit, "summary", "summary")(*more, **options)

    def _to_r_(self) -> Any:
        return self.fit._to_r_()

    def __str__(self) -> str:
        request, engine = self.fit.request, self.spec.declared_engine
        theirs = call_text(engine.r_function, {"formula": self.fit.formula, **engine.r_arguments})
        ours = call_text(request.kind, request.r_arguments())
        return f"parsnip model object\n\n{str(self.fit).replace(ours, theirs, 1)}"


def _rows_to_predict(new_data: Data | None) -> pd.DataFrame:
    if new_data is None:
        raise ArgumentError("A parsnip fit needs the rows to predict. For its own, pass the training data.")
    return as_frame(new_data, "new_data")


@public
def logistic_reg(engine: str = "auto", *, mode: str = "classification") -> ModelSpec:
    """Specify a logistic regression, to be fitted later.

    Parameters
    ----------
    engine
        An engine of `glm`, or parsnip's name "glm".
    mode
        Only "classification".

    Returns
    -------
    ModelSpec
        Call its `fit(formula, data)`, or pass it to `fit_resamples`.

    Notes
    -----
    In R: `parsnip::logistic_reg()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.logistic_reg().fit("factor(am) ~ wt", ps.data("mtcars"))
    >>> ps.predict(fit, {"wt": [2.5]}, type="prob").round(3)
       .pred_0  .pred_1
    0    0.121    0.879
    """
    return ModelSpec("logistic_reg", engine).set_mode(mode)


@public
def linear_reg(engine: str = "auto", *, mode: str = "regression") -> ModelSpec:
    """Specify a linear regression, to be fitted later.

    Parameters
    ----------
    engine
        An engine of `lm`, or parsnip's names "lm" and "glm".
    mode
        Only "regression".

    Returns
    -------
    ModelSpec
        Call its `fit(formula, data)`, or pass it to `fit_resamples`.

    Notes
    -----
    In R: `parsnip::linear_reg()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.linear_reg().fit("mpg ~ wt", ps.data("mtcars"))
    >>> ps.predict(fit, {"wt": [2.5]}).round(3)
        .pred
    0  23.924
    """
    return ModelSpec("linear_reg", engine).set_mode(mode)


@public
def multinom_reg(engine: str = "auto", *, mode: str = "classification") -> ModelSpec:
    """Specify a logistic regression of several classes, to be fitted later.

    Parameters
    ----------
    engine
        An engine of `multinom`, or parsnip's name "nnet".
    mode
        Only "classification".

    Returns
    -------
    ModelSpec
        Call its `fit(formula, data)`, or pass it to `fit_resamples`.

    Notes
    -----
    In R: `parsnip::multinom_reg()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.multinom_reg().fit("Species ~ Sepal.Length", ps.data("iris"))
    >>> ps.predict(fit, {"Sepal.Length": [5]})
      .pred_class
    0      setosa
    """
    return ModelSpec("multinom_reg", engine).set_mode(mode)
