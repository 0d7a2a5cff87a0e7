"""A verdict for each of R's steps."""

from dataclasses import replace
from itertools import groupby

from pystats.parity.port.causes import Cause, Sides
from pystats.parity.port.fit_causes import fit_cause
from pystats.parity.port.later_causes import figure_cause, is_leak, prediction_cause, table_cause
from pystats.parity.port.pairing import Match, Pairing
from pystats.parity.port.steps import Figure, Fit, Prediction, Recording, Step, Table, Unchecked
from pystats.parity.report import CheckReport, Finding, Outcome, counted

_SHORTEST_LOOP = 4
# One such slip makes every model of those rows differ.
_OF_THE_ROWS = ("other rows", "test rows that were trained on", "missing values filled or counted")


def port_report(ours: Recording, theirs: Recording, who: Sides) -> CheckReport:
    judge = _Judge(Pairing(ours.steps, theirs.steps), who)
    steps = [judge.finding(place) for place in range(len(ours.steps))]
    problems = ours.problems + theirs.problems
    unread = [f"Port line {step.line}: {step.reason}" for step in theirs.steps if isinstance(step, Unchecked)]
    notes = ours.notes + theirs.notes + unread
    return CheckReport(_loops_joined(steps), problems, notes, _conclusion(steps, bool(problems), who))


def unpaired_report(ours: Recording, conclusion: str) -> CheckReport:
    """For R's side alone, as it is recorded."""
    steps = [
        Finding(
            step.line,
            step.kind,
            step.title,
            *((Outcome.UNCHECKED, step.reason) if isinstance(step, Unchecked) else (Outcome.RECORDED, "")),
        )
        for step in ours.steps
    ]
    return CheckReport(_loops_joined(steps), ours.problems, ours.notes, conclusion)


def _conclusion(steps: list[Finding], unfinished: bool, who: Sides) -> str:
    if not steps:
        return f"{who.ours} took no step that pystats can check."
    words = {
        Outcome.AGREE: "the same",
        Outcome.MISMATCH: "different",
        Outcome.UNPAIRED: "with no partner",
        Outcome.UNCHECKED: "not checked",
    }
    counts = {word: sum(step.outcome is outcome for step in steps) for outcome, word in words.items()}
    total = f"{counted(len(steps), 'step')} of {who.ours}"
    if counts["the same"] == len(steps) and not unfinished:
        return f"{total}: {who.theirs} gets the same results."
    listed = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
    return f"{total}: {listed}." + (" Not all of the code ran." if unfinished else "")


def _loops_joined(steps: list[Finding]) -> list[Finding]:
    """The turns of a loop that have the same verdict become one finding."""

    def key(place: int) -> tuple[str, ...]:
        step = steps[place]
        return step.line, step.kind, step.outcome.value, step.cause

    kept = {}
    for _, same in groupby(sorted(range(len(steps)), key=key), key):
        first, *others = same
        if len(others) + 1 >= _SHORTEST_LOOP:
            detail = steps[first].detail
            if steps[first].outcome is Outcome.AGREE:
                detail = f"every turn. In the first, {detail}"
            kept[first] = replace(steps[first], count=len(others) + 1, detail=detail)
        else:
            kept |= {place: steps[place] for place in (first, *others)}
    return [kept[place] for place in sorted(kept)]


