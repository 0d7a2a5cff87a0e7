"""What happened in an R script, from the log that it writes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

_MISSING_PACKAGE = re.compile(
    r"(?:no package called|requires some package installs:|[Pp]ackages?(?= \S+ (?:is )?required)) \W?(\w[\w.]*\w)"
)


@dataclass(frozen=True)
class Place:
    """Where in the script a fit was made."""

    line: int
    called_from: int
    """The line that called the script's own function, or 0."""
    function: str
    inside: str
    """The package function that made the fit, or ""."""


class Saved(NamedTuple):
    path: Path
    function: str | None = None
    """The function that made the fit, if this is the record from which to repeat one."""
    turn: int = 0


@dataclass
class Fits:
    count: int = 0
    records: list[Saved] = field(default_factory=list)


class Event(NamedTuple):
    kind: str
    """A kind of step; or "unchecked"; or "rows", for how the script chooses them."""
    line: str
    title: str
    detail: str = ""
    record: Path | None = None
    """None where the step's place was past its limit."""


@dataclass
class Run:
    fits: dict[Place, Fits] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why some of the script did not run."""
    notes: list[str] = field(default_factory=list)


class Log:
    """The events file, read as it grows."""

    def __init__(self, file: IO[bytes], folder: Path, notice: Callable[[Saved], object]) -> None:
        self.file, self.folder, self.notice, self.unfinished = file, folder, notice, b""
        self.run, self.reached, self.ended = Run(), "1", False
        self.hints: list[str] = []

    def read_on(self) -> None:
        *lines, self.unfinished = (self.unfinished + self.file.read()).split(b"\n")
        for line in lines:
            self._enter(line.decode(errors="replace").removesuffix("\r").split("\t"))

    def _enter(self, fields: list[str]) -> None:
        run = self.run
        match fields:
            case ["at" | "end" as name, line, _]:
                self.reached, self.ended = line, name == "end"
            case ["fit", line, caller, function, inside, record]:
                fits = run.fits.setdefault(Place(int(line), int(caller), function, inside), Fits())
                fits.count += 1
                if record:
                    fits.records.append(Saved(self.folder / record, function, len(fits.records)))
                    self.notice(fits.records[-1])
            case ["step", line, kind, title, record]:
                run.events.append(Event(kind, line, title, record=self.folder / record if record else None))
                if record:
                    self.notice(Saved(self.folder / record))
            case ["unchecked", line, title, reason]:
                run.events.append(Event("unchecked", line, title, reason))
            case ["rows", hint, text]:
                run.events.append(Event("rows", self.reached, hint, text))
            case ["error", line, message]:
                run.problems.append(f"R line {line} gave an error: {message}")
                self.hints.append(message)
            case ["stopped", line, message]:
                run.problems.append(f"The R script stopped at line {line}: {message}")
                self.hints.append(message)
            case ["tolerated", line, message]:
                run.notes.append(f"R line {line} gave an error, which its chunk allows: {message}")
                self.hints.append(message)
            case ["note", line, text]:
                run.notes.append(f"R line {line}: {text}")
            case ["hint", _, message]:
                self.hints.append(message)

    def finished(self, ending: str | None) -> Run:
        self.read_on()
        run = self.run
        if ending is not None or not self.ended:
            run.problems.append(
                f"The R script stopped at line {self.reached}: {ending or 'it quit before its end'}"
            )
        if missing := dict.fromkeys(name for hint in self.hints for name in _MISSING_PACKAGE.findall(hint)):
            run.notes.append(f"To add what R lacks, run: pystats install-r --with {' '.join(missing)}")
        run.notes = list(dict.fromkeys(run.notes))
        return run
