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
from pystats.base.inputs import Data
from pystats.base.numbers import format_numbers
from pystats.base.printout import Printout
from pystats.base.progress import progress
from pystats.base.warning_groups import group_warnings, recorded_warnings
from pystats.errors import ArgumentError, DataError, PystatsError, warn
from pystats.formula.values import same_values
from pystats.model.model import Fitted, Model, as_model
from pystats.model.registry import kind_named
from pystats.pipelines.refits import Refits
from pystats.rng.sampling import sample_positions

Cost = Callable[[Floats, Floats], Any]


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Printout):
    K: int
    delta: Floats
    """The mean cost on the rows held out; then the same, adjusted for fitting to fewer rows."""

    def __str__(self) -> str:
        return f"$K\n[1] {self.K}\n\n$delta\n[1] {' '.join(format_numbers(self.delta))}\n"


@public
def cv_glm(data: Data, fit: Fitted, cost: Cost | None = None, K: float | None = None) -> CrossValidation:
    """Estimate a model's prediction error by cross-validation.

    Parameters
    ----------
    data
        The table that the model was fitted to.
    fit
        A model of numbers or of two classes.
    cost
        A function of two arrays: the responses, and the predictions on their scale. By default the mean
        squared error.
    K
        How many random groups to hold out in turn. By default each row is a group.

    Returns
    -------
    CrossValidation
        `delta[0]` is the mean cost on the rows held out. `delta[1]` adjusts it for fitting to fewer rows.

    Notes
    -----
    In R: `boot::cv.glm(data, fit, cost, K)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> ps.cv_glm(cars, ps.glm("mpg ~ wt", cars)).delta.round(3).tolist()
    [10.251, 10.225]
    """
    if isinstance(data, Model):
        raise ArgumentError("As in R, the data comes first: cv_glm(data, fit).")
    if cost is not None and not callable(cost):
        raise ArgumentError(
            f"cost must be a function of y and the predictions, not {cost!r}. For K, write K=."
        )
    model = as_model(fit)
    if len(model.outcomes or ()) > 2:
        raise ArgumentError(
            f"cv_glm takes numbers or two classes. For this {model.request.kind}, use fit_resamples."
        )
    _check_data(as_frame(data), model)
    y = _read_only(model.observed)
    count = _group_count(K, len(y))
    # R deals from a pack that is rounded up to whole rounds, so the groups' sizes vary by chance.
    groups = sample_positions(count * math.ceil(len(y) / count), len(y)) % count
    refits = Refits(model)
    own = _cost(cost, y, _read_only(refits.own_means()))
    held_out, overall = _costs(refits, y, groups, cost)
    shares = np.bincount(groups) / len(y)
    raw = shares @ held_out
    return CrossValidation(count, np.array([raw, raw + own - shares @ overall]))


def _read_only(values: Floats) -> Floats:
    view = values.view()
    view.flags.writeable = False
    return view


def _check_data(data: Any, fit: Model) -> None:
    """R pairs the fit's responses with the rows of `data` by position, whether or not they correspond."""
    rows = fit.frame.rows
    if rows.kept is not None and len(data) != len(rows):
        cause = "missing values" if len(rows.omitted) else "subset"
        raise DataError(
            f"The fit left out {len(fit.frame.data_index) - len(rows):,} rows ({cause}), so R would pair "
            "responses with the wrong rows. Drop those rows from the data, and fit again."
        )
    if len(data) == len(rows):
        options = replace(fit.request.options, weights=None, subset=None, offset=None)
        with warnings.catch_warnings(action="ignore"):  # The fit has given them.
            theirs = kind_named(fit.request.kind).frame(replace(fit.request, data=data, options=options)).rows
        if len(theirs) == len(rows) and all(map(same_values, theirs.values, rows.values)):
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


def _costs(refits: Refits, y: Floats, groups: Ints, cost: Cost | None) -> tuple[Floats, Floats]:
    """For the fit without each group: its cost on that group, and on every row."""
    sizes = np.bincount(groups)
    held_out, overall = np.zeros((2, len(sizes)))
    waiting = sizes > 0  # Chance can leave a group empty, where R fails.
    # A kind may know what leaving out one row does, without a refit.
    shortcut = getattr(refits.fit, "deletions", None) if len(sizes) == len(y) and refits.reusable else None
    deletions = shortcut and shortcut()
    if deletions is not None and cost is None:
        held_out[groups], overall[groups] = deletions.squared_errors(y)
        waiting[groups] = ~deletions.exact
    with recorded_warnings() as caught:
        for group in progress(np.flatnonzero(waiting).tolist(), "Cross-validating", int(waiting.sum())):
            left_out = groups == group
            try:
                if deletions is not None and deletions.exact[row := int(left_out.argmax())]:
                    every = deletions.without(row)
                else:
                    every = refits.without(left_out)
            except PystatsError as error:
                raise type(error)(f"Without group {group + 1} of {len(sizes)}: {error}") from None
            held_out[group], overall[group] = _cost(cost, y[left_out], every[left_out]), _cost(cost, y, every)
    for found in group_warnings(caught):
        warn(f"{found[0].message} (in {len(found):,} of {len(sizes):,} refits)", found[0].category)
    return held_out, overall
