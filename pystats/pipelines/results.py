"""What `fit_resamples` found, as tune's tables."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.printout import Printout
from pystats.errors import ArgumentError, FitError
from pystats.formula.values import Factor, numbers
from pystats.pipelines.columns import class_columns, dtype_of
from pystats.pipelines.fold_fits import Predicted
from pystats.resample.resamples import Resamples

# tune's name for the one candidate of a model that has nothing to tune.
_CONFIG = "pre0_mod0_post0"


@dataclass(frozen=True, eq=False)
class Assessment:
    """One fold. Where it failed, it has only its notes."""

    notes: list[tuple[str, str]]
    """Each is "warning" or "error", and the message."""
    scores: list[tuple[str, str, float]] = field(default_factory=list)
    """Each metric's name, estimator and value."""
    predicted: Predicted | None = None


@dataclass(frozen=True, eq=False, repr=False)
class ResampleResults(Printout):
    outcome_name: str
    resamples: Resamples
    folds: tuple[Assessment, ...]

    def _by_fold(self, records: list[list[Any]], columns: list[str]) -> pd.DataFrame:
        labels = self.resamples.labels
        rows = [(*ids, *row) for ids, fold in zip(labels.to_numpy(), records, strict=True) for row in fold]
        return pd.DataFrame(rows, columns=[*labels.columns, *columns])

    def _check_some_succeeded(self) -> None:
        if not any(fold.scores for fold in self.folds):
            raise FitError(f"All models failed. The first error was: {self.folds[0].notes[-1][1]}")

    def collect_metrics(self, summarize: bool = True) -> pd.DataFrame:
        """Each metric's mean and standard error over the `n` folds that gave it; or else each fold's value."""
        self._check_some_succeeded()
        scores = [fold.scores for fold in self.folds]
        if not summarize:
            return self._by_fold(scores, [".metric", ".estimator", ".estimate"]).assign(
                **{".config": _CONFIG}
            )
        rows = []
        for each in sorted(zip(*filter(None, scores), strict=True), key=lambda each: each[0][0]):
            values = np.array([value for _, _, value in each if not np.isnan(value)])
            error = values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else np.nan
            rows.append((*each[0][:2], values.mean() if len(values) else np.nan, len(values), error, _CONFIG))
        return pd.DataFrame(rows, columns=[".metric", ".estimator", "mean", "n", "std_err", ".config"])

    def collect_notes(self) -> pd.DataFrame:
        """The warnings and errors of each fold."""
        return self._by_fold([fold.notes for fold in self.folds], ["type", "note"])

    def collect_predictions(self) -> pd.DataFrame:
        """Each fold's predictions of the rows it held out, under their labels. `.row` is the 0-based position."""
        self._check_some_succeeded()
        tables = []
        labels = self.resamples.labels.to_dict("records")
        for split, ids, fold in zip(self.resamples, labels, self.folds, strict=True):
            if fold.predicted is None:
                continue
            index, (truth, means, codes) = split.data.index[split.out_id], fold.predicted
            if isinstance(truth, Factor) and codes is not None:
                table = class_columns(means, codes, dtype_of(truth), index)
                actual: Any = pd.Categorical.from_codes(truth.codes, dtype=dtype_of(truth))
            else:
                table, actual = pd.DataFrame({".pred": means}, index=index), numbers(truth)
            more = {**ids, self.outcome_name: actual, ".row": split.out_id, ".config": _CONFIG}
            tables.append(pd.concat([table, pd.DataFrame(more, index=index)], axis=1))
        return pd.concat(tables)

    def __str__(self) -> str:
        lines = ["# Resampling results", f"# {self.resamples.title}"]
        if any(fold.scores for fold in self.folds):
            lines.append(self.collect_metrics().drop(columns=".config").to_string(index=False))
        counts = self.collect_notes().value_counts(["type", "note"], sort=False)
        if len(counts):
            lines += ["", "There were issues with some computations:", ""]
            lines += [
                f"  - {kind.title()}(s) x{n}: {note}" for kind, note, n in counts.reset_index().to_numpy()
            ]
            lines += ["", "Run collect_notes() to see which folds."]
        return "\n".join(lines)


def _results(x: object) -> ResampleResults:
    if not isinstance(x, ResampleResults):
        raise ArgumentError(f"Expected the result of fit_resamples, not {type(x).__name__}.")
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
    return _results(x).collect_metrics(summarize)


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
    return _results(x).collect_notes()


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
    return _results(x).collect_predictions()
