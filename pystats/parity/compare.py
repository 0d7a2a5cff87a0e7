"""`compare`: one model on two engines, each from the raw frame."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame, is_dask
from pystats.base.hints import choice
from pystats.base.missing import floats_of
from pystats.engines.native import ENGINES
from pystats.engines.r import fit_in_r, predict_in_r
from pystats.errors import ArgumentError, FitError
from pystats.formula.syntax import deparse
from pystats.models.fit import Fit
from pystats.models.fitting import fit_from_r
from pystats.models.model import Model, as_model
from pystats.models.update import fitter, update
from pystats.parity.judge import judge
from pystats.parity.noise import r_noise
from pystats.parity.report import Comparison
from pystats.parity.side import Side, by_class, native_side, r_side

TOLERANCES = {"glm": 1e-7, "lm": 1e-7, "multinom": 1e-5}


@public
def compare(
    formula: Any,
    data: Any = None,
    family: Any = None,
    *,
    newdata: Any = None,
    cutoff: float = 0.5,
    engines: Sequence[str] | None = None,
    tolerance: float | None = None,
    **arguments: Any,
) -> Comparison:
    """Fit a model natively and in R, and report whether they agree.

    `family` is a family of `glm`, or "lm" or "multinom". Other arguments, such as `weights`, go to the fit.
    A fitted model can stand in for the formula, data and family. Predictions are compared on `newdata`,
    or else on the training rows. The tolerance is relative: 1e-7 by default, and 1e-5 for a multinom.
    """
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
        fit = update(first, engine=engine) if fits else first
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
    limit = TOLERANCES[first.request.function] if tolerance is None else tolerance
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
        choice("each of engines", engine, ENGINES)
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
        if name not in ("lm", "multinom"):
            name, arguments = "glm", {**arguments, "family": family}
        return as_model(fitter(name)(formula, data, engine=engine, **arguments))
    if data is not None or family is not None or arguments:
        raise ArgumentError(
            "A fitted model already has its data, family and arguments. Use update to change them."
        )
    fit = as_model(formula)
    usable = keep and fit.engine in ENGINES and fit.engine != "r" and fit.request.data is not None
    return fit if usable else as_model(update(fit, engine=engine))


def _predicting(side: Side, fit: Model, newdata: pd.DataFrame | None) -> Side:
    if newdata is None:
        return side
    scale = "response" if isinstance(fit, Fit) else "probs"
    return replace(side, predictions=floats_of(fit.predict(newdata, type=scale)))


def _referee(ours: Model, newdata: pd.DataFrame | None, fits: dict[str, Model]) -> Side:
    """R's side, which also adds R's fit to `fits` where it used our rows and columns."""
    request = replace(ours.request, engine="r")
    found = fit_in_r(request, ours.design)
    side = r_side(found, request.function, len(request.data))
    with suppress(FitError):
        fits["r"] = (
            fit_from_r(request, ours.frame, ours.problem, found)
            if isinstance(ours, Fit)
            else update(ours, engine="r")
        )
    if newdata is None:
        return side
    predicted = predict_in_r(found["model"], request, ours.design, newdata, "response")["fit"]
    if request.function == "multinom":
        predicted = by_class(predicted.reshape((len(newdata), -1), order="F"))
    return replace(side, predictions=predicted)
