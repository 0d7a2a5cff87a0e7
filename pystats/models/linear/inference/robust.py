"""sandwich's robust covariances. Rows of zero weight are left out."""

from functools import reduce
from itertools import combinations
from operator import add
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.frames import column_of
from pystats.base.hints import choice, listing
from pystats.base.inputs import Values
from pystats.base.threads import sum_over
from pystats.errors import ArgumentError, DataError
from pystats.formula.terms import terms_of
from pystats.model.model import Fitted
from pystats.models.linear.fit import Fit, as_fit
from pystats.models.linear.inference.influence import leverages
from pystats.printing.frames import NumberFrame
from pystats.stats.columns import as_column

_TYPES = ("HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5")


@public
def vcov_hc(fit: Fitted, type: str = "HC3") -> pd.DataFrame:
    """A covariance of the coefficients that does not rely on the model's variance.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.
    type
        "HC0", "HC1" (Stata's), "HC2", "HC3", "HC4", "HC4m", "HC5" or "const".

    Returns
    -------
    DataFrame
        The matrix, without aliased coefficients. Pass it as `vcov=`.

    Notes
    -----
    In R: `sandwich::vcovHC(fit, type = "HC3")`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.vcov_hc(ps.lm("mpg ~ wt", ps.data("mtcars"))).round(3)
                (Intercept)     wt
    (Intercept)       5.889 -1.742
    wt               -1.742  0.545
    """
    model, type = _with_spare_rows(fit, "vcov_hc"), choice("type", type, _TYPES)
    squares = _scores(model) ** 2
    if type == "const":
        squares = np.where(model.problem.prior_weights > 0, squares.sum() / model.df_residual, 0)
    elif type == "HC1":
        squares *= model.nobs / model.df_residual
    elif type not in ("HC", "HC0"):
        hat = leverages(model)
        if len(fixed := model.frame.index[hat == 1]):
            raise DataError(
                f"Rows {listing(fixed, 4)} have a leverage of 1, as the only row of a level has, and {type} would "
                'divide by zero. Merge rare levels, or pass type="HC1".'
            )
        squares /= (1 - hat) ** _discount(type, hat * model.nobs / model.rank)
    matrix, root = model.problem.matrix.select(model.solution.estimable), model.solution.root
    lengths = np.sqrt(squares)

    def cross(rows: slice) -> Floats:
        rotated = (root.T @ matrix.take(rows).to_array().T) * lengths[rows]
        return np.asarray(rotated @ rotated.T)

    return _sandwich(model, sum_over(matrix.slices(written_out=True), cross))


def _discount(type: str, relative: Floats) -> Any:
    """The power of 1 - h that divides a squared residual, from each leverage as a multiple of the mean."""
    if type == "HC4m":
        return np.minimum(relative, 1) + np.minimum(relative, 1.5)
    if type == "HC5":
        return np.minimum(relative, max(4, 0.7 * relative.max())) / 2
    return np.minimum(relative, 4) if type == "HC4" else int(type[-1]) - 1


@public
def vcov_cl(
    fit: Fitted,
    cluster: Values | pd.DataFrame | str | None = None,
    type: str | None = None,
    *,
    cadjust: bool = True,
) -> pd.DataFrame:
    """A covariance of the coefficients that allows the rows of a cluster to be alike.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.
    cluster
        Each row's cluster: values, a column's name, or a formula such as "~ school + year". By default each
        row is its own.
    type
        "HC0" or "HC1". The default is "HC1" for an `lm`, and "HC0" for a `glm`.
    cadjust
        Whether to multiply by G / (G - 1), for G clusters.

    Returns
    -------
    DataFrame
        The matrix, without aliased coefficients. Pass it as `vcov=`.

    Notes
    -----
    In R: `sandwich::vcovCL(fit, cluster = ~ school)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.vcov_cl(ps.lm("mpg ~ wt", ps.data("mtcars")), cluster="carb").round(3)
                (Intercept)     wt
    (Intercept)       9.834 -2.651
    wt               -2.651  0.718
    """
    model = _with_spare_rows(fit, "vcov_cl")
    type = choice("type", type or ("HC1" if model.is_lm else "HC0"), ("HC0", "HC1"))
    counted, scores = model.problem.prior_weights > 0, _scores(model)
    ways = [np.arange(len(scores))] if cluster is None else _clusters(model, cluster)
    matrix, meats = model.problem.matrix.select(model.solution.estimable), []
    # With several ways to cluster, what they share is counted once.
    for size in range(1, len(ways) + 1):
        for chosen in combinations(ways, size):
            codes = reduce(lambda first, other: pd.factorize(first * (other.max() + 1) + other)[0], chosen)
            if (count := np.count_nonzero(np.bincount(codes, counted))) < 2:
                raise DataError("cluster has only one value in the rows used, and needs two or more.")
            sums = [
                np.bincount(codes, matrix.select([column]).to_array()[:, 0] * scores)
                for column in range(matrix.width)
            ]
            rotated = model.solution.root.T @ np.array(sums)
            meats.append(
                (1 if size % 2 else -1) * (count / (count - 1) if cadjust else 1) * rotated @ rotated.T
            )
    return _sandwich(
        model, reduce(add, meats) * ((model.nobs - 1) / model.df_residual if type == "HC1" else 1)
    )


