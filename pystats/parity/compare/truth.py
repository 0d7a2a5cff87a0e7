"""The actual classes of the rows that a comparison predicts."""

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.formula.newdata import response_on
from pystats.formula.syntax import names_in
from pystats.formula.values import Factor, Matrix, as_labelled, numbers
from pystats.model.model import Model


def actual_classes(model: Model, newdata: pd.DataFrame | None) -> Floats | None:
    """Each row's place among the outcomes; None where the response is not a class, or not in the new data."""
    response, node = model.frame.response, model.design.terms.variables[0]
    if model.outcomes is None or isinstance(response, Matrix):
        return None
    is_labelled = isinstance(response, Factor) or model.classes not in (None, [0, 1])
    known = as_labelled(response).levels if is_labelled else None
    if newdata is not None:
        if not all(name in newdata.columns or name in model.request.options.env for name in names_in(node)):
            return None
        response = response_on(model.design, newdata, model.request.options.env)
    if isinstance(response, Matrix):
        return None
    if known is not None:
        places = np.arange(len(known), dtype=float)
        actual: Floats = as_labelled(response).with_levels(known).spread(places)
        return np.minimum(actual, len(model.outcomes) - 1)
    if isinstance(response, Factor):
        return None
    y = numbers(response)
    return y if np.isin(y[~np.isnan(y)], (0, 1)).all() else None
