"""glmnet's printouts."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.numbers import significant
from pystats.model.columns import is_from_columns
from pystats.printing.calls import call_text
from pystats.printing.tables import tests_table


def _call(fit: Any, function: str) -> str:
    arguments = fit.request.r_arguments()
    if is_from_columns(fit.design):
        arguments = {"x": "x", "y": "y"} | {
            name: code for name, code in arguments.items() if name not in ("formula", "data")
        }
    return f"\nCall:  {call_text(function, arguments).replace(chr(10), ' ')} \n"


def describe_path(fit: Any) -> str:
    columns = {
        "Df": fit.df,
        "%Dev": np.round(100 * fit.dev_ratio, 2) + 0,
        "Lambda": significant(fit.lambda_, 4),
    }
    return f"{_call(fit, 'glmnet')}\n{tests_table(pd.DataFrame(columns, range(1, len(fit.df) + 1)))}"


def describe_validation(fit: Any) -> str:
    columns = {
        "Lambda": fit.lambda_,
        "Index": np.arange(len(fit.df)) + 1,
        "Measure": fit.cvm,
        "SE": fit.cvsd,
        "Nonzero": fit.df,
    }
    table = pd.DataFrame(columns).iloc[list(fit.validation.chosen)].set_axis(["min", "1se"])
    return f"{_call(fit, 'cv.glmnet')}\nMeasure: {fit.name} \n\n{tests_table(table, 4)}"
