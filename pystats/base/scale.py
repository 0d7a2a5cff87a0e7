"""R's `scale`."""

from collections.abc import Mapping
from typing import Any, cast

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.frames import as_frame
from pystats.base.hints import listing
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError, DataError, warn


def _as_table(x: Any) -> pd.DataFrame:
    if isinstance(x, pd.Series):
        return x.to_frame()
    if not isinstance(x, np.ndarray | list | tuple | range) and np.ndim(x) != 1:
        return as_frame(x, "x")
    try:
        return pd.DataFrame(np.asarray(x, dtype=float), copy=False)
    except (TypeError, ValueError):
        raise ArgumentError("x must be a vector, matrix or frame of numbers.") from None


def _given(argument: str, value: Any, columns: "pd.Index[Any]") -> list[float | bool]:
    """For each column: whether to learn the value, or the value itself."""
    if isinstance(value, bool | np.bool_):
        return [bool(value)] * len(columns)
    if isinstance(value, Mapping | pd.Series):
        if absent := [name for name in columns if name not in value]:
            raise ArgumentError(f"{argument} has no value for the columns {listing(absent)}.")
        value = [value[name] for name in columns]
    values = np.ravel(value)
    if len(values) != len(columns) or values.dtype.kind not in "iuf":
        raise ArgumentError(
            f"{argument} must be True, False or one number for each of the {len(columns)} columns."
        )
    return [float(number) for number in values]


def _standardise(values: Floats, center: float | bool, scale: float | bool) -> tuple[float, float]:
    """Change the values in place, and return what was subtracted and what they were divided by."""
    missing = np.isnan(values)
    known = ~missing if missing.any() else slice(None)
    count = len(values) - np.count_nonzero(missing)
    if center is True:
        # R sums in extended precision; a second pass does as well, and leaves a constant column at 0.
        center = values[known].sum() / np.float64(count)
        if np.isfinite(center):
            center += (values[known] - center).sum() / count
    values -= center
    if scale is True:
        scale = np.sqrt(np.square(values[known]).sum() / max(count - 1, 1))
    if scale is not False:
        values /= scale
    return float(center), float(scale)


@public
def scale(
    x: Values | Data, center: Values | Mapping[str, float] = True, scale: Values | Mapping[str, float] = True
) -> Any:
    """Subtract each column's mean, then divide by its standard deviation.

    Missing values are skipped. The standard deviation divides by n - 1, unlike NumPy's and scikit-learn's.

    Parameters
    ----------
    x
        A column or a table of numbers.
    center, scale
        False to skip that step, or a number for each column to use instead, in order or by name.

    Returns
    -------
    Series, DataFrame or ndarray
        The same shape as `x`. A Series or a frame has the numbers used in `attrs["scaled:center"]` and
        `attrs["scaled:scale"]`.

    Notes
    -----
    In R: `scale(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.scale([1, 2, 3]).tolist()
    [-1.0, 0.0, 1.0]
    """
    table = _as_table(x).infer_objects()
    kinds = table.dtypes.items()
    if other := [name for name, kind in kinds if not pd.api.types.is_numeric_dtype(kind)]:
        raise DataError(f"scale takes only numbers, unlike {listing(other)}. Pass just the numeric columns.")
    centers, scales = _given("center", center, table.columns), _given("scale", scale, table.columns)
    columns = np.array(table.to_numpy(dtype=float, na_value=np.nan).T, order="C")
    with np.errstate(divide="ignore", invalid="ignore"):
        used = [_standardise(*each) for each in zip(columns, centers, scales, strict=True)]
    if constant := [
        name for name, (_, by), asked in zip(table, used, scales, strict=True) if asked is True and not by
    ]:
        warn(f"There is no spread to scale by in {listing(constant)}, so the result there is NaN.")

    result: Any
    if isinstance(x, pd.Series):
        result = pd.Series(columns[0], index=x.index, name=x.name, copy=False)
    elif isinstance(x, np.ndarray | list | tuple | range) or np.ndim(cast(Any, x)) == 1:
        return columns.T.reshape(np.shape(cast(Any, x)))
    else:
        result = pd.DataFrame(columns.T, index=table.index, columns=table.columns, copy=False)
    for place, (key, asked) in enumerate({"scaled:center": center, "scaled:scale": scale}.items()):
        if asked is not False:
            # Plain values: pandas compares attrs with == when it joins frames, which a Series would break.
            by_column = {name: pair[place] for name, pair in zip(table, used, strict=True)}
            result.attrs[key] = by_column if result.ndim == 2 else used[0][place]
    return result