class _Judge:
    def __init__(self, pairing: Pairing, who: Sides) -> None:
        self.pairing, self.who = pairing, who
        self.ours, self.theirs = pairing.ours, pairing.theirs
        self.origins: dict[int, Finding] = {}
        """For each step that differs, the finding that names the cause."""
        self.splits: dict[tuple[str, int, int], Finding] = {}

    def finding(self, place: int) -> Finding:
        step, match = self.ours[place], self.pairing.matches.get(place)
        found = Finding(step.line, step.kind, step.title, Outcome.UNPAIRED, "")
        if isinstance(step, Unchecked):
            return replace(found, outcome=Outcome.UNCHECKED, detail=step.reason)
        if match is None:
            return replace(found, detail=f"pystats saw no such step in {self.who.theirs}.")
        partner = self.theirs[match.partner]
        found = replace(found, port_line=partner.line, port_title=partner.title)
        if match.equal:
            return replace(
                found, outcome=Outcome.AGREE, detail=_agreement(step, match), notes=self._notes(step, partner)
            )
        found = replace(found, outcome=Outcome.MISMATCH)
        cause = self._cause(place, match.partner)
        origin = self._origin(step, partner, cause)
        if origin is None:
            origin = found = replace(
                found, cause=cause.name, detail=_sentences(cause.detail), cure=cause.cure
            )
            if isinstance(step, Fit) and isinstance(partner, Fit) and cause.name in _OF_THE_ROWS:
                self.splits[cause.name, step.rows, partner.rows] = found
        else:
            where = f"{self.who.ours} line {origin.line}" if origin.line else "the fit"
            found = replace(found, follows=origin.line, detail=f"It differs in consequence of {where}.")
        self.origins[place] = origin
        return found

    def _origin(self, step: Step, partner: Step, cause: Cause) -> Finding | None:
        """The earlier finding that explains this difference too."""
        if isinstance(step, Fit) and isinstance(partner, Fit):
            return self.splits.get((cause.name, step.rows, partner.rows))
        earlier = step.fit if isinstance(step, Prediction) else getattr(step, "source", None)
        origin = None if earlier is None else self.origins.get(earlier)
        # A leak is worth naming even after another difference.
        return None if origin and is_leak(step, partner) and origin.cause != cause.name else origin

    def _cause(self, place: int, other: int) -> Cause:
        a, b, who = self.ours[place], self.theirs[other], self.who
        if isinstance(a, Fit) and isinstance(b, Fit):
            ours, theirs = (
                [step for step in steps if isinstance(step, Prediction) and step.fit == fit]
                for steps, fit in ((self.ours, place), (self.theirs, other))
            )
            return fit_cause(a, b, ours, theirs, who)
        if isinstance(a, Prediction) and isinstance(b, Prediction):
            if not self.pairing.are_partners(a.fit, b.fit):
                return Cause("another model", "These come from another fit.", "Predict from the same model.")
            return prediction_cause(a, b, self.pairing.fit_of(self.ours, place), who)
        assert isinstance(a, Table | Figure) and isinstance(b, Table | Figure)
        fit = self.pairing.fit_of(self.ours, a.source)
        source = None if a.source is None else self.ours[a.source]
        theirs_from = None if b.source is None else self.theirs[b.source]
        # The port may have made the right predictions, and then measured others.
        if (
            isinstance(source, Fit | Prediction)
            and isinstance(theirs_from, Fit | Prediction)
            and not self.pairing.equal(a.source, b.source)
        ):
            return prediction_cause(source, theirs_from, fit, who)
        if isinstance(a, Table) and isinstance(b, Table):
            return table_cause(a, b, source, fit, who)
        assert isinstance(a, Figure) and isinstance(b, Figure)
        return figure_cause(a, b, who)

    def _notes(self, step: Step, partner: Step) -> tuple[str, ...]:
        if (
            isinstance(step, Prediction)
            and isinstance(partner, Prediction)
            and {step.scale, partner.scale} == {"link", "response"}
        ):
            side = self.who.ours if step.scale == "link" else self.who.theirs
            return (_sentences(f"{side} asks for them on the link scale, such as log-odds."),)
        return ()


def _agreement(step: Step, match: Match) -> str:
    if isinstance(step, Table):
        ties = (
            f", but for {counted(match.ties, 'row')} within {match.tolerance:.0e} of the cutoff"
            if match.ties
            else ""
        )
        return f"the same counts of {step.total:,} rows{ties}."
    what = f"{step.value:.6g}" if isinstance(step, Figure) else f"{getattr(step, 'rows', 0):,} rows"
    return f"{what}; the largest difference is {match.difference:.1e} (tolerance {match.tolerance:.0e})."


def _sentences(text: str) -> str:
    """A side's name may start a sentence."""
    return ". ".join(
        part[:1].upper() + part[1:] if part.startswith("the ") else part for part in text.split(". ")
    )
