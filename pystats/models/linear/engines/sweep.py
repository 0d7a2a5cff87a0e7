"""One pass over a block of rows: its deviance, and its share of the next least-squares problem."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.linalg.lapack import dgeqrf

from pystats.base.arrays import Floats
from pystats.base.gram import gram
from pystats.formula.matrix import ModelMatrix
from pystats.models.linear.engines.problem import Problem

Method = Literal["deviance", "cholesky", "qr"]


@dataclass(frozen=True, eq=False)
class Sweep:
    method: Method
    deviance: float
    lowest: float
    highest: float
    """The range of the fitted means."""
    valid_eta: bool
    system: Floats | None
    """For the weighted matrix with the working response as its last column: its cross-product, or its R."""

    def __add__(self, other: "Sweep") -> "Sweep":
        system = None
        if self.system is not None and other.system is not None:
            both = (self.system, other.system)
            system = triangle_of(np.vstack(both)) if self.method == "qr" else both[0] + both[1]
        # A NaN mean always shows in the deviance, so min and max need not carry it.
        lowest, highest = min(self.lowest, other.lowest), max(self.highest, other.highest)
        return Sweep(
            self.method,
            self.deviance + other.deviance,
            lowest,
            highest,
            self.valid_eta and other.valid_eta,
            system,
        )


def triangle_of(array: Floats) -> Floats:
    """The square R of a QR decomposition. The array may be overwritten."""
    rows, width = array.shape
    triangle, places = np.zeros((width, width)), np.arange(width)
    packed = dgeqrf(array, lwork=64 * width, overwrite_a=True)[0][:width]
    np.copyto(triangle[:rows], packed, where=places[:rows, None] <= places)
    return triangle


def sweep(block: Problem, beta: Floats | None, method: Method) -> Sweep:
    """At `beta` the system's solution is the step from there; with None it is the first coefficients."""
    matrix, family = block.matrix, block.family
    count = len(matrix.products)
    columns = np.empty((count + 1, matrix.rows))
    products = matrix.written if matrix.keeps_written else matrix.write_products(columns)[:count]
    eta = block.linear_predictor(beta, products)
    mu, slope = family.link_function.inverse(eta)
    system = None
    if method != "deviance":
        precision = (1.0 if block.weights is None else block.weights) / family.distribution.variance(mu)
        np.sqrt(precision, out=precision)
        root_weights = precision * slope
        response = np.multiply(block.y - mu, precision, out=columns[count])
        if beta is None:
            response += root_weights * (eta if block.offset is None else eta - block.offset)
        if method == "qr" and matrix.indicators:
            system = np.empty((0, matrix.width + 1))
            for rows in matrix.slices(written_out=True):
                weighted = np.vstack([matrix.take(rows).to_array().T * root_weights[rows], response[rows]])
                system = triangle_of(np.hstack([system.T, weighted]).T)
        else:
            np.multiply(products, root_weights, out=columns[:count])
            system = (
                triangle_of(columns.T) if method == "qr" else _cross_product(matrix, columns, root_weights)
            )
    valid_eta = family.link_function.accepts(eta)
    return Sweep(method, block.deviance(mu), float(mu.min()), float(mu.max()), valid_eta, system)


def _cross_product(matrix: ModelMatrix, weighted: Floats, root_weights: Floats) -> Floats:
    """Dummies are never written out: their cross-products are weighted counts."""
    dense = gram(weighted)
    if not matrix.indicators:
        return dense
    from scipy.sparse import csc_array

    by_row, one_a_row = np.ascontiguousarray(weighted.T), np.arange(matrix.rows + 1)
    total = np.zeros((matrix.width + 1, matrix.width + 1))
    written = np.append(matrix.positions, matrix.width)
    total[np.ix_(written, written)] = dense
    values = [group.scaled(root_weights) for group in matrix.indicators]
    for place, (group, value) in enumerate(zip(matrix.indicators, values, strict=True)):
        size, at, codes = len(group.positions) + 1, group.positions, group.codes.astype(np.intp)
        dummies = csc_array((value, codes, one_a_row), shape=(size, matrix.rows))
        sums = np.asarray(dummies @ by_row)[:-1].T
        total[np.ix_(written, at)], total[np.ix_(at, written)] = sums, sums.T
        total[at, at] = np.bincount(codes, value * value, size)[:-1]
        for other, other_value in zip(matrix.indicators[:place], values, strict=False):
            other_size = len(other.positions) + 1
            if other.codes is group.codes:
                sums = np.bincount(codes, value * other_value, size)[:-1]
                total[at, other.positions] = total[other.positions, at] = sums
                continue
            cells = np.bincount(codes * other_size + other.codes, value * other_value, size * other_size)
            sums = cells.reshape(size, other_size)[:-1, :-1]
            total[np.ix_(at, other.positions)], total[np.ix_(other.positions, at)] = sums, sums.T
    return total