def _clusters(model: Fit, cluster: Any) -> list[Ints]:
    if isinstance(cluster, str):
        names = terms_of(cluster).names if cluster.lstrip().startswith("~") else [cluster]
        columns = [column_of(model.data, name) for name in names]
    elif isinstance(cluster, pd.DataFrame):
        columns = [column for _, column in cluster.items()]
    else:
        columns = [cluster]
    if not 1 <= len(columns) <= 4:
        raise ArgumentError(f"cluster must have from 1 to 4 columns, not {len(columns)}.")
    frame = model.frame
    ways: list[Ints] = []
    for given in columns:
        column = as_column(given, "cluster")
        index = frame.index if len(column) == len(frame.index) != len(frame.data_index) else frame.data_index
        if len(column) != len(index):
            raise DataError(
                f"cluster has {len(column):,} values, but the model's data has {len(index):,} rows."
            )
        if isinstance(given, pd.Series) and not given.index.equals(index):
            raise DataError(
                "cluster has another index than the model's data, so their rows may not correspond."
            )
        if index is frame.data_index and frame.rows.kept is not None:
            column = column.take(frame.rows.kept)
        ways.append(pd.factorize(column)[0])
        if len(missing := frame.index[ways[-1] < 0]):
            raise DataError(
                f"The cluster{'' if column.name is None else f' {column.name}'} is missing in rows "
                f"{listing(missing, 4)}. Fill it in, or drop those rows and fit again."
            )
    return ways


def _with_spare_rows(fit: Fitted, function: str) -> Fit:
    model = as_fit(fit, function)
    if not model.rank or model.df_residual < 1:
        raise DataError(f"{function} needs a model with coefficients, and with more rows than coefficients.")
    return model


def _scores(model: Fit) -> Floats:
    """Times its row of the model matrix, each is that row's pull on the coefficients."""
    return model.working_weights * model.residual_values("working")


def _sandwich(model: Fit, meat: Floats) -> pd.DataFrame:
    """As in R, without the aliased coefficients. The meat is of the columns rotated by the root."""
    root, names = model.solution.root, model.coefficients.index[model.solution.estimable]
    return NumberFrame(root @ meat @ root.T, names, names)


def with_covariance(fit: Fit, vcov: Any) -> Fit:
    if isinstance(vcov, str):
        vcov = vcov_cl(fit, vcov) if "~" in vcov else vcov_hc(fit, choice("vcov", vcov, _TYPES))
    elif callable(vcov):
        vcov = vcov(fit)
    estimable = fit.solution.estimable
    names = list(fit.coefficients.index)
    known = list(fit.coefficients.index[estimable])
    if isinstance(vcov, pd.DataFrame) and not (
        list(vcov.index) == list(vcov.columns) and list(vcov.index) in (names, known)
    ):
        raise ArgumentError(
            f"vcov is for the coefficients {listing(vcov.index, 4)}, but the model has {listing(names, 4)}."
        )
    given = np.asarray(vcov)
    given = given[np.ix_(estimable, estimable)] if given.shape == (len(names), len(names)) else given
    if given.shape != (fit.rank, fit.rank) or given.dtype.kind not in "fiu" or not np.isfinite(given).all():
        raise ArgumentError(
            f"vcov must be a {fit.rank} by {fit.rank} matrix of numbers, as from vcov_hc(fit)."
        )
    if (negative := given.diagonal() < 0).any():
        raise DataError(
            f"vcov gives {listing(np.array(known)[negative].tolist())} a negative variance. There may be too "
            "few clusters."
        )
    full = np.full((len(names), len(names)), np.nan)
    full[np.ix_(estimable, estimable)] = given
    return fit.but(covariance=full, has_own_covariance=False)
