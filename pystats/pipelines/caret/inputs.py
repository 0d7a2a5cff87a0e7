"""What `train` gives its models: the columns of the model matrix, perhaps centred and scaled."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.hints import listing
from pystats.errors import warn
from pystats.formula.design import Design
from pystats.formula.frame import RowOptions
from pystats.formula.newdata import encode_new
from pystats.formula.values import Numeric, Value
from pystats.model.columns import column_names
from pystats.model.learner import plain_columns

OUTCOME = ".outcome"


@dataclass(frozen=True, eq=False)
class Inputs:
    design: Design
    options: RowOptions
    pre_process: tuple[str, ...]
    centres: Any = 0.0
    scales: Any = 1.0

    @property
    def names(self) -> list[str]:
        return [name.replace("`", "") for name in column_names(self.design)]

    def learned_from(self, x: Floats) -> "Inputs":
        centres, scales = x.mean(axis=0) if "center" in self.pre_process else 0.0, 1.0
        if "scale" in self.pre_process:
            varies = np.ptp(x, axis=0) > 0
            if not varies.all():
                warn(
                    f"These variables have zero variances: {listing(np.array(self.names)[~varies].tolist())}."
                )
            return replace(self, centres=centres, scales=np.where(varies, x.std(axis=0, ddof=1), 1))
        return replace(self, centres=centres, scales=scales)

    def values(self, x: Floats) -> dict[int, Value]:
        """The columns, by their places among the variables of a model."""
        columns = np.ascontiguousarray(((x - self.centres) / self.scales if self.pre_process else x).T)
        return dict(enumerate(map(Numeric, columns), 1))

    def table(self, x: Floats, index: pd.Index | None = None) -> pd.DataFrame:
        return pd.DataFrame((x - self.centres) / self.scales, index, self.names, copy=False)

    def prepared(self, data: pd.DataFrame) -> pd.DataFrame:
        rows = encode_new(self.design, data, self.options)
        x = plain_columns(self.design, rows.matrix).to_array()
        if rows.lacks_level is not None:
            x[rows.lacks_level] = np.nan
        return self.table(x, data.index)
