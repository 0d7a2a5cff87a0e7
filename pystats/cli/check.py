"""`pystats check`: an R script against its port, or against pystats."""

import json
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer


def check(
    script: Annotated[
        Path, typer.Argument(metavar="SCRIPT", help="An .R, .Rmd or .qmd file, or answers from --record.")
    ],
    port: Annotated[
        Path | None, typer.Argument(metavar="PORT", help="Its port: a .py or .ipynb file.")
    ] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="OUT.json", help="Store R's answers, to check a port where there is no R."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Also write the verdicts as a web page.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdicts as JSON.")] = False,
    emit: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="With no port: write each model's data, and a Python script for it."
        ),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Stop each script after this long, and check its steps so far."),
    ] = None,
    most: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="The most steps to check from any one loop.")
    ] = 1200,
    show_output: Annotated[
        bool, typer.Option("--show-output", help="Pass the scripts' own output on, to standard error.")
    ] = False,
) -> None:
    """Check that a Python port does what an R script does.

    Both scripts are executed, with your permissions: check only scripts that you trust. Each fit, prediction,
    two-way table and area of the R script gets a verdict, and a difference gets its cause and cure.
    With no port, pystats itself repeats the fits and predictions of the R script.

    Exit status: 0 all agree, 1 a step differs, 2 a step has no partner or could not be checked.
    """
    from pystats.base.atomic import atomic_path
    from pystats.errors import ArgumentError
    from pystats.parity.check.check import check as run_check

    if report is not None and (report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir()):
        raise ArgumentError(f"--report needs an .html file in a folder that exists, not {report}.")
    # Being told to end must stop the script and remove the scratch files, as Ctrl-C does.
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    found = run_check(
        script, port, record=record, emit=emit, timeout=timeout, most=most, show_output=show_output
    )
    print(json.dumps(found.to_dict(), indent=1) if as_json else found)
    if report is not None:
        with atomic_path(report) as scratch:
            scratch.write_text(found.to_html(), encoding="utf-8", errors="replace")
    raise typer.Exit(found.status)
