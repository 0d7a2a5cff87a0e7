"""rsample's `initial_split`."""

import math
from collections.abc import Hashable

import numpy as np

from pystats.base.arguments import public
from pystats.base.arrays import Ints
from pystats.base.inputs import Data
from pystats.errors import ArgumentError, DataError
from pystats.resample.split import Split, frame_to_split
from pystats.resample.strata import strata_rows
from pystats.rng.arguments import number
from pystats.rng.sampling import sample_positions
from pystats.rng.stream import locked_stream


def _share_of(rows: Ints, prop: float) -> Ints:
    chosen = np.zeros(len(rows), dtype=bool)
    chosen[sample_positions(len(rows), math.floor(len(rows) * prop))] = True
    return rows.compress(chosen)


@public
def initial_split(
    data: Data, prop: float = 0.75, strata: Hashable | None = None, breaks: int = 4, pool: float = 0.1
) -> Split:
    """Split a table at random into training rows and test rows.

    Parameters
    ----------
    data
        The table.
    prop
        The share of the rows for training.
    strata
        A column whose classes keep their shares in every part.
    breaks
        How many quantile bins a numeric `strata` is cut into.
    pool
        A class with a smaller share of the rows than this is spread over the others.

    Returns
    -------
    Split
        For `training` and `testing`.

    Notes
    -----
    In R: `rsample::initial_split(data, prop, strata)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(123)
    >>> split = ps.initial_split(ps.data("iris"), prop=0.8, strata="Species")
    >>> len(ps.training(split)), len(ps.testing(split))
    (120, 30)
    """
    frame = frame_to_split(data)
    if not 0 < number("prop", prop) < 1:
        raise ArgumentError(f"prop must be greater than 0 and less than 1, such as 0.8, not {prop}.")
    chosen: Ints
    with locked_stream():
        if strata is None:
            chosen = sample_positions(len(frame), math.floor(len(frame) * prop))
        else:
            chosen = np.concatenate(
                [_share_of(rows, prop) for rows in strata_rows(frame, strata, breaks, pool)]
            )
    if not len(chosen):
        raise DataError(f"prop={prop} of {len(frame):,} rows leaves none for training. Raise prop.")
    return Split(frame, chosen, "Training/Testing")
