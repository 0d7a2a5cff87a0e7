"""Predictions of a `glm` or `lm`, with their errors and intervals."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from pystats.base.arrays import Floats
from pystats.base.frames import as_frame
from pystats.base.hints import check_level, choice
from pystats.base.provenance import Memory, remember
from pystats.base.threads import join_over, sum_over
from pystats.errors import warn
from pystats.formula.matrix import ModelMatrix
from pystats.formula.newdata import NewRows, encode_new
from pystats.model.estimability import warn_if_not_estimable
from pystats.model.referee import predict_in_r
from pystats.models.linear.families.links import LINKS, Link
from pystats.models.linear.fit import Fit


def headings(se_fit: bool, interval: str) -> list[str] | None:
    """The columns of the result; None where it is a Series."""
    more = ([] if interval == "none" else ["lwr", "upr"]) + (["se_fit"] if se_fit else [])
    return ["fit", *more] if more else None


def predict(
    fit: Fit, newdata: Any, type: str, se_fit: bool, interval: str, level: float, partial_data: bool = False
) -> Any:
    check_level(level)
    names = headings(se_fit, interval)
    if newdata is None:
        columns = _on_scale(fit, fit.eta, _errors(fit, fit.problem.matrix) if names else None, type)
    else:
        newdata = as_frame(newdata, "newdata")
        rows = encode_new(fit.design, newdata, fit.request.options, partial_data)
        if fit.r_model is not None and len(newdata):
            dispersion = {"dispersion": fit.dispersion} if names else {}
            columns = predict_in_r(fit.r_model, fit, newdata, type=type, **dispersion)
        else:
            columns = _predict_rows(fit, rows, type, bool(names))
    if interval != "none":
        columns |= _interval(fit, columns, interval, level, newdata is None)
    if names:
        return fit.by_any_row(np.column_stack([columns[name] for name in names]), newdata, columns=names)
    result = fit.by_any_row(columns["fit"], newdata)
    remember(result, Memory(fit.classes, is_link=type == "link" and fit.family.link != "identity"))
    return result


def by_term(fit: Fit, newdata: Any) -> pd.DataFrame:
    """Each term's part of the linear predictor, measured from its mean in training if there is an intercept."""
    design, beta, trained = fit.design, fit.solution.beta, fit.problem.matrix
    table = None if newdata is None else as_frame(newdata, "newdata")
    rows = NewRows(trained, None, None) if table is None else encode_new(design, table, fit.request.options)
    parts, constant = (
        np.empty((rows.matrix.rows, len(design.widths))),
        beta[0] if design.terms.intercept else 0.0,
    )
    for place, members in enumerate(design.terms.members):
        own = (design.assign == place + 1) & fit.solution.estimable
        centre = trained.select(own).times(beta[own]).mean() if design.terms.intercept else 0.0
        parts[:, place] = rows.matrix.select(own).times(beta[own]) - centre
        constant += centre
        for member in set(members) & rows.gaps.keys():
            parts[rows.gaps[member], place] = np.nan
    found: pd.DataFrame = fit.by_any_row(parts, table, columns=list(design.terms.labels))
    found.attrs["constant"] = float(constant)
    return found


def average_with_gradient(fit: Fit, rows: NewRows, type: str | None) -> tuple[Floats, Floats]:
    on_link = choice("type", type or "response", ("response", "link")) == "link"
    return average_mean(rows, fit.solution.beta, LINKS["identity"] if on_link else fit.family.link_function)


def average_mean(rows: NewRows, beta: Floats, link: Link) -> tuple[Floats, Floats]:
    """The average prediction, and how it moves with each coefficient."""

    def total(block: slice) -> Floats:
        x = rows.matrix.take(block).to_array()
        means, slopes = link.inverse(x @ beta + (0 if rows.offset is None else rows.offset[block]))
        return np.append(means.sum(), np.broadcast_to(slopes, len(x)) @ x)

    averages = sum_over(rows.matrix.slices(written_out=True), total) / rows.matrix.rows
    return averages[:1], averages[None, 1:]


def block_means(fit: Fit, rows: NewRows) -> Floats:
    return _predict_rows(fit, rows, "response", with_errors=False)["fit"]


def _predict_rows(fit: Fit, rows: NewRows, scale: str, with_errors: bool) -> dict[str, Floats]:
    matrix, beta = rows.matrix, fit.solution.beta
    if fit.rank < matrix.width:
        warn_if_not_estimable(fit.solution.null_space, rows)
        # As in R, a value missing only in an aliased column does not matter.
        matrix, beta = matrix.select(fit.solution.estimable), beta[fit.solution.estimable]
    eta = join_over(matrix.blocks(), lambda block: block.times(beta))
    errors = _errors(fit, rows.matrix) if with_errors else None
    if rows.offset is not None:
        eta += rows.offset
    if rows.lacks_level is not None:
        eta[rows.lacks_level] = np.nan
        if errors is not None:
            errors[rows.lacks_level] = np.nan
    return _on_scale(fit, eta, errors, scale)


def unscaled_variances(fit: Fit, matrix: ModelMatrix) -> Floats:
    """For each row x, x' (X'WX)^-1 x: the basis of standard errors and leverages."""
    root = fit.solution.root

    def squared_lengths(block: ModelMatrix) -> Any:
        rotated = block.to_array() @ root
        return np.einsum("ij,ij->i", rotated, rotated)

    lengths: Floats = join_over(
        matrix.select(fit.solution.estimable).blocks(written_out=True), squared_lengths
    )
    return lengths


def _errors(fit: Fit, matrix: ModelMatrix) -> Floats:
    return np.sqrt(fit.dispersion * unscaled_variances(fit, matrix))


def _on_scale(fit: Fit, eta: Floats, errors: Floats | None, scale: str) -> dict[str, Floats]:
    if scale == "response":
        with np.errstate(all="ignore"):
            eta, slope = fit.family.link_function.inverse(eta)
        errors = None if errors is None else errors * np.abs(slope)
    return {"fit": eta} if errors is None else {"fit": eta, "se_fit": errors}


def _interval(
    fit: Fit, columns: dict[str, Floats], interval: str, level: float, training_rows: bool
) -> dict[str, Floats]:
    variance = columns["se_fit"] ** 2
    if interval == "prediction":
        weighted = fit.request.options.weights is not None
        if training_rows:
            warn(
                "Prediction intervals on the training rows are for future responses, not for those observed."
            )
        elif weighted:
            warn("The fit was weighted; these intervals assume that each new row has a weight of 1.")
        with np.errstate(divide="ignore"):
            variance = variance + fit.dispersion / (fit.problem.prior_weights if training_rows else 1)
    half = stdtrit(fit.df_residual, (1 + level) / 2) * np.sqrt(variance)
    return {"lwr": columns["fit"] - half, "upr": columns["fit"] + half}
