"""Checking an R script by itself: pystats repeats each of its fits and predictions."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from pystats.base.progress import progress
from pystats.model.model import Model
from pystats.parity.check.events import Event, Fits, Place, Run, Saved
from pystats.parity.check.model import Reproduction, Verdict, check_record
from pystats.parity.check.predictions import check_prediction
from pystats.parity.check.recording import recording_of
from pystats.parity.check.records import Records
from pystats.parity.port.slips import r_slips
from pystats.parity.report import CheckReport, Finding, Outcome, counted

# Up to so many different calls in one statement are separate models; more were built by a loop.
_MOST_CALLS = 12
# So many turns of a loop are emitted, and fitted by the default engine; the rest by the one made for refits.
_FIRST_TURNS = 10
_MOST_EMITTED = 50
_FAULTS_SHOWN = 3

Emit = Callable[[Place, Reproduction], None]


class Refits(Records):
    """Also the verdicts on the fits."""

    def __init__(self) -> None:
        super().__init__()
        self._unjudged: deque[Saved] = deque()
        self._judged: dict[Saved, tuple[Verdict, Reproduction | None]] = {}

    def notice(self, saved: Saved) -> bool:
        if (is_small := super().notice(saved)) and saved.function is not None:
            self._unjudged.append(saved)
        return is_small

    def work_ahead(self) -> bool:
        if not self._unjudged:
            return super().work_ahead()
        saved = self._unjudged.popleft()
        self._judged[saved] = self.judge(saved)
        return True

    def judge(self, saved: Saved) -> tuple[Verdict, Reproduction | None]:
        engine = "auto" if saved.turn < _FIRST_TURNS else "fast"
        return self._judged.pop(saved, None) or check_record(
            str(saved.function), saved.path, engine, self.take
        )


def refit_report(run: Run, source: Refits, emit: Emit | None) -> CheckReport:
    records = {
        event.record: source.take(event.record)
        for event in run.events
        if event.kind == "prediction" and event.record
    }
    slips = r_slips(recording_of(run, lambda path: records.get(path) or source.take(path)).steps)
    predictions = [
        (event, event.record and records[event.record]) for event in run.events if event.kind == "prediction"
    ]
    # Predictions of the training rows are the fitted values, which the fit's own verdict covers.
    predictions = [
        (event, record) for event, record in predictions if not record or record.get("is_new", True)
    ]
    wanted = {record.get("key") for _, record in predictions if record}
    refits: dict[str, Model] = {}
    steps = []
    for place, fits in run.fits.items():
        verdicts = []
        for verdict, model in _refitted(place, fits, source, emit):
            verdicts.append(verdict)
            if model and model.key in wanted:
                refits[model.key] = model.fit
        steps += _fit_findings(place, fits, verdicts)
    steps += _prediction_findings(predictions, refits)
    others = dict.fromkeys(event for event in run.events if event.kind == "unchecked")
    steps += [Finding(event.line, "fit", event.title, Outcome.UNCHECKED, event.detail) for event in others]
    steps.sort(key=lambda step: int(step.line))
    return CheckReport(steps, run.problems, run.notes + slips, _conclusion(steps, bool(run.problems)))


def _refitted(
    place: Place, fits: Fits, source: Refits, emit: Emit | None
) -> Iterator[tuple[Verdict, Reproduction | None]]:
    emitted: set[str] = set()
    for saved in progress(fits.records, f"Checking line {place.line}", len(fits.records)):
        verdict, model = source.judge(saved)
        is_new = verdict.title not in emitted and len(emitted) < _MOST_EMITTED
        if emit and model and (is_new or (saved.turn < _FIRST_TURNS and not place.inside)):
            emit(place, model)
            emitted.add(verdict.title)
        yield verdict, model


def _fit_findings(place: Place, fits: Fits, verdicts: list[Verdict]) -> list[Finding]:
    within = [
        f"called from line {place.called_from}" if place.called_from else "",
        place.inside and f"inside {place.inside}",
    ]
    blank = Finding(
        str(place.line), "fit", place.function, Outcome.AGREE, "", within=", ".join(filter(None, within))
    )
    by_call: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        by_call.setdefault(verdict.spelling, []).append(verdict)
    passed_over = fits.count - len(verdicts)
    if place.inside or passed_over or len(by_call) > _MOST_CALLS:
        return _findings(blank, verdicts, passed_over)
    return [finding for same in by_call.values() for finding in _findings(blank, same)]


def _prediction_findings(
    predictions: Sequence[tuple[Event, object]], refits: Mapping[str, Model]
) -> list[Finding]:
    verdicts: dict[tuple[str, str], list[Verdict]] = {}
    for event, record in progress(predictions, "Checking predictions", len(predictions)):
        if isinstance(record, Mapping):
            verdicts.setdefault((event.line, event.title), []).append(
                check_prediction(event.title, record, refits)
            )
    counts = Counter((event.line, event.title) for event, _ in predictions)
    return [
        finding
        for (line, title), same in verdicts.items()
        for finding in _findings(
            Finding(line, "prediction", title, Outcome.AGREE, ""), same, counts[line, title] - len(same)
        )
    ]


def _findings(blank: Finding, verdicts: list[Verdict], passed_over: int = 0) -> list[Finding]:
    """One for a single step. For a loop, one for the turns that agree, and one for each of the first few faults."""
    groups: dict[tuple[Outcome, str], list[int]] = {}
    for turn, verdict in enumerate(verdicts):
        key = verdict.outcome, "" if verdict.outcome is Outcome.AGREE else verdict.detail
        if key not in groups and sum(outcome is verdict.outcome for outcome, _ in groups) >= _FAULTS_SHOWN:
            key = verdict.outcome, ""
        groups.setdefault(key, []).append(turn)
    found = []
    for (outcome, reason), turns in groups.items():
        same = [verdicts[turn] for turn in turns]
        detail = same[0].detail
        if len(same) > 1 and outcome is Outcome.AGREE:
            detail = f"the largest difference is {max(verdict.difference for verdict in same):.1e}."
        elif len(verdicts) > 1 and outcome is not Outcome.AGREE:
            which = f"{blank.kind} {turns[0] + 1:,}" + (" and others" if len(same) > 1 else "")
            detail = f"{which}: {reason or 'for other reasons.'}"
        others = len({verdict.title for verdict in same}) - 1
        title = same[0].title + (f" and {counted(others, 'other formula')}" if others else "")
        notes = tuple(dict.fromkeys(note for verdict in same for note in verdict.notes))[:_FAULTS_SHOWN]
        found.append(
            replace(blank, title=title, outcome=outcome, detail=detail, count=len(same), notes=notes)
        )
    if passed_over:
        detail = f"the last {counted(passed_over, blank.kind)}, past the limit. Raise --most to check more."
        found.append(replace(blank, outcome=Outcome.UNCHECKED, detail=detail, count=passed_over))
    return found


def _conclusion(steps: list[Finding], unfinished: bool) -> str:
    if not steps:
        return f"No model {'had been' if unfinished else 'was'} fitted, so nothing was checked."
    kinds: Counter[str] = Counter()
    tally: Counter[Outcome] = Counter()
    for step in steps:
        kinds[step.kind] += step.count
        tally[step.outcome] += step.count
    total = " and ".join(counted(count, kind) for kind, count in sorted(kinds.items()))
    if tally[Outcome.AGREE] == tally.total() and not unfinished:
        return f"{total} checked: {'all agree' if tally.total() > 1 else 'it agrees'} with R."
    return (
        f"{total}: {tally[Outcome.AGREE]:,} in agreement with R, {tally[Outcome.MISMATCH]:,} different, "
        f"{tally[Outcome.UNCHECKED]:,} not checked.{' Not all of the script ran.' if unfinished else ''}"
    )
