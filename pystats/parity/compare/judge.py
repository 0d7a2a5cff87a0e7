"""From the engines' accounts to a verdict."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.hints import listing
from pystats.model.model import Model
from pystats.model.referee import referee_of
from pystats.parity.compare.differences import (
    Parting,
    classify,
    fit_differences,
    group_differences,
    other_shape,
    prediction_differences,
    structural_parting,
    unique_names,
)
from pystats.parity.compare.report import Comparison
from pystats.parity.compare.side import Side
from pystats.parity.compare.truth import actual_classes
from pystats.scoring.error_matrix import ErrorMatrix, error_matrix

_FIRST_SHOWN = 3
# A difference is put down to R's noise only if R differs from itself on this scale.
_NOISE_REACH = 100


def judge(
    sides: Sequence[Side],
    fits: Mapping[str, Model],
    tolerance: float,
    newdata: pd.DataFrame | None = None,
    cutoff: float = 0.5,
    measure_noise: Callable[[], float] | None = None,
) -> Comparison:
    """Hold each side against the last. The first of `fits` is ours, and supplies labels and actual classes."""
    *others, referee = sides
    model = next(iter(fits.values()))
    parting = next(
        filter(None, (structural_parting(side, referee, model.frame.data_index) for side in others)), None
    )
    index = model.frame.index if newdata is None else newdata.index
    sizes: dict[tuple[str, str], float] = {}
    notes: list[str] = []
    matrices: Callable[[], dict[str, ErrorMatrix]] = dict
    ties: list[Any] = []
    shown: list[int] = []
    listed: dict[tuple[str, str], int] = {}
    parting = parting or next(filter(None, (other_shape(side, referee) for side in others)), None)
    if parting is None:
        each = [fit_differences(side, referee) for side in others]
        sizes = {key: max(found[key] for found in each) for key in each[0]}
        by_group = [group_differences(side, referee) for side in others]
        for name, labels in model.key_figures().items():
            apart = np.max([found.get(name, []) for found in by_group], axis=0)
            for place in _first_and_worst(apart):
                listed[name, labels.index[place]], sizes[name, labels.index[place]] = (
                    place,
                    float(apart[place]),
                )
        if beyond := [key for key, size in sizes.items() if size > tolerance]:
            quantity, term = beyond[0]
            what = term if quantity == "Fit" else f"{quantity} of {term}"
            parting = Parting("fit", f"{what} differs by {sizes[beyond[0]]:.1e}")
        by_row = np.max([prediction_differences(side, referee) for side in others], axis=0)
        shown = _first_and_worst(by_row)
        sizes |= {("Prediction", _row_label(index, row)): float(by_row[row]) for row in shown}
        turned: Any = False
        if model.outcomes is not None:
            classes, tied, turned = _classified(sides, cutoff, tolerance)
            matrices = partial(_error_matrices, classes, model.outcomes, actual_classes(model, newdata))
            ties = index[tied].tolist()
        if parting is None and (wrong := (by_row > tolerance) | turned).any():
            parting = Parting("predictions", f"rows {listing(index[wrong], 5)} differ")
    if ties:
        notes.append(
            f"Tie: rows {listing(ties, 5)} are within tolerance of the cutoff, so either class is right."
        )

    noisy = False
    numbers_differ = parting is not None and parting.stage in ("fit", "predictions")
    why, stops_early = model.no_optimum(), referee_of(model.request.kind).stops_early
    # Two different optimisers can be held to the same answer only where there is exactly one.
    if numbers_differ and stops_early and why:
        noisy = True
        notes.append(f"{why} R's digits are noise here: its optimiser stops at another point than ours.")
    elif numbers_differ and measure_noise is not None:
        noise = measure_noise()
        # Noise of 1 or more means that no digit is left, and then differences have no scale to compare.
        if noisy := noise >= 1 or max(sizes.values(), default=np.inf) <= _NOISE_REACH * noise:
            notes.append(
                f"R's own digits are noise here: they change by {noise:.1e} when the rows are reordered."
            )
    if why and not stops_early:
        notes.append(f"{why} In R too, their digits are noise, even where the engines agree.")
    table = partial(_table, sides, sizes, {row: _row_label(index, row) for row in shown}, listed, tolerance)
    terms = {side.engine: list(side.terms) for side in sides}
    largest = float(np.nanmax([0, *sizes.values()])) if sizes else np.nan
    return Comparison(
        model.request, dict(fits), terms, largest, ties, tolerance, parting, noisy, notes, table, matrices
    )


def _first_and_worst(sizes: Floats) -> list[int]:
    """So the largest difference in the table is the largest of all."""
    return sorted({*range(min(_FIRST_SHOWN, len(sizes))), *np.argsort(sizes)[-1:].tolist()})


def _row_label(index: pd.Index, row: int) -> str:
    return f"row {index[row]}" if index.is_unique else f"row {index[row]} (position {row})"


def _classified(sides: Sequence[Side], cutoff: float, tolerance: float) -> tuple[dict[str, Floats], Any, Any]:
    """Each side's classes, the tied rows, and the other rows whose class differs."""
    classes, near = zip(*(classify(side.predictions, cutoff, tolerance) for side in sides), strict=True)
    tied = np.any(near, axis=0)
    turned = np.any([np.abs(chosen - classes[-1]) > 0 for chosen in classes], axis=0) & ~tied
    return {side.engine: chosen for side, chosen in zip(sides, classes, strict=True)}, tied, turned


def _error_matrices(
    classes: Mapping[str, Floats], labels: list[Any], actual: Floats | None
) -> dict[str, ErrorMatrix]:
    def labelled(places: Floats) -> Any:
        return pd.Categorical.from_codes(np.nan_to_num(places, nan=-1).astype(int), pd.Index(labels))

    if actual is None or any(np.isnan(actual + chosen).all() for chosen in classes.values()):
        return {}
    positive = labels[1] if len(labels) == 2 else None
    return {
        engine: error_matrix(labelled(actual), labelled(chosen), positive)
        for engine, chosen in classes.items()
    }


def _table(
    sides: Sequence[Side],
    sizes: Mapping[tuple[str, str], float],
    shown: Mapping[int, str],
    listed: Mapping[tuple[str, str], int],
    tolerance: float,
) -> pd.DataFrame:
    columns = {}
    for side in sides:
        names = unique_names(side)
        values: dict[tuple[str, str], float] = {("Fit", "Rows used"): len(side.rows)}
        values |= {("Fit", name): value for name, value in side.figures.items()}
        values |= {("Estimate", name): value for name, value in zip(names, side.coefficients, strict=True)}
        values |= {("Std. Error", name): value for name, value in zip(names, side.errors, strict=True)}
        values |= {("Prediction", label): np.max(side.predictions[row]) for row, label in shown.items()}
        values |= {key: side.groups[key[0]][place] for key, place in listed.items()}
        columns[side.engine] = values
    order = ["Estimate", "Std. Error", *(name for name, _ in listed), "Fit", "Prediction"]
    keys = sorted(
        dict.fromkeys(key for values in columns.values() for key in values), key=lambda k: order.index(k[0])
    )
    known = {("Fit", "Rows used"): 0.0, **sizes} if sizes else {}
    cells = {
        name: [values.get(key, np.nan) for key in keys]
        for name, values in {**columns, "difference": known}.items()
    }
    table = pd.DataFrame(cells, index=pd.MultiIndex.from_tuples(keys, names=["quantity", "term"]))
    return table.assign(agrees=table["difference"] <= tolerance)
