"""How far apart two engines' accounts are, and where they first differ."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pystats.base.arrays import Bools, Floats
from pystats.base.hints import listing
from pystats.parity.compare.side import Side

# A deviance of 1e-25 is a perfect fit, and an AIC can be near zero by chance; neither has relative digits.
_FLOORS = {"Residual deviance": 1e-6, "Null deviance": 1e-6, "AIC": 1.0}


@dataclass(frozen=True)
class Parting:
    stage: str
    """"rows", "levels", "columns", "fit" or "predictions"."""
    detail: str


def relative(ours: Any, theirs: Any, floor: Any = 0.0) -> Floats:
    """The difference as a share of the referee's value or the floor. NaN equals NaN, and nothing else."""
    ours, theirs = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    with np.errstate(all="ignore"):
        share = np.abs(ours - theirs) / np.fmax(np.abs(theirs), floor)
    same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
    return np.where(same, 0.0, np.where(np.isnan(share), np.inf, share))


def fit_differences(ours: Side, theirs: Side) -> dict[tuple[str, str], float]:
    """By quantity and term. A coefficient near zero is measured against its standard error."""
    estimates = relative(ours.coefficients, theirs.coefficients, theirs.errors)
    errors = relative(ours.errors, theirs.errors)
    found = {
        ("Estimate", name): float(size) for name, size in zip(unique_names(theirs), estimates, strict=True)
    }
    found |= {
        ("Std. Error", name): float(size) for name, size in zip(unique_names(theirs), errors, strict=True)
    }
    for name, value in theirs.figures.items():
        found["Fit", name] = float(relative(ours.figures[name], value, _FLOORS.get(name, 0.0)))
    return found


def group_differences(ours: Side, theirs: Side) -> dict[str, Floats]:
    """A number near zero is measured against the average size in its group."""
    return {
        name: relative(ours.groups[name], values, np.abs(values[np.isfinite(values)]).sum() / len(values))
        for name, values in theirs.groups.items()
    }


def other_shape(ours: Side, theirs: Side) -> Parting | None:
    """As when two trees have other nodes."""
    for name in {**ours.groups, **theirs.groups}:
        one, other = (len(side.groups.get(name, ())) for side in (ours, theirs))
        if one != other:
            return Parting(
                "fit", f"{name} has {one} numbers in {ours.engine}, and {other} in {theirs.engine}"
            )
    return None


def unique_names(side: Side) -> list[str]:
    """Two coefficients can share a name, as level "1" of x and a column x1 do."""
    seen: dict[str, int] = {}
    names = []
    for name in side.names:
        seen[name] = seen.get(name, 0) + 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def prediction_differences(ours: Side, theirs: Side) -> Floats:
    """For each row. A prediction near zero is measured against the average size of them all."""
    finite = np.abs(theirs.predictions[np.isfinite(theirs.predictions)])
    sizes = relative(ours.predictions, theirs.predictions, finite.mean() if len(finite) else 0.0)
    return sizes if sizes.ndim == 1 else sizes.max(axis=1)


def structural_parting(ours: Side, theirs: Side, index: Any) -> Parting | None:
    """The first difference in what was fitted, before any number is looked at."""
    if not np.array_equal(ours.rows, theirs.rows):
        only = [
            f"only {side.engine} uses rows {listing(index[extra], 5)}"
            for side, other in ((ours, theirs), (theirs, ours))
            if len(extra := np.setdiff1d(side.rows, other.rows))
        ]
        return Parting("rows", "; ".join(only))
    for name, levels in ours.levels.items():
        if list(levels) != list(other := theirs.levels.get(name, [])):
            detail = (
                f"{listing(levels)} in {ours.engine}, but {listing(other) or 'no levels'} in {theirs.engine}"
            )
            return Parting("levels", f"{name or 'the response'} has {detail}")
    if list(ours.names) != list(theirs.names):
        pairs = zip([*ours.names, "nothing"], [*theirs.names, "nothing"], strict=False)
        one, other_name = next(pair for pair in pairs if pair[0] != pair[1])
        return Parting("columns", f"{ours.engine} has {one} where {theirs.engine} has {other_name}")
    return None


def classify(predictions: Floats, cutoff: float, tolerance: float) -> tuple[Floats, Bools]:
    """Each row's predicted class by position, and whether it is a tie that rounding could turn."""
    if predictions.ndim == 1:
        return np.where(np.isnan(predictions), np.nan, predictions > cutoff), np.abs(
            predictions - cutoff
        ) <= tolerance
    ranked = np.sort(predictions, axis=1)
    chosen = np.where(np.isnan(ranked[:, -1]), np.nan, predictions.argmax(axis=1))
    return chosen, ranked[:, -1] - ranked[:, -2] <= tolerance
