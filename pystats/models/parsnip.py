"""parsnip's model specifications, and the fits that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.base.frames import as_frame
from pystats.base.hints import choice, listing
from pystats.base.missing import floats_of, keeping_missing
from pystats.base.printout import Printout
from pystats.engines.native import ENGINES
from pystats.errors import ArgumentError, DataError
from pystats.formula.evaluate import Evaluator
from pystats.formula.frame import RowOptions, complete_rows
from pystats.formula.terms import terms_of
from pystats.formula.values import Factor, Matrix, Numeric, Value, as_factor
from pystats.models.arguments import check_formula
from pystats.models.fit import Fit
from pystats.models.glm import glm, lm
from pystats.models.multinom import multinom
from pystats.models.multinom_fit import Multinom
from pystats.printing.calls import call_text

# Each model's title and parsnip's engines for it, the default first.
_MODELS = {
    "logistic_reg": ("Logistic Regression", ("glm",)),
    "linear_reg": ("Linear Regression", ("lm", "glm")),
    "multinom_reg": ("Multinomial Regression", ("nnet",)),
}


@dataclass(frozen=True, repr=False)
class ModelSpec(Printout):
    """A kind of model, not yet fitted."""

    name: str
    engine: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "engine", choice("engine", self.engine, (*ENGINES, *_MODELS[self.name][1])))

    @property
    def mode(self) -> str:
        return "regression" if self.name == "linear_reg" else "classification"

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

    def fit(self, formula: str, data: Any) -> "ModelFit":
        table = as_frame(data)
        outcome = self.outcome(formula, table)
        engine = self.engine if self.engine in ENGINES else "auto"
        model: Fit | Multinom
        if self.name == "multinom_reg":
            model = multinom(formula, table, engine=engine)
        elif self.name == "logistic_reg":
            model = glm(formula, table, "binomial", engine=engine)
        else:
            model = (glm if self.engine == "glm" else lm)(formula, table, engine=engine)
        return ModelFit(self, model, dtype_of(outcome) if isinstance(outcome, Factor) else None)

    def __str__(self) -> str:
        title, engines = _MODELS[self.name]
        engine = engines[0] if self.engine == "auto" else self.engine
        return f"{title} Model Specification ({self.mode})\n\nComputational engine: {engine} \n"


def _check_two_classes(seen: Sequence[str], label: str) -> None:
    """parsnip would go on, and label the probabilities with the first two levels whatever was modelled."""
    if len(seen) != 2:
        raise DataError(
            f"logistic_reg needs two classes, but in the rows used {label} has {listing(seen)}."
            + " Use multinom_reg." * (len(seen) > 2)
        )


@dataclass(frozen=True, eq=False, repr=False)
class ModelFit(Printout):
    """A fitted specification. `fit` is the model itself."""

    spec: ModelSpec
    fit: Fit | Multinom
    outcome: pd.CategoricalDtype | None
    """The outcome's levels, unused ones too; None for a regression."""

    def holding(self, model: Fit | Multinom) -> "ModelFit":
        """The same specification round a refitted model."""
        outcome = self.spec.outcome(model.request.formula, model.data)
        return ModelFit(self.spec, model, dtype_of(outcome) if isinstance(outcome, Factor) else None)

    @public
    def predict(
        self,
        new_data: Any = None,
        type: str | None = None,
        se_fit: bool = False,
        interval: str = "none",
        level: float = 0.95,
    ) -> Any:
        """A frame of `.pred` columns, under the index of the new rows."""
        wanted = choice("type", type or self._types[0], self._types)
        if interval != "none" or (se_fit and not wanted.endswith("_int")):
            raise ArgumentError('For a parsnip fit, intervals and errors come with type="conf_int".')
        table = rows_to_predict(new_data)
        if wanted == "raw":
            return self.fit.predict(table)
        if wanted.endswith("_int"):
            return self._interval(table, wanted, level, se_fit)
        if wanted == "numeric":
            return self.fit.predict(table, type="response").to_frame(".pred")
        columns = self.class_columns(table)
        return columns.iloc[:, :1] if wanted == "class" else columns.iloc[:, 1:]

    @property
    def _types(self) -> tuple[str, ...]:
        if self.spec.mode == "regression":
            return ("numeric", "conf_int", *["pred_int"] * (self.fit.request.function == "lm"), "raw")
        return ("class", "prob", *["conf_int"] * isinstance(self.fit, Fit), "raw")

    def class_columns(self, data: pd.DataFrame) -> pd.DataFrame:
        """`.pred_class`, then each level's probability."""
        assert self.outcome is not None
        if isinstance(self.fit, Multinom):
            modelled = floats_of(self.fit.predict(data, type="probs"))
        else:
            modelled = both_classes(floats_of(self.fit.predict(data, type="response")))
        levels = list(self.outcome.categories)
        places = [levels.index(each) for each in self.fit.classes or []]
        return class_columns(spread_over(modelled, places, len(levels)), self.spec, self.outcome, data.index)

    def _interval(self, data: pd.DataFrame, type: str, level: float, std_error: bool) -> pd.DataFrame:
        from scipy.special import stdtrit

        model = self.fit
        assert isinstance(model, Fit)
        if model.is_lm:
            kind = "confidence" if type == "conf_int" else "prediction"
            found = model.predict(data, se_fit=True, interval=kind, level=level).astype(float)
            low, high = found["lwr"].to_numpy(), found["upr"].to_numpy()
        else:
            found = model.predict(data, se_fit=True, level=level).astype(float)
            # parsnip takes its quantile from t, even for a binomial model.
            half = stdtrit(model.df_residual, (1 + level) / 2) * found["se_fit"].to_numpy()
            inverse = model.family.link_function.inverse
            low, high = (inverse(found["fit"].to_numpy() + side * half)[0] for side in (-1, 1))
        columns = {".pred_lower": low, ".pred_upper": high}
        if self.outcome is not None:
            first, second = map(level_label, model.classes or [])
            columns = {
                f".pred_lower_{first}": 1 - high,
                f".pred_upper_{first}": 1 - low,
                f".pred_lower_{second}": low,
                f".pred_upper_{second}": high,
            }
        if std_error:
            columns[".std_error"] = found["se_fit"].to_numpy()
        bounds: pd.DataFrame = keeping_missing(pd.DataFrame(columns, index=data.index))
        return bounds

    def summary(self) -> Any:
        """The summary of the model inside."""
        return self.fit.summary()

    def __str__(self) -> str:
        request = self.fit.request
        family = [f"family = stats::{request.family.family}"] * (request.function == "glm")
        trace = ["trace = FALSE"] * (request.function == "multinom")
        theirs = call_text(
            f"{'nnet' if trace else 'stats'}::{request.function}",
            [f"formula = {self.fit.formula}", *family, "data = data", *trace],
        )
        ours = call_text(request.function, request.r_arguments())
        return f"parsnip model object\n\n{str(self.fit).replace(ours, theirs, 1)}"


