"""The verdicts on a script, as text and as an exit status."""

import textwrap
from collections import Counter
from dataclasses import dataclass

from pystats.parity.check.model import Outcome, Verdict
from pystats.parity.check.run import Place

_WIDTH = 100
_LONGEST_TEXT = 600
_FAULTS_SHOWN = 3


@dataclass(frozen=True)
class Entry:
    """One model, or the fits of one loop."""

    place: Place
    verdicts: list[Verdict]
    passed_over: int = 0
    """How many more fits were made there, past the limit."""

    @property
    def tally(self) -> Counter[Outcome]:
        return Counter(verdict.outcome for verdict in self.verdicts) + Counter(
            {Outcome.UNCHECKED: self.passed_over}
        )

    def lines(self) -> list[str]:
        place, first, count = self.place, self.verdicts[0], self.tally.total()
        heading = f"line {place.line}"
        heading += f", called from line {place.called_from}" if place.called_from else ""
        heading += f", inside {place.inside}" if place.inside else ""
        if count == 1:
            return [_wrapped(f"{heading}: {first.title}"), *map(_indented, _account(first))]
        others = len({verdict.title for verdict in self.verdicts}) - 1
        title = first.title + (f" and {_counted(others, 'other formula')}" if others else "")
        return [_wrapped(f"{heading}: {count:,} fits of {title}"), *map(_indented, self._summary())]

    def _summary(self) -> list[str]:
        tally, lines = self.tally, []
        if agreed := [verdict for verdict in self.verdicts if verdict.outcome is Outcome.AGREE]:
            share = "all" if len(agreed) == tally.total() else f"{len(agreed):,} of"
            largest = max(verdict.difference for verdict in agreed)
            lines.append(f"AGREE: {share} {tally.total():,} fits; the largest difference is {largest:.1e}.")
        for outcome in (Outcome.MISMATCH, Outcome.UNCHECKED):
            turns: dict[str, list[int]] = {}
            for turn, verdict in enumerate(self.verdicts):
                if verdict.outcome is outcome:
                    turns.setdefault(verdict.detail, []).append(turn)
            alike = list(turns.values())
            for turn, *more in alike[:_FAULTS_SHOWN]:
                verdict = self.verdicts[turn]
                which = f"fit {turn + 1:,}" + (f" and {len(more):,} more" if more else "")
                lines.append(f"{outcome.value}: {which}, {verdict.title}: {verdict.detail}")
            if rest := sum(map(len, alike[_FAULTS_SHOWN:])):
                lines.append(f"{outcome.value}: {_counted(rest, 'other fit')}.")
        if self.passed_over:
            lines.append(
                f"NOT CHECKED: the last {_counted(self.passed_over, 'fit')}, past the limit for one place. "
                "Raise --most to check more."
            )
        notes = dict.fromkeys(note for verdict in self.verdicts for note in verdict.notes)
        return lines + list(notes)[:_FAULTS_SHOWN]


@dataclass(frozen=True)
class Report:
    entries: list[Entry]
    problems: list[str]
    notes: list[str]

    @property
    def tally(self) -> Counter[Outcome]:
        return sum((entry.tally for entry in self.entries), Counter())

    @property
    def status(self) -> int:
        """0 if all agree, 1 if any differs, and otherwise 2."""
        if self.tally[Outcome.MISMATCH]:
            return 1
        return 2 if self.tally[Outcome.UNCHECKED] or self.problems or not self.entries else 0

    def _conclusion(self) -> str:
        tally = self.tally
        if not self.entries:
            so_far = "had been" if self.problems else "was"
            return f"No model {so_far} fitted with glm, lm or multinom, so nothing was checked."
        if not self.status:
            agree = "all agree" if tally.total() > 1 else "it agrees"
            return f"{_counted(tally.total(), 'fit')} checked: {agree} with R."
        counts = (
            f"{tally[Outcome.AGREE]:,} in agreement with R, {tally[Outcome.MISMATCH]:,} different, "
            f"{tally[Outcome.UNCHECKED]:,} not checked"
        )
        unfinished = " Not all of the script ran." if self.problems else ""
        return f"{_counted(tally.total(), 'fit')}: {counts}.{unfinished}"

    def __str__(self) -> str:
        sections = [
            [line for entry in self.entries for line in entry.lines()],
            [_wrapped(text) for text in self.problems + self.notes],
            [self._conclusion()],
        ]
        return "\n\n".join("\n".join(section) for section in sections if section)


def _account(verdict: Verdict) -> list[str]:
    return [f"{verdict.outcome.value}: {verdict.detail}", *verdict.notes]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _indented(text: str) -> str:
    return _wrapped(text, "  ")


def _wrapped(text: str, indent: str = "") -> str:
    """The script's text cannot steer the terminal."""
    short = text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 100]} ... {text[-95:]}"
    plain = "".join(character if character.isprintable() else " " for character in short)
    return textwrap.fill(
        plain,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
