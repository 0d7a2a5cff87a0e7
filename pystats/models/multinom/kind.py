"""`multinom`, as users call it and as the registry knows it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from pystats.base.arguments import public
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError
from pystats.formula.design import Design
from pystats.io.json.numbers import array_of
from pystats.model.arguments import checked_maxit, refuse_trace
from pystats.model.fitting import fit_request, request_for
from pystats.model.kind import Kind, Referee
from pystats.model.request import Request, Settings
from pystats.models.multinom.fit import Shape
from pystats.models.multinom.fitting import fit_frame
from pystats.models.multinom.newton import Estimates
from pystats.models.multinom.types import Multinom
from pystats.rng.arguments import number

# nnet stops early by default; these settings run it to the end.
_TO_THE_END = {
    "maxit": 10_000,
    "reltol": 1e-16,
    "abstol": 0,
    "MaxNWts": 100_000,
    "trace": False,
    "Hess": True,
}


@dataclass(frozen=True)
class MultinomSettings(Settings):
    maxit: int
    decay: float = 0.0

    def arguments(self) -> dict[str, Any]:
        return {"maxit": self.maxit, "decay": self.decay}

    def in_call(self, shared: dict[str, str]) -> dict[str, str]:
        return shared | ({"decay": f"{self.decay:.15g}"} if self.decay else {})

    def for_referee(self) -> tuple[dict[str, str], dict[str, Any]]:
        return {}, {**_TO_THE_END, "model": True, "decay": self.decay}


@public
def multinom_settings(maxit: Any = 100, trace: Any = False, decay: Any = 0) -> MultinomSettings:
    refuse_trace(trace)
    if number("decay", decay) < 0:
        raise ArgumentError(f"decay cannot be negative, and is {decay}.")
    return MultinomSettings(checked_maxit(maxit), float(decay))


def _from_json(
    request: Request, design: Design, engine: str, classes: Any, stored: Mapping[str, Any]
) -> Multinom:
    width, others = len(design.names), len(classes) - 1
    estimates = Estimates(
        array_of(stored["coefficients"], others, width),
        array_of(stored["covariance"], others * width, others * width),
        float(stored["deviance"]),
        bool(stored["converged"]),
        np.zeros((others, width)),
    )
    estimable = array_of(stored["estimable"], width).astype(bool)
    null_space = stored["null_space"] and array_of(stored["null_space"], width, width - int(estimable.sum()))
    shape = Shape(
        int(stored["rows"]), float(stored["total"]), estimable, null_space, bool(stored["from_counts"])
    )
    request = replace(request, settings=multinom_settings(stored["maxit"], decay=stored.get("decay", 0)))
    return Multinom(request, design, None, engine, classes, None, estimates, shape)


MULTINOM = Kind(
    multinom_settings,
    fit_frame,
    ("auto", "fast", "r"),
    Referee(
        "nnet::multinom",
        Path(__file__).with_name("referee.R"),
        ("deviance", "aic"),
        1e-5,
        stops_early=True,
        script_tolerance=5e-3,
    ),
    from_json=_from_json,
)


@public
def multinom(
    formula: str,
    data: Data,
    *,
    weights: Values | str | None = None,
    subset: Values | str | None = None,
    na_action: str = "omit",
    contrasts: Mapping[str, Any] | None = None,
    env: Mapping[str, Any] | None = None,
    decay: float = 0,
    maxit: int = 100,
    trace: bool = False,
    engine: str = "auto",
) -> Multinom:
    """Fit a logistic model of several classes, each against the first.

    Parameters
    ----------
    formula
        Its response holds classes, or is `cbind` of one column of counts for each class.
    data
        The table. It is not changed, and changing it later does not change the fit.
    weights
        A weight for each row: an array, a column's name, or an R expression.
    subset
        The rows to use: an expression such as "Year < 2005", a mask, or positions from `sample`.
    na_action
        "omit" leaves out incomplete rows. "exclude" does too, but keeps their places in the residuals and
        fitted values. "fail" stops.
    contrasts
        How factors are coded, as for `glm`.
    env
        Values for names in the formula that are not columns.
    decay
        A penalty on the square of each coefficient.
    maxit
        The most steps of Newton's method.
    trace
        Must be False, since iterations are not printed.
    engine
        "auto", "fast" or "r".

    Returns
    -------
    Multinom
        The fitted model, for `summary`, `predict` and the other verbs.

    Notes
    -----
    In R: `nnet::multinom(formula, data)`. By default nnet stops early, so its last digits differ from ours.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.multinom("Species ~ Sepal.Length", ps.data("iris"))
    >>> ps.predict(fit, {"Sepal.Length": [5, 6, 7]}).tolist()
    ['setosa', 'versicolor', 'virginica']
    """
    rows: dict[str, Any] = {"weights": weights, "subset": subset, "na_action": na_action, "env": env}
    request = request_for(
        "multinom",
        formula,
        data,
        contrasts=contrasts,
        decay=decay,
        maxit=maxit,
        trace=trace,
        engine=engine,
        **rows,
    )
    return cast(Multinom, fit_request(request))
