"""The verdict on one recorded prediction: pystats predicts the same new rows from its own refit."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pystats.errors import PystatsError
from pystats.model.model import Model
from pystats.model.referee import referee_of
from pystats.parity.check.model import Verdict
from pystats.parity.check.recipe import column_from_r
from pystats.parity.compare.side import as_means
from pystats.parity.report import Outcome


def check_prediction(title: str, record: Mapping[str, Any], refits: Mapping[str, Model]) -> Verdict:
    if "reason" in record or record["key"] not in refits:
        return Verdict(
            title, "", Outcome.UNCHECKED, record.get("reason", "Its model does not have the verdict AGREE.")
        )
    fit, theirs = refits[record["key"]], as_means(record["means"])
    columns = {name: column_from_r(name, found, []) for name, found in dict(record["columns"] or {}).items()}
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            rows = pd.DataFrame(columns, index=None if columns else range(len(theirs)))
            ours = fit.as_asked(**record["options"] or {}).means(rows)
    except PystatsError as error:
        cure = " R then uses the training rows, or the workspace." if "no column" in str(error) else ""
        return Verdict(title, "", Outcome.UNCHECKED, f"{error}{cure}")
    if ours.ndim > theirs.ndim:
        ours = ours[:, -1]
    referee = referee_of(fit.request.kind)
    tolerance = referee.script_tolerance
    notes = tuple(dict.fromkeys(str(warning.message) for warning in caught))
    if ours.shape != theirs.shape or (np.isfinite(ours) != np.isfinite(theirs)).any():
        return Verdict(title, "", Outcome.MISMATCH, "R predicts other rows than pystats does.", notes=notes)
    known = np.isfinite(theirs)
    sizes = np.abs(theirs[known])
    sizes = (
        np.ones(1)
        if (referee.stops_early and fit.outcomes) or not sizes.any()
        else np.maximum(sizes, sizes.mean())
    )
    difference = float(np.max(np.abs(ours[known] - theirs[known]) / sizes, initial=0))
    detail = f"the largest difference in {len(ours):,} rows is {difference:.1e} (tolerance {tolerance:.0e})."
    return Verdict(
        title, "", Outcome.AGREE if difference <= tolerance else Outcome.MISMATCH, detail, difference, notes
    )
