"""The protocol: what a fitted model offers to the verbs, the metrics, the pictures and the files."""

import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeAlias

import numpy as np
import pandas as pd

import rbridge
from pystats.base.arrays import Floats, Ints
from pystats.base.missing import floats_of, keeping_missing
from pystats.base.printout import Printout
from pystats.base.r_code import run_model_code
from pystats.errors import ArgumentError
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame
from pystats.formula.newdata import NewRows
from pystats.formula.parser import parse_formula
from pystats.formula.terms import update_formula
from pystats.formula.values import Factor, Matrix, as_factor, numbers
from pystats.model.probabilities import by_class, likeliest
from pystats.model.request import Request
from pystats.printing.calls import deparse_lines

NEEDS_ROWS = (
    "This needs the training rows in memory, and this model does not hold them. "
    "Pass newdata to predict, or fit on a pandas frame."
)


class RObjectCode(NamedTuple):
    """R code that makes a model into R's own object, the R files that it needs, and its variables."""

    code: str
    sources: tuple[Path, ...]
    variables: dict[str, Any]


class Traits(NamedTuple):
    """What `check` knows a fit by, beside its rows and its fitted values."""

    family: str
    link: str = ""
    method: str = ""
    """Empty for maximum likelihood and least squares."""
    converged: bool = True
    weighted: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Model(Printout):
    """A fitted model of any kind. It never changes once it is made.

    A verb such as `tidy` calls the method of that name. A kind that lacks the method gets an error that names it.
    """

    request: Request
    design: Design
    training_frame: ModelFrame | None
    """None where the rows are not in memory."""
    engine: str
    """The engine that ran."""
    classes: list[Any] | None
    """The response's classes as the data spells them, the reference first."""
    anova: pd.DataFrame | None = field(default=None, kw_only=True)
    """For the result of `step`, the steps taken."""

    means_type: ClassVar[str] = "response"
    """The `type` for which `predict` gives `means`."""
    default_type: ClassVar[str] = ""
    """It is "link" where that is what `predict` gives by default."""
    intervals: ClassVar[tuple[str, ...]] = ()
    """parsnip's names for the intervals that `bounds` gives."""

    @property
    def formula(self) -> str:
        return parse_formula(self.request.formula).text()

    @property
    def formula_lines(self) -> str:
        """With any dot written out, and broken into lines as R breaks it."""
        return "\n".join(deparse_lines(self.design.terms.formula.text()))

    def but(self, **changes: Any) -> Self:
        """A copy that keeps the figures already computed."""
        changed = copy.copy(self)
        vars(changed).update(changes)
        return changed

    @property
    def frame(self) -> ModelFrame:
        if self.training_frame is None:
            raise ArgumentError(NEEDS_ROWS)
        return self.training_frame

    @property
    def data(self) -> Any:
        """The table that the model was fitted to."""
        if self.request.data is None:
            raise ArgumentError("This model came without its data. Fit it again with update(fit, data=...).")
        return self.request.data

    @property
    def outcomes(self) -> list[Any] | None:
        """The classes that the predictions tell apart; None for a model of numbers."""
        return self.classes

    @property
    def has_probabilities(self) -> bool:
        return self.outcomes is not None

    @property
    def votes(self) -> bool:
        """Whether the predicted class may be another than the likeliest."""
        return False

    @property
    def observed(self) -> Floats:
        """The response of the rows used: a number, a share of successes, or a place among the outcomes."""
        response = self.frame.response
        if isinstance(response, Matrix) and len(response.names) > 1:
            return np.asarray(response.values[0] / response.values.sum(axis=0))
        if isinstance(response, Factor) or self.classes not in (None, [0, 1]):
            return np.minimum(as_factor(response).codes, len(self.outcomes or ()) - 1).astype(float)
        return numbers(response)

    @property
    def fitted_means(self) -> Floats:
        """The `means` of the rows used."""
        raise NotImplementedError

    @property
    def known_by(self) -> Floats:
        """The number for each row used by which `check` pairs fits."""
        return self.fitted_means

    def key_figures(self) -> "dict[str, pd.Series[float]]":
        """What `compare` holds against R in a model that has no standard errors, in named groups."""
        return {}

    @property
    def referee_options(self) -> dict[str, Any]:
        """What the R function `predict_<kind>` needs to give `means`."""
        return {"type": self.means_type}

    def as_asked(self, **options: Any) -> "Model":
        """The model whose `means` are what `predict` gives with these options."""
        return self

    @property
    def traits(self) -> Traits:
        weights, classes = self.frame.rows.weights, len(self.outcomes or ())
        family = "multinomial" if classes > 2 else "binomial" if classes else "gaussian"
        return Traits(
            family, method=self.request.kind, weighted=weights is not None and bool(np.ptp(weights))
        )

    def updated_formula(self, change: str) -> str:
        return update_formula(self.design.terms.formula, change)

    def predict(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError

    def means(self, newdata: pd.DataFrame | None) -> Floats:
        """Predictions on the response's scale: one number for each row, or a column for each outcome."""
        return floats_of(self.predict(newdata, type=self.means_type))

    def block_means(self, rows: NewRows) -> Floats:
        """The same for rows that are already encoded, where the kind's encoding is "matrix"."""
        raise NotImplementedError

    def any_means(self, rows: pd.DataFrame | NewRows) -> Floats:
        return self.block_means(rows) if isinstance(rows, NewRows) else self.means(rows)

    def probabilities(self, newdata: pd.DataFrame | NewRows) -> Floats:
        """A column for each outcome."""
        return by_class(self.any_means(newdata))

    def class_codes(self, newdata: pd.DataFrame | NewRows) -> Ints:
        """Each row's predicted place among the outcomes, or -1."""
        return likeliest(self.probabilities(newdata))

    def bounds(self, newdata: pd.DataFrame, interval: str, level: float) -> tuple[Floats, Floats, Floats]:
        """The lower bounds, upper bounds and standard errors of the means."""
        raise NotImplementedError

    def give_warnings(self) -> None:
        """Whatever a user should hear of a new fit."""

    def no_optimum(self) -> str | None:
        """Why no one finite set of coefficients is the best, if that is so."""
        return None

    def r_object_code(self) -> RObjectCode:
        raise self.lacks("write_rds")

    def _to_r_(self) -> rbridge.RObject:
        """rbridge sends this in the model's place."""
        code, sources, variables = self.r_object_code()
        # R functions such as emmeans look the data up by its name in the call.
        lend = "if (is.data.frame(m$data)) environment(m$terms) <- list2env(setNames(list(m$data), name), parent = "
        code = (
            f"m <- {code}; if (is.list(m)) {lend}environment(m$terms)); list(serialize(m, NULL), I(class(m)))"
        )
        content, classes = run_model_code(code, sources, name=self.request.data_name, **variables)
        return rbridge.RObject(content, tuple(classes))

    def lacks(self, verb: str) -> ArgumentError:
        return ArgumentError(f"{verb} does not work on a model from {self.request.kind}.")

    def by_row(self, values: Any, **labels: Any) -> Any:
        """One value or row of values for each row used, under the data's index.

        With `na_action="exclude"` the incomplete rows are there too, as missing values.
        """
        frame = self.frame
        table = (pd.DataFrame if np.ndim(values) == 2 else pd.Series)(values, copy=True, **labels)
        if self.request.options.na_action == "exclude":
            return frame.rows.padded(table, frame.data_index)
        return table.set_axis(frame.index)

    def by_new_row(self, values: Any, index: pd.Index, **labels: Any) -> Any:
        """One value or row of values for each new row."""
        kind: Any = pd.DataFrame if np.ndim(values) == 2 else pd.Series
        return keeping_missing(kind(values, index=index, copy=False, **labels))

    def by_any_row(self, values: Any, newdata: pd.DataFrame | None, **labels: Any) -> Any:
        return (
            self.by_row(values, **labels)
            if newdata is None
            else self.by_new_row(values, newdata.index, **labels)
        )

    def classified(self, probabilities: Floats, newdata: pd.DataFrame | None, type: str) -> Any:
        """What `predict` gives for the types "prob" and "class"."""
        if type == "class":
            classes = pd.Categorical.from_codes(likeliest(probabilities), pd.Index(self.outcomes or []))
            return self.by_any_row(classes, newdata)
        return self.by_any_row(probabilities, newdata, columns=self.outcomes)


class HoldsModel(Protocol):
    """A parsnip fit, or a summary."""

    @property
    def fit(self) -> Model: ...


Fitted: TypeAlias = Model | HoldsModel


def is_fitted(value: object) -> bool:
    return isinstance(value, Model) or isinstance(getattr(value, "fit", None), Model)


def as_model(fit: object) -> Model:
    """The model itself, or the one inside a parsnip fit or a summary, for a caller that may give it the user's rows."""
    if getattr(fit, "prepares_rows", False):
        raise ArgumentError(
            "This fit prepares its rows before its model sees them, and this function cannot. "
            "Pass the model alone, which is fit.fit, with rows from fit.prepared(data)."
        )
    return inner_model(fit)


def inner_model(fit: object) -> Model:
    model = fit if isinstance(fit, Model) else getattr(fit, "fit", None)
    if not isinstance(model, Model):
        raise ArgumentError(f"Expected a fitted model, as from glm or lm, not {type(fit).__name__}.")
    return model


def member(fit: object, name: str, verb: str) -> Any:
    """What a verb needs of a model. A holder's own comes before that of the model inside."""
    model = inner_model(fit)
    for owner in (fit, model):
        if hasattr(type(owner), name):
            return getattr(owner, name)
    raise model.lacks(verb)
