"""A model as the user asked for it."""

from dataclasses import dataclass
from typing import Any

from pystats.engines.problem import Control
from pystats.families import Family
from pystats.formula.frame import RowOptions
from pystats.formula.parser import parse_formula
from pystats.formula.syntax import deparse, quote_name


@dataclass(frozen=True, eq=False)
class Request:
    function: str
    """"glm", "lm" or "multinom"."""
    formula: str
    data: Any
    """A pandas or Dask frame; None for a model read from R without its data."""
    family: Family
    options: RowOptions
    control: Control
    engine: str = "auto"
    data_name: str = "data"

    def r_arguments(self) -> list[str]:
        """The arguments as they stand in R's `Call:`. An array shows as its argument's name."""
        arguments = [f"formula = {parse_formula(self.formula).text()}"]
        if self.function == "glm":
            arguments.append(f"family = {self.family.r_code()}")
        arguments.append(f"data = {quote_name(self.data_name)}")
        for name in ("subset", "weights") if self.function == "lm" else ("weights", "subset"):
            arguments += self._row_argument(name)
        if self.options.na_action != "omit":
            arguments.append(f"na.action = na.{self.options.na_action}")
        if self.control.start is not None:
            arguments.append(f"start = c({', '.join(f'{value:.15g}' for value in self.control.start)})")
        return arguments + self._row_argument("offset")

    def _row_argument(self, name: str) -> list[str]:
        if getattr(self.options, name) is None:
            return []
        node = self.options.expression(name, () if self.data is None else self.data.columns)
        return [f"{name} = {name if node is None else deparse(node)}"]
