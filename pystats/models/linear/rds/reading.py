"""An R `glm` or `lm` as a fit of ours. Its numbers are R's stored ones; nothing is fitted."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from pystats.base.arrays import Floats
from pystats.errors import ArgumentError, DataError, FormulaError, warn
from pystats.formula.design import Design
from pystats.formula.frame import RowOptions
from pystats.formula.parser import parse_expression
from pystats.formula.syntax import Name, quote_name
from pystats.formula.values import agree
from pystats.io.rds.design import Stored, implied_values, stored_design
from pystats.model.request import Request
from pystats.models.linear.engines.problem import Control, Problem, Solution
from pystats.models.linear.families.family import Family, as_family, gaussian, quasi
from pystats.models.linear.families.links import LINKS, Link, power
from pystats.models.linear.fit import Fit
from pystats.models.linear.rds.rows import stored_frame, with_data
from pystats.models.linear.response import classes_of_response, pose_problem
from pystats.models.linear.settings import GlmSettings, LmSettings


def stored_fit(fit_type: type[Fit], stored: Stored) -> Fit:
    if stored["method"] not in ("", "glm.fit"):
        raise DataError(f"The model was fitted by the method {stored['method'][:40]}, not by R's glm.fit.")
    family, design = _family(stored), stored_design(stored)
    options, data, problem = _options(stored, design), None, None
    classes = _classes_without_rows(design, family)
    if (frame := stored_frame(stored, design, options.env)) is not None:
        frame, data, options = with_data(stored, frame, options)
        design, problem, classes = (
            frame.design,
            pose_problem(frame, family),
            classes_of_response(frame, family),
        )
    settings = LmSettings() if fit_type.is_lm else GlmSettings(family, _control(stored))
    formula = design.terms.formula.text(exact=True)
    request = Request(stored["fitter"], formula, data, options, settings, "auto", _data_name(stored))
    call = {quote_name(name) if name else "": text for name, text in stored["call"]}
    figures = _lm_figures(stored, design) if fit_type.is_lm else _glm_figures(stored, family)
    solution = _solution(stored, figures.pop("deviance"))
    fit = fit_type(
        request, design, frame, "r", classes, solution, problem, len(stored["omitted"]), None, call
    )
    if problem is not None:
        _check_against_r(fit, problem, stored)
        if not fit.is_lm:
            figures["working_weights"] = _working_weights(stored, fit)
    if np.isnan(solution.triangle).any() or (math.isnan(figures["dispersion"]) and figures["df_residual"]):
        warn("The model was saved without the parts that give its standard errors, so those are NaN.")
    return replace(fit, known=figures)


def _family(stored: Stored) -> Family:
    if stored["fitter"] == "lm":
        return gaussian()
    found = stored["family"]
    try:
        distribution = as_family(found["name"]).distribution
        if found["name"] == "quasi":
            distribution = quasi(variance=found["variance"]).distribution
    except ArgumentError:
        variance = f" with the variance {found['variance']!r}" if found["variance"] else ""
        raise DataError(f"The family {found['name']!r}{variance} is not one of R's own.") from None
    family = Family(found["name"], _link(found), distribution)
    if found["replaced"]:
        raise DataError(
            f"The family {family.family} with the link {family.link} has a custom {found['replaced'][0]} "
            "function, and stored functions are never run."
        )
    return family


def _link(found: Stored) -> Link:
    # The name of a power link rounds its exponent.
    link = LINKS.get(found["link"]) if found["exponent"] is None else power(found["exponent"][0])
    if link is None or link.name != found["link"]:
        raise DataError(f"The link {found['link']!r} is not one of R's own.")
    return link


def _one(values: Floats | None, default: float = math.nan) -> float:
    return default if values is None else float(values[0])


def _control(stored: Stored) -> Control:
    found = stored["control"]
    return Control(int(_one(found["maxit"], Control.maxit)), _one(found["epsilon"], Control.epsilon))


def _parsed(text: str | None) -> Any:
    try:
        return None if text is None else parse_expression(text)
    except FormulaError:
        return None


def _data_name(stored: Stored) -> str:
    node = _parsed(dict(stored["call"]).get("data"))
    return node.name if isinstance(node, Name) and node.name != "<value>" else "data"


def _options(stored: Stored, design: Design) -> RowOptions:
    """An argument that our parser cannot read, such as `table$n`, becomes the values that it had."""
    figures, arguments = stored["figures"], dict(stored["arguments"])
    rows = _shared_figures(stored)["nobs"]
    frame = {name: column["values"] for name, column in stored.get("frame", {}).items()}
    values = {"weights": frame.get("(weights)"), "offset": frame.get("(offset)"), "subset": None}
    given: dict[str, Any] = {}
    for name, found in values.items():
        if (text := arguments.get(name, "NULL")) == "NULL" or (
            name == "offset" and figures["offset"] is None
        ):
            continue
        readable = _parsed(text) is not None and "`<" not in text
        given[name] = text if readable else np.empty(0) if found is None else found
    # A vector with a value for each row is training data, which must never stand in for new data.
    columns = {*stored.get("data", ()), *frame}
    env = {
        name: np.asarray(value) if np.ndim(value) else value
        for name, value in dict(stored["env"]).items()
        if value is not None and name not in columns and (np.size(value) == 1 or np.size(value) < rows)
    }
    exclude = stored["exclude"] or arguments.get("na.action", "").strip('"').endswith("na.exclude")
    return RowOptions(
        **given,
        na_action="exclude" if exclude else "omit",
        env=env | implied_values(stored, design),
        contrasts=design.chosen_contrasts,
    )


def _classes_without_rows(design: Design, family: Family) -> list[Any] | None:
    response = design.variables[0]
    if not family.is_binomial:
        return None
    if response.kind in ("factor", "ordered"):
        return list(response.levels) or None
    if isinstance(design.terms.variables[0], Name):
        return [False, True] if response.kind == "logical" else [0, 1]
    return None


def _solution(stored: Stored, deviance: float) -> Solution:
    figures = stored["figures"]
    coefficients = np.empty(0) if figures["coefficients"] is None else figures["coefficients"]
    estimable = ~np.isnan(coefficients)
    rank, null_space = int(estimable.sum()), None
    triangle = np.full((rank, rank), np.nan)
    if (found := stored["triangle"]) is not None:
        order = np.argsort(~estimable, kind="stable")
        if found["pivot"] is not None and not np.array_equal(found["pivot"][:rank] - 1, order[:rank]):
            raise DataError("The model's QR decomposition does not belong to its coefficients.")
        top = np.triu(found["rows"][:rank])
        triangle = top[:, :rank].copy()
        if rank < len(estimable) and found["pivot"] is not None:
            mixes = np.vstack([-np.linalg.solve(triangle, top[:, rank:]), np.eye(len(estimable) - rank)])
            null_space = mixes[np.argsort(found["pivot"])]
    return Solution(
        coefficients,
        triangle,
        deviance,
        int(_one(figures["iter"], 1)),
        bool(_one(figures["converged"], True)),
        boundary=bool(_one(figures["boundary"], False)),
        null_space=null_space,
    )


def _shared_figures(stored: Stored) -> dict[str, Any]:
    figures = stored["figures"]
    rank = 0 if figures["coefficients"] is None else int((~np.isnan(figures["coefficients"])).sum())
    df_residual = int(figures["df.residual"][0])
    return {"df_residual": df_residual, "nobs": df_residual + rank}


def _weighted_squares(values: Floats | None, weights: Floats | None) -> float:
    if values is None:
        return math.nan
    return float((values**2 if weights is None else (weights * values**2)[weights > 0]).sum())


def _glm_figures(stored: Stored, family: Family) -> dict[str, Any]:
    found, figures = stored["figures"], _shared_figures(stored)
    figures |= {name.replace(".", "_"): _one(found[name]) for name in ("deviance", "null.deviance", "aic")}
    pearson = math.nan
    if found["weights"] is not None:
        pearson = _weighted_squares(found["residuals"], found["weights"])
    elif family.family == "gaussian":
        pearson = figures["deviance"]
    estimate = pearson / figures["df_residual"] if figures["df_residual"] else math.nan
    figures["dispersion"] = 1.0 if family.has_fixed_dispersion else _one(found["dispersion"], estimate)
    return figures


def _working_weights(stored: Stored, fit: Fit) -> Floats:
    """Where R's were stripped away, those at the final coefficients are one step newer, and as close as can be."""
    found: Floats | None = stored["figures"]["weights"]
    return fit.problem.working_weights(fit.solution.beta) if found is None else found


