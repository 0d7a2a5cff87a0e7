"""Predicting a made-up grid, when the formula computes something from whole columns.

R computes the `mean(x)` in `I(x - mean(x))` afresh on any new data. Computed on a grid, it would shift
the whole picture, so such figures are first pinned to their values on the real rows.
"""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.hints import listing
from pystats.errors import DataError
from pystats.formula.evaluate import Evaluator
from pystats.formula.syntax import Call, Constant, Name, Node, deparse, number, walk
from pystats.formula.values import Matrix, Numeric
from pystats.models.fit import Fit
from pystats.models.model import Model
from pystats.models.multinom_fit import Multinom

_SUMMARIES = ("mean", "median", "sd", "min", "max")
# These warnings would speak of rows that the user never passed.
_ABOUT_THE_GRID = "NaNs produced|Some values lie beyond the boundary knots|.* is computed afresh"


@dataclass(frozen=True, eq=False)
class GridModel:
    """A model that gives a grid point what it would give a row of `data` at that point."""

    model: Model
    data: pd.DataFrame
    pinned: list[str]
    unpinned: list[str]
    """Calls that need the real rows beside the grid, for their range or their levels."""

    def predict(self, grid: pd.DataFrame, **options: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", _ABOUT_THE_GRID)
            if not self.unpinned:
                return self.model.predict(grid, **options)
            return self._predict_beside_data(grid, options)

    def _predict_beside_data(self, grid: pd.DataFrame, options: dict[str, Any]) -> Any:
        alone = self.model.predict(self.data, **options)
        refusal = (
            f"{listing(self.unpinned)} depends on the whole column, and would mean something else on "
            "the picture's grid. Give it fixed breaks or levels, or compute it as a column and fit again."
        )
        try:
            both = self.model.predict(
                pd.concat([grid, self.data[grid.columns]], ignore_index=True), **options
            )
        except DataError as error:
            raise DataError(f"{refusal} ({error})") from None
        if not np.allclose(both.iloc[len(grid) :], alone, rtol=1e-9, atol=1e-12, equal_nan=True):
            raise DataError(refusal)
        return both.iloc[: len(grid)]


def grid_model(model: Model, data: pd.DataFrame) -> GridModel:
    design, env = model.design, model.request.options.env
    pinned: dict[str, None] = {}
    variables = list(design.terms.variables)
    left = Evaluator(data, env)
    for place, (node, variable) in enumerate(zip(variables[1:], design.variables[1:], strict=True), 1):
        if design.whole_column:
            variables[place] = _pin(node, Evaluator(data, env), pinned, repeats=bool(variable.learned))
            left.column(variables[place], variable.learned)
    relevels = [part for node in variables[1:] for part in walk(node) if _calls(part, "relevel")]
    model = replace(model, design=replace(design, terms=replace(design.terms, variables=tuple(variables))))
    if isinstance(model, Fit | Multinom):
        model = replace(model, r_model=None)  # R's own model would compute the calls afresh.
    return GridModel(
        model, data, list(pinned), list(dict.fromkeys([*left.whole_column, *map(deparse, relevels)]))
    )


def _calls(node: Node, *functions: str) -> bool:
    return isinstance(node, Call) and node.function in functions


def _pin(node: Node, evaluator: Evaluator, pinned: dict[str, None], repeats: bool = False) -> Node:
    """The tree with numbers in place of its summaries. `repeats` marks a call that remembers its training."""
    if isinstance(node, Name | Constant):
        return node
    if _calls(node, *_SUMMARIES):
        value = evaluator._value(node)
        if isinstance(value, Numeric) and len(value) == 1:
            pinned[deparse(node)] = None
            return number(float(value.values[0]))
    operands: Any = tuple(_pin(operand, evaluator, pinned) for operand in node.operands)
    if isinstance(node, Call) and node.function == "scale" and not repeats:
        scaled = evaluator.column(node)
        assert isinstance(scaled, Matrix)
        pinned[deparse(node)] = None
        x = operands[node.keywords.index("x" if "x" in node.keywords else "")]
        return Call("scale", (x, *map(number, scaled.learned.values())), ("x", *scaled.learned))
    return replace(node, operands=operands)
