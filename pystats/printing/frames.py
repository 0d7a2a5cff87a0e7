"""A pandas frame that prints as R would, and a notebook shows under its heading."""

from collections.abc import Callable
from html import escape
from typing import Any, ClassVar

import pandas as pd

from pystats.printing.tables import tests_table


class HeadedFrame(pd.DataFrame):
    """Anything derived from it is a plain frame, as the heading might no longer be true."""

    _metadata: ClassVar[list[str]] = ["heading", "_layout"]
    heading = ""
    _layout: Callable[[pd.DataFrame], str]

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return pd.DataFrame

    def __repr__(self) -> str:
        numeric = not self.empty and all(dtype.kind in "fiu" for dtype in self.dtypes)
        return self.heading + (self._layout(self) if numeric else repr(pd.DataFrame(self)))

    def _repr_html_(self) -> str:
        table: Any = pd.DataFrame(self)
        return f"<pre>{escape(self.heading.strip())}</pre>" + str(
            table.to_html(na_rep="", float_format="{:.5g}".format)
        )


def headed(
    table: pd.DataFrame, heading: str, layout: Callable[[pd.DataFrame], str] = tests_table
) -> HeadedFrame:
    result = HeadedFrame(table)
    result.heading, result._layout = heading, layout
    return result
