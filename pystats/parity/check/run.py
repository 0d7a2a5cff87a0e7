"""Running an R script in a process of its own, and reading what happened there."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import rbridge
from pystats.errors import RUnavailableError
from pystats.formula.syntax import quote
from pystats.model import referee
from pystats.model.registry import KINDS, kind_named
from pystats.parity.process import Limits, run_process, script_text

_HERE = Path(__file__).parent
_DOCUMENTS = (".rmd", ".qmd", ".rmarkdown")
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


@dataclass
class Fits:
    count: int = 0
    records: list[Path] = field(default_factory=list)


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


def _sources() -> list[Path]:
    kinds = filter(None, (kind_named(name).referee for name in KINDS))
    own = [_HERE / f"{name}.R" for name in ("watch", "record", "steps", "knit")]
    return [
        referee.SOURCE,
        *own,
        *dict.fromkeys(path for kind in kinds for path in (kind.source, kind.watcher)),
    ]


def run_script(script: Path, folder: Path, limits: Limits, refits: bool) -> Run:
    """Run it, and leave records in `folder`. With `refits`, they hold the raw variables of each fit."""
    code, is_document = script_text(script, ".R, .Rmd or .qmd"), script.suffix.lower() in _DOCUMENTS
    try:
        installation = rbridge.installation()
    except rbridge.RUnavailableError as error:
        raise RUnavailableError(str(error)) from None
    job = {
        "script": quote(str(script.absolute() if is_document else script)),
        "sources": f"c({', '.join(quote(str(path)) for path in _sources())})",
        "code": quote(code),
        "is_document": str(is_document).upper(),
        "refits": str(refits).upper(),
        "most": limits.most,
        "most_values": limits.most_values,
    }
    fields = ", ".join(f"{name} = {value}" for name, value in job.items())
    (folder / "job.R").write_text(f"list({fields})\n", encoding="utf-8", errors="replace")
    (folder / "events").touch()
    ending = run_process(
        "R",
        [installation.rscript, _HERE / "run.R", folder],
        # knitr works in the document's folder, and Rscript in the caller's.
        script.parent if is_document else None,
        installation.process_environment() | {"TMPDIR": str(folder)},
        limits,
    )
    return _read_events(folder, ending)


def _read_events(folder: Path, ending: str | None) -> Run:
    run, reached, hints, ended = Run(), "1", [], False
    with (folder / "events").open(encoding="utf-8", errors="replace") as events:
        for event in events:
            match event.removesuffix("\n").split("\t"):
                case ["at" | "end" as name, line, _]:
                    reached, ended = line, name == "end"
                case ["fit", line, caller, function, inside, record]:
                    fits = run.fits.setdefault(Place(int(line), int(caller), function, inside), Fits())
                    fits.count += 1
                    fits.records += [folder / record] if record else []
                case ["step", line, kind, title, record]:
                    run.events.append(Event(kind, line, title, record=folder / record if record else None))
                case ["unchecked", line, title, reason]:
                    run.events.append(Event("unchecked", line, title, reason))
                case ["rows", hint, text]:
                    run.events.append(Event("rows", reached, hint, text))
                case ["error", line, message]:
                    run.problems.append(f"R line {line} gave an error: {message}")
                    hints.append(message)
                case ["stopped", line, message]:
                    run.problems.append(f"The R script stopped at line {line}: {message}")
                    hints.append(message)
                case ["tolerated", line, message]:
                    run.notes.append(f"R line {line} gave an error, which its chunk allows: {message}")
                    hints.append(message)
                case ["note", line, text]:
                    run.notes.append(f"R line {line}: {text}")
                case ["hint", _, message]:
                    hints.append(message)
    if ending is not None or not ended:
        run.problems.append(f"The R script stopped at line {reached}: {ending or 'it quit before its end'}")
    if missing := dict.fromkeys(name for hint in hints for name in _MISSING_PACKAGE.findall(hint)):
        run.notes.append(f"To add what R lacks, run: pystats install-r --with {' '.join(missing)}")
    run.notes = list(dict.fromkeys(run.notes))
    return run
