"""broom's `tidy`, `glance` and `augment`."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame
from pystats.errors import ArgumentError
from pystats.formula.newdata import response_on
from pystats.formula.syntax import names_in
from pystats.formula.values import numbers
from pystats.model.verbs import confint
from pystats.models.linear.fit import Fit
from pystats.models.linear.inference.influence import cook, deletion_sigmas, leverages, standardised
from pystats.models.linear.inference.summary import LmSummary, wald_tests
from pystats.printing.frames import NumberFrame


def tidy(
    model: Fit, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    table = wald_tests(model).set_axis(["estimate", "std.error", "statistic", "p.value"], axis=1)
    if conf_int:
        table[["conf.low", "conf.high"]] = confint(model, level=conf_level).to_numpy()
    if exponentiate:
        changed = table.columns.intersection(["estimate", "conf.low", "conf.high"])
        table[changed] = np.exp(table[changed])
    return NumberFrame(table.reset_index(names="term"))


def _glance(model: Fit, first: dict[str, Any]) -> pd.DataFrame:
    likelihood = {"logLik": float(model.log_lik), "AIC": model.aic, "BIC": model.log_lik.bic}
    last = {"deviance": model.deviance, "df.residual": model.df_residual, "nobs": model.nobs}
    return pd.DataFrame([first | likelihood | last])


def glance_at_glm(model: Fit) -> pd.DataFrame:
    return _glance(model, {"null.deviance": model.null_deviance, "df.null": model.df_null})


def glance_at_lm(model: Fit) -> pd.DataFrame:
    digest = LmSummary(model)
    statistic, df, _ = [np.nan] * 3 if digest.fstatistic is None else digest.fstatistic
    row = {"r.squared": digest.r_squared, "adj.r.squared": digest.adj_r_squared, "sigma": digest.sigma}
    return _glance(model, row | {"statistic": statistic, "p.value": digest.p_value, "df": df})


@public
def augment(
    model: Fit,
    data: Any = None,
    newdata: Any = None,
    type_predict: str | None = None,
    type_residuals: str = "deviance",
    se_fit: bool = False,
    interval: str = "none",
    conf_level: float = 0.95,
) -> pd.DataFrame:
    """The rows used, with fitted values, residuals and influence; or `newdata` with its predictions.

    `data` is the training table, to keep the columns that the formula does not read.
    """
    newdata = None if newdata is None else as_frame(newdata, "newdata")
    table = _training_rows(model, data) if newdata is None else newdata
    found = model.predict(newdata, type_predict, se_fit, interval, conf_level)
    names = {"fit": ".fitted", "lwr": ".lower", "upr": ".upper", "se_fit": ".se.fit"}
    columns = found.items() if isinstance(found, pd.DataFrame) else [("fit", found)]
    added = {names[str(name)]: column.array for name, column in columns}
    response = model.design.terms.variables[0]
    if newdata is not None:
        if model.is_lm and set(names_in(response)) <= set(newdata.columns):
            actual = numbers(response_on(model.design, newdata, model.request.options.env))
            added[".resid"] = actual - added[".fitted"]
        return table.assign(**added)
    hat = leverages(model)
    measures = {
        ".resid": model.residual_values("response" if model.is_lm else type_residuals),
        ".hat": hat,
        ".sigma": deletion_sigmas(model, hat),
        ".cooksd": cook(model, hat),
        ".std.resid": standardised(model, hat, type_residuals),
    }
    added |= {name: model.by_row(values).array for name, values in measures.items()}
    return table.assign(**added)


def _training_rows(fit: Fit, data: Any) -> pd.DataFrame:
    frame = fit.frame
    table = fit.data if data is None else as_frame(data)
    if not table.index.equals(frame.data_index):
        raise ArgumentError(
            "data must be the table that the model was fitted to. For other rows, pass newdata=."
        )
    if data is None:
        table = table[[name for name in fit.design.terms.names if name in table.columns]]
    rows = frame.rows
    padded = fit.request.options.na_action == "exclude"
    return table if rows.kept is None else table.iloc[rows.in_subset if padded else rows.kept]
