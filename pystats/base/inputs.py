"""What users may pass, as types."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Protocol, TypeAlias

import pandas as pd
from numpy.typing import ArrayLike


class ForeignFrame(Protocol):
    """A frame of polars, Arrow, Dask or any other library that narwhals reads."""

    @property
    def columns(self) -> Any: ...


Data: TypeAlias = pd.DataFrame | Mapping[str, Any] | ForeignFrame
"""A table."""
Values: TypeAlias = ArrayLike | Sequence[Any]
"""One column: a list, an array, or a Series of any library."""
FileName: TypeAlias = str | PathLike[str]
