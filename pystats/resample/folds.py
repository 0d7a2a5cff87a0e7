"""rsample's `vfold_cv`."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Ints
from pystats.base.inputs import Data
from pystats.errors import ArgumentError
from pystats.resample.resamples import Resamples, numbered
from pystats.resample.split import Split, frame_to_split
from pystats.resample.strata import strata_rows, stratified_title
from pystats.rng.arguments import exact_count
from pystats.rng.sampling import sample_positions
from pystats.rng.stream import locked_stream


def _deal(frame: pd.DataFrame, groups: list[Ints], v: int) -> list[Split]:
    fold = np.empty(len(frame), dtype=np.min_scalar_type(v))
    for rows in groups:
        fold[rows] = sample_positions(len(rows)) % v
    # Where every stratum has fewer than v rows, rsample makes fewer folds.
    return [Split(frame, (fold != held_out).nonzero()[0]) for held_out in range(int(fold.max()) + 1)]


@public
def vfold_cv(
    data: Data,
    v: int = 10,
    repeats: int = 1,
    strata: Hashable | None = None,
    breaks: int = 4,
    pool: float = 0.1,
) -> Resamples:
    """Deal the rows into folds for cross-validation.

    Parameters
    ----------
    data
        The table.
    v
        How many folds.
    repeats
        How many times to deal.
    strata
        A column whose classes keep their shares in every part.
    breaks
        How many quantile bins a numeric `strata` is cut into.
    pool
        A class with a smaller share of the rows than this is spread over the others.

    Returns
    -------
    Resamples
        A sequence of splits, each of which holds out one fold.

    Notes
    -----
    In R: `rsample::vfold_cv(data, v)`.

    Examples
    --------
    >>> import pystats as ps
    >>> [len(ps.assessment(split)) for split in ps.vfold_cv(ps.data("mtcars"), v=4)]
    [8, 8, 8, 8]
    """
    frame = frame_to_split(data)
    v, repeats = exact_count("v", v, least=2), exact_count("repeats", repeats, least=1)
    if v >= len(frame):
        raise ArgumentError(
            f"v={v} must be less than the number of rows, {len(frame):,}. "
            "To leave out one row at a time, use cv_glm."
        )
    with locked_stream():
        rounds = [_deal(frame, strata_rows(frame, strata, breaks, pool), v) for _ in range(repeats)]
    title = f"{v}-fold cross-validation"
    labels = {"id": [name for folds in rounds for name in numbered("Fold", len(folds))]}
    if repeats > 1:
        title += f" repeated {repeats} times"
        names = zip(numbered("Repeat", repeats), rounds, strict=True)
        labels = {"id": [name for name, folds in names for _ in folds], "id2": labels["id"]}
    splits = tuple(split for folds in rounds for split in folds)
    return Resamples(splits, pd.DataFrame(labels), stratified_title(title, strata))
