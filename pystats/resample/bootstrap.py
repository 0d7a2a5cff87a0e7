"""rsample's `bootstraps`."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.inputs import Data
from pystats.base.progress import progress
from pystats.errors import warn
from pystats.resample.resamples import Resamples, numbered
from pystats.resample.split import Split, frame_to_split
from pystats.resample.strata import strata_rows, stratified_title
from pystats.rng.arguments import exact_count
from pystats.rng.sampling import sample_positions
from pystats.rng.stream import locked_stream

_DRAWS_AT_ONCE = 1 << 18


@public
def bootstraps(
    data: Data, times: int = 25, strata: Hashable | None = None, breaks: int = 4, pool: float = 0.1
) -> Resamples:
    """Draw samples of the rows with replacement.

    Parameters
    ----------
    data
        The table.
    times
        How many samples.
    strata
        A column whose classes keep their shares in every part.
    breaks
        How many quantile bins a numeric `strata` is cut into.
    pool
        A class with a smaller share of the rows than this is spread over the others.

    Returns
    -------
    Resamples
        A sequence of splits, each of which holds out the rows that its sample missed.

    Notes
    -----
    In R: `rsample::bootstraps(data, times)`.

    Examples
    --------
    >>> import pystats as ps
    >>> [len(ps.analysis(split)) for split in ps.bootstraps(ps.data("mtcars"), times=3)]
    [32, 32, 32]
    """
    frame = frame_to_split(data)
    times = exact_count("times", times, least=1)
    chosen = np.empty((times, len(frame)), dtype=np.int64)
    filled = 0
    with locked_stream():
        # rsample draws every sample of one stratum before it turns to the next.
        for rows in filter(len, strata_rows(frame, strata, breaks, pool)):
            batches = range(0, times, max(_DRAWS_AT_ONCE // len(rows), 1))
            for first in progress(batches, "Resampling", len(batches)):
                batch = chosen[first : first + batches.step, filled : filled + len(rows)]
                drawn = sample_positions(len(rows), batch.size, replace=True).reshape(batch.shape)
                batch[:] = drawn if strata is None else rows[np.sort(drawn)]
            filled += len(rows)
    splits = tuple(Split(frame, rows) for rows in chosen)
    # A sample that misses no row repeats none, so its positions have the same sum as the frame's.
    suspects = (chosen.sum(axis=1) == len(frame) * (len(frame) - 1) // 2).nonzero()[0]
    if any(not len(splits[place].out_id) for place in suspects):
        warn("Some assessment sets contained zero rows.")
    labels = pd.DataFrame({"id": numbered("Bootstrap", times)})
    return Resamples(splits, labels, stratified_title("Bootstrap sampling", strata))
