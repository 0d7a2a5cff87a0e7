"""car's `vif`."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.hints import listing
from pystats.errors import ArgumentError, warn
from pystats.models.linear.fit import as_fit


@public
def vif(fit: Any) -> Any:
    """Variance inflation by term: a Series, or a frame of generalised factors if a term has several columns."""
    model = as_fit(fit, "vif")
    terms, assign = model.design.terms, model.design.assign
    if model.rank < len(assign):
        aliased = model.coefficients.index[~model.solution.estimable]
        raise ArgumentError(
            f"There are aliased coefficients in the model: {listing(aliased)}. Leave them out."
        )
    if len(terms.labels) < 2:
        raise ArgumentError("The model has fewer than 2 terms, so none can inflate another's variance.")
    if not terms.intercept:
        warn("No intercept: vifs may not be sensible.")
    root, assign = model.solution.root[assign > 0], assign[assign > 0]
    root = root / np.linalg.norm(root, axis=1)[:, None]
    correlation = root @ root.T
    inverse = np.linalg.inv(correlation)
    blocks = [np.ix_(assign == term, assign == term) for term in range(1, len(terms.labels) + 1)]
    factors = [np.linalg.det(correlation[block]) * np.linalg.det(inverse[block]) for block in blocks]
    inflation, df = pd.Series(factors, index=list(terms.labels)), np.array(model.design.widths)
    if (df == 1).all():
        return inflation
    return pd.DataFrame({"GVIF": inflation, "Df": df, "GVIF^(1/(2*Df))": inflation ** (1 / (2 * df))})
