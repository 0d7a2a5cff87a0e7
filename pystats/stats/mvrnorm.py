"""MASS's `mvrnorm`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg

from pystats.base.arguments import public
from pystats.base.inputs import Values
from pystats.errors import ArgumentError
from pystats.printing.frames import NamedNumbers, NumberFrame
from pystats.rng.arguments import numbers, whole_number
from pystats.rng.continuous import rnorm


@public
def mvrnorm(
    n: int,
    mu: Values | Mapping[str, float],
    Sigma: Values | pd.DataFrame,
    tol: float = 1e-6,
    empirical: bool = False,
) -> Any:
    """Draw from a multivariate normal distribution.

    Parameters
    ----------
    n
        How many rows.
    mu
        The means. A dict or a Series also names the columns.
    Sigma
        The covariance matrix.
    tol
        How far below zero an eigenvalue of `Sigma` may be, as a share of the largest.
    empirical
        Whether the sample's own means and covariances are to be exactly these.

    Returns
    -------
    DataFrame or Series
        A row for each draw; a Series if `n` is 1.

    Notes
    -----
    In R: `MASS::mvrnorm(n, mu, Sigma)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> ps.mvrnorm(2, {"a": 0, "b": 10}, [[2, 1], [1, 3]]).round(2)
          a     b
    0  0.21  8.47
    1 -1.41 11.28
    """
    means = pd.Series(mu) if isinstance(mu, Mapping) else mu
    centre, n = numbers("mu", means), whole_number("n", n)
    width = len(centre)
    covariance = numbers("Sigma", np.ravel(np.asarray(Sigma, dtype=object)))
    if np.shape(Sigma) != (width, width) and not width == len(covariance) == 1:
        raise ArgumentError(f"mu has {width} values, so Sigma must be a {width} by {width} matrix.")
    covariance = covariance.reshape(width, width)
    if not np.isfinite(covariance).all() or not np.allclose(covariance, covariance.T, 1e-8, 0):
        raise ArgumentError("Sigma must be symmetric, with no missing value.")
    # R's own routine, since the signs of the vectors shape the draws.
    values, vectors = (part[..., ::-1] for part in linalg.eigh(covariance, lower=True, driver="evr"))
    if (values < -tol * abs(values[0])).any():
        raise ArgumentError("Sigma is not positive definite, so no variables can have these covariances.")
    if empirical and n <= width:
        raise ArgumentError(f"With empirical=True, n must be more than the {width} variables.")
    draws = rnorm(n * width).reshape(width, n).T
    if empirical:
        draws = draws - draws.mean(axis=0)
        draws = draws @ linalg.svd(draws, full_matrices=False)[2].T
        draws /= draws.std(axis=0, ddof=1)
    rows = centre + draws @ (vectors * np.sqrt(np.maximum(values, 0))).T
    names = means.index if isinstance(means, pd.Series) else getattr(Sigma, "columns", None)
    return NamedNumbers(rows[0], names) if n == 1 else NumberFrame(rows, columns=names)
