"""The steps of an R script, from the records that it left."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pystats.base.progress import progress
from pystats.model.columns import RESPONSE
from pystats.model.referee import referee_of
from pystats.parity.check.events import Event, Run
from pystats.parity.port.ledger import Ledger
from pystats.parity.port.slips import r_slips
from pystats.parity.port.steps import Recording

PAST_THE_LIMIT = "Its later turns are past the limit for one place. Raise --most to check more."
# The result of these is a step, or they only draw, or they test a model that is a step.
_ACCOUNTED_FOR = (
    "stats::step",
    "MASS::stepAIC",
    "boot::cv.glm",
    "ggplot2::",
    "pscl::pR2",
    "lmtest::",
    "car::",
    "recipes::",
    "tune::",
    "caret::train",
)
_EARLY_STOP = 1e-2


def recording_of(run: Run, read: Callable[[Path], Any]) -> Recording:
    ledger, notes = Ledger(), []
    for event in progress(run.events, "Reading R's steps", len(run.events)):
        if event.kind == "rows":
            ledger.hints[event.title] = event.detail
        elif event.record is None:
            ledger.unchecked(event.line, event.title, event.detail or PAST_THE_LIMIT)
        elif "reason" in (record := read(event.record)):
            ledger.unchecked(event.line, event.title, record["reason"])
        elif record.get("is_for_picture"):
            notes.append(f"R line {event.line} predicts a large grid, as for a picture. That is not paired.")
        else:
            _enter(ledger, event, record)
    for place, fits in run.fits.items():
        if place.inside and not place.inside.startswith(_ACCOUNTED_FOR):
            reason = f"The {fits.count:,} {place.function} fits that it makes for itself are not paired."
            ledger.unchecked(str(place.line), place.inside, reason)
    return Recording(ledger.steps, run.problems, [*run.notes, *dict.fromkeys(notes), *r_slips(ledger.steps)])


def _enter(ledger: Ledger, event: Event, record: Any) -> None:
    line, title = event.line, event.title
    if event.kind == "fit":
        design = (record["x"], record["y"], list(record["names"])) if len(record["y"]) else None
        facts = {
            name: record[name] for name in ("family", "link", "method", "omitted", "weighted", "has_offset")
        }
        facts["tolerance"] = referee_of(record["kind"]).script_tolerance
        title = f"{title}({'x, y' if record['formula'].startswith(f'{RESPONSE} ~') else record['formula']})"
        ledger.fit(line, title, record["key"], record["means"], design, list(record["classes"]), **facts)
    elif event.kind == "prediction":
        ledger.prediction(line, title, record["key"], record["means"], record["scale"])
    elif event.kind == "table":
        first, second = (
            np.array([None, *side["labels"]], dtype=object)[np.nan_to_num(side["codes"]).astype(int)]
            for side in record["sides"]
        )
        ledger.table(line, title, first, second)
    elif event.kind == "area":
        ledger.area(line, title, record["value"], record["scores"])
    elif "values" in record:
        for metric, value in record["values"].items():
            tolerance = _EARLY_STOP if record["stops_early"] else 0.0
            ledger.figure(line, f"{title}: {metric}", event.kind, value, tolerance=tolerance)
    else:
        ledger.figure(line, title, event.kind, record["value"])
