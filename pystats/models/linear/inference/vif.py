"""car's `vif`."""

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.hints import listing
from pystats.errors import ArgumentError, warn
from pystats.model.model import Fitted
from pystats.models.linear.fit import as_fit


@public
def vif(fit: Fitted) -> "pd.Series[float] | pd.DataFrame":
    """Variance inflation factors, which show how well the other terms explain each term.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.

    Returns
    -------
    Series or DataFrame
        A factor for each term. If a term has several columns, a table of generalised factors.

    Notes
    -----
    In R: `car::vif(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.vif(fit).round(2).to_dict()
    {'wt': 1.77, 'hp': 1.77}
    """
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
