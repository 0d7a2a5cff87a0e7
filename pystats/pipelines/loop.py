"""The one loop that prepares, fits and scores folds, for tune and for caret."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pystats.base.hints import listing
from pystats.base.progress import progress
from pystats.base.warning_groups import recorded_warnings
from pystats.errors import DataError, PystatsError, PystatsWarning, warn
from pystats.formula.values import Factor, is_missing, numbers
from pystats.pipelines.fold_fits import Predicted, Trial
from pystats.resample.resamples import Resamples
from pystats.stats.columns import Coded

Score = tuple[str, str, float]
"""A metric's name, estimator and value."""


@dataclass(frozen=True, eq=False)
class Assessment:
    """One candidate on one fold. Where it failed, it has only its notes."""

    notes: list[tuple[str, str]]
    """Each is "warning" or "error", and the message."""
    scores: list[Score] = field(default_factory=list)
    predicted: Predicted | None = None


def assess(
    resamples: Resamples, trials: Sequence[tuple[Trial, Sequence[int]]], metrics: Sequence[Any]
) -> list[list[Assessment]]:
    """For each candidate, its folds. A trial comes with the places of the candidates that it serves."""
    found: dict[int, list[Assessment]] = defaultdict(list)
    issues: dict[tuple[str, type[Warning]], dict[str, None]] = defaultdict(dict)
    jobs = (
        (label, split, *trial)
        for label, split in zip(resamples.ids, resamples, strict=True)
        for trial in trials
    )
    for label, split, trial, places in progress(jobs, "Resampling", len(resamples) * len(trials)):
        failure = []
        with recorded_warnings() as caught:
            try:
                results = [Assessment([], scores(each, metrics), each) for each in trial(split)]
            except PystatsError as error:
                failure, results = [("error", str(error))], [Assessment([]) for _ in places]
                issues[f"The fold failed, and has no part in the metrics: {error}", PystatsWarning][label] = (
                    None
                )
        for key in dict.fromkeys((str(w.message), w.category) for w in caught):
            results[0].notes.append(("warning", key[0]))
            issues[key][label] = None
        results[0].notes.extend(failure)
        for place, result in zip(places, results, strict=True):
            found[place].append(result)
    for (message, category), labels in issues.items():
        warn(f"In {listing(labels, 5)}: {message}", category)
    return [found[place] for place in sorted(found)]


def scores(fold: Predicted, metrics: Sequence[Any]) -> list[Score]:
    outcome, means, codes = fold
    truth: Any
    if isinstance(outcome, Factor) and codes is not None:
        truth, unpredicted = Coded(outcome.codes, list(outcome.levels), declared=True), codes < 0
        # Of two levels, yardstick's event is the first.
        event = means[:, 0] if means is not None and len(truth.levels) == 2 else means
        estimates = {"class": Coded(codes, truth.levels, declared=True), "prob": event}
    else:
        assert means is not None
        truth, estimates, unpredicted = numbers(outcome), {"numeric": means}, np.isnan(means)
    if (unpredicted | is_missing(outcome)).all():
        raise DataError("No complete row is left to assess.")
    return [(metric.name, *metric.score(truth, estimates[metric.kind])) for metric in metrics]
