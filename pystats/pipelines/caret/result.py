"""The result of `train`, and its printout."""

import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.factors import level_label
from pystats.base.frames import as_frame
from pystats.base.hints import choice
from pystats.base.inputs import Data
from pystats.base.numbers import format_numbers
from pystats.base.printout import Printout
from pystats.errors import ArgumentError
from pystats.formula.syntax import names_in
from pystats.model.model import Model, member
from pystats.pipelines.autoplot import plot_candidates
from pystats.pipelines.caret.control import TrainControl
from pystats.pipelines.caret.inputs import Inputs
from pystats.printing import canvas
from pystats.printing.grids import printable

SMALLER_IS_BETTER = ("RMSE", "MAE")


def _cells(column: "pd.Series[Any]") -> list[str]:
    if column.dtype.kind not in "fi":
        return list(map(level_label, column))
    return [cell.replace(" NA", "NaN") for cell in format_numbers(column.to_numpy(dtype=float))]


@dataclass(frozen=True, eq=False, repr=False)
class Train(Printout):
    """From `train`. It takes rows as they were in the table."""

    label: str
    fit: Model
    inputs: Inputs
    control: TrainControl
    metric: str
    results: pd.DataFrame
    """Each candidate's mean scores, and their standard deviations over the resamples."""
    best_tune: pd.DataFrame
    resample: pd.DataFrame
    """The best candidate's scores on each resample."""
    sizes: list[int]
    method: str

    prepares_rows = True

    @property
    def final_model(self) -> Model:
        return self.fit

    @property
    def raw_columns(self) -> tuple[str, list[str]]:
        variables = self.inputs.design.terms.variables
        return names_in(variables[0])[0], names_in(*variables[1:])

    def prepared(self, data: Data | None) -> pd.DataFrame:
        return self.fit.data if data is None else self.inputs.prepared(as_frame(data, "newdata"))

    @public
    def predict(self, newdata: Data | None = None, type: str | None = None) -> Any:
        """The classes or numbers ("raw"), or the classes' probabilities ("prob")."""
        fit, rows = self.fit, self.prepared(newdata)
        wanted = choice("type", type or "raw", ("raw", "prob", "class") if fit.outcomes else ("raw",))
        if not fit.outcomes:
            return fit.by_new_row(fit.means(rows), rows.index)
        return fit.predict(rows, type="prob" if wanted == "prob" else "class")

    def augment(self, *_: Any, **__: Any) -> Any:
        raise ArgumentError("augment does not work on the result of train. Use predict.")

    @public
    def plot(self, ax: Any = None) -> Any:
        """The metric of each candidate."""
        if not self._tuned:
            raise ArgumentError(
                "There is only one candidate, so nothing to draw. For the model, use plot(fit.final_model)."
            )
        return plot_candidates(
            self.results, self._tuned, self.metric, None, self.metric, canvas.axes_for(ax, (6.4, 4.6))
        )

    @property
    def _tuned(self) -> list[str]:
        return [name for name in self.best_tune.columns if self.results[name].nunique() > 1]

    def summary(self, *more: Any, **options: Any) -> Any:
        return member(self.fit, "summary", "summary")(*more, **options)

    @property
    def _metrics(self) -> list[str]:
        return [
            name for name in self.results.columns if name not in self.best_tune and not name.endswith("SD")
        ]

    def figures(self) -> dict[str, float]:
        """What `check` compares: each metric's mean over the candidates."""
        return {name: float(self.results[name].mean()) for name in self._metrics}

    def _heading(self) -> list[str]:
        design, classes, rows = self.inputs.design, self.fit.outcomes or [], len(self.fit.data)
        count, width = len(design.terms.members), len(str(rows))
        lines = [
            f"{self.label} ",
            "",
            f"{rows} samples",
            f"{count:{width}} predictor{'s' * (count >= 10 ** (width - 1))}",
        ]
        if classes:
            lines.append(
                f"{len(classes):{width}} classes: {', '.join(repr(level_label(each)) for each in classes)} "
            )
        done = [
            f"{word} ({len(self.inputs.names)})"
            for name, word in (("center", "centered"), ("scale", "scaled"))
            if name in self.inputs.pre_process
        ]
        return [
            *lines,
            "",
            f"Pre-processing: {', '.join(done)} " if done else "No pre-processing",
            f"Resampling: {self.control.title} ",
        ]

    def __str__(self) -> str:
        lines = self._heading()
        if not self.sizes:
            return "\n".join(map(printable, lines))
        tuned = self._tuned
        sizes = [*map(str, self.sizes[:6]), *["..."] * (len(self.sizes) > 5)]
        columns = [[name, *_cells(self.results[name])] for name in tuned + self._metrics]
        table = np.array([[cell.ljust(max(map(len, column))) for cell in column] for column in columns]).T
        lines += [
            f"Summary of sample sizes: {', '.join(sizes)} ",
            f"Resampling results{' across tuning parameters' * bool(tuned)}:",
            "",
        ]
        lines += [*("  " + "  ".join(row) for row in table), ""]
        values = {name: _cells(self.best_tune[name])[0] for name in self.best_tune if name != "parameter"}
        lines += [
            f"Tuning parameter '{name}' was held constant at a value of {value}"
            for name, value in values.items()
            if name not in tuned
        ]
        if tuned:
            chosen = " and ".join(f"{name} = {value}" for name, value in values.items())
            lines.append(
                f"{self.metric} was used to select the optimal model using the "
                f"{'smallest' if self.metric in SMALLER_IS_BETTER else 'largest'} value."
            )
            lines += textwrap.wrap(
                "The final "
                f"{'values used for the model were' if len(values) > 1 else 'value used for the model was'} {chosen}.",
                79,
                subsequent_indent=" ",
            )
        return "\n".join(map(printable, lines))
