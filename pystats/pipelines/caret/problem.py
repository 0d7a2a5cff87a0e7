"""The rows that `train` resamples, and the fits of its candidates to some of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.base.frames import as_frame
from pystats.base.hints import listing
from pystats.base.inputs import Data
from pystats.errors import ArgumentError, DataError, warn
from pystats.formula.frame import CompleteRows, ModelFrame
from pystats.formula.newdata import NewRows
from pystats.formula.values import Factor, Numeric, Value, as_factor, keeps_levels
from pystats.model.fitting import fit_request, quick_engine, request_for
from pystats.model.learner import plain_columns
from pystats.model.model import Model
from pystats.model.registry import kind_named
from pystats.model.request import Request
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

    def _request(self, table: pd.DataFrame, arguments: dict[str, Any]) -> Request:
        request = request_for(self.method.kind, f"{OUTCOME} ~ .", table, **self.arguments | arguments)
        return replace(request, engine=quick_engine(request), data_name="dat")

    def _table(self, inputs: Inputs, rows: Ints | slice) -> pd.DataFrame:
        return inputs.table(self.x[rows], self.index[rows]).assign(**{OUTCOME: self.y[rows]})

    def fit(self, inputs: Inputs, rows: Ints | slice = slice(None), **arguments: Any) -> Model:
        return fit_request(self._request(self._table(inputs, rows), arguments))

    def _settings(self, candidates: pd.DataFrame) -> tuple[dict[str, Any], list[float]]:
        """The arguments that the candidates have alike, and each one's value of the shared one."""
        shared, first = self.method.shared, candidates.to_dict("records")[0]
        own = {
            str(name): value
            for name, value in first.items()
            if name not in (shared, "parameter", "intercept")
        }
        return own, candidates[shared].tolist() if shared else [0]

    def last_fit(self, best: pd.DataFrame) -> tuple[Inputs, Model]:
        (own, values), method, inputs = self._settings(best), self.method, self.inputs.learned_from(self.x)
        model = self.fit(inputs, **own, **method.shared_fit(method.last_values or values))
        return inputs, method.variants(model, values, None)[0]

    @cached_property
    def _whole(self) -> pd.DataFrame:
        return self._table(self.inputs, slice(None))

    def _fold_fitter(
        self, arguments: dict[str, Any]
    ) -> Callable[[Split], tuple[Model, pd.DataFrame | NewRows]]:
        """Every fold has the same columns, so one design serves them all, unless it lacks a class or a value."""
        kind, classes = (
            kind_named(self.method.kind),
            [self.outcome] if isinstance(self.outcome, Factor) else [],
        )
        is_plain = (
            kind.referee is not None
            and self.arguments.keys().isdisjoint(("weights", "offset"))
            and bool(np.isfinite(self.x).all())
        )

        @cache
        def shared() -> tuple[Request, ModelFrame]:
            request = self._request(self._whole, arguments)
            return request, kind.frame(request)

        def fitted(split: Split) -> tuple[Model, pd.DataFrame | NewRows]:
            x, held_out = self.x.T.take(split.in_id, axis=1).T, self.x[split.out_id]
            inputs = self.inputs.learned_from(x)
            if not is_plain:
                return self.fit(inputs, split.in_id, **arguments), inputs.table(held_out)
            (request, whole), values = shared(), inputs.values(held_out)
            if whole.rows.kept is None and keeps_levels(classes, split.in_id):
                columns = (whole.response.take(split.in_id), *inputs.values(x).values())
                rows = CompleteRows(columns, None, None, split.in_id, whole.rows.omitted)
                model = fit_request(request, replace(whole, rows=rows))
            else:
                model = self.fit(inputs, split.in_id, **arguments)
            return model, NewRows(model.design.matrix(values, len(held_out)), None, None, values=values)

        return fitted

    def trial(
        self, candidates: pd.DataFrame, seeds: dict[Split, list[int]], with_probabilities: bool
    ) -> Trial:
        """The candidates differ only in the method's shared argument. They have one seed, or one each."""
        own, values = self._settings(candidates)
        fitted = self._fold_fitter(own | self.method.shared_fit(values))

        def on_fold(split: Split) -> list[Predicted]:
            set_seed(seeds[split][0])
            (fit, rows), truth, found = fitted(split), self.outcome.take(split.out_id), []
            for place, model in enumerate(self.method.variants(fit, values, rows)):
                if 0 < place < len(seeds[split]):
                    set_seed(seeds[split][place])
                found.append(
                    predicted_by_votes(model, rows, truth, with_probabilities)
                    if isinstance(truth, Factor)
                    else Predicted(truth, model.any_means(rows))
                )
            return found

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
            method.grid(lambda **arguments: problem.fit(problem.inputs, **arguments), length)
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
