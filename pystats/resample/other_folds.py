"""rsample's `group_vfold_cv` and `validation_split`."""

from collections.abc import Hashable
from dataclasses import replace

import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import column_of
from pystats.base.inputs import Data
from pystats.errors import ArgumentError
from pystats.resample.holdout import initial_split
from pystats.resample.resamples import Resamples, numbered
from pystats.resample.split import Split, frame_to_split
from pystats.resample.strata import stratified_title
from pystats.rng.arguments import exact_count
from pystats.rng.sampling import sample_positions


@public
def group_vfold_cv(data: Data, group: Hashable, v: int | None = None) -> Resamples:
    """Deal whole groups of rows into folds, so that none is on both sides of a split.

    Parameters
    ----------
    data
        The table.
    group
        The column that names the groups.
    v
        The number of folds. By default each group is one.

    Returns
    -------
    Resamples
        A sequence of splits.

    Notes
    -----
    In R: `rsample::group_vfold_cv(data, group)`.

    Examples
    --------
    >>> import pystats as ps
    >>> [len(split.out_id) for split in ps.group_vfold_cv(ps.data("iris"), "Species")]
    [50, 50, 50]
    """
    frame = frame_to_split(data)
    codes, groups = pd.factorize(column_of(frame, group), use_na_sentinel=False)
    count = len(groups) if v is None else exact_count("v", v, least=2)
    if not 2 <= count <= len(groups):
        raise ArgumentError(f"{group} has {len(groups):,} groups, which cannot fill {max(count, 2):,} folds.")
    folds = (sample_positions(len(groups)) % count)[codes]
    splits = tuple(Split(frame, (folds != held_out).nonzero()[0]) for held_out in range(count))
    return Resamples(
        splits, pd.DataFrame({"id": numbered("Resample", count)}), f"Group {count}-fold cross-validation"
    )


@public
def validation_split(data: Data, prop: float = 0.75, strata: Hashable | None = None) -> Resamples:
    """Hold out one set of rows, to be used where folds would be.

    Parameters
    ----------
    data
        The table.
    prop
        The share to fit on.
    strata
        A column whose classes keep their shares.

    Returns
    -------
    Resamples
        A sequence of one split.

    Notes
    -----
    In R: `rsample::validation_split(data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> len(ps.validation_split(ps.data("mtcars"))[0].out_id)
    8
    """
    split = replace(initial_split(data, prop=prop, strata=strata), heading="Training/Validation")
    title = stratified_title(f"Validation Set Split ({prop:.2g}/{1 - prop:.2g})", strata)
    return Resamples((split,), pd.DataFrame({"id": ["validation"]}), title)
