"""Checking every model that an R script fits."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pystats.base.progress import progress
from pystats.parity.check.emit import write_script
from pystats.parity.check.model import Outcome, Reproduction, Verdict, check_record
from pystats.parity.check.report import Entry, Report
from pystats.parity.check.run import Fits, Place, run_script
from pystats.parity.check.source import read_source

# Up to so many different calls in one statement are separate models; more were built by a loop.
_MOST_CALLS = 12
# So many turns of a loop are emitted, and fitted by the default engine; the rest by the one made for refits.
_FIRST_TURNS = 10
_MOST_EMITTED = 50

Emit = Callable[[Place, Verdict, Reproduction], None]


def check_script(
    script: Path,
    scratch: Path,
    *,
    most: int,
    timeout: float | None = None,
    show_output: bool = False,
    emit_to: Path | None = None,
) -> Report:
    """Run the script and judge its fits. `scratch` and `emit_to` are empty folders."""
    run = run_script(read_source(script), scratch, most, timeout, show_output)
    emit = None if emit_to is None else partial(write_script, emit_to, script)
    entries = [
        entry
        for place, fits in run.fits.items()
        for entry in _entries(place, fits, _verdicts(place, fits, emit))
    ]
    return Report(entries, run.problems, run.notes)


def _verdicts(place: Place, fits: Fits, emit: Emit | None) -> list[Verdict]:
    verdicts = []
    emitted: set[tuple[str, Outcome]] = set()
    for turn, path in enumerate(progress(fits.records, f"Checking line {place.line}", len(fits.records))):
        early = turn < _FIRST_TURNS
        verdict, model = check_record(place.function, path, "auto" if early else "fast")
        verdicts.append(verdict)
        kind = (verdict.title, verdict.outcome)
        is_new = kind not in emitted and len(emitted) < _MOST_EMITTED
        if emit and model and (is_new or (early and not place.inside)):
            emit(place, verdict, model)
            emitted.add(kind)
    return verdicts


def _entries(place: Place, fits: Fits, verdicts: list[Verdict]) -> list[Entry]:
    by_call: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        by_call.setdefault(verdict.spelling, []).append(verdict)
    passed_over = fits.count - len(verdicts)
    if place.inside or passed_over or len(by_call) > _MOST_CALLS:
        return [Entry(place, verdicts, passed_over)]
    return [Entry(place, same) for same in by_call.values()]
