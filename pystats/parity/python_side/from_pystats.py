"""The steps in calls to pystats itself."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.frames import as_frame, column_of
from pystats.base.missing import floats_of
from pystats.model.model import Model, as_model, is_fitted
from pystats.model.registry import kind_named
from pystats.parity.port.ledger import Ledger
from pystats.parity.port.pairing import EXACT
from pystats.parity.python_side.calls import Call


def response_of(model: Model) -> Any:
    """With several classes, a column for each."""
    count = len(model.outcomes or ())
    return np.eye(count)[model.observed.astype(int)] if count > 2 else model.observed


def record_fit(ledger: Ledger, line: str, model: Model) -> None:
    frame = model.frame
    ledger.fit(
        line,
        f"{model.request.kind}({model.formula})",
        model,
        model.fitted_means,
        (frame.matrix.to_array(), response_of(model), model.design.names),
        model.outcomes or (),
        tolerance=EXACT,
        omitted=len(frame.rows.omitted),
        has_offset=frame.rows.offset is not None,
        **model.traits._asdict(),
    )


def _is_native(value: object) -> bool:
    """Asking a model from r_model again could draw random numbers."""
    return is_fitted(value) and kind_named(as_model(value).request.kind).referee is not None


def _prediction(ledger: Ledger, call: Call) -> None:
    fit, *rest = call.args or call.leading(1)
    model = as_model(fit)
    newdata = rest[0] if rest else call.kwargs.get("newdata", call.kwargs.get("new_data"))
    asked = call.kwargs.get("type", call.kwargs.get("type_predict", rest[1] if len(rest) > 1 else None))
    has_link = fit is model and model.default_type == "link" and model.traits.link != "identity"
    scale = "link" if has_link and "link".startswith(asked or "") else "response"
    means = model.means(None if newdata is None else as_frame(newdata))
    ledger.prediction(call.line, call.function.__name__, model, means, scale)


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
    if _is_native(result) and as_model(result).training_frame is not None:
        if not ledger.has_fit(as_model(result)):  # A summary holds its model too.
            record_fit(ledger, call.line, as_model(result))
    elif name in ("predict", "augment") and _is_native(call.leading(1)[0]):
        _prediction(ledger, call)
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
    elif name == "cv_glm":
        ledger.figure(call.line, name, "cv", result.delta[0])
