"""The `r` engine, our referee: R builds its own frame, picks its own levels, fits and predicts."""

import warnings
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

import rbridge
from pystats.base.arrays import Floats
from pystats.base.positions import is_positions
from pystats.engines.fast import AT_BOUNDARY, NOT_CONVERGED
from pystats.engines.problem import Solution
from pystats.engines.request import Request
from pystats.errors import FitError, RUnavailableError
from pystats.formula.design import Design
from pystats.formula.evaluate import aligned
from pystats.formula.parser import parse_formula
from pystats.formula.repeats import BASES
from pystats.formula.syntax import NULL, Call, Node, deparse, names_in
from pystats.formula.terms import terms_of

# nnet stops early by default; these settings run it to the end.
TIGHT_MULTINOM = {
    "maxit": 10_000,
    "reltol": 1e-16,
    "abstol": 0,
    "MaxNWts": 100_000,
    "trace": False,
    "Hess": True,
}


@cache
def _referee_code() -> str:
    return files("pystats.engines").joinpath("referee.R").read_text(encoding="utf-8")


def run_referee(code: str, **variables: Any) -> Any:
    """Run code beside the referee's functions, with R's failures as ours."""
    try:
        return rbridge.run(f"{_referee_code()}\n{code}", **variables)
    except rbridge.RUnavailableError as error:
        raise RUnavailableError(str(error)) from None
    except rbridge.BridgeError as error:
        raise FitError(f"R stopped: {error}") from error


def r_request(request: Request, design: Design) -> dict[str, Any]:
    """The argument of the R function `fit_model`. Of our design, R gets only the corrections of its own slips."""
    data, options, formula = request.data, request.options, parse_formula(request.formula)
    terms = terms_of(request.formula, data.columns)
    nodes: list[Node] = list(terms.variables)
    expressions = {"na.action": f"na.{options.na_action}"}
    env = {}
    corrected = {node: repeat.node for node, repeat in design.learned.repeats.items() if repeat.corrected}
    for name in ("weights", "subset", "offset"):
        if (node := options.expression(name, data.columns)) is not None:
            nodes.append(node)
            expressions[name] = deparse(corrected.get(node, node), exact=True)
        elif (given := getattr(options, name)) is not None:
            expressions[name] = f".{name}"
            by_position = name == "subset" and is_positions(given)
            env[f".{name}"] = given + 1 if by_position else aligned(given, data, name).reset_index(drop=True)
    names = names_in(*nodes)
    env |= {
        name: aligned(options.env[name], data, name).reset_index(drop=True)
        for name in names
        if name in options.env
    }

    sent = _columns(data, names)
    if (
        request.function != "lm"
        and formula.response is not None
        and _is_text_response(request, formula.response)
    ):
        # R's glm refuses text as a response, which we take as a factor.
        formula = type(formula)(Call("factor", (formula.response,), ("",)), formula.right)
    settings: dict[str, Any] = {}
    if request.function == "glm":
        expressions["family"] = request.family.r_code()
        settings = {"maxit": request.control.maxit, "epsilon": request.control.epsilon}
        if request.control.start is not None:
            settings["start"] = request.control.start
    elif request.function == "multinom":
        settings = {**TIGHT_MULTINOM, "model": True}
    text = formula.text(exact=True)
    return {
        "fitter": request.function,
        "formula": text,
        "variables": _codes(terms.variables, corrected),
        "data": sent,
        "env": env,
        "expressions": expressions,
        "settings": settings,
    }


def _codes(variables: Iterable[Node], replacements: Mapping[Node, Node]) -> list[dict[str, Any]]:
    return [
        {"place": place, "code": deparse(replacements[node], exact=True)}
        for place, node in enumerate(variables, 1)
        if node in replacements
    ]


def _is_text_response(request: Request, response: Node) -> bool:
    from pystats.formula.evaluate import Evaluator
    from pystats.formula.values import Factor

    with warnings.catch_warnings(action="ignore"):
        value = Evaluator(request.data, request.options.env).column(response)
    return isinstance(value, Factor) and value.kind == "text"


def _columns(data: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    wanted = set(names)
    chosen = data.loc[:, [str(label) in wanted for label in data.columns]]
    return chosen.rename(columns=str).reset_index(drop=True)


def fit_in_r(request: Request, design: Design) -> dict[str, Any]:
    """What R found: its names, rows, levels, numbers and warnings, and its model without the rows."""
    found: dict[str, Any] = run_referee("referee_fit(request)", request=r_request(request, design))
    return found


def as_solution(found: dict[str, Any]) -> Solution:
    coefficients = np.asarray(found["coefficients"], dtype=float)
    rank = int(np.count_nonzero(~np.isnan(coefficients)))
    messages = dict.fromkeys(found["warnings"])
    return Solution(
        coefficients,
        np.asarray(found["triangle"], dtype=float).reshape((rank, rank), order="F"),
        found["deviance"],
        found.get("iter", 1),
        found.get("converged", True),
        troubles=tuple(m for m in messages if m in (NOT_CONVERGED, AT_BOUNDARY) or m.startswith("step size")),
        boundary=found.get("boundary", False),
        reaches_limit=any("numerically 0" in message for message in messages),
    )


def predict_in_r(
    model: bytes,
    request: Request,
    design: Design,
    newdata: pd.DataFrame,
    type: str,
    dispersion: float | None = None,
) -> dict[str, Floats]:
    """R's `predict`, as `fit` and, given a dispersion, `se_fit`."""
    variables = design.terms.variables
    offset = request.options.expression("offset", newdata.columns)
    sent = _columns(newdata, names_in(*variables[1:], offset or NULL))
    # R learns a basis for itself, and is told only what it would forget.
    told = {
        node: repeat.node
        for node, repeat in design.learned.repeats.items()
        if repeat.forgotten or getattr(node, "function", "") not in BASES
    }
    remembered: dict[str, Any] = {"variables": _codes(variables, told), "offset": None}
    if offset is not None and offset in told:
        remembered["offset"] = deparse(told[offset], exact=True)
    with warnings.catch_warnings():
        # Our own pass over the new rows has already given each of R's other warnings.
        warnings.filterwarnings("ignore", "(?!.*rank-deficient)", rbridge.RWarning)
        code = "referee_predict(model, remembered, newdata, type, dispersion)"
        found = run_referee(
            code, model=model, remembered=remembered, newdata=sent, type=type, dispersion=dispersion
        )
    return {name: np.asarray(values, dtype=float) for name, values in found.items()}
