"""Whether R agrees with itself: its digits are noise where the order of the rows changes them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Ints
from pystats.base.positions import Positions, is_positions
from pystats.errors import FitError
from pystats.formula.design import Design
from pystats.model.referee import fit_in_r
from pystats.model.request import Request
from pystats.parity.compare.differences import fit_differences, group_differences, other_shape
from pystats.parity.compare.side import Side, r_side


def r_noise(request: Request, design: Design, referee: Side) -> float:
    """The largest change in R's own numbers when it fits the same rows in other orders."""
    rows = len(request.data)
    shuffler = np.random.default_rng(0)
    largest = 0.0
    for order in (np.arange(rows)[::-1], shuffler.permutation(rows), shuffler.permutation(rows)):
        try:
            again = r_side(fit_in_r(_reordered(request, order, referee.rows), design), request.kind, rows)
        except FitError:
            return np.inf
        if other_shape(again, referee):
            return np.inf
        if list(again.names) == list(referee.names):
            groups = [each.max() for each in group_differences(again, referee).values()]
            largest = max(largest, *fit_differences(again, referee).values(), *groups)
    return largest


def _reordered(request: Request, order: Ints, used: Ints) -> Request:
    def moved(values: Any) -> Any:
        by_row = np.ndim(values) == 1 and len(values) == len(order)
        return pd.Series(values).iloc[order].reset_index(drop=True) if by_row else values

    old = request.options
    env = {name: moved(value) for name, value in old.env.items()}
    subset = (
        np.sort(np.argsort(order)[old.subset]).view(Positions)
        if is_positions(old.subset)
        else moved(old.subset)
    )
    options = replace(old, weights=moved(old.weights), subset=subset, offset=moved(old.offset), env=env)
    folds = (
        request.folds
        if request.folds is None
        else request.folds[np.argsort(np.argsort(order)[used], kind="stable")]
    )
    return replace(
        request, folds=folds, data=request.data.iloc[order].reset_index(drop=True), options=options
    )
