"""boot's `cv.glm`."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.frames import as_frame
from pystats.base.numbers import format_numbers
from pystats.base.printout import Printout
from pystats.base.progress import progress
from pystats.errors import ArgumentError, DataError, PystatsError, warn
from pystats.formula.frame import model_frame
from pystats.models.fit import Fit, as_fit
from pystats.models.model import Model
from pystats.models.response import pose_problem
from pystats.rng import sample_positions
from pystats.validation.folds import group_warnings, means_of, recorded_warnings
from pystats.validation.leave_one_out import deletions_of
from pystats.validation.refits import Refits

Cost = Callable[[Floats, Floats], Any]


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Printout):
    K: int
    delta: Floats
    """The mean cost on the rows held out; then the same, adjusted for fitting to fewer rows."""

    def __str__(self) -> str:
        return f"$K\n[1] {self.K}\n\n$delta\n[1] {' '.join(format_numbers(self.delta))}\n"


@public
def cv_glm(data: Any, fit: Any, cost: Cost | None = None, K: float | None = None) -> CrossValidation:
    """boot's `cv.glm`: the prediction error over K random groups, by default leaving out one row at a time.

    `cost(y, predicted)` takes two arrays on the scale of the response; the default is the mean squared error.
    """
    if isinstance(data, Model):
        raise ArgumentError("As in R, the data comes first: cv_glm(data, fit).")
    if cost is not None and not callable(cost):
        raise ArgumentError(
            f"cost must be a function of y and the predictions, not {cost!r}. For K, write K=."
        )
    model = as_fit(fit, "cv_glm")
    _check_data(as_frame(data), model)
    y = _read_only(model.problem.y)
    count = _group_count(K, len(y))
    # R deals from a pack that is rounded up to whole rounds, so the groups' sizes vary by chance.
    groups = sample_positions(count * math.ceil(len(y) / count), len(y)) % count
    held_out, overall = _costs(Refits(model), groups, cost)
    shares = np.bincount(groups) / len(y)
    raw = shares @ held_out
    return CrossValidation(
        count, np.array([raw, raw + _cost(cost, y, _read_only(model.mu)) - shares @ overall])
    )


def _read_only(values: Floats) -> Floats:
    view = values.view()
    view.flags.writeable = False
    return view


def _check_data(data: Any, fit: Fit) -> None:
    """R pairs the fit's responses with the rows of `data` by position, whether or not they correspond."""
    problem, rows = fit.problem, fit.frame.rows
    if rows.kept is not None and len(data) != len(rows):
        cause = "missing values" if len(rows.omitted) else "subset"
        raise DataError(
            f"The fit left out {len(fit.frame.data_index) - len(rows):,} rows ({cause}), so R would pair "
            "responses with the wrong rows. Drop those rows from the data, and fit again."
        )
    if len(data) == len(rows):
        options = fit.request.options
        with warnings.catch_warnings(action="ignore"):  # The fit has given them.
            frame = model_frame(
                fit.design.terms, data, replace(options, weights=None, subset=None, offset=None)
            )
        if len(frame.rows) == len(rows) and frame.design.names == fit.design.names:
            means = means_of(frame.matrix, problem.offset, fit.solution.beta, fit.family)
            same_y = (pose_problem(frame, fit.family).y == problem.y) | (problem.prior_weights == 0)
            if same_y.all() and np.allclose(means, fit.mu, rtol=1e-6, atol=1e-6 * np.abs(fit.mu).max()):
                return
    raise DataError(
        f"data ({len(data):,} rows) is not the table that the model was fitted to ({len(rows):,} rows). "
        "Pass the same rows, in the same order."
    )


def _group_count(K: Any, rows: int) -> int:
    """As in R, the nearest count that gives groups of about equal size."""
    wanted = rows if K is None else K
    if not isinstance(wanted, Real) or not 1 < float(wanted) <= rows:
        raise ArgumentError(f"'K' outside allowable range: it must be from 2 to {rows:,}, not {wanted!r}.")
    even = np.rint(rows / np.arange(1, rows // 2 + 1))
    count = int(even[np.abs(even - round(wanted)).argmin()])
    if count != wanted:
        warn(f"'K' has been set to {count:f}")
    return count


def _cost(cost: Cost | None, y: Floats, predicted: Floats) -> float:
    if cost is None:
        errors = y - predicted
        return float(np.einsum("i,i->", errors, errors)) / len(y)
    value = np.asarray(cost(y, predicted))
    if value.size != 1 or value.dtype.kind not in "biuf":
        raise ArgumentError("cost must return one number, such as a mean over the rows.")
    return float(value.item())


def _costs(refits: Refits, groups: Ints, cost: Cost | None) -> tuple[Floats, Floats]:
    """For the fit without each group: its cost on that group, and on every row."""
    y, sizes = _read_only(refits.fit.problem.y), np.bincount(groups)
    held_out, overall = np.zeros((2, len(sizes)))
    waiting = sizes > 0  # Chance can leave a group empty, where R fails.
    deletions = deletions_of(refits) if len(sizes) == len(y) else None
    if deletions is not None and cost is None:
        held_out[groups], overall[groups] = deletions.squared_errors(y)
        waiting[groups] = ~deletions.exact
    with recorded_warnings() as caught:
        for group in progress(np.flatnonzero(waiting).tolist(), "Cross-validating", int(waiting.sum())):
            left_out = groups == group
            try:
                if deletions is not None and deletions.exact[row := int(left_out.argmax())]:
                    own, every = deletions.without(row)
                else:
                    own, every = refits.without(left_out)
            except PystatsError as error:
                raise type(error)(f"Without group {group + 1} of {len(sizes)}: {error}") from None
            held_out[group], overall[group] = _cost(cost, y[left_out], own), _cost(cost, y, every)
    for found in group_warnings(caught):
        warn(f"{found[0].message} (in {len(found):,} of {len(sizes):,} refits)", found[0].category)
    return held_out, overall
