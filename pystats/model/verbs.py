"""R's generic functions. Each calls the model's own method."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol, TypeVar, overload

import pandas as pd

from pystats.base.arguments import public
from pystats.base.inputs import Data
from pystats.errors import ArgumentError
from pystats.model.model import Fitted, HoldsModel, Model, member

Summary_co = TypeVar("Summary_co", covariant=True)
Coefficients = str | int | Sequence[str | int] | None


class Summarised(Protocol[Summary_co]):
    def summary(self) -> Summary_co: ...


def _call(fit: object, verb: str, *args: Any, **options: Any) -> Any:
    return member(fit, verb, verb)(*args, **options)


def _table(fit: object, verb: str, *args: Any, **options: Any) -> pd.DataFrame:
    table: pd.DataFrame = _call(fit, verb, *args, **options)
    return table


@overload
def predict(
    fit: Model, newdata: Data | None = None, *, type: Literal["prob", "probs"], **options: Any
) -> pd.DataFrame: ...
@overload
def predict(
    fit: Model, newdata: Data | None = None, type: str | None = None, *, se_fit: Literal[True], **options: Any
) -> pd.DataFrame: ...
@overload
def predict(
    fit: Model, newdata: Data | None = None, type: str | None = None, *, interval: str, **options: Any
) -> pd.DataFrame: ...
@overload
def predict(
    fit: Model, newdata: Data | None = None, type: str | None = None, *more: Any, **options: Any
) -> "pd.Series[Any]": ...
@overload
def predict(
    fit: HoldsModel, newdata: Data | None = None, type: str | None = None, *more: Any, **options: Any
) -> pd.DataFrame: ...
@public
def predict(
    fit: Fitted, newdata: Data | None = None, type: str | None = None, *more: Any, **options: Any
) -> "pd.Series[Any] | pd.DataFrame":
    """Predict new rows, or the training rows, under their own index; missing where a predictor is.

    `type` defaults to R's for the model: "link" for a glm, so ask for "response" to get probabilities.
    Every classifier also takes "prob" and "class".
    `se_fit` gives a frame of `fit` and `se_fit`. For an `lm`, `interval` may be "confidence" or "prediction".
    """
    if "new_data" in options and newdata is None:  # parsnip's name
        newdata = options.pop("new_data")
    predicted: pd.Series[Any] | pd.DataFrame = _call(fit, "predict", newdata, type, *more, **options)
    return predicted


@public
def summary(fit: Summarised[Summary_co], *more: Any, **options: Any) -> Summary_co:
    """R's summary: `str()` is its printout, and `.coefficients` its table."""
    found: Summary_co = _call(fit, "summary", *more, **options)
    return found


@public
def plot(fit: Fitted, *more: Any, **options: Any) -> Any:
    """R's picture of a model: for a `glm` or `lm`, its diagnostic panels."""
    if hasattr(fit, "auc"):
        raise ArgumentError("plot draws a model's diagnostics. For a ROC curve, write curve.plot().")
    return _call(fit, "plot", *more, **options)


@public
def confint(fit: Fitted, parm: Coefficients = None, level: float = 0.95) -> pd.DataFrame:
    """Profile-likelihood intervals for a glm, t intervals for an lm, and Wald intervals for a multinom.

    A bound is NaN where the profile never gets there. An estimate that separation makes infinite gets one
    infinite bound and one missing.
    """
    return _table(fit, "confint", parm, level)


@public
def confint_default(fit: Fitted, parm: Coefficients = None, level: float = 0.95) -> pd.DataFrame:
    """Wald intervals: the estimate, plus or minus a normal quantile times its standard error."""
    return _table(fit, "confint_default", parm, level)


@public
def odds_ratios(fit: Fitted, level: float = 0.95, method: str | None = None) -> pd.DataFrame:
    """What one more unit of each variable multiplies the odds by. `method` is "profile" or "wald"."""
    return _table(fit, "odds_ratios", level, method)


@public
def anova(fit: Fitted, *others: Fitted, test: str | Literal[False] | None = None) -> pd.DataFrame:
    """An analysis of deviance, or for `lm` of variance.

    `test` is "Chisq", "LRT", "Rao", "F", "Cp" or False. As in R, the default is chi-squared for the
    binomial and Poisson families, and F for the rest.
    """
    table: pd.DataFrame = member(fit, "anova_table", "anova")(*others, test=test)
    return table


@public
def tidy(
    fit: Fitted, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    """A row for each coefficient. As in broom, `exponentiate` changes only the estimate and its interval."""
    return _table(fit, "tidy", conf_int, conf_level, exponentiate)


@public
def glance(fit: Fitted) -> pd.DataFrame:
    """One row of figures for the whole model."""
    return _table(fit, "glance")


@public
def augment(fit: Fitted, *more: Any, **options: Any) -> pd.DataFrame:
    """The rows used, with fitted values, residuals and influence; or `newdata` with its predictions."""
    return _table(fit, "augment", *more, **options)
