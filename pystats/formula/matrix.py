"""A model matrix kept as columns and factor codes, which can produce any block of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pystats.base.arrays import Bools, Floats, Ints
from pystats.base.threads import even_slices
from pystats.formula.values import Uncopied

Rows = slice | Ints | Bools

# Below this many cells the written-out columns stay in cache, so they are kept between uses.
_SMALL = 250_000
# By measurement: with smaller blocks, threads spend their time waiting for the interpreter.
_BLOCK_CELLS = 2**19


@dataclass(frozen=True, eq=False)
class Product:
    """One column: the product of some numeric columns and some factors' contrasts. With neither, it is ones."""

    vectors: tuple[Floats | Uncopied, ...] = ()
    lookups: tuple[tuple[Ints, Floats], ...] = ()
    """A factor's codes, and this column's value for each of its levels."""

    def take(self, rows: Rows) -> "Product":
        vectors = tuple([vector[rows] for vector in self.vectors])
        return Product(vectors, tuple([(codes[rows], table) for codes, table in self.lookups]))

    def write(self, out: Floats) -> None:
        parts = (
            [*self.vectors, *(table.take(codes) for codes, table in self.lookups)]
            if self.lookups
            else self.vectors
        )
        if isinstance(first := parts[0] if parts else 1.0, Uncopied):
            first.write(out)
        else:
            out[:] = first
        for part in parts[1:]:
            out *= part.write(np.empty_like(out)) if isinstance(part, Uncopied) else part


@dataclass(frozen=True, eq=False)
class Indicators:
    """Columns of which each row fills at most one, as a factor's dummies do."""

    codes: Ints
    """For each row, which of the columns it fills; their count stands for none."""
    positions: Ints
    multiplier: Floats | None = None

    def scaled(self, values: Floats) -> Floats:
        return values if self.multiplier is None else values * self.multiplier


@dataclass(frozen=True, eq=False)
class ModelMatrix:
    rows: int
    width: int
    products: tuple[Product, ...]
    positions: Ints
    """Where each product stands among the columns."""
    indicators: tuple[Indicators, ...] = ()
    is_block: bool = False
    """Whether this is a slice of a larger matrix, whose blocks together would be too large to keep."""

    def take(self, rows: Rows) -> "ModelMatrix":
        """Some rows, by slice, positions or mask. A slice copies nothing."""
        count = len(np.empty((self.rows, 0))[rows])
        products = tuple([product.take(rows) for product in self.products])
        # Groups that share their codes still do afterwards, which the cross-product relies on for speed.
        codes = {id(group.codes): group.codes[rows] for group in self.indicators}
        groups = tuple(
            Indicators(codes[id(g.codes)], g.positions, None if g.multiplier is None else g.multiplier[rows])
            for g in self.indicators
        )
        return ModelMatrix(count, self.width, products, self.positions, groups, isinstance(rows, slice))

    def select(self, columns: Sequence[int] | Ints | Bools) -> "ModelMatrix":
        """Some columns, by distinct positions or mask."""
        chosen = np.arange(self.width)[columns if len(columns) else slice(0)]
        moved = np.full(self.width, -1)
        moved[chosen] = np.arange(len(chosen))
        kept = np.flatnonzero(moved[self.positions] >= 0)
        kept = kept[np.argsort(moved[self.positions[kept]])]
        groups = []
        for group in self.indicators:
            stays = moved[group.positions] >= 0
            if stays.any():
                recode = np.append(np.where(stays, np.cumsum(stays) - 1, stays.sum()), stays.sum())
                codes = group.codes if stays.all() else recode[group.codes]
                groups.append(Indicators(codes, moved[group.positions[stays]], group.multiplier))
        products = tuple([self.products[place] for place in kept.tolist()])
        return ModelMatrix(self.rows, len(chosen), products, moved[self.positions[kept]], tuple(groups))

    def write_products(self, out: Floats) -> Floats:
        """Fill one row of `out` with each product."""
        for product, row in zip(self.products, out, strict=False):
            product.write(row)
        return out

    @property
    def keeps_written(self) -> bool:
        return not self.is_block and self.rows * len(self.products) <= _SMALL

    @cached_property
    def written(self) -> Floats:
        """The products, one to a row, kept for a small matrix."""
        return self.write_products(np.empty((len(self.products), self.rows)))

    def to_array(self) -> Floats:
        """The whole matrix, rows by columns."""
        columns = np.zeros((self.width, self.rows))
        for product, position in zip(self.products, self.positions.tolist(), strict=True):
            product.write(columns[position])
        for group in self.indicators:
            filled = np.flatnonzero(group.codes < len(group.positions))
            values = 1.0 if group.multiplier is None else group.multiplier[filled]
            columns[group.positions[group.codes[filled]], filled] = values
        return columns.T

    def times(self, coefficients: Floats, products: Floats | None = None) -> Floats:
        """The matrix times a vector. Pass `products` where they are already written out."""
        if products is None:
            fresh = np.empty((len(self.products), self.rows))
            products = self.written if self.keeps_written else self.write_products(fresh)
        if not self.indicators:
            return coefficients @ products
        total = coefficients[self.positions] @ products
        for group in self.indicators:
            total += group.scaled(np.append(coefficients[group.positions], 0.0).take(group.codes))
        return total

    @property
    def block_rows(self) -> int:
        """As many rows as stay in cache, but enough to outweigh the cost of a table of counts."""
        written = len(self.products) + 1
        cached = min(max(_BLOCK_CELLS // written, 2048), 49_152)
        return max(cached, min(self.width**2 // 2, 2**24 // written)) if self.indicators else cached

    def slices(self, written_out: bool = False) -> list[slice]:
        """Blocks of rows; with `written_out`, small enough to hold their dummies as numbers."""
        size = (
            max(_BLOCK_CELLS // self.width, 4 * self.width)
            if written_out and self.indicators
            else self.block_rows
        )
        count = max(round(self.rows / size), 1)
        # So that no thread is left with a last block while the others wait.
        return even_slices(self.rows, count if count < 3 else 4 * round(count / 4))

    def blocks(self, written_out: bool = False) -> list["ModelMatrix"]:
        slices = self.slices(written_out)
        return [self.take(rows) for rows in slices] if len(slices) > 1 else [self]
