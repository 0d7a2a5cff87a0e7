"""Running a script in an R process of its own, and reading what happened there."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import rbridge
from pystats.errors import RUnavailableError
from pystats.formula.syntax import quote
from pystats.model import referee
from pystats.parity.check.source import Source

_HERE = Path(__file__).parent
_SOURCES = [referee.SOURCE, referee.referee_of("glm").source, _HERE / "watch.R", _HERE / "record.R"]
# A loop over a large table reaches its limit after fewer fits, which bounds the disk used.
_VALUES_PER_FIT = 25_000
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


@dataclass
class Run:
    fits: dict[Place, Fits] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """Why some of the script did not run."""
    notes: list[str] = field(default_factory=list)


def run_script(source: Source, folder: Path, most: int, timeout: float | None, show_output: bool) -> Run:
    """Run the script, leaving a record of its fits in `folder`: at most `most` from any one place."""
    try:
        installation = rbridge.installation()
    except rbridge.RUnavailableError as error:
        raise RUnavailableError(str(error)) from None
    (folder / "job.R").write_text(_job(source, most), encoding="utf-8", errors="replace")
    (folder / "events").touch()
    output = sys.__stderr__ if show_output else subprocess.DEVNULL
    process = subprocess.Popen(
        [installation.rscript, _HERE / "run.R", folder],
        # knitr works in the document's folder, and Rscript in the caller's.
        cwd=source.path.parent if source.is_document else None,
        env=installation.process_environment() | {"TMPDIR": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
    )
    try:
        status = process.wait(timeout)
        ending = f"R quit with status {status}" if status > 0 else "R was killed" if status else None
    except subprocess.TimeoutExpired:
        ending = f"it had run for {timeout:g} seconds, the --timeout"
    finally:
        _stop(process)
    return _read_events(folder, ending)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """End R and whatever it started."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _job(source: Source, most: int) -> str:
    blocks = (
        f"list(line = {block.line}L, code = {quote(block.code)}, "
        f"options = {'NULL' if block.options is None else quote(block.options)})"
        for block in source.blocks
    )
    defaults = (f"{name} = {str(value).upper()}" for name, value in source.defaults.items())
    fields = {
        "script": quote(str(source.path.absolute() if source.is_document else source.path)),
        "sources": f"c({', '.join(quote(str(path)) for path in _SOURCES)})",
        "blocks": f"list({', '.join(blocks)})",
        "defaults": f"list({', '.join(defaults)})",
        "is_document": str(source.is_document).upper(),
        "has_params": str(source.has_params).upper(),
        "most_fits": most,
        "most_values": most * _VALUES_PER_FIT,
    }
    return f"list({', '.join(f'{name} = {value}' for name, value in fields.items())})\n"


def _read_events(folder: Path, ending: str | None) -> Run:
    run, reached, hints = Run(), "1", []
    with (folder / "events").open(encoding="utf-8", errors="replace") as events:
        for event in events:
            match event.removesuffix("\n").split("\t"):
                case ["at", line, _]:
                    reached = line
                case ["fit", line, caller, function, inside, record]:
                    fits = run.fits.setdefault(Place(int(line), int(caller), function, inside), Fits())
                    fits.count += 1
                    fits.records += [folder / record] if record else []
                case ["error", line, message]:
                    reached, ending = line, message
                    hints.append(message)
                case ["tolerated", line, message]:
                    run.notes.append(f"Line {line} gave an error, which its chunk allows: {message}")
                    hints.append(message)
                case ["hint", _, message]:
                    hints.append(message)
                case ["skipped", line, option]:
                    run.problems.append(
                        f"The chunk at line {line} was not run: it takes its code from elsewhere ({option})."
                    )
    if ending is not None:
        run.problems.append(f"The script stopped at line {reached}: {ending}")
    if missing := dict.fromkeys(name for hint in hints for name in _MISSING_PACKAGE.findall(hint)):
        run.notes.append(f"To add what R lacks, run: pystats install-r --with {' '.join(missing)}")
    return run
