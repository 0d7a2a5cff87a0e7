"""`pystats check`: every model in an R script, against pystats."""

import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from rbridge.routes import temporary_root


def check(
    script: Annotated[Path, typer.Argument(metavar="SCRIPT", help="An .R, .Rmd or .qmd file.")],
    emit: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write each model's data, and a Python script that reproduces it."),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Stop the script after this long, and check the models so far."),
    ] = None,
    most: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="The most fits to check from any one loop.")
    ] = 1200,
    show_output: Annotated[
        bool, typer.Option("--show-output", help="Pass the script's own output on, to standard error.")
    ] = False,
) -> None:
    """Run an R script, and check each model that it fits against pystats.

    This executes the script in R, as Rscript would, with your permissions: check only scripts that you trust.
    Each glm, lm and multinom is refitted natively from its raw variables, and gets a verdict.

    Exit status: 0 all agree, 1 a mismatch, 2 could not check everything.
    """
    from pystats.errors import ArgumentError
    from pystats.parity.check.check import check_script
    from pystats.parity.check.emit import check_destination, publish

    if timeout is not None and not timeout > 0:
        raise ArgumentError(f"--timeout must be a positive number of seconds, not {timeout:g}.")
    if emit is not None:
        check_destination(emit)
    # Being told to end must stop R and remove the scratch files, as Ctrl-C does.
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    with TemporaryDirectory(prefix="pystats-check-", dir=temporary_root()) as scratch:
        staged = Path(scratch, "emitted")
        staged.mkdir()
        report = check_script(
            script,
            Path(scratch),
            most=most,
            timeout=timeout,
            show_output=show_output,
            emit_to=emit and staged,
        )
        print(report)
        if emit is not None and (count := len(list(staged.glob("*.py")))):
            publish(staged, emit)
            print(f"Wrote {count:,} Python script{'s' * (count > 1)}, each with its data, to {emit}")
        elif emit is not None:
            print(f"Nothing was written to {emit}: pystats fitted no model.")
    raise typer.Exit(report.status)
