"""What `fit_resamples` found, as tune's tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.printout import Printout
from pystats.errors import ArgumentError, FitError
from pystats.formula.values import Factor, numbers
from pystats.pipelines.columns import class_columns, dtype_of
from pystats.pipelines.loop import Assessment
from pystats.resample.resamples import Resamples
from pystats.resample.split import Split


@dataclass(frozen=True, eq=False, repr=False)
class ResampleResults(Printout):
    outcome_name: str
    resamples: Resamples
    candidates: list[list[Assessment]]
    """Each one's folds."""
    metrics: list[Any]
    grid: pd.DataFrame
    """Each candidate's tuned values, and its `.config`."""
    workflow: Any = None
    """After `last_fit`, the fitted workflow."""

    @property
    def parameters(self) -> list[str]:
        return list(self.grid.columns[:-1])

    @property
    def first_metric(self) -> str:
        """R's default for choosing."""
        names = [each.name for each in self.metrics]
        return str("roc_auc" if names == ["accuracy", "roc_auc", "brier_class"] else names[0])

    def _folds(self) -> Iterator[tuple[dict[Any, Any], Split, dict[Any, Any], Assessment]]:
        """Each fold's labels and split, with each candidate's values and result."""
        grid = self.grid.to_dict("records")
        for place, (ids, split) in enumerate(
            zip(self.resamples.labels.to_dict("records"), self.resamples, strict=True)
        ):
            yield from (
                (ids, split, values, folds[place])
                for values, folds in zip(grid, self.candidates, strict=True)
            )

    def _check_some_succeeded(self) -> None:
        if not any(fold.scores for *_, fold in self._folds()):
            raise FitError(f"All models failed. The first error was: {self.candidates[0][0].notes[-1][1]}")

    def collect_metrics(self, summarize: bool = True) -> pd.DataFrame:
        """Each metric's mean and standard error over the `n` folds that gave it; or else each fold's value."""
        self._check_some_succeeded()
        if not summarize or self.workflow is not None:
            names = [".metric", ".estimator", ".estimate"]
            records = [
                ids | values | dict(zip(names, score, strict=True))
                for ids, _, values, fold in self._folds()
                for score in fold.scores
            ]
            return pd.DataFrame(records)[
                [*(() if self.workflow else self.resamples.labels), *self.parameters, *names, ".config"]
            ]
        rows = []
        for (*tuned, config), folds in zip(self.grid.itertuples(index=False), self.candidates, strict=True):
            for each in sorted(
                zip(*filter(None, (fold.scores for fold in folds)), strict=True), key=lambda each: each[0][0]
            ):
                found = np.array([value for _, _, value in each if not np.isnan(value)])
                error = found.std(ddof=1) / np.sqrt(len(found)) if len(found) > 1 else np.nan
                rows.append(
                    (*tuned, *each[0][:2], found.mean() if len(found) else np.nan, len(found), error, config)
                )
        return pd.DataFrame(
            rows, columns=[*self.parameters, ".metric", ".estimator", "mean", "n", "std_err", ".config"]
        )

    def collect_notes(self) -> pd.DataFrame:
        """The warnings and errors of each fold."""
        notes = dict.fromkeys(
            (*ids.values(), *note) for ids, _, _, fold in self._folds() for note in fold.notes
        )
        return pd.DataFrame(list(notes), columns=[*self.resamples.labels, "type", "note"])

    def collect_predictions(self) -> pd.DataFrame:
        """Each fold's predictions of the rows it held out, under their labels. `.row` is the 0-based position."""
        self._check_some_succeeded()
        tables = []
        for ids, split, values, fold in self._folds():
            if fold.predicted is None:
                continue
            index, (truth, means, codes) = split.data.index[split.out_id], fold.predicted
            if isinstance(truth, Factor) and codes is not None:
                table = class_columns(means, codes, dtype_of(truth), index)
                actual: Any = pd.Categorical.from_codes(truth.codes, dtype=dtype_of(truth))
            else:
                table, actual = pd.DataFrame({".pred": means}, index=index), numbers(truth)
            more = {**ids, self.outcome_name: actual, ".row": split.out_id, **values}
            tables.append(pd.concat([table, pd.DataFrame(more, index=index)], axis=1))
        return pd.concat(tables)

    def figures(self) -> dict[str, float]:
        """What `check` compares: each metric's mean over the folds and the candidates."""
        return {
            str(name): float(mean)
            for name, mean in self.collect_metrics(False).groupby(".metric")[".estimate"].mean().items()
        }

    def __str__(self) -> str:
        lines = [f"# {'Tuning' if self.parameters else 'Resampling'} results", f"# {self.resamples.title}"]
        if any(fold.scores for *_, fold in self._folds()):
            lines.append(self.collect_metrics().drop(columns=".config").to_string(index=False))
        counts = self.collect_notes().value_counts(["type", "note"], sort=False)
        if len(counts):
            lines += ["", "There were issues with some computations:", ""]
            lines += [
                f"  - {kind.title()}(s) x{n}: {note}" for kind, note, n in counts.reset_index().to_numpy()
            ]
            lines += ["", "Run collect_notes() to see which folds."]
        return "\n".join(lines)


def checked_results(x: object) -> ResampleResults:
    if not isinstance(x, ResampleResults):
        raise ArgumentError(
            f"Expected the result of fit_resamples, tune_grid or last_fit, not {type(x).__name__}."
        )
    return x


@public
def collect_metrics(x: ResampleResults, summarize: bool = True) -> pd.DataFrame:
    """The scores from `fit_resamples`.

    Parameters
    ----------
    x
        The results.
    summarize
        Whether to average over the folds.

    Returns
    -------
    DataFrame
        Each metric's `mean` and `std_err`, or its value in each fold.

    Notes
    -----
    In R: `tune::collect_metrics(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> folds = ps.vfold_cv(ps.data("mtcars"), v=4)
    >>> results = ps.fit_resamples(ps.linear_reg(), "mpg ~ wt", folds)
    >>> ps.collect_metrics(results)[[".metric", "mean", "n"]].round(3)
      .metric   mean  n
    0    rmse  3.057  4
    1     rsq  0.821  4
    """
    return checked_results(x).collect_metrics(summarize)


@public
def collect_notes(x: ResampleResults) -> pd.DataFrame:
    """The warnings and errors that the folds of `fit_resamples` gave.

    Parameters
    ----------
    x
        The results.

    Returns
    -------
    DataFrame
        A row for each note.

    Notes
    -----
    In R: `tune::collect_notes(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> folds = ps.vfold_cv(ps.data("mtcars"), v=4)
    >>> results = ps.fit_resamples(ps.linear_reg(), "mpg ~ wt", folds)
    >>> ps.collect_notes(results).empty
    True
    """
    return checked_results(x).collect_notes()


@public
def collect_predictions(x: ResampleResults) -> pd.DataFrame:
    """The predictions that `fit_resamples` made for the rows held out.

    Parameters
    ----------
    x
        The results.

    Returns
    -------
    DataFrame
        A row for each prediction. `.row` is the row's position in the data, from 0.

    Notes
    -----
    In R: `tune::collect_predictions(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.set_seed(1)
    >>> folds = ps.vfold_cv(ps.data("mtcars"), v=4)
    >>> results = ps.fit_resamples(ps.linear_reg(), "mpg ~ wt", folds)
    >>> len(ps.collect_predictions(results))
    32
    """
    return checked_results(x).collect_predictions()
