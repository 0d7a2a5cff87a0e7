"""The steps in calls to pystats itself."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.frames import as_frame, column_of
from pystats.base.missing import floats_of
from pystats.formula.values import is_missing
from pystats.model.columns import is_from_columns, new_columns, request_for_columns
from pystats.model.fitting import fit_request
from pystats.model.model import Model, inner_model, is_fitted
from pystats.model.registry import kind_named
from pystats.parity.port.ledger import Ledger
from pystats.parity.port.pairing import EXACT
from pystats.parity.python_side.calls import Call


def response_of(model: Model) -> Any:
    """With several classes, a column for each."""
    count = len(model.outcomes or ())
    return np.eye(count)[model.observed.astype(int)] if count > 2 else model.observed


def _design_matrix(model: Model) -> Any:
    """Where a model takes incomplete rows, the columns of a missing variable are zero."""
    frame, x = model.frame, model.frame.matrix.to_array()
    for term, members in enumerate(
        model.design.terms.members if model.request.options.na_action in ("pass", "rpart") else (), 1
    ):
        x[np.ix_(is_missing(frame.rows.values[members[0]]), model.design.assign == term)] = 0
    return x


def record_fit(ledger: Ledger, line: str, model: Model) -> None:
    frame = model.frame
    ledger.fit(
        line,
        f"{model.request.kind}({'x, y' if is_from_columns(model.design) else model.formula})",
        model,
        model.known_by,
        (_design_matrix(model), response_of(model), model.design.names),
        model.outcomes or (),
        tolerance=EXACT,
        omitted=len(frame.rows.omitted),
        has_offset=frame.rows.offset is not None,
        **model.traits._asdict(),
    )


def _is_native(value: object) -> bool:
    """Asking a model from r_model again could draw random numbers."""
    return is_fitted(value) and kind_named(inner_model(value).request.kind).referee is not None


def _prediction(ledger: Ledger, call: Call) -> None:
    fit, *rest = call.args or call.leading(1)
    model = inner_model(fit)
    newdata = (
        rest[0] if rest else call.kwargs.get("newdata", call.kwargs.get("new_data", call.kwargs.get("newx")))
    )
    if hasattr(fit, "prepared"):
        newdata = fit.prepared(newdata)
    asked = call.kwargs.get("type", call.kwargs.get("type_predict", rest[1] if len(rest) > 1 else None))
    has_link = fit is model and model.default_type == "link" and model.traits.link != "identity"
    scale = "link" if has_link and "link".startswith(asked or "") else "response"
    if asked and any(name.startswith(asked) for name in ("coefficients", "nonzero")):
        return
    options = {name: value for name, value in call.kwargs.items() if fit is model}
    means = model.as_asked(**options).means(new_columns(model.design, newdata))
    ledger.prediction(call.line, call.function.__name__, model, means, scale)


def _neighbours(ledger: Ledger, call: Call) -> None:
    """`knn` is a fit and a prediction at once."""
    train, test, classes = call.leading(3)
    model = fit_request(
        request_for_columns("knn3", train, classes, ("train", "cl"), k=call.named.get("k", 1))
    )
    record_fit(ledger, call.line, model)
    ledger.prediction(call.line, "knn", model, model.means(new_columns(model.design, test)), "response")


def _metric(ledger: Ledger, call: Call, name: str) -> None:
    table, truth, estimate = (call.named[each] for each in ("data", "truth", "estimate"))
    frame = as_frame(table)
    if name == "roc_auc":
        scores = floats_of(column_of(frame, estimate if isinstance(estimate, str) else estimate[0]))
        ledger.area(call.line, name, call.result[".estimate"].item(), scores)
    else:
        ledger.table(call.line, name, column_of(frame, truth), column_of(frame, estimate))


def read_call(ledger: Ledger, call: Call) -> None:
    """Any public function."""
    name, result = call.function.__name__, call.result
    owner = call.args[0] if name == "__call__" else None
    if name in ("train", "tune_grid", "fit_resamples", "last_fit"):
        for metric, value in result.figures().items():
            ledger.figure(call.line, f"{name}: {metric}", "cv", value)
        if (
            last := getattr(result, "workflow", None) or (result if name == "train" else None)
        ) and _is_native(last):
            record_fit(ledger, call.line, last.fit)
    elif _is_native(result) and inner_model(result).training_frame is not None:
        if not ledger.has_fit(inner_model(result)):  # A summary holds its model too.
            record_fit(ledger, call.line, inner_model(result))
    elif name in ("predict", "augment") and _is_native(call.leading(1)[0]):
        _prediction(ledger, call)
    elif name == "knn":
        _neighbours(ledger, call)
    elif name in ("error_matrix", "confusion_matrix") and np.ndim(call.leading(1)[0]) == 1:
        ledger.table(call.line, name, *call.leading(2))
    elif name == "xtabs" and isinstance(result, pd.DataFrame) and call.leading(1)[0].lstrip().startswith("~"):
        counts = result.to_numpy().ravel()
        sides = np.repeat(result.index, result.shape[1]), np.tile(result.columns, len(result))
        ledger.table(call.line, name, *(np.repeat(side, counts) for side in sides))
    elif name == "performance" and not result.x_values:
        ledger.area(call.line, name, float(result), call.leading(1)[0].curve._rows[1])
    elif name == "table" and isinstance(result, pd.DataFrame):
        columns = [*call.args, *call.named.get("named", {}).values()]
        ledger.table(
            call.line, name, *(columns if len(columns) == 2 else (each for _, each in columns[0].items()))
        )
    elif (
        name == "conf_mat" or getattr(owner, "kind", "") == "class" or getattr(owner, "name", "") == "roc_auc"
    ):
        _metric(ledger, call, getattr(owner, "name", name))
    elif name == "roc":
        ledger.area(call.line, name, result.auc, floats_of(pd.Series(call.named["p"])))
    elif name == "metrics" and result[".metric"][0] == "accuracy":
        _metric(ledger, call, name)
    elif name == "cv_glm":
        ledger.figure(call.line, name, "cv", result.delta[0])