def _lm_figures(stored: Stored, design: Design) -> dict[str, Any]:
    found, figures = stored["figures"], _shared_figures(stored)
    weights, rows = found["weights"], figures["nobs"]
    deviance = _one(found["deviance"], _weighted_squares(found["residuals"], weights))
    figures |= {
        "deviance": deviance,
        "dispersion": deviance / figures["df_residual"] if figures["df_residual"] else math.nan,
    }
    log_weights = 0.0 if weights is None else np.log(weights[weights > 0]).sum()
    with np.errstate(divide="ignore"):
        misfit = float(rows * (np.log(2 * np.pi * deviance / rows) + 1) - log_weights)
    figures["aic"] = _one(found["aic"], misfit + 2 * (rows - figures["df_residual"] + 1))
    return figures


def _check_against_r(fit: Fit, problem: Problem, stored: Stored) -> None:
    """Our reading of the model must give back what R stored for its own rows."""
    figures = stored["figures"]
    theirs = figures["fitted.values" if fit.is_lm else "linear.predictors"]
    if theirs is not None and not agree(fit.eta, theirs):
        # Large terms that cancel leave rounding errors of their own size.
        bulk = np.abs(problem.matrix.to_array()) @ np.abs(fit.solution.beta) + np.abs(problem.y)
        if not agree(fit.eta, theirs, 1e-12 * bulk.max()):
            raise DataError(
                "The stored coefficients do not give the linear predictor that R stored, "
                "so the model was altered after the fit or uses something that pystats lacks."
            )
    means = figures["fitted.values"]
    if not fit.is_lm and theirs is not None and means is not None:
        with np.errstate(all="ignore"):
            if not agree(fit.family.link_function.inverse(theirs)[0], means):
                raise DataError(f"The stored means are not those of the link {fit.family.link}.")
