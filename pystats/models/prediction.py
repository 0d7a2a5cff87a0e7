"""Predictions of a `glm` or `lm`, with their errors and intervals."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Bools, Floats
from pystats.base.frames import as_frame, is_dask
from pystats.base.hints import check_level, choice
from pystats.base.provenance import Memory, remember
from pystats.engines.threads import join_over
from pystats.errors import ArgumentError, warn
from pystats.formula.matrix import ModelMatrix
from pystats.formula.newdata import NewRows, encode_new

if TYPE_CHECKING:
    from pystats.models.fit import Fit


def predict_glm(
    fit: "Fit",
    newdata: Any,
    type: str | None,
    se_fit: bool,
    interval: str,
    level: float,
    partial_data: bool = False,
) -> Any:
    allowed = ("response",) if fit.is_lm else ("link", "response")
    scale = choice("type", allowed[0] if type is None else type, allowed)
    interval = choice("interval", interval, ("none", "confidence", "prediction"))
    if interval != "none" and not fit.is_lm:
        raise ArgumentError("R gives intervals only for lm. For a glm, use se_fit=True on the link scale.")
    check_level(level)
    with_errors = se_fit or interval != "none"
    if is_dask(newdata) or (newdata is None and is_dask(fit.request.data)):
        from pystats.models.partitioned import predict_partitions

        each = partial(predict_glm, type=type, se_fit=se_fit, interval=interval, level=level)
        headings = ["fit", *["lwr", "upr"] * (interval != "none"), *["se_fit"] * se_fit]
        return predict_partitions(fit, newdata, each, headings if with_errors else None)

    if newdata is None:
        columns = _on_scale(fit, fit.eta, _errors(fit, fit.problem.matrix) if with_errors else None, scale)
    else:
        newdata = as_frame(newdata, "newdata")
        rows = encode_new(fit.design, newdata, fit.request.options, partial_data)
        columns = _predict_new(fit, newdata, rows, scale, with_errors)
    if interval != "none":
        columns = _with_interval(fit, columns, interval, level, newdata is None, se_fit)

    values = np.column_stack(list(columns.values())) if with_errors else columns["fit"]
    labels: dict[str, Any] = {"columns": list(columns)} if with_errors else {}
    result = (
        fit.by_row(values, **labels) if newdata is None else fit.by_new_row(values, newdata.index, **labels)
    )
    if not with_errors:
        remember(result, Memory(fit.classes, is_link=scale == "link" and fit.family.link != "identity"))
    return result


def _predict_new(
    fit: "Fit", newdata: pd.DataFrame, rows: NewRows, scale: str, with_errors: bool
) -> dict[str, Floats]:
    if fit.r_model is not None and len(newdata):
        from pystats.engines.r import predict_in_r

        dispersion = fit.dispersion if with_errors else None
        return predict_in_r(fit.r_model, fit.request, fit.design, newdata, scale, dispersion)
    matrix, beta = rows.matrix, fit.solution.beta
    if fit.rank < matrix.width:
        warn_if_not_estimable(fit, matrix)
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


def unscaled_variances(fit: "Fit", matrix: ModelMatrix) -> Floats:
    """For each row x, x' (X'WX)^-1 x: the basis of standard errors and leverages."""
    root = fit.solution.root

    def squared_lengths(block: ModelMatrix) -> Any:
        rotated = block.to_array() @ root
        return np.einsum("ij,ij->i", rotated, rotated)

    lengths: Floats = join_over(
        matrix.select(fit.solution.estimable).blocks(written_out=True), squared_lengths
    )
    return lengths


def _errors(fit: "Fit", matrix: ModelMatrix) -> Floats:
    return np.sqrt(fit.dispersion * unscaled_variances(fit, matrix))


def _on_scale(fit: "Fit", eta: Floats, errors: Floats | None, scale: str) -> dict[str, Floats]:
    if scale == "response":
        with np.errstate(all="ignore"):
            eta, slope = fit.family.link_function.inverse(eta)
        errors = None if errors is None else errors * np.abs(slope)
    return {"fit": eta} if errors is None else {"fit": eta, "se_fit": errors}


def doubtful_rows(null_space: Floats, matrix: ModelMatrix) -> Bools:
    """The rows that lack the dependence among the training columns, and so have no one prediction."""
    basis = np.linalg.qr(null_space).Q

    def doubtful(block: ModelMatrix) -> Any:
        x = block.to_array()
        return np.linalg.norm(x @ basis, axis=1) > 1e-6 * np.linalg.norm(x, axis=1)

    return np.asarray(join_over(matrix.blocks(written_out=True), doubtful))


def warn_if_not_estimable(fit: "Fit", matrix: ModelMatrix) -> None:
    if (null_space := fit.solution.null_space) is None:
        warn("Predicting from a rank-deficient fit: rows unlike the training rows may be misleading.")
    elif count := int(doubtful_rows(null_space, matrix).sum()):
        warn(
            f"Predicting from a rank-deficient fit: {count:,} new rows do not share the dependence among the "
            "training columns, so their predictions depend on which column was dropped."
        )


def _with_interval(
    fit: "Fit", columns: dict[str, Floats], interval: str, level: float, training_rows: bool, se_fit: bool
) -> dict[str, Floats]:
    from scipy.special import stdtrit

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
    bounds = {"fit": columns["fit"], "lwr": columns["fit"] - half, "upr": columns["fit"] + half}
    return bounds | columns if se_fit else bounds
