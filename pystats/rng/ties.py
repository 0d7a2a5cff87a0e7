"""Ties broken as R breaks them."""

import numpy as np

from pystats.base.arrays import Floats, Ints
from pystats.rng.stream import locked_stream


def largest_column(values: Floats, relative: float = 0.0) -> Ints:
    """Each row's largest column, or -1 for a row of NaN.

    A row is read from the left. The nth value to tie with the leader takes its place with chance 1/n, which uses
    a draw even if a larger value follows. Values tie if they are within `relative` of the row's largest.
    """
    columns = np.ascontiguousarray(values.T)
    slack, leading = relative * np.abs(columns).max(axis=0), columns[0]
    winners, tied = np.zeros(len(leading), dtype=np.intp), np.zeros(columns.shape, dtype=bool)
    for place, column in enumerate(columns[1:], 1):
        leads = column > leading + slack
        tied[place] = ~leads & (column >= leading - slack)
        leading, winners = np.where(leads, column, leading), np.where(leads, place, winners)
    rows = np.flatnonzero(tied.any(axis=0))
    tied, draws = tied[:, rows], np.ones((len(rows), len(columns)))
    with locked_stream() as stream:
        draws[tied.T] = stream.uniforms(int(tied.sum()))
    tied &= np.arange(len(columns))[:, None] > winners[rows]
    takes = tied & ((1 + tied.cumsum(axis=0)) * draws.T < 1)
    winners[rows] = np.maximum(winners[rows], (takes * np.arange(len(columns))[:, None]).max(axis=0))
    return np.where(np.isnan(columns[0]), -1, winners)
