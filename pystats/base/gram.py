"""The cross-products of a few long columns, which is where large fits spend their time."""

from functools import cache

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.threads import blas_kernels, even_slices

# On these processors OpenBLAS multiplies small matrices without first repacking them. By measurement, many small
# products then beat one long one, by five times for 7 columns and by a third for 70.
_QUICK_WHEN_SMALL = {"SkylakeX", "Cooperlake", "SapphireRapids"}
_PIECE, _PANEL = 256, 12
_WIDEST, _SHORTEST = 96, 4_096


@cache
def _prefers_pieces() -> bool:
    return blas_kernels() <= _QUICK_WHEN_SMALL


def gram(columns: Floats) -> Floats:
    """`columns @ columns.T`, where each row of the array is one column of a table."""
    width, rows = columns.shape
    if rows < _SHORTEST or not 1 < width <= _WIDEST or not _prefers_pieces():
        return np.dot(columns, columns.T)  # type: ignore[no-any-return]
    whole = rows - rows % _PIECE
    pieces = columns[:, :whole].reshape(width, -1, _PIECE).transpose(1, 0, 2)
    total: Floats = np.dot(columns[:, whole:], columns[:, whole:].T)
    for panel in even_slices(width, max(-(-width // _PANEL), 2)):
        # One column early, as NumPy would send a panel times itself to the routine that repacks.
        onward = slice(max(panel.start - 1, 0), None)
        total[panel, onward] += (pieces[:, panel] @ pieces[:, onward].transpose(0, 2, 1)).sum(axis=0)
    return np.where(np.tri(width, dtype=bool), total.T, total)
