"""The verdict on one recorded fit."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

import rbridge
from pystats.engines.r import TIGHT_MULTINOM, fit_in_r, run_referee
from pystats.errors import FitError, PystatsError
from pystats.formula.parser import parse_expression
from pystats.formula.syntax import label_of
from pystats.models.model import Model
from pystats.parity.check_recipe import Recipe, recipe_of
from pystats.parity.compare import TOLERANCES
from pystats.parity.judge import judge
from pystats.parity.noise import r_noise
from pystats.parity.side import Side, native_side, r_side

_TIGHT_REFIT = """
frame <- readRDS(path)$frame
model <- do.call(nnet::multinom, c(list(quote(frame)), lapply(settings, as.vector)))
c(describe_frame(model, frame, 0L), describe_multinom(model))
"""


class Outcome(Enum):
    AGREE = "AGREE"
    MISMATCH = "MISMATCH"
    UNCHECKED = "NOT CHECKED"


@dataclass(frozen=True)
class Verdict:
    title: str
    spelling: str
    """The call as the script wrote it, which the turns of a loop share."""
    outcome: Outcome
    detail: str
    difference: float = 0.0
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Reproduction:
    """How pystats fits the model, and what R got."""

    recipe: Recipe
    expected: Side


def check_record(function: str, path: Path, engine: str) -> tuple[Verdict, Reproduction | None]:
    title, spelling = function, ""
    try:
        with warnings.catch_warnings(action="ignore"):
            record = rbridge.run('record <- readRDS(path); record[names(record) != "frame"]', path=str(path))
            title, spelling = _title(function, record), record["spelling"]
            if "reason" in record:
                raise FitError(record["reason"])
            recipe, fit = _refit(recipe_of(function, record), engine)
            theirs = _their_side(record, recipe, path)
            sides = [_in_r_spelling(native_side(fit), dict(record["respelled"] or {})), theirs]
            comparison = judge(
                sides, {fit.engine: fit}, TOLERANCES[function], measure_noise=lambda: _noise(fit)
            )
    # A ValueError is pandas refusing what R allows, such as two levels that are spelled alike.
    except (PystatsError, rbridge.BridgeError, ValueError) as error:
        return Verdict(title, spelling, Outcome.UNCHECKED, str(error)), None
    outcome = Outcome.AGREE if comparison.ok else Outcome.UNCHECKED if comparison.noisy else Outcome.MISMATCH
    detail = comparison.verdict.partition(": ")[2]
    notes = (*recipe.notes, *(note for note in comparison.notes if not note.startswith("Tie:")))
    parted_at = comparison.parting and comparison.parting.stage
    if record["restyled"] and parted_at in ("levels", "columns"):
        outcome, detail = Outcome.UNCHECKED, f"The script's scipen or OutDec respells numbers, and {detail}"
    verdict = Verdict(title, spelling, outcome, detail, comparison.largest_difference, notes)
    return verdict, Reproduction(recipe, theirs)


def _title(function: str, record: Mapping[str, Any]) -> str:
    arguments = [record.get("title", "...")]
    if family := record.get("family"):
        arguments.append(f"{family['name']}({family['link']})")
    return f"{function}({', '.join(arguments)})"


def _refit(recipe: Recipe, engine: str) -> tuple[Recipe, Any]:
    if recipe.repeats is not None:
        simpler = recipe.resampled()
        if not (fit := simpler.fit(engine)).design.learned.whole_column:
            return simpler, fit
    return recipe, recipe.fit(engine)


def _their_side(record: Mapping[str, Any], recipe: Recipe, path: Path) -> Side:
    """The numbers that the script got, with its rows in the table's order."""
    if recipe.function == "multinom":
        found = run_referee(_TIGHT_REFIT, path=str(path), settings=TIGHT_MULTINOM)
    else:
        found = record["found"]
    used = np.asarray(record["used"], dtype=np.intp)
    side = r_side({**found, "rows": used}, recipe.function, len(recipe.data))
    order = np.argsort(used, kind="stable")
    rows = np.flatnonzero(np.isin(recipe.data.index - 1, used)) if recipe.repeats is None else used[order]
    return replace(side, rows=rows, predictions=side.predictions[order])


def _in_r_spelling(side: Side, respelled: Mapping[str, str]) -> Side:
    """A variable such as df$x went to pystats as a column; its coefficients get R's names back."""
    if not respelled:
        return side
    originals = {label_of(parse_expression(ours)): theirs for ours, theirs in respelled.items()}
    pattern = re.compile("|".join(map(re.escape, sorted(originals, key=len, reverse=True))))

    def restored(text: str) -> str:
        return pattern.sub(lambda found: originals[found[0]], text)

    return replace(
        side,
        levels={restored(name): levels for name, levels in side.levels.items()},
        terms=list(map(restored, side.terms)),
        names=list(map(restored, side.names)),
    )


def _noise(fit: Model) -> float:
    """Measured among fresh fits, so that a real difference from the script's model is never called noise."""
    request, design = fit.request, fit.design
    try:
        return r_noise(
            request, design, r_side(fit_in_r(request, design), request.function, len(request.data))
        )
    except FitError:
        return 0.0
