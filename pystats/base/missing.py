"""Missing results that stay missing. With NaN, `p > 0.5` would be False, and count as a negative."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats


class _NullableFrame(pd.DataFrame):
    """NumPy sees numbers and NaN in it, as in one nullable column. In a plain frame it would see objects."""

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return _NullableFrame

    def _constructor_from_mgr(self, mgr: Any, axes: Any) -> Any:
        # pandas 2.2.0 would hand its own parts to the constructor, and then warn of that.
        return _NullableFrame._from_mgr(mgr, axes=axes)  # type: ignore[attr-defined]

    def to_numpy(self, dtype: Any = None, *args: Any, **options: Any) -> Any:
        if not args and all(kind.kind == "f" for kind in self.dtypes):
            dtype, options = dtype or float, {"na_value": np.nan, **options}
        return super().to_numpy(dtype, *args, **options)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return self.to_numpy(dtype)


def keeping_missing(values: Any) -> Any:
    """A Series or frame of floats, in pandas' nullable type if a value is missing."""
    kinds = set(values.dtypes) if values.ndim == 2 else {values.dtype}
    if kinds != {np.dtype(float)} or not np.isnan(values.to_numpy()).any():
        return values
    return values.astype("Float64") if values.ndim == 1 else _NullableFrame(values.astype("Float64"))


def floats_of(values: "pd.Series[Any] | pd.DataFrame") -> Floats:
    """The numbers, with NaN for a missing one."""
    if values.ndim == 1 and values.dtype == np.dtype(float):
        return values.to_numpy()
    return values.to_numpy(dtype=float, na_value=np.nan)
