"""`logistf`, as users call it and as the registry knows it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from pystats.base.arguments import public
from pystats.base.hints import listing
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError, DataError, FormulaError
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame
from pystats.io.json.numbers import array_of
from pystats.model.fitting import fit_request, request_for
from pystats.model.kind import FromR, Kind, Referee
from pystats.model.request import Request, Settings
from pystats.models.linear.engines.fast import fisher_scoring
from pystats.models.linear.engines.problem import Control, Problem, Solution
from pystats.models.linear.families.family import binomial, gaussian
from pystats.models.linear.response import check_classes, classes_of_response, pose_problem
from pystats.models.linear.settings import glm_settings
from pystats.models.linear.types import Glm
from pystats.models.logistf.firth import Likelihood
from pystats.models.logistf.types import Logistf
from pystats.rng.arguments import flag, number

_TO_THE_END = "logistf::logistf.control(maxit = 10000, lconv = 1e-10, gconv = 1e-9, xconv = 1e-10)"


@dataclass(frozen=True)
class LogistfSettings(Settings):
    pl: bool
    alpha: float

    def arguments(self) -> dict[str, Any]:
        return {"pl": self.pl, "alpha": self.alpha}

    def in_call(self, shared: dict[str, str]) -> dict[str, str]:
        own = ({} if self.pl else {"pl": "FALSE"}) | (
            {} if self.alpha == 0.05 else {"alpha": f"{self.alpha:.15g}"}
        )
        return {name: shared[name] for name in ("formula", "data")} | own | shared

    def for_referee(self) -> tuple[dict[str, str], dict[str, Any]]:
        return {"control": _TO_THE_END}, self.arguments()


@public
def logistf_settings(pl: Any = True, alpha: Any = 0.05) -> LogistfSettings:
    if not 0 < number("alpha", alpha) < 1:
        raise ArgumentError(f"alpha must lie between 0 and 1, such as 0.05, not {alpha}.")
    return LogistfSettings(flag("pl", pl), float(alpha))


def _as_glm(
    request: Request, design: Design, frame: Any, classes: Any, solution: Solution, problem: Any
) -> Glm:
    ordinary = replace(request, kind="glm", settings=glm_settings("binomial"))
    return Glm(ordinary, design, frame, "fast", classes, solution, problem)


def _likelihood(frame: ModelFrame) -> Likelihood:
    problem, design = pose_problem(frame, binomial()), frame.design
    check_classes(frame)
    label, classes = design.terms.variable_labels[0], design.variables[0].levels
    if problem.trials is not None or len(classes) > 2 or not np.isin(problem.y, (0, 1)).all():
        raise DataError(
            f"logistf needs a response of two classes, and {label} is not. Give counts as rows with weights."
        )
    if not design.names:
        raise FormulaError("The model has nothing to estimate. Give it an intercept or a term.")
    plain = Problem(problem.matrix, np.zeros(len(problem.y)), gaussian(), problem.weights)
    columns = fisher_scoring(plain, Control(maxit=1, rank_tolerance=1e-7))
    if aliased := np.array(design.names)[~columns.estimable].tolist():
        raise DataError(
            f"The other columns determine {listing(aliased)}, so Firth's penalty is not defined. Leave those out."
        )
    return Likelihood(problem, columns.root)


def _fit(request: Request, frame: ModelFrame, found: FromR | None) -> Logistf:
    likelihood, design = _likelihood(frame), frame.design
    if found is None:
        null = likelihood.maximum(np.zeros(len(design.names)), design.assign == 0)
        top = likelihood.maximum(null.beta, design.assign >= 0)
        beta, values = top.beta, (top.value, null.value)
        triangle = np.linalg.cholesky(top.information).T @ likelihood.inverse
    else:
        beta, values = np.asarray(found["coefficients"]), (found["penalised"], found["null_penalised"])
        rotated = likelihood.inverse @ np.reshape(found["covariance"], (len(beta), -1)) @ likelihood.inverse.T
        triangle = np.linalg.cholesky(np.linalg.inv(rotated)).T @ likelihood.inverse
    classes, problem = classes_of_response(frame, binomial()) or [0, 1], likelihood.problem
    linear = _as_glm(request, design, frame, classes, Solution(beta, triangle, np.nan, 0, True), problem)
    engine, n = "fast" if found is None else "r", float(problem.prior_weights.sum())
    return Logistf(request, design, frame, engine, classes, linear, likelihood, *values, n)


def _from_json(
    request: Request, design: Design, engine: str, classes: Any, stored: Mapping[str, Any]
) -> Logistf:
    width, settings = len(design.names), logistf_settings(stored["pl"], stored["alpha"])
    solution = Solution(
        array_of(stored["coefficients"], width), array_of(stored["triangle"], width, width), np.nan, 0, True
    )
    profiles: dict[Any, Any] = dict(enumerate(array_of(stored["chi_squared"], width)))
    if settings.pl:
        level = round(1 - settings.alpha, 12)
        profiles |= {(place, level): ends for place, ends in enumerate(array_of(stored["bounds"], width, 2))}
    full, null, n = (float(stored[name]) for name in ("penalised", "null_penalised", "n"))
    linear = _as_glm(request, design, None, classes, solution, None)
    return Logistf(
        replace(request, settings=settings),
        design,
        None,
        engine,
        classes,
        linear,
        None,
        full,
        null,
        n,
        profiles,
    )


LOGISTF = Kind(
    logistf_settings,
    _fit,
    ("auto", "fast", "r"),
    Referee("logistf::logistf", Path(__file__).with_name("referee.R"), ("penalised",), script_tolerance=1e-4),
    from_json=_from_json,
)


@public
def logistf(
    formula: str,
    data: Data,
    pl: bool = True,
    alpha: float = 0.05,
    *,
    weights: Values | str | None = None,
    subset: Values | str | None = None,
    na_action: str = "omit",
    env: Mapping[str, Any] | None = None,
    engine: str = "auto",
) -> Logistf:
    """Fit a logistic regression by Firth's method, whose estimates are finite even under separation.

    Parameters
    ----------
    formula
        R's formula, as text. The response has two classes.
    data
        The table.
    pl
        Whether intervals and tests come from the profile of the penalised likelihood. If False, they are
        Wald's.
    alpha
        The summary's intervals have the level 1 - alpha.
    weights, subset, na_action, env
        As for `glm`.
    engine
        "auto" or "r".

    Returns
    -------
    Logistf
        The fitted model, for `summary`, `confint`, `odds_ratios`, `predict` and the other verbs.

    Notes
    -----
    In R: `logistf::logistf(formula, data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.logistf("y ~ x", {"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 0, 1, 1, 1]})
    >>> ps.coef(fit).round(3).tolist()
    [-3.951, 1.129]
    """
    rows: dict[str, Any] = {"weights": weights, "subset": subset, "na_action": na_action, "env": env}
    return cast(
        Logistf, fit_request(request_for("logistf", formula, data, pl=pl, alpha=alpha, engine=engine, **rows))
    )
