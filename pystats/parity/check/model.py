"""The verdict on one recorded fit."""

import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

import rbridge
from pystats.errors import FitError, PystatsError
from pystats.formula.parser import parse_expression
from pystats.formula.syntax import label_of
from pystats.model.columns import RESPONSE
from pystats.model.model import Model
from pystats.model.referee import fit_in_r, referee_of, run_referee
from pystats.model.request import Request
from pystats.parity.check.recipe import Recipe, recipe_of
from pystats.parity.compare.judge import judge
from pystats.parity.compare.noise import r_noise
from pystats.parity.compare.side import Side, native_side, r_side
from pystats.parity.report import Outcome

_REFIT_TO_THE_END = """
frame <- readRDS(path)$frame
arguments <- c(list(quote(frame), contrasts = eval(str2lang(contrasts))), lapply(request$settings, as.vector))
own <- get0(paste0("fit_", request$kind), mode = "function")
model <- if (is.null(own)) do.call(eval(str2lang(request$fitter)), arguments) else fit_frame(frame, own, request)
overlaid(describe_frame(frame, 0L), get(paste0("describe_", request$kind))(model, frame))
"""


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
    fit: Model
    tolerance: float
    key: str = ""
    """What R's predictions from this model know it by."""


def check_record(
    function: str, path: Path, engine: str, read: Callable[[Path], Any]
) -> tuple[Verdict, Reproduction | None]:
    title, spelling = function, ""
    try:
        with warnings.catch_warnings(action="ignore"):
            record = read(path)
            title, spelling = _title(function, record), record.get("spelling", "")
            if "reason" in record:
                raise FitError(record["reason"])
            recipe = recipe_of(function, record)
            fit = recipe.fit(engine)
            theirs = _their_side(record, fit.request, path)
            sides = [_in_r_spelling(native_side(fit), dict(record["respelled"] or {})), theirs]
            referee = referee_of(function)
            tolerance = referee.script_tolerance if "found" in record else referee.tolerance
            comparison = judge(sides, {fit.engine: fit}, tolerance, measure_noise=lambda: _noise(fit))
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
    return verdict, Reproduction(
        recipe, theirs, fit, tolerance, record["key"]
    ) if outcome is Outcome.AGREE else None


def _title(function: str, record: Mapping[str, Any]) -> str:
    arguments = [record.get("title", "...")]
    if family := record.get("family"):
        arguments.append(f"{family['name']}({family['link']})")
    return f"{function}({', '.join(arguments)})".replace(f"({RESPONSE} ~ ", "(y ~ ")


def _their_side(record: Mapping[str, Any], request: Request, path: Path) -> Side:
    """The numbers that the script got, with its rows in the table's order."""
    kind, referee, found = request.kind, referee_of(request.kind), record.get("found")
    if found is None:
        codes, values = request.settings.for_referee()
        settings = {name: value for name, value in values.items() if name != "model"}
        own = {
            "kind": kind,
            "fitter": referee.function,
            "settings": settings,
            "expressions": codes,
            "folds": record.get("folds"),
        }
        contrasts = request.r_arguments().get("contrasts", "NULL")
        found = run_referee(kind, _REFIT_TO_THE_END, contrasts=contrasts, path=str(path), request=own)
    used = np.asarray(record["used"], dtype=np.intp)
    side, order = (
        r_side({**(found or {}), "rows": used}, kind, len(request.data)),
        np.argsort(used, kind="stable"),
    )
    return replace(side, rows=used[order], predictions=side.predictions[order])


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
        return r_noise(request, design, r_side(fit_in_r(request, design), request.kind, len(request.data)))
    except FitError:
        return 0.0
