"""pandas objects that show their numbers as R does. pandas itself would show 3.03e-06 as 0.000003."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pystats.base.numbers import format_numbers
from pystats.base.printout import preformatted
from pystats.printing.tables import named_numbers, number_matrix, tests_table

_MOST_SHOWN = 2_500


def from_parts(kind: Any, manager: Any, axes: Any) -> Any:
    """pandas 2.2.0 would hand its own parts to a subclass's constructor, and then warn of that."""
    made = kind._from_mgr(manager, axes=axes)
    if issubclass(kind, pd.Series):
        made._name = None
    return made


class NamedNumbers(pd.Series):
    """Prints as a named vector, as does what is computed from it."""

    @property
    def _constructor(self) -> type["NamedNumbers"]:
        return NamedNumbers

    def _constructor_from_mgr(self, mgr: Any, axes: Any) -> Any:
        return from_parts(NamedNumbers, mgr, axes)

    def __repr__(self) -> str:
        if self.dtype != np.dtype(float) or not 0 < len(self) <= _MOST_SHOWN:
            return repr(pd.Series(self))
        return named_numbers(self)


class NumberFrame(pd.DataFrame):
    """Prints as a matrix, or with other columns beside its numbers as a frame."""

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return NumberFrame

    def _constructor_from_mgr(self, mgr: Any, axes: Any) -> Any:
        return from_parts(NumberFrame, mgr, axes)

    def cells(self) -> pd.DataFrame:
        """The table with each column of fractions as text."""
        table = pd.DataFrame(self).copy()
        for place, dtype in enumerate(self.dtypes):
            if dtype == np.dtype(float) and self.size <= _MOST_SHOWN:
                table.isetitem(place, np.array(format_numbers(self.iloc[:, place]), dtype=object))
        return table

    def _is_matrix(self) -> bool:
        is_numeric = all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in self.dtypes)
        return is_numeric and not self.empty and self.index.nlevels == 1

    def __repr__(self) -> str:
        return number_matrix(self) if self._is_matrix() and self.size <= _MOST_SHOWN else repr(self.cells())

    def _repr_html_(self) -> str:
        cells: Any = self.cells()
        return str(cells._repr_html_() or preformatted(repr(self)))


class HeadedFrame(NumberFrame):
    """A table under its heading. What is derived from it has none, as the heading might no longer be true."""

    _metadata: ClassVar[list[str]] = ["heading", "_layout", "_made_with"]
    heading = ""
    _layout: Callable[[pd.DataFrame], str]
    _made_with: list[Any]

    def __repr__(self) -> str:
        is_as_made = not self.empty and list(self.dtypes.items()) == self._made_with
        return self.heading + (self._layout(self) if is_as_made else repr(self.cells()))

    def _repr_html_(self) -> str:
        return preformatted(repr(self))


def headed(
    table: pd.DataFrame, heading: str, layout: Callable[[pd.DataFrame], str] = tests_table
) -> HeadedFrame:
    result = HeadedFrame(table)
    result.heading, result._layout, result._made_with = heading, layout, list(table.dtypes.items())
    return result