def rows_to_predict(new_data: Any) -> pd.DataFrame:
    if new_data is None:
        raise ArgumentError("A parsnip fit needs the rows to predict. For its own, pass the training data.")
    return as_frame(new_data, "new_data")


def dtype_of(outcome: Factor) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(outcome.originals or outcome.levels), outcome.kind == "ordered")


def spread_over(probabilities: Floats, places: Sequence[int] | Ints, levels: int) -> Floats:
    """A column for every level, with 0 for those that the model never saw."""
    if probabilities.shape[1] == levels:
        return probabilities
    spread: Floats = np.repeat(0 * probabilities[:, :1], levels, axis=1)
    spread[:, places] = probabilities
    return spread


def class_columns(
    probabilities: Floats, spec: ModelSpec, outcome: pd.CategoricalDtype, index: pd.Index
) -> pd.DataFrame:
    names = [f".pred_{level_label(level)}" for level in outcome.categories]
    if ".pred_class" in names:
        raise DataError("The outcome has a level 'class', so two columns would be .pred_class. Rename it.")
    columns: pd.DataFrame = keeping_missing(pd.DataFrame(probabilities, index, pd.Index(names), copy=False))
    classes: Any = pd.Categorical.from_codes(likeliest(probabilities, spec), dtype=outcome)
    columns.insert(0, ".pred_class", classes)
    return columns


def both_classes(p: Floats) -> Floats:
    return np.stack([1 - p, p]).T


def likeliest(probabilities: Floats, spec: ModelSpec) -> Ints:
    """Each row's class, or -1. parsnip gives a logistic tie to the second class."""
    if spec.name == "logistic_reg":
        codes = probabilities.shape[1] - 1 - probabilities[:, ::-1].argmax(axis=1)
    else:
        codes = probabilities.argmax(axis=1)
    return np.where(np.isnan(probabilities[:, 0]), -1, codes)


@public
def logistic_reg(engine: str = "auto", *, mode: str = "classification") -> ModelSpec:
    """parsnip's logistic regression. `engine` is one of `glm`'s, or parsnip's name "glm"."""
    return ModelSpec("logistic_reg", engine).set_mode(mode)


@public
def linear_reg(engine: str = "auto", *, mode: str = "regression") -> ModelSpec:
    """parsnip's linear regression. `engine` is one of `lm`'s, or parsnip's names "lm" and "glm"."""
    return ModelSpec("linear_reg", engine).set_mode(mode)


@public
def multinom_reg(engine: str = "auto", *, mode: str = "classification") -> ModelSpec:
    """parsnip's multinomial regression. `engine` is one of `multinom`'s, or parsnip's name "nnet"."""
    return ModelSpec("multinom_reg", engine).set_mode(mode)
