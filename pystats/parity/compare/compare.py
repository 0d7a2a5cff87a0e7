"""`compare`: one model on two engines, each from the raw frame."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Protocol, overload

import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame, is_dask
from pystats.base.hints import choice
from pystats.base.inputs import Data
from pystats.errors import ArgumentError, FitError
from pystats.formula.syntax import deparse
from pystats.model.fitting import fit_request, fit_with_referee, request_for
from pystats.model.model import Fitted, Model, as_model
from pystats.model.referee import fit_in_r, predict_in_r, referee_of
from pystats.model.registry import KINDS
from pystats.model.update import update
from pystats.parity.compare.judge import judge
from pystats.parity.compare.noise import r_noise
from pystats.parity.compare.report import Comparison
from pystats.parity.compare.side import Side, as_means, native_side, r_side
from pystats.parity.python_side.in_memory import compare_models, is_model
from pystats.parity.report import CheckReport

_ENGINES = ("auto", "statsmodels", "fast", "r")


class OtherModel(Protocol):
    """A fitted model from statsmodels or scikit-learn."""

    @property
    def predict(self) -> Any: ...


@overload
def compare(
    formula: str | Fitted,
    data: pd.DataFrame | Mapping[str, Any] | None = None,
    family: object = None,
    **options: Any,
) -> Comparison: ...
@overload
def compare(formula: Fitted, data: Fitted | OtherModel, *, newdata: Data | None = None) -> CheckReport: ...
@overload
def compare(formula: str, data: Data, family: object, **options: Any) -> Comparison: ...
@public
def compare(
    formula: str | Fitted,
    data: Data | Fitted | OtherModel | None = None,
    family: object = None,
    *,
    newdata: Data | None = None,
    cutoff: float = 0.5,
    engines: Sequence[str] | None = None,
    tolerance: float | None = None,
    **arguments: Any,
) -> Comparison | CheckReport:
    """Fit a model in Python and in R, and report whether the two agree. This needs R.

    Or, as `compare(fit, theirs)`, compare a fit with a fitted statsmodels or scikit-learn model, or with another
    fit of ours. That needs no R, and the report names the cause of any difference.

    Parameters
    ----------
    formula
        As for `glm`. A fitted model may stand in for the formula, the data and the family.
    data
        The table. Or, after a fitted model, the model to compare it with.
    family
        A family of `glm`, or another kind of model by name, such as "lm" or "rpart".
    newdata
        The rows on which predictions are compared. By default the training rows.
    cutoff
        The cutoff for the error matrices.
    engines
        The two engines to compare. By default ours and "r".
    tolerance
        The largest relative difference that counts as agreement: 1e-7, or 1e-5 for `multinom` and `glmnet`.
    **arguments
        Other arguments of the fit, such as `weights`.

    Returns
    -------
    Comparison or CheckReport
        A report to print, with `ok` and `assert_ok()`.

    Notes
    -----
    In R: no counterpart.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.compare("am ~ wt", ps.data("mtcars"), "binomial").ok
    True
    """
    if is_model(data):
        if family is not None or engines is not None or tolerance is not None or arguments or cutoff != 0.5:
            raise ArgumentError("compare of two fitted models takes no other argument than newdata.")
        return compare_models(
            as_model(formula), data, None if newdata is None else as_frame(newdata, "newdata")
        )
    wanted = _engines(engines)
    if not isinstance(cutoff, int | float) or not 0 <= cutoff <= 1:
        raise ArgumentError(f"cutoff must be a probability, not {cutoff!r}.")
    if tolerance is not None and not (isinstance(tolerance, int | float) and 0 <= tolerance < 1):
        raise ArgumentError(
            f"tolerance must be a small relative difference, such as 1e-7, not {tolerance!r}."
        )
    if "engine" in arguments:
        raise ArgumentError('compare takes engines=, as in engines=("fast", "r"), not engine=.')
    first = _first_fit(formula, data, family, wanted[0], arguments, keep=engines is None)
    if is_dask(first.request.data):
        raise ArgumentError("compare needs the data in memory, as R does. Pass data.compute(), or a sample.")
    newdata = None if newdata is None else as_frame(newdata, "newdata")

    fits: dict[str, Model] = {}
    sides: list[Side] = []
    for engine in [engine for engine in wanted if engine != "r"]:
        fit = fit_request(replace(first.request, engine=engine), keeps_folds=True) if fits else first
        # An engine asked for by name may hand over to another; the report must not hide that.
        name = fit.engine if engine in ("auto", fit.engine) else f"{engine} (ran {fit.engine})"
        if name in fits:
            raise ArgumentError(f"Two of the engines {list(wanted)} are both {name} on this model.")
        fits[name] = fit
        sides.append(replace(_predicting(native_side(fit), fit, newdata), engine=name))
    noise = None
    if "r" in wanted:
        sides.append(_referee(first, newdata, fits))
        noise = partial(r_noise, first.request, first.design, sides[-1])
    limit = referee_of(first.request.kind).tolerance if tolerance is None else tolerance
    comparison = judge(sides, fits, limit, newdata, cutoff, noise)
    if "r" in wanted:
        comparison.notes.extend(_corrections(first, predicts=newdata is not None))
    return comparison


def _corrections(fit: Model, predicts: bool) -> list[str]:
    """Where R agrees only because it was told what was meant."""
    return [
        f"R was given {deparse(node)} as {deparse(repeat.node)[:200]}. As written, R may compute other values."
        for node, repeat in fit.design.learned.repeats.items()
        if repeat.corrected or (predicts and repeat.forgotten)
    ]


def _engines(engines: Sequence[str] | None) -> list[str]:
    if engines is None:
        return ["auto", "r"]
    names = [
        choice("each of engines", engine, _ENGINES)
        for engine in ([engines] if isinstance(engines, str) else engines)
    ]
    if len(set(names)) < max(len(names), 2):
        raise ArgumentError(
            f'engines must name two or more different engines, such as ("fast", "r"), not {names}.'
        )
    return sorted(names, key=lambda name: name == "r")


def _first_fit(
    formula: Any, data: Any, family: Any, engine: str, arguments: dict[str, Any], keep: bool
) -> Model:
    if isinstance(formula, str):
        if data is None or family is None:
            raise ArgumentError('compare needs data and a family, as in compare("y ~ x", data, "binomial").')
        name = str(getattr(family, "__name__", family)).replace("multinomial", "multinom")
        if name not in KINDS or name == "glm":
            name, arguments = "glm", {**arguments, "family": family}
        referee_of(name)
        return fit_request(request_for(name, formula, data, engine=engine, **arguments))
    if data is not None or family is not None or arguments:
        raise ArgumentError(
            "A fitted model already has its data, family and arguments. Use update to change them."
        )
    fit = as_model(formula)
    referee_of(fit.request.kind)
    usable = keep and fit.engine in _ENGINES and fit.engine != "r" and fit.request.data is not None
    return fit if usable else as_model(update(fit, engine=engine))


def _predicting(side: Side, fit: Model, newdata: pd.DataFrame | None) -> Side:
    return side if newdata is None else replace(side, predictions=fit.as_asked().means(newdata))


def _referee(ours: Model, newdata: pd.DataFrame | None, fits: dict[str, Model]) -> Side:
    """R's side, which also adds R's fit to `fits` where it used our rows and columns."""
    request = replace(ours.request, engine="r")
    found = fit_in_r(request, ours.design)
    side = r_side(found, request.kind, len(request.data))
    with suppress(FitError), warnings.catch_warnings(action="ignore"):  # Our own fit has given them.
        fits["r"] = fit_with_referee(request, ours.frame, found)
    if newdata is None:
        return side
    return replace(
        side,
        predictions=as_means(
            predict_in_r(found["model"], ours, newdata, **ours.as_asked().referee_options)["fit"]
        ),
    )
