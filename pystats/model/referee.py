"""The `r` engine, our referee: R builds its own frame, picks its own levels, fits and predicts."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.frames import columns_named
from pystats.base.positions import is_positions
from pystats.base.r_code import run_model_code
from pystats.errors import ArgumentError, PystatsWarning
from pystats.formula.design import Design
from pystats.formula.evaluate import Evaluator, aligned
from pystats.formula.parser import parse_formula
from pystats.formula.repeats import BASES
from pystats.formula.syntax import NULL, Call, Node, deparse, names_in
from pystats.formula.terms import terms_of, without_idle_variables
from pystats.formula.values import Factor
from pystats.model.kind import Referee
from pystats.model.model import Model, RObjectCode
from pystats.model.registry import kind_named
from pystats.model.request import Request
from pystats.printing.calls import call_code

SOURCE = Path(__file__).with_suffix(".R")


def referee_of(kind: str) -> Referee:
    if (referee := kind_named(kind).referee) is None:
        raise ArgumentError(f"A model from {kind} is R's own, so there is nothing to compare it with.")
    return referee


def run_referee(kind: str, code: str, /, **variables: Any) -> Any:
    """Run code beside the referee's functions, and those of the kind."""
    return run_model_code(code, (SOURCE, referee_of(kind).source), **variables)


def r_request(request: Request, design: Design) -> dict[str, Any]:
    """The argument of the R function `fit_model`. Of our design, R gets only the corrections of its own slips."""
    data, options, formula = request.data, request.options, parse_formula(request.formula)
    terms = design.terms
    nodes: list[Node] = list(terms.variables)
    expressions = {"na.action": f"na.{options.na_action}"}
    if contrasts := options.contrasts.r_code(terms):
        expressions["contrasts"] = contrasts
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

    sent = columns_named(data, names)
    response = design.terms.variables[0]
    if design.variables[0].kind == "factor" and _is_text(request, response):
        # R's glm refuses text as a response, which we take as a factor.
        formula = replace(formula, response=Call("factor", (response,), ("",)))
    own_code, own_values = request.settings.for_referee()
    return {
        "kind": request.kind,
        "folds": request.folds,
        "fitter": referee_of(request.kind).function,
        "formula": formula.text(exact=True),
        "variables": _codes(terms.variables, corrected),
        "data": sent,
        "env": env,
        "expressions": expressions | own_code,
        "settings": own_values,
    }


def _codes(variables: Iterable[Node], replacements: Mapping[Node, Node]) -> list[dict[str, Any]]:
    return [
        {"place": place, "code": deparse(replacements[node], exact=True)}
        for place, node in enumerate(variables, 1)
        if node in replacements
    ]


def _is_text(request: Request, response: Node) -> bool:
    with warnings.catch_warnings(action="ignore"):
        value = Evaluator(request.data, request.options.env).column(response)
    return isinstance(value, Factor) and value.kind == "text"


def fit_in_r(request: Request, design: Design) -> dict[str, Any]:
    """What R found: its names, rows, levels, numbers and warnings, and its model without the rows."""
    code = f"referee_fit(request, describe_{request.kind})"
    found: dict[str, Any] = run_referee(request.kind, code, request=r_request(request, design))
    return found


def predict_in_r(stored: bytes, model: Model, newdata: pd.DataFrame, **options: Any) -> dict[str, Floats]:
    """The predictions of R's `stored` fit of the model, as `fit`, and perhaps their errors, as `se_fit`."""
    request, remembered = model.request, _remembered(model, newdata.columns)
    offset = request.options.expression("offset", newdata.columns)
    sent = columns_named(newdata, names_in(*model.design.terms.variables[1:], offset or NULL))
    with warnings.catch_warnings():
        # Our own pass over the new rows has already given each of R's other warnings.
        warnings.filterwarnings("ignore", "(?!.*rank-deficient)", PystatsWarning)
        code = f"do.call(predict_{request.kind}, c(list(restored(stored, remembered), newdata), options))"
        found = run_referee(
            request.kind, code, stored=stored, remembered=remembered, newdata=sent, options=options
        )
    return {name: np.asarray(values, dtype=float) for name, values in found.items()}


def _remembered(model: Model, columns: Any) -> dict[str, Any]:
    """R learns a basis for itself, and is told only what it would forget."""
    design, offset = model.design, model.request.options.expression("offset", columns)
    told = {
        node: repeat.node
        for node, repeat in design.learned.repeats.items()
        if repeat.forgotten or getattr(node, "function", "") not in BASES
    }
    return {
        "package": referee_of(model.request.kind).function.rpartition("::")[0] or "stats",
        "variables": _codes(design.terms.variables, told),
        "offset": deparse(told[offset], exact=True) if offset is not None and offset in told else None,
    }


def refitted_object_code(model: Model) -> RObjectCode:
    """For `write_rds` of a kind whose R object only R can build. R fits it again, and must agree."""
    formula, referee = without_idle_variables(model.design.terms), referee_of(model.request.kind)
    request = replace(model.request, formula=formula, data=model.data)
    design = replace(
        model.design,
        terms=(terms := terms_of(formula)),
        variables=tuple(
            model.design.variables[model.design.terms.variables.index(node)] for node in terms.variables
        ),
    )
    variables = {
        "request": r_request(request, design),
        "ours": model.fitted_means,
        "tolerance": referee.tolerance,
        "call": call_code(referee.function.rpartition("::")[2], model.request.r_arguments()),
        "remembered": _remembered(model.but(design=design), request.data.columns),
        "constants": [
            name
            for name, value in request.options.env.items()
            if name in terms.names and np.size(value) != len(request.data)
        ],
    }
    code = f"refitted_copy(request, describe_{request.kind}, ours, tolerance, call, remembered, constants)"
    return RObjectCode(code, (SOURCE, referee.source), variables)
