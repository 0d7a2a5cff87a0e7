"""R's generic functions. Each calls the model's own method."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol, TypeVar, overload

import pandas as pd

from pystats.base.arguments import public
from pystats.base.inputs import Data, Values
from pystats.base.printout import Printout
from pystats.model.covariance import Covariance, with_covariance
from pystats.model.model import Fitted, HoldsModel, Model, is_fitted, member
from pystats.stats.describe import describe

Summary_co = TypeVar("Summary_co", covariant=True)
Coefficients = str | int | Sequence[str | int] | None


class Summarised(Protocol[Summary_co]):
    def summary(self) -> Summary_co: ...


def _call(fit: object, verb: str, *args: Any, **options: Any) -> Any:
    """A result that is no model, such as a test, may have the method too."""
    is_other = isinstance(fit, Printout) and not is_fitted(fit) and hasattr(fit, verb)
    return (getattr(fit, verb) if is_other else member(fit, verb, verb))(*args, **options)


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
    """Predict new rows, or the training rows.

    Parameters
    ----------
    fit
        A fitted model.
    newdata
        The rows to predict. By default those that the model was fitted to.
    type
        What to predict. The default is R's for the model. For a `glm` that is "link", so ask for "response"
        to get probabilities. Every classifier also takes "prob" and "class", and a `glm` or `lm` "terms".
    *more, **options
        The model's own options. For a `glm` or `lm`, `se_fit=True` adds standard errors. For an `lm`,
        `interval` may be "confidence" or "prediction", at the given `level`. For a `glmnet`, `s` is the penalty.

    Returns
    -------
    Series or DataFrame
        A value or a row for each row, under its own index. It is missing where a predictor is missing, except
        from a tree or naive Bayes.

    Notes
    -----
    In R: `predict(fit, newdata, type)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.predict(fit, {"wt": [2.5, 3.5]}, type="response").round(3).tolist()
    [0.879, 0.115]
    """
    if "new_data" in options and newdata is None:  # parsnip's name
        newdata = options.pop("new_data")
    predicted: pd.Series[Any] | pd.DataFrame = _call(fit, "predict", newdata, type, *more, **options)
    return predicted


@overload
def summary(fit: Summarised[Summary_co], *more: Any, **options: Any) -> Summary_co: ...
@overload
def summary(fit: Fitted, *more: Any, **options: Any) -> Printout: ...
@overload
def summary(fit: Data, *more: Any, **options: Any) -> pd.DataFrame: ...
@overload
def summary(fit: Values, *more: Any, **options: Any) -> "pd.Series[Any]": ...
@public
def summary(fit: Fitted | Summarised[Summary_co] | Data | Values, *more: Any, **options: Any) -> Any:
    """R's summary of a model, of a table of data, or of one column.

    Parameters
    ----------
    fit
        A fitted model, a table or a column.
    *more, **options
        `vcov=` gives a `glm` or `lm` robust errors. Others are the model's own, such as `wald_ratios=True` for a
        `multinom`.

    Returns
    -------
    Printout
        It prints as R's does. A regression's `coefficients` is the table of estimates.

    Notes
    -----
    In R: `summary(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.summary(fit).coefficients["Std. Error"].round(3).tolist()
    [4.51, 1.436]
    """
    if is_fitted(fit):
        return _call(with_covariance(fit, options.pop("vcov", None)), "summary", *more, **options)
    if isinstance(fit, Printout) and hasattr(fit, "summary"):
        return fit.summary(*more, **options)
    return describe(fit, *more, **options)


@public
def plot(fit: Fitted | Printout, *more: Any, **options: Any) -> Any:
    """Draw R's picture of a model.

    Parameters
    ----------
    fit
        A fitted model.
    *more, **options
        For a `glm` or `lm`, `which` picks from the diagnostic panels 1 to 6, and `id_n` is how many extreme
        rows to label. For `r_model`, the options go to R's `plot`. `ax` is the axes to draw on.

    Returns
    -------
    Axes, or an array of them
        One for each panel.

    Notes
    -----
    In R: `plot(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.plot(fit, which=1).get_title()
    'Residuals vs Fitted'
    """
    return _call(fit, "plot", *more, **options)


@public
def confint(
    fit: Fitted, parm: Coefficients = None, level: float = 0.95, *, vcov: Covariance = None
) -> pd.DataFrame:
    """Confidence intervals for the coefficients.

    A `glm` gets profile-likelihood intervals, an `lm` t intervals, and a `multinom` Wald intervals.

    Parameters
    ----------
    fit
        A fitted model.
    parm
        The coefficients, by name or by position from 0. By default all.
    level
        The confidence level.
    vcov
        For a `glm` or `lm`, another covariance of the coefficients: a matrix, a function such as `vcov_hc`, a
        type such as "HC3", or clusters such as "~ school". Intervals are then Wald's.

    Returns
    -------
    DataFrame
        The two bounds of each coefficient. A bound is NaN if the profile never reaches it. An estimate that
        separation makes infinite has one infinite bound and one NaN.

    Notes
    -----
    In R: `confint(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.confint(fit).round(2)
                2.5 % 97.5 %
    (Intercept)  5.21  23.63
    wt          -7.70  -1.83
    """
    return _table(with_covariance(fit, vcov), "confint", parm, level)


@public
def confint_default(fit: Fitted, parm: Coefficients = None, level: float = 0.95) -> pd.DataFrame:
    """Wald intervals: each estimate, plus or minus a normal quantile times its standard error.

    Parameters
    ----------
    fit
        A fitted model.
    parm
        The coefficients, by name or by position from 0. By default all.
    level
        The confidence level.

    Returns
    -------
    DataFrame
        The two bounds of each coefficient.

    Notes
    -----
    In R: `confint.default(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.confint_default(fit).round(2)
                2.5 % 97.5 %
    (Intercept)  3.20  20.88
    wt          -6.84  -1.21
    """
    return _table(fit, "confint_default", parm, level)


@public
def odds_ratios(
    fit: Fitted, level: float = 0.95, method: str | None = None, *, vcov: Covariance = None
) -> pd.DataFrame:
    """What one more unit of each variable multiplies the odds by.

    Parameters
    ----------
    fit
        A `glm` with the logit link, or a `multinom`.
    level
        The confidence level.
    method
        How the interval is made: "profile" or "wald". The default is that of `confint`.
    vcov
        For a `glm` or `lm`, another covariance of the coefficients: a matrix, a function such as `vcov_hc`, a
        type such as "HC3", or clusters such as "~ school". Intervals are then Wald's.

    Returns
    -------
    DataFrame
        Each odds ratio, its interval, and the percent change in the odds.

    Notes
    -----
    In R: `exp(cbind(coef(fit), confint(fit)))`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.odds_ratios(fit).loc["wt"].round(3).tolist()
    [0.018, 0.0, 0.16, -98.212]
    """
    return _table(with_covariance(fit, vcov), "odds_ratios", level, method)


@public
def anova(fit: Fitted, *others: Fitted, test: str | Literal[False] | None = None) -> pd.DataFrame:
    """Test a model's terms in turn, or test models against each other.

    Parameters
    ----------
    fit
        A fitted model.
    *others
        More models, fitted to the same rows.
    test
        "Chisq", "LRT", "Rao", "F", "Cp", or False for none. As in R, the default is chi-squared for the
        binomial and Poisson families, and F for the rest.

    Returns
    -------
    DataFrame
        The analysis of deviance or of variance. It prints as R's does.

    Notes
    -----
    In R: `anova(fit)` or `anova(small, large)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> ps.anova(fit)["Resid. Dev"].round(2).tolist()
    [43.23, 19.18]
    """
    table: pd.DataFrame = member(fit, "anova_table", "anova")(*others, test=test)
    return table


@public
def tidy(
    fit: Fitted | Printout,
    conf_int: bool = False,
    conf_level: float = 0.95,
    exponentiate: bool = False,
    *,
    vcov: Covariance = None,
) -> pd.DataFrame:
    """A model's coefficients as a plain table.

    Parameters
    ----------
    fit
        A fitted model.
    conf_int
        Whether to add the columns `conf.low` and `conf.high`.
    conf_level
        Their confidence level.
    exponentiate
        Whether to give `exp` of each estimate and its interval, as for odds ratios.
    vcov
        For a `glm` or `lm`, another covariance of the coefficients: a matrix, a function such as `vcov_hc`, a
        type such as "HC3", or clusters such as "~ school". Intervals are then Wald's.

    Returns
    -------
    DataFrame
        A row for each coefficient.

    Notes
    -----
    In R: `broom::tidy(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> list(ps.tidy(fit).columns)
    ['term', 'estimate', 'std.error', 'statistic', 'p.value']
    """
    return _table(with_covariance(fit, vcov), "tidy", conf_int, conf_level, exponentiate)


@public
def glance(fit: Fitted | Printout) -> pd.DataFrame:
    """The figures that describe a whole model, such as its AIC.

    Parameters
    ----------
    fit
        A fitted model.

    Returns
    -------
    DataFrame
        One row.

    Notes
    -----
    In R: `broom::glance(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.glance(fit)["r.squared"].round(3).tolist()
    [0.827]
    """
    return _table(fit, "glance")


@public
def augment(fit: Fitted, *more: Any, **options: Any) -> pd.DataFrame:
    """Add a model's predictions to a table.

    Parameters
    ----------
    fit
        A fitted model.
    *more, **options
        `newdata` is the table; by default the rows that the model used. For a `glm`,
        `type_predict="response"` gives probabilities.

    Returns
    -------
    DataFrame
        The table with more columns, whose names start with a dot. The training rows of a `glm` or `lm` also
        get residuals and measures of influence.

    Notes
    -----
    In R: `broom::augment(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("am ~ wt", ps.data("mtcars"), "binomial")
    >>> list(ps.augment(fit).columns)
    ['am', 'wt', '.fitted', '.resid', '.hat', '.sigma', '.cooksd', '.std.resid']
    """
    return _table(fit, "augment", *more, **options)
