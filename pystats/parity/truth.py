"""The actual classes of the rows that a comparison predicts."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.formula.newdata import response_on
from pystats.formula.syntax import names_in
from pystats.formula.values import Factor, Matrix, as_labelled, numbers
from pystats.models.fit import Fit
from pystats.models.model import Model


def class_labels(model: Model) -> list[Any]:
    """The labels of the error matrix, in the order of the model's predictions."""
    classes = model.classes or [0, 1]
    return [classes[0], f"not {classes[0]}"] if isinstance(model, Fit) and len(classes) > 2 else classes


def actual_classes(model: Model, newdata: pd.DataFrame | None) -> Floats | None:
    """Each row's position among the labels; None where the response is not a class, or not in the new data."""
    if isinstance(model, Fit) and not model.family.is_binomial:
        return None
    response, node = model.frame.response, model.design.terms.variables[0]
    if isinstance(response, Matrix):
        return None
    known = (
        as_labelled(response).levels if isinstance(response, Factor) or not isinstance(model, Fit) else None
    )
    if newdata is not None:
        if not all(name in newdata.columns or name in model.request.options.env for name in names_in(node)):
            return None
        response = response_on(model.design, newdata, model.request.options.env)
    if isinstance(response, Matrix):
        return None
    if known is not None:
        places = np.arange(len(known), dtype=float)
        actual: Floats = as_labelled(response).with_levels(known).spread(places)
        return np.minimum(actual, 1) if isinstance(model, Fit) else actual
    if isinstance(response, Factor):
        return None
    y = numbers(response)
    return y if np.isin(y[~np.isnan(y)], (0, 1)).all() else None
