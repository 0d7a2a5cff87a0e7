"""New rows that a fit with aliased columns cannot predict in just one way."""

from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.threads import join_over
from pystats.errors import warn
from pystats.formula.matrix import ModelMatrix
from pystats.formula.newdata import NewRows


def warn_if_not_estimable(null_space: Floats | None, rows: NewRows) -> None:
    """`null_space` holds the mixes of columns that were zero in every training row, where those are known."""
    if null_space is None:
        warn("Predicting from a rank-deficient fit: rows unlike the training rows may be misleading.")
        return
    basis = np.linalg.qr(null_space).Q

    def doubtful(block: ModelMatrix) -> Any:
        x = block.to_array()
        return np.linalg.norm(x @ basis, axis=1) > 1e-6 * np.linalg.norm(x, axis=1)

    found = join_over(rows.matrix.blocks(written_out=True), doubtful)
    if count := np.count_nonzero(found if rows.lacks_level is None else found & ~rows.lacks_level):
        warn(
            f"Predicting from a rank-deficient fit: {count:,} new rows do not share the dependence among the "
            "training columns, so their predictions depend on which column was dropped."
        )
