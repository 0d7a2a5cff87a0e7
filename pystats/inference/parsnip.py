"""Inference for a parsnip fit: its own `augment`, and the rest through the model inside."""

from typing import Any

import pandas as pd

from pystats.formula.newdata import response_on
from pystats.formula.syntax import names_in
from pystats.formula.values import numbers
from pystats.inference.anova import anova
from pystats.inference.broom import augment, glance, tidy
from pystats.inference.confint import confint, confint_default
from pystats.inference.odds import odds_ratios
from pystats.inference.summary import summary
from pystats.models.parsnip import ModelFit, rows_to_predict


def _reach_through(generic: Any) -> None:
    generic.register(ModelFit, lambda fit, *arguments, **named: generic(fit.fit, *arguments, **named))


for _generic in (summary, tidy, glance, confint, confint_default, odds_ratios, anova):
    _reach_through(_generic)


@augment.register
def augmented(fit: ModelFit, new_data: Any = None) -> pd.DataFrame:
    """The predictions, then the data's own columns."""
    table = rows_to_predict(new_data)
    added = fit.predict(table) if fit.outcome is None else fit.class_columns(table)
    design = fit.fit.design
    outcome = design.terms.variables[0]
    if fit.outcome is None and set(names_in(outcome)) <= set(map(str, table.columns)):
        # parsnip subtracts a prediction of log(y) from y itself.
        actual = numbers(response_on(design, table, {}))
        added[".resid"] = actual - added[".pred"]
    return pd.concat([added, table.drop(columns=added.columns, errors="ignore")], axis=1)
