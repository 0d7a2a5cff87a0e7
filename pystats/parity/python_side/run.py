"""Running a port in a Python process of its own, and reading what happened there."""

import json
import os
import sys
from pathlib import Path

from pystats.errors import DataError
from pystats.parity.port.steps import Recording, from_json
from pystats.parity.process import Limits, run_process, script_text
from pystats.parity.python_side.notebook import code_cells


def check_port(port: Path) -> None:
    """Fail before R runs, rather than after."""
    if port.suffix.lower() == ".ipynb":
        code_cells(port)
    elif port.suffix.lower() == ".py":
        script_text(port, ".py or .ipynb")
    else:
        raise DataError(f"The port must be a .py or .ipynb file, not {port.name}. The R script comes first.")


def run_port(port: Path, scratch: Path, limits: Limits) -> Recording:
    events, is_notebook = scratch / "port-events", port.suffix.lower() == ".ipynb"
    events.touch()
    arguments: list[str | Path] = [port.absolute() if is_notebook else port, events, str(limits.most)]
    ending = run_process(
        "Python",
        # -P keeps the current folder off the import path, as it is for any script.
        [sys.executable, "-P", "-m", "pystats.parity.python_side.child", *arguments],
        port.parent if is_notebook else None,
        os.environ | {"MPLBACKEND": "Agg"},  # So that plt.show() does not wait.
        limits,
    )
    recording, reached = Recording(), ""
    # A last line with no end was cut short.
    for event in map(json.loads, events.read_text(encoding="utf-8").split("\n")[:-1]):
        if "step" in event:
            recording.steps.append(from_json(event["step"]))
        elif "note" in event:
            recording.notes.append(event["note"])
        else:
            reached, ending = event["at"], event.get("error", ending)
    if ending is not None:
        recording.problems.append(f"The port stopped{reached and f' at line {reached}'}: {ending}")
    return recording
