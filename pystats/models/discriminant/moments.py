"""The classes' means and scatter, and the rotations that make each class a sphere."""

import numpy as np
from scipy.linalg import solve_triangular

from pystats.base.arrays import Floats, Ints
from pystats.base.gram import gram
from pystats.base.hints import listing
from pystats.base.threads import sum_over
from pystats.errors import DataError, warn
from pystats.formula.matrix import ModelMatrix

_ROWS_KEPT_PER_COLUMN = 4
_SAFE_CHOLESKY, _RANK_TOLERANCE = 1e-3, 1e-7


def class_means(x: ModelMatrix, codes: Ints, counts: Ints) -> Floats:
    classes, origin = np.arange(len(counts))[:, None], x.take(slice(1)).to_array()
    sums = sum_over(
        x.slices(True), lambda rows: (codes[rows] == classes) @ (x.take(rows).to_array() - origin)
    )
    return np.asarray(origin + sums / counts[:, None])


def _centred(x: ModelMatrix, codes: Ints, means: Floats, rows: slice | Ints) -> Floats:
    """A row of the result is a column of x."""
    return np.asarray(x.take(rows).to_array().T - means.T.take(codes[rows], axis=1))


def linear_scaling(
    x: ModelMatrix, codes: Ints, means: Floats, prior: Floats, tol: float, names: list[str]
) -> tuple[Floats, Floats]:
    """The discriminants' coefficients, and their ratios of spread between and within the classes."""

    products = sum_over(x.slices(True), lambda rows: gram(_centred(x, codes, means, rows)))
    classes = len(means)
    spread = np.sqrt(products.diagonal() / (x.rows - 1))
    if constant := np.array(names)[spread < tol].tolist():
        raise DataError(
            f"Within the classes, {listing(constant)} appears to be constant (it varies by less than tol, {tol:g}). "
            "Leave it out, or put it on a larger scale."
        )
    # The signs of R's singular vectors depend only on the first rows and on the cross-products of the rest.
    rows = _centred(x, codes, means, slice(_ROWS_KEPT_PER_COLUMN * x.width)).T / spread
    if len(rows) < x.rows:
        sizes, axes = np.linalg.eigh(products / np.outer(spread, spread) - rows.T @ rows)
        rows = np.vstack([rows, (axes * np.sqrt(sizes.clip(0))).T])
    _, within, axes = np.linalg.svd(rows / np.sqrt(x.rows - classes), full_matrices=False)
    if (within > tol).sum() < x.width:
        warn("Variables are collinear, so their coefficients are not unique. The predictions are.")
    sphering = (axes[within > tol] / spread).T / within[within > tol]
    apart = np.sqrt(x.rows * prior / (classes - 1))[:, None] * (means - prior @ means) @ sphering
    _, between, axes = np.linalg.svd(apart, full_matrices=False)
    if not (kept := between > tol * between[0]).any():
        raise DataError("The classes have the same means, so no line tells them apart.")
    return sphering @ axes[kept].T, between[kept]


def quadratic_scaling(
    x: ModelMatrix, codes: Ints, means: Floats, counts: Ints, classes: list[str], names: list[str]
) -> Floats:
    """For each class, the upper triangle that gives its rows unit covariance."""
    if small := np.array(classes)[counts <= x.width].tolist():
        raise DataError(
            f"qda needs more than {x.width} rows in each class, one for each column, and {listing(small)} is too "
            "small. Use fewer predictors, or lda."
        )

    def scatter(rows: slice) -> Floats:
        block = _centred(x, codes, means, rows)
        parts = (block.compress(codes[rows] == place, axis=1) for place in range(len(classes)))
        return np.array(list(map(gram, parts)))

    scalings = []
    for place, products in enumerate(sum_over(x.slices(True), scatter)):
        lengths, root = np.sqrt(products.diagonal()), _cholesky(products)
        if not (root.diagonal() > _SAFE_CHOLESKY * lengths).all():  # Cross-products square the rounding.
            root = np.asarray(
                np.linalg.qr(_centred(x, codes, means, np.flatnonzero(codes == place)).T, mode="r")
            )
        rounding = 1e-14 * np.abs(means[place]) * np.sqrt(counts[place])
        if (lost := np.abs(root.diagonal()) <= _RANK_TOLERANCE * lengths + rounding).any():
            raise DataError(
                f"Rank deficiency in the class {classes[place]!r}: there, {names[lost.argmax()]} is constant or "
                "follows from other columns. Leave it out, or use lda."
            )
        scalings.append(solve_triangular(root, np.eye(x.width)) * np.sqrt(counts[place] - 1))
    return np.array(scalings)


def _cholesky(products: Floats) -> Floats:
    try:
        return np.asarray(np.linalg.cholesky(products).T)
    except np.linalg.LinAlgError:
        return np.zeros_like(products)
