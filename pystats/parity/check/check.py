"""`check`: an R script against pystats, or against its port."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pystats.base.arguments import public
from pystats.base.inputs import FileName
from pystats.errors import ArgumentError
from pystats.io.tables.arguments import checked_path
from pystats.parity.check.emit import check_destination, publish, write_script
from pystats.parity.check.recording import recording_of
from pystats.parity.check.records import Records
from pystats.parity.check.refits import Refits, refit_report
from pystats.parity.check.run import run_script
from pystats.parity.port.answers import check_target, read_answers, script_digest, write_answers
from pystats.parity.port.causes import Sides
from pystats.parity.port.steps import Recording
from pystats.parity.port.verdicts import port_report, unpaired_report
from pystats.parity.process import Limits, script_text
from pystats.parity.python_side.run import check_port, run_port
from pystats.parity.report import CheckReport, counted
from rbridge.routes import temporary_root


@public
def check(
    script_or_answers: FileName,
    port: FileName | None = None,
    *,
    record: FileName | None = None,
    emit: FileName | None = None,
    timeout: float | None = None,
    most: int = 1200,
    show_output: bool = False,
) -> CheckReport:
    """Check that a Python port does what an R script does. This needs R, unless you pass recorded answers.

    Both scripts are executed, with your permissions, so check only scripts that you trust.

    Parameters
    ----------
    script_or_answers
        An .R, .Rmd or .qmd file; or a .json file of its answers, made with `record`.
    port
        A .py or .ipynb file. With none, pystats itself repeats the fits and predictions of the R script.
    record
        A .json file in which to store R's answers, for use where there is no R.
    emit
        With no port: a folder for each model's data, and a Python script that reproduces it.
    timeout
        The most seconds that each script may run. Its steps so far are still checked.
    most
        The most steps to check from any one loop.
    show_output
        Whether to pass the scripts' own output on, to standard error.

    Returns
    -------
    CheckReport
        It prints a verdict for each step of the R script, and has `ok`, `steps` and `assert_ok()`.

    Notes
    -----
    In R: no counterpart. On the command line it is `pystats check`.

    Examples
    --------
    >>> import pathlib
    >>> import pystats as ps
    >>> _ = pathlib.Path("cars.R").write_text("lm(mpg ~ wt, mtcars)")
    >>> _ = pathlib.Path("cars.py").write_text("import pystats as ps; ps.lm('mpg ~ wt', ps.data('mtcars'))")
    >>> ps.check("cars.R", "cars.py").ok
    True
    """
    script = checked_path(script_or_answers)
    port, record, emit = (None if each is None else checked_path(each) for each in (port, record, emit))
    limits = Limits(most, timeout, show_output)
    _check_arguments(script, port, record, emit, limits)
    with TemporaryDirectory(prefix="pystats-check-", dir=temporary_root()) as name:
        scratch = Path(name)
        if port is None and record is None:
            return _check_alone(script, scratch, limits, emit)
        ours = read_answers(script) if _is_answers(script) else _r_steps(script, scratch, limits, record)
        if port is not None:
            return port_report(ours, run_port(port, scratch, limits), Sides())
    if not ours.steps:
        return unpaired_report(ours, "R took no step that pystats can check, so nothing was recorded.")
    return unpaired_report(ours, f"{counted(len(ours.steps), 'step')} of R recorded in {record}.")


def _is_answers(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _check_arguments(
    script: Path, port: Path | None, record: Path | None, emit: Path | None, limits: Limits
) -> None:
    """Fail before any script runs."""
    if limits.timeout is not None and not (isinstance(limits.timeout, int | float) and limits.timeout > 0):
        raise ArgumentError(f"timeout must be a positive number of seconds, not {limits.timeout!r}.")
    if not isinstance(limits.most, int) or limits.most < 1:
        raise ArgumentError(f"most must be a whole number from 1, not {limits.most!r}.")
    if script.suffix.lower() in (".py", ".ipynb"):
        raise ArgumentError(
            f"The R script comes first, and its port second: pystats check homework.R {script}"
        )
    if _is_answers(script) and (port is None or record is not None):
        raise ArgumentError(f"Recorded answers are for checking a port: pystats check {script} port.py")
    if emit is not None and (port is not None or record is not None):
        raise ArgumentError("--emit works on an R script alone, with no port and no --record.")
    for path, check_it in ((port, check_port), (record, check_target), (emit, check_destination)):
        if path is not None:
            check_it(path)


def _r_steps(script: Path, scratch: Path, limits: Limits, record: Path | None) -> Recording:
    script_text(script, ".R, .Rmd or .qmd")
    digest = script_digest(script)  # Before the run, in case the script is edited meanwhile.
    records = Records()
    recording = recording_of(run_script(script, scratch, limits, records, refits=False), records.take)
    if record is not None and recording.steps:
        write_answers(recording, script, digest, record)
    return recording


def _check_alone(script: Path, scratch: Path, limits: Limits, emit: Path | None) -> CheckReport:
    staged = scratch / "emitted"
    staged.mkdir()
    refits = Refits()
    run = run_script(script, scratch, limits, refits, refits=True)
    report = refit_report(run, refits, None if emit is None else partial(write_script, staged, script))
    if emit is not None and (count := len(list(staged.glob("*.py")))):
        publish(staged, emit)
        report.notes.append(f"Wrote {counted(count, 'Python script')}, each with its data, to {emit}")
    elif emit is not None:
        report.notes.append(f"Nothing was written to {emit}: no model agrees with R.")
    return report
