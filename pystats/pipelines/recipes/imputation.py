"""Steps that fill in missing values."""

from dataclasses import replace
from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.values import Numeric
from pystats.pipelines.recipes.columns import Columns, Learned, Operation, each
from pystats.pipelines.recipes.nominal import coded, learn_levels
from pystats.pipelines.recipes.numeric import known_numbers
from pystats.rng.arguments import number
from pystats.rng.sampling import sample_positions


def _is_whole(columns: Columns, name: str) -> bool:
    """R rounds what it puts into a column of integers."""
    return getattr(columns.value(name), "kind", "") == "integer"


def _trimmed_mean(x: Floats, trim: float) -> Any:
    if not 0 <= number("trim", trim) < 0.5:
        raise ArgumentError(f"trim must be from 0 to under 0.5, not {trim}.")
    return np.sort(x)[cut:-cut].mean() if (cut := int(len(x) * trim)) else x.mean()


def _typical(title: str, statistic: Any, **defaults: Any) -> Operation:
    def learn(columns: Columns, name: str, **options: Any) -> float:
        typical = float(statistic(known_numbers(columns, name), *options.values()))
        return float(round(typical)) if _is_whole(columns, name) else typical

    return Operation(title, ("numeric",), each(learn), _fill, defaults)


def _fill(columns: Columns, name: str, values: Any, **_: Any) -> None:
    x = columns.numbers(name)
    filled = np.where(np.isnan(x), values, x)
    columns[name] = Numeric(
        filled, "integer" if _is_whole(columns, name) and not (filled % 1 > 0).any() else "double"
    )


def _learn_mode(columns: Columns, name: str) -> str:
    value = columns.factor(name)
    if not len(counts := np.bincount(value.codes[value.codes >= 0])):
        raise DataError(f"{name} has no values in the training rows.")
    modes = np.flatnonzero(counts == counts.max())
    return value.levels[int(modes[sample_positions(len(modes), 1)[0]])]


def _fill_mode(columns: Columns, name: str, mode: str) -> None:
    value = columns.factor(name)
    value = value if mode in value.levels else value.with_levels([*value.levels, mode])
    columns[name] = replace(value, codes=np.where(value.codes < 0, value.levels.index(mode), value.codes))


def _regressors(columns: Columns, codings: Learned, rows: int) -> Floats:
    parts = (
        coded(columns, name, levels).values() if levels else [columns.numbers(name)]
        for name, levels in codings.items()
    )
    return np.column_stack([np.ones(rows), *(column for part in parts for column in part)])


def _learn_line(columns: Columns, name: str, impute_with: list[str]) -> Learned:
    codings = {
        other: learn_levels(columns, other) if columns.kind(other) == "nominal" else None
        for other in impute_with
        if other != name
    }
    x, y = _regressors(columns, codings, len(columns[name])), columns.numbers(name)
    if not (complete := np.isfinite(x.sum(axis=1) + y)).any() or not codings:
        raise DataError(
            f"To impute {name}, some training row must have it and each of the other columns in impute_with."
        )
    scales = np.abs(x[complete]).max(axis=0).clip(1e-300)
    slopes = np.linalg.lstsq(x[complete] / scales, y[complete], rcond=None)[0] / scales
    return {"codings": codings, "coefficients": slopes.tolist()}


def _fill_from_line(columns: Columns, name: str, learned: Learned, before: Columns, **_: Any) -> None:
    guesses = _regressors(before, learned["codings"], len(columns[name])) @ learned["coefficients"]
    if np.isnan(guesses[np.isnan(columns.numbers(name))]).any():
        warn(
            f"Some rows lack both {name} and a column that it is imputed with. R then imputes no row; here "
            "the others are."
        )
    _fill(columns, name, np.round(guesses) if _is_whole(before, name) else guesses)


OPERATIONS = {
    "impute_mean": _typical("Mean imputation for", _trimmed_mean, trim=0),
    "impute_median": _typical("Median imputation for", np.median),
    "impute_mode": Operation("Mode imputation for", ("nominal",), each(_learn_mode), _fill_mode),
    "impute_linear": Operation(
        "Linear regression imputation for",
        ("numeric",),
        each(_learn_line),
        _fill_from_line,
        {"impute_with": None},
    ),
}
