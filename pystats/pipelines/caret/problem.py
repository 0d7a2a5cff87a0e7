"""The rows that `train` resamples, and the fits of its candidates to some of them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.base.frames import as_frame
from pystats.base.hints import listing
from pystats.base.inputs import Data
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.frame import ModelFrame
from pystats.formula.values import Factor, Numeric, Value, as_factor
from pystats.model.fitting import fit_request, quick_engine, request_for
from pystats.model.learner import plain_columns
from pystats.model.model import Model
from pystats.pipelines.caret.inputs import OUTCOME, Inputs
from pystats.pipelines.caret.methods import Method
from pystats.pipelines.columns import dtype_of
from pystats.pipelines.fold_fits import Predicted, Trial, predicted_by_votes
from pystats.resample.split import Split
from pystats.rng.stream import set_seed


@dataclass(frozen=True, eq=False)
class Problem:
    method: Method
    inputs: Inputs
    x: Floats
    outcome: Value
    arguments: dict[str, Any]
    index: pd.Index

    @property
    def y(self) -> Any:
        outcome = self.outcome
        return (
            pd.Categorical.from_codes(outcome.codes, dtype=dtype_of(outcome))
            if isinstance(outcome, Factor)
            else outcome.values
        )

    def fit(self, rows: Ints | slice, scales: bool = True, **arguments: Any) -> tuple[Inputs, Model]:
        inputs = self.inputs.learned_from(self.x[rows]) if scales else self.inputs
        table = inputs.table(self.x[rows], self.index[rows]).assign(**{OUTCOME: self.y[rows]})
        request = request_for(self.method.kind, f"{OUTCOME} ~ .", table, **self.arguments | arguments)
        return inputs, fit_request(replace(request, engine=quick_engine(request), data_name="dat"))

    def models(
        self, rows: Ints | slice, candidates: pd.DataFrame, is_last: bool = False
    ) -> tuple[Inputs, list[Model]]:
        """The candidates differ only in the method's shared argument."""
        method, first = self.method, candidates.to_dict("records")[0]
        own = {
            str(name): value
            for name, value in first.items()
            if name not in (method.shared, "parameter", "intercept")
        }
        values = candidates[method.shared].tolist() if method.shared else [0]
        # caret grows its last tree whole, and then prunes it.
        inputs, model = self.fit(rows, **own, **method.shared_fit([0] if is_last else values))
        return inputs, [method.variant(model, value) for value in values]

    def trial(self, candidates: pd.DataFrame, seeds: dict[Split, int], with_probabilities: bool) -> Trial:
        def on_fold(split: Split) -> list[Predicted]:
            set_seed(seeds[split])
            inputs, models = self.models(split.in_id, candidates)
            rows, truth = inputs.table(self.x[split.out_id]), self.outcome.take(split.out_id)
            if isinstance(truth, Factor):
                return [predicted_by_votes(model, rows, truth, with_probabilities) for model in models]
            return [Predicted(truth, model.means(rows)) for model in models]

        return on_fold


def pose(method: Method, frame: ModelFrame, inputs: Inputs, arguments: dict[str, Any]) -> Problem:
    outcome, label = frame.response, frame.design.terms.variable_labels[0]
    if isinstance(outcome, Factor) and method.takes_classes:
        outcome = as_factor(outcome)
        if empty := [level for level in outcome.levels if level not in outcome.seen()]:
            raise DataError(f"{label} has no rows of {listing(empty)}. Drop the unused levels.")
        if method.has_family and len(outcome.levels) != 2:
            raise DataError(
                f'{method.kind} takes two classes, and {label} has {len(outcome.levels)}. Use method="multinom".'
            )
    elif not isinstance(outcome, Numeric) or outcome.kind == "logical" or not method.takes_numbers:
        raise DataError(
            f"This method needs {label} to be "
            f"{'a factor. Convert it with ps.factor' if method.takes_classes else 'numbers'}."
        )
    elif len(np.unique(outcome.values)) == 2:
        warn(
            f"{label} has only two values, and is modelled as a number. For classification, make it a factor."
        )
    if method.has_family:
        arguments = {"family": "binomial" if isinstance(outcome, Factor) else "gaussian"} | arguments
    return Problem(
        method, inputs, plain_columns(frame.design, frame.matrix).to_array(), outcome, arguments, frame.index
    )


def candidates_for(problem: Problem, tune_grid: Data | None, length: int) -> pd.DataFrame:
    method = problem.method
    if tune_grid is None:
        return (
            method.grid(lambda **arguments: problem.fit(slice(None), False, **arguments)[1], length)
            .drop_duplicates()
            .reset_index(drop=True)
        )
    grid = as_frame(tune_grid, "tune_grid").rename(columns=lambda name: str(name).strip("._"))
    if grid.empty or (method.kind != "r_model" and set(grid.columns) != set(method.simplest_first)):
        raise ArgumentError(
            "tune_grid should have the columns "
            f"{listing(sorted(method.simplest_first)) or 'of a method that has some'}."
        )
    return grid[sorted(grid.columns)].drop_duplicates().reset_index(drop=True)
