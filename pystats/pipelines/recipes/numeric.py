"""Steps that rescale or rotate numbers."""

from typing import Any

import numpy as np

from pystats.base.hints import listing
from pystats.errors import DataError, warn
from pystats.formula.categorical import interval_names
from pystats.formula.values import Factor, Numeric
from pystats.pipelines.recipes.columns import Columns, Learned, Operation, each, nothing
from pystats.resample.resamples import numbered
from pystats.rng.arguments import number, numbers, whole_number


def known_numbers(columns: Columns, name: str) -> Any:
    x = columns.numbers(name)
    if not len(known := x[~np.isnan(x)]) or np.isinf(known).any():
        raise DataError(f"{name} has no values in the training rows, or infinite ones.")
    return known


def _standardiser(title: str, centres: bool, scales: bool, **defaults: Any) -> Operation:
    def learn(columns: Columns, name: str, factor: float = 1) -> list[float]:
        x = known_numbers(columns, name)
        if scales and not np.ptp(x):
            warn(f"{name} has zero variance, so it is not scaled. Consider step_zv first.")
        return [
            float(x.mean()) if centres else 0.0,
            float(x.std(ddof=1)) * factor if scales and np.ptp(x) else 1.0,
        ]

    return Operation(title, ("numeric",), each(learn), _standardise, defaults)


def _standardise(columns: Columns, name: str, learned: list[float], **_: Any) -> None:
    columns[name] = Numeric((columns.numbers(name) - learned[0]) / learned[1])


def _log(columns: Columns, name: str, _: None, base: float, offset: float, signed: bool) -> None:
    x = columns.numbers(name) + (0 if signed else number("offset", offset))
    if not signed and (x < 0).any():
        warn(f"NaNs produced: {name} has negative values, which have no log.")
    with np.errstate(all="ignore"):
        logs = np.sign(x) * np.log(np.maximum(np.abs(x), 1)) if signed else np.log(x)
    columns[name] = Numeric(logs / np.log(number("base", base)))


def _learn_breaks(columns: Columns, name: str, breaks: Any, **_: Any) -> list[float]:
    x, inner = known_numbers(columns, name), numbers("breaks", breaks)
    return list(np.unique([*inner, min(x.min(), inner.min()), max(x.max(), inner.max())]).tolist())


def _cut(columns: Columns, name: str, edges: list[float], include_outside_range: bool, **_: Any) -> None:
    x, labels = columns.numbers(name), interval_names(np.array(edges), 3, True, True)
    lost = np.isnan(x) | ((x < edges[0]) | (x > edges[-1])) & (not include_outside_range)
    if include_outside_range:
        labels[0] = f"[min,{labels[0].partition(',')[2]}"
        labels[-1] = f"{labels[-1].partition(',')[0]},max]"
    if outside := np.count_nonzero(lost & ~np.isnan(x)):
        warn(
            f"{outside:,} values of {name} are outside its range in training, and are now missing. See "
            "include_outside_range."
        )
    columns[name] = Factor(np.where(lost, -1, np.searchsorted(edges[1:-1], x)), labels)


def _learn_components(
    columns: Columns, names: list[str], num_comp: int, threshold: float | None, **_: Any
) -> Learned:
    if not names or not whole_number("num_comp", num_comp):
        return {}
    x = np.column_stack(list(map(columns.numbers, names)))
    if gaps := np.array(names)[~np.isfinite(x).all(axis=0)].tolist():
        raise DataError(f"step_pca cannot take the missing values in {listing(gaps)}. Impute them first.")
    sizes, axes = np.linalg.svd(x, full_matrices=False)[1:]
    if threshold is not None:
        num_comp = int((np.cumsum(sizes**2 / (sizes**2).sum()) < number("threshold", threshold)).sum()) + 1
    return {names[0]: {"columns": names, "rotation": axes[: int(num_comp)].tolist()}}


def _rotate(
    columns: Columns, _: str, learned: Learned, prefix: str, keep_original_cols: bool, **__: Any
) -> None:
    scores = np.array(learned["rotation"]) @ np.array(list(map(columns.numbers, learned["columns"])))
    for name in () if keep_original_cols else learned["columns"]:
        del columns[name]
    for name, values in zip(numbered(prefix, len(scores)), scores, strict=True):
        columns.add(name, Numeric(values))


OPERATIONS = {
    "normalize": _standardiser("Centering and scaling for", True, True),
    "center": _standardiser("Centering for", True, False),
    "scale": _standardiser("Scaling for", False, True, factor=1),
    "log": Operation(
        "Log transformation on", ("numeric",), nothing, _log, {"base": np.e, "offset": 0, "signed": False}
    ),
    "cut": Operation(
        "Cut numeric for",
        ("numeric",),
        each(_learn_breaks),
        _cut,
        {"breaks": None, "include_outside_range": False},
    ),
    "pca": Operation(
        "PCA extraction with",
        ("numeric",),
        _learn_components,
        _rotate,
        {"num_comp": 5, "threshold": None, "prefix": "PC", "keep_original_cols": False},
    ),
}
