"""parsnip's model specifications, and the fits that they make."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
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
from pystats.errors import ArgumentError, DataError, warn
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
from pystats.pipelines.parameters import waiting
from pystats.printing.calls import call_text
from pystats.rng.arguments import number


@dataclass(frozen=True, repr=False)
class ModelSpec(Printout):
    """A kind of model, not yet fitted."""

    name: str
    engine: str
    """One of parsnip's, or one of ours for parsnip's default."""

    arguments: dict[str, Any] = field(default_factory=dict, hash=False)
    """parsnip's main arguments, and the engine's own."""
    chosen_mode: str = ""
    own_type: ModelType | None = field(default=None, hash=False)
    """For a specification that repeats a fitted model of any kind."""

    def __post_init__(self) -> None:
        ours = kind_named(self.declared_engine.kind).engines
        object.__setattr__(self, "engine", choice("engine", self.engine, (*ours, *self.model_type.engines)))

    @classmethod
    def like(cls, model: Model) -> "ModelSpec":
        kind, mode = model.request.kind, "classification" if model.outcomes else "regression"
        if any(getattr(model.request.options, name) is not None for name in ("weights", "offset")):
            raise ArgumentError("A workflow cannot repeat a model that has weights or an offset.")
        own = ModelType(kind, (mode,), {kind: Engine(kind, kind, model.request.settings.arguments())})
        return cls(kind, "auto", own_type=own)

    @property
    def model_type(self) -> ModelType:
        return self.own_type or MODEL_TYPES[self.name]

    @property
    def engine_name(self) -> str:
        """parsnip's. Where none was chosen, it is the first that takes the main arguments."""
        engines = self.model_type.engines
        if str(self.engine) in engines:
            return self.engine
        return next(
            (name for name, each in engines.items() if each.main_arguments.keys() & self.arguments),
            next(iter(engines)),
        )

    @property
    def declared_engine(self) -> Engine:
        return self.model_type.engines[self.engine_name]

    @property
    def mode(self) -> str:
        return self.chosen_mode or (
            self.model_type.modes[0] if len(self.model_type.modes) == 1 else "unknown"
        )

    @property
    def last_wins_tie(self) -> bool:
        return self.model_type.last_wins_tie and not self.path_argument

    def set_engine(self, engine: str, **arguments: Any) -> "ModelSpec":
        return replace(self, engine=engine).set_args(**arguments)

    def set_mode(self, mode: str) -> "ModelSpec":
        chosen = choice("mode", mode, self.model_type.modes)
        return self if chosen == self.mode else replace(self, chosen_mode=chosen)

    def set_args(self, **arguments: Any) -> "ModelSpec":
        """Change main arguments such as `penalty`, or the engine's own. None takes one away."""
        return replace(
            self,
            arguments={
                name: value for name, value in (self.arguments | arguments).items() if value is not None
            },
        )

    @property
    def path_argument(self) -> str | None:
        """The one whose values can all be tried on one fit."""
        return next((name for name, ours in self.declared_engine.main_arguments.items() if ours == "s"), None)

    def check(self) -> None:
        """What would fail every fit."""
        if self.mode == "unknown":
            raise ArgumentError(
                f'{self.name} needs a mode: set_mode("classification") or set_mode("regression").'
            )
        if names := waiting(self.arguments):
            raise ArgumentError(
                f"{listing(names)} is marked with tune(). Use tune_grid, and then finalize_workflow."
            )
        if self.path_argument and self.path_argument not in self.arguments:
            raise ArgumentError(
                f"The engine glmnet needs one {self.path_argument}, as in {self.name}(penalty=0.01)."
            )
        if self.path_argument and self.engine not in self.model_type.engines:
            warn(
                'A penalty needs glmnet, so that is used. R would ignore the penalty without set_engine("glmnet").'
            )
        if "penalty" in self.arguments and not self.path_argument and self.own_type is None:
            raise ArgumentError(
                f'The engine {self.engine_name} takes no penalty. For one, use set_engine("glmnet").'
            )

    def at_penalty(self, model: Model) -> Model:
        return (
            model.as_asked(s=number("penalty", self.arguments[self.path_argument]))
            if self.path_argument
            else model
        )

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
        own = {
            declared.main_arguments.get(name, name): value
            for name, value in self.arguments.items()
            if name != self.path_argument
        }
        engine = "auto" if self.engine in self.model_type.engines else self.engine
        return request_for(declared.kind, formula, as_frame(data), engine=engine, **declared.arguments | own)

    @public
    def fit(self, formula: str, data: Data) -> "ModelFit":
        self.check()
        request = self.request(formula, data)
        outcome = self.outcome(formula, request.data)
        return ModelFit(
            self,
            self.at_penalty(fit_request(request)),
            dtype_of(outcome) if isinstance(outcome, Factor) else None,
        )

    def __str__(self) -> str:
        engine = self.engine_name if self.engine == "auto" else self.engine
        main = {name for each in self.model_type.engines.values() for name in each.main_arguments}
        parts = [
            f"{self.model_type.title} Model Specification ({self.mode.replace('unknown', 'unknown mode')})"
        ]
        for title, is_main in (("Main", True), ("Engine-Specific", False)):
            if lines := [
                f"  {name} = {value!r}" for name, value in self.arguments.items() if (name in main) == is_main
            ]:
                parts.append("\n".join([f"{title} Arguments:", *lines]))
        return "\n\n".join([*parts, f"Computational engine: {engine} \n"])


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
        return ModelFit(
            self.spec, self.spec.at_penalty(model), dtype_of(outcome) if isinstance(outcome, Factor) else None
        )

    def note(self) -> dict[str, Any]:
        """What a file must hold beside the model, to be read as a parsnip fit."""
        levels = [] if self.outcome is None else list(map(level_label, self.outcome.categories))
        note = {"levels": levels, "ordered": bool(self.outcome is not None and self.outcome.ordered)}
        return note | ({"arguments": self.spec.arguments} if self.spec.arguments else {})

    @classmethod
    def from_note(cls, model: Model, note: Mapping[str, Any]) -> "ModelFit":
        spelled = {level_label(label): label for label in model.classes or ()}
        levels = [spelled.get(level, level) for level in np.ravel(note["levels"]).tolist()]
        if levels and model.outcomes != model.classes:
            raise DataError("Its parsnip fit has more than two classes, which parsnip itself labels wrongly.")
        mode = "classification" if levels else "regression"
        specs = (
            ModelSpec(name, engine, dict(note.get("arguments", {}))).set_mode(mode)
            for name, model_type in MODEL_TYPES.items()
            for engine, declared in model_type.engines.items()
            if declared.kind == model.request.kind and mode in model_type.modes
        )
        spec = next(specs, None) or ModelSpec.like(model)
        spec = ModelSpec.like(model) if spec.path_argument not in (None, *spec.arguments) else spec
        return cls(
            spec,
            spec.at_penalty(model),
            pd.CategoricalDtype(levels, bool(note["ordered"])) if levels else None,
        )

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
            return pd.DataFrame({".pred": self.fit.by_new_row(self.fit.means(data), data.index)})
        levels = list(self.outcome.categories)
        places = [levels.index(each) for each in self.fit.classes or []]
        probabilities = (
            spread_over(self.fit.probabilities(data), places, len(levels))
            if self.fit.has_probabilities
            else None
        )
        if probabilities is None or self.fit.votes:
            codes = np.array([*places, -1])[self.fit.class_codes(data)]
        else:
            codes = likeliest(probabilities, self.spec.last_wins_tie)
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
        is_plain = not self.spec.arguments and self.spec.own_type is None  # Otherwise our call says more.
        return f"parsnip model object\n\n{str(self.fit).replace(ours, theirs if is_plain else ours, 1)}"


def _rows_to_predict(new_data: Data | None) -> pd.DataFrame:
    if new_data is None:
        raise ArgumentError("A parsnip fit needs the rows to predict. For its own, pass the training data.")
    return as_frame(new_data, "new_data")
