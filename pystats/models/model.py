"""What every fitted model has, whatever was fitted."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.missing import keeping_missing
from pystats.base.printout import Printout
from pystats.engines.request import Request
from pystats.errors import ArgumentError
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame
from pystats.formula.parser import parse_formula

NEEDS_ROWS = (
    "This needs the training rows in memory, and this model does not hold them. "
    "Pass newdata to predict, or fit on a pandas frame."
)


@dataclass(frozen=True, eq=False, repr=False)
class Model(Printout):
    request: Request
    design: Design
    training_frame: ModelFrame | None
    """None where the rows are not in memory."""
    engine: str
    """The engine that ran."""
    classes: list[Any] | None
    """The response's classes as the data spells them, the reference first."""

    @property
    def formula(self) -> str:
        return parse_formula(self.request.formula).text()

    @property
    def frame(self) -> ModelFrame:
        if self.training_frame is None:
            raise ArgumentError(NEEDS_ROWS)
        return self.training_frame

    @property
    def data(self) -> Any:
        """The table that the model was fitted to."""
        if self.request.data is None:
            raise ArgumentError("This model came without its data. Fit it again with update(fit, data=...).")
        return self.request.data

    def by_row(self, values: Any, **labels: Any) -> Any:
        """One value or row of values for each row used, under the data's index.

        With `na_action="exclude"` the incomplete rows are there too, as missing values.
        """
        frame = self.frame
        table = (pd.DataFrame if np.ndim(values) == 2 else pd.Series)(values, copy=True, **labels)
        if self.request.options.na_action == "exclude":
            return frame.rows.padded(table, frame.data_index)
        return table.set_axis(frame.index)

    def by_new_row(self, values: Any, index: pd.Index, **labels: Any) -> Any:
        """One value or row of values for each new row."""
        kind: Any = pd.DataFrame if np.ndim(values) == 2 else pd.Series
        return keeping_missing(kind(values, index=index, copy=False, **labels))

    def predict(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError

    def summary(self) -> Any:
        """R's `summary`."""
        import pystats  # Summaries build on models, so the method reaches them through the public name.

        return pystats.summary(self)


def as_model(fit: object) -> Model:
    """The model itself, or the one inside a parsnip fit."""
    inner = getattr(fit, "fit", None)
    model = inner if isinstance(inner, Model) else fit
    if not isinstance(model, Model):
        raise ArgumentError(f"Expected a model from glm, lm or multinom, not {type(fit).__name__}.")
    return model
