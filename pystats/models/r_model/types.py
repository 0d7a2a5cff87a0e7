"""The fitted type. Each method asks R's generic function."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

import rbridge
from pystats.base.arguments import public
from pystats.base.frames import as_frame
from pystats.base.hints import nearest
from pystats.base.inputs import Data
from pystats.base.printout import Printout
from pystats.errors import ArgumentError, FitError
from pystats.model.likelihood import LogLik
from pystats.model.model import Fitted, RObjectCode, as_model
from pystats.models.r_model.picture import DOTS_PER_INCH, SIZE, show_pages
from pystats.models.r_model.prediction import RFit
from pystats.models.r_model.settings import code_and_values
from pystats.printing.frames import NamedNumbers, NumberFrame


@dataclass(frozen=True, eq=False, repr=False)
class RSummary(Printout):
    fit: "RModel"
    text: str
    coefficients: pd.DataFrame | None = None
    """R's table of coefficients, where the summary has one."""

    def __str__(self) -> str:
        return self.text


def _dotted(options: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {name.rstrip("_").replace("_", "."): {"value": value} for name, value in options.items()}


def _printing_as_r(value: Any) -> Any:
    if isinstance(value, pd.Series):
        return NamedNumbers(value)
    return NumberFrame(value) if isinstance(value, pd.DataFrame) else value


class RModel(RFit):
    """A model from `r_model`. `model["importance"]` is R's `model$importance`."""

    def _generic(self, verb: str, code: str, /, **variables: Any) -> Any:
        try:
            found = self.ask(code, **variables)
        except FitError as error:
            raise ArgumentError(f"{self.lacks(verb)} {error}") from None
        if found is None:
            raise self.lacks(verb)
        return found

    @cached_property
    def _printout(self) -> str:
        return str(self.ask("printed(model)"))

    def __str__(self) -> str:
        return self._printout

    def __getitem__(self, name: str) -> Any:
        names = self.ask("as.list(parts_of(model))")
        if name not in names:
            raise ArgumentError(f"R's model has no part {name!r}.{nearest(str(name), names)}")
        return self.ask("if (isS4(model)) methods::slot(model, name) else model[[name]]", name=name)

    @public
    def summary(self, **options: Any) -> RSummary:
        found = self._generic("summary", "summarised(model, options)", options=_dotted(options))
        return RSummary(self, found["text"], _printing_as_r(found["coefficients"]))

    @public
    def plot(self, formula: str | None = None, *, ax: Any = None, **options: Any) -> Any:
        """R's own picture. The options go to R's `plot`."""
        code = self.settings.spelling.plot
        pages = self._generic(
            "plot",
            f"drawn(function(...) {code}, options, size, resolution)",
            data=self.columns.for_training(self.data).iloc[self.frame.rows.in_subset],
            options=code_and_values({} if formula is None else {"formula": formula}) | _dotted(options),
            size=list(SIZE),
            resolution=DOTS_PER_INCH,
        )
        return show_pages(pages, ax)

    @property
    def coefficients(self) -> Any:
        return _printing_as_r(self._generic("coef", "coefficients_of(model)"))

    def vcov(self) -> pd.DataFrame:
        return NumberFrame(self._generic("vcov", "as.matrix(vcov(model))"))

    @property
    def fitted_values(self) -> Any:
        return self.by_training_row(self._generic("fitted", "as_parts(fitted(model))"))

    def residuals(self, type: str | None = None) -> Any:
        code = "as_parts(if (is.null(type)) residuals(model) else residuals(model, type = type))"
        return self.by_training_row(self._generic("residuals", code, type=type))

    @property
    def deviance(self) -> float:
        return float(self._generic("deviance", "unname(deviance(model))"))

    @property
    def nobs(self) -> float:
        count: float = self._generic("nobs", "nobs(model)")
        return count

    @property
    def log_lik(self) -> LogLik:
        return LogLik.of(*self._generic("log_lik", "likelihood(model)"))

    def confint(self, parm: Any, level: float) -> pd.DataFrame:
        table = self._generic(
            "confint", "as.matrix(suppressMessages(confint(model, level = level)))", level=level
        )
        if parm is None:
            return NumberFrame(table)
        wanted = [parm] if isinstance(parm, str | int) else list(parm)
        if unknown := [each for each in wanted if each not in (*table.index, *range(len(table)))]:
            raise ArgumentError(f"The model has no coefficient {unknown[0]!r}.")
        return NumberFrame(
            table.loc[[each if isinstance(each, str) else table.index[each] for each in wanted]]
        )

    def anova_table(self, *others: Fitted, test: Any = None) -> pd.DataFrame:
        models = [as_model(other)._to_r_() for other in others]
        return NumberFrame(self._generic("anova", "compared(model, others, test)", others=models, test=test))

    def _broom(self, verb: str, **options: Any) -> pd.DataFrame:
        code = "tidied(model, verb, options)"
        table: pd.DataFrame = self._generic(verb, code, verb=verb, options=_dotted(options))
        return table

    def tidy(self, conf_int: bool, conf_level: float, exponentiate: bool) -> pd.DataFrame:
        return self._broom("tidy", conf_int=conf_int, conf_level=conf_level, exponentiate=exponentiate)

    def glance(self) -> pd.DataFrame:
        return self._broom("glance")

    @public
    def augment(self, newdata: Data | None = None, type_predict: str | None = None) -> pd.DataFrame:
        """The rows with R's prediction as `.fitted`."""
        table = self.data.iloc[self.frame.rows.in_subset] if newdata is None else as_frame(newdata, "newdata")
        found = self.predict(table, type_predict)
        if not isinstance(found, pd.Series):
            found = self.predict(table, "class")
        augmented: pd.DataFrame = table.assign(**{".fitted": found.array})
        return augmented

    def r_object_code(self) -> RObjectCode:
        return RObjectCode("model", (), {"model": self.r_object})

    def _to_r_(self) -> rbridge.RObject:
        # A new R process finds the model's methods only once their package is loaded.
        rbridge.call("requireNamespace", self.settings.package, quietly=True)
        return self.r_object
