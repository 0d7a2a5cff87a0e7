"""A split of a frame's rows, and the two frames that it gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Ints
from pystats.base.frames import as_frame
from pystats.base.positions import Positions
from pystats.base.printout import Printout
from pystats.base.snapshot import snapshot
from pystats.errors import ArgumentError, DataError


@dataclass(frozen=True, eq=False, repr=False)
class Split(Printout):
    """A frame and the 0-based positions of the rows to fit on, `in_id`. The others are `out_id`."""

    data: pd.DataFrame
    in_id: Ints
    heading: str = "Analysis/Assess"

    def __post_init__(self) -> None:
        object.__setattr__(self, "in_id", self.in_id.view(Positions))
        self.in_id.flags.writeable = False

    @cached_property
    def out_id(self) -> Ints:
        """The positions of the rows held out, in the frame's order."""
        held_out = np.ones(len(self.data), dtype=bool)
        held_out[self.in_id] = False
        positions = held_out.nonzero()[0].view(Positions)
        positions.flags.writeable = False
        return positions

    def __str__(self) -> str:
        return f"<{self.heading}/Total>\n<{len(self.in_id)}/{len(self.out_id)}/{len(self.data)}>"


def frame_to_split(data: Any) -> pd.DataFrame:
    """The frame as it is now."""
    frame = as_frame(data)
    if not len(frame):
        raise DataError("The data has no rows to split.")
    return snapshot(frame)


def _checked(x: object) -> Split:
    if not isinstance(x, Split):
        raise ArgumentError(
            f"Expected one split, not {type(x).__name__}. Pass the result of initial_split, "
            "or one item of vfold_cv or bootstraps, such as folds[0]."
        )
    return x


@public
def training(x: Split) -> pd.DataFrame:
    """The rows of a split that a model is fitted to. `analysis` is another name for this function.

    Parameters
    ----------
    x
        The result of `initial_split`, or one item of `vfold_cv` or `bootstraps`.

    Returns
    -------
    DataFrame
        The rows in R's order, with their own labels.

    Notes
    -----
    In R: `rsample::training(x)` or `rsample::analysis(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> len(ps.training(ps.initial_split(ps.data("mtcars"))))
    24
    """
    return _checked(x).data.take(x.in_id)


@public
def testing(x: Split) -> pd.DataFrame:
    """The rows of a split that are held out. `assessment` is another name for this function.

    Parameters
    ----------
    x
        The result of `initial_split`, or one item of `vfold_cv` or `bootstraps`.

    Returns
    -------
    DataFrame
        The rows, with their own labels.

    Notes
    -----
    In R: `rsample::testing(x)` or `rsample::assessment(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> len(ps.testing(ps.initial_split(ps.data("mtcars"))))
    8
    """
    return _checked(x).data.take(x.out_id)


# pytest would otherwise collect this function from any test module that imports it.
testing.__test__ = False  # type: ignore[attr-defined]

analysis = training
assessment = testing
