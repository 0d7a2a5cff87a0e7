"""Numbers that describe a model or its predictions, whatever the order of the rows and the coding of the terms."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import linalg

from pystats.base.arrays import Floats

_SKETCH = 200
_MOST_COUNTED = 200
_MOST_DESCRIBED = 300


def sketch(values: Floats) -> list[float]:
    """Up to 200 of the sorted values, evenly spaced, and then the mean of all."""
    ordered = np.sort(values, axis=None)
    if not len(ordered):
        return []
    places = np.linspace(0, len(ordered) - 1, min(len(ordered), _SKETCH)).round().astype(int)
    # Both halves are picked alike, so that the sketch of 1 - p mirrors that of p.
    places[len(places) // 2 :] = len(ordered) - 1 - places[: (len(places) + 1) // 2][::-1]
    return [*ordered[places].tolist(), float(ordered.mean())]


def mirrored(values: Sequence[float]) -> list[float]:
    """The sketch of the other class's probabilities."""
    return [1 - value for value in (*values[-2::-1], *values[-1:])]


def gap(ours: Sequence[float], theirs: Sequence[float], are_probabilities: bool) -> float:
    """The largest difference between two sketches. For numbers, it is a share of their standard deviation."""
    if len(ours) != len(theirs) or not len(ours):
        return 0.0 if len(ours) == len(theirs) else np.inf
    size = 1.0 if are_probabilities else max(float(np.std(ours)), 1e-4 * abs(ours[-1])) or 1.0
    return float(np.abs(np.subtract(ours, theirs)).max() / size)


def _ranks(values: Floats) -> tuple[Floats, Any]:
    """Centred ranks of length 1, and how often each value occurs."""
    size = np.abs(values).max() or 1.0
    _, places, counts = np.unique(np.round(values / size, 11), return_inverse=True, return_counts=True)
    ranks = (np.cumsum(counts) - counts / 2)[places] - len(values) / 2
    return ranks / (np.linalg.norm(ranks) or 1.0), counts


def _columns(x: Floats, y: Floats, names: Sequence[str]) -> list[dict[str, Any]]:
    responses = np.array([_ranks(column)[0] for column in y.T])
    found = []
    for name, column in zip(names[:_MOST_DESCRIBED], x.T, strict=False):
        ranks, counts = _ranks(column)
        if len(counts) > 1:
            is_discrete = len(counts) <= min(_MOST_COUNTED, len(column) / 2)
            # With few rows, the first sum alone would often be the same by chance.
            rho = float(np.linalg.norm([responses @ ranks, responses @ np.square(ranks) * np.sqrt(len(x))]))
            found.append({"name": name, "rho": rho, "counts": sorted(counts.tolist()) if is_discrete else []})
    return found


def design_measures(x: Floats, y: Floats, names: Sequence[str]) -> dict[str, Any]:
    """The fields of a `Fit` that come from its model matrix. With several classes, `y` has a column for each."""
    y = y.reshape(len(x), -1)
    basis: Any = np.zeros((len(x), 0))
    if x.shape[1]:
        lengths = np.linalg.norm(x, axis=0)
        q, r, _ = linalg.qr(x / np.where(lengths > 0, lengths, 1), mode="economic", pivoting=True)
        basis = q[:, np.abs(r.diagonal()) > 1e-9]
    centred = y - y.mean(axis=0)
    shares = y.mean(axis=0)
    return {
        "rank": basis.shape[1],
        "has_intercept": bool(np.square(basis.sum(axis=0)).sum() > len(x) * (1 - 1e-9)),
        "leverage": float(np.square(np.einsum("ij,ij->i", basis, basis)).sum()),
        "explained": float(np.square(basis.T @ centred).sum() / (np.square(centred).sum() or 1.0)),
        "mean": float(shares[0] if len(shares) == 1 else shares @ shares),
        "spread": float(centred.std()),
        "columns": _columns(x, y, names),
    }


def share_among(values: Floats, ordered: Floats) -> float:
    """The share of the values that are also in the sorted array."""
    if not len(values) or not len(ordered):
        return 0.0
    slack = 1e-11 * np.minimum(np.abs(values), np.maximum(np.abs(1 - values), 1e-4))
    return float(
        np.mean(np.searchsorted(ordered, values + slack, "right") > np.searchsorted(ordered, values - slack))
    )


def direction(values: Floats, order: Any) -> int:
    """1 if the values never fall along this order, -1 if they never rise, and otherwise 0."""
    steps = np.diff(values[order][~np.isnan(values[order])])
    slack = 1e-12 * np.nanmax(np.abs(values), initial=0)
    return 1 if (steps >= -slack).all() else -1 if (steps <= slack).all() else 0
