"""Time start-up and each command, as whole processes, on simulated tables."""

import compileall
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import best, best_in_turns, heading, milliseconds, row
from workloads import Workload

import pystats as ps
import rbridge


def seconds(*command, **options):
    return best(partial(subprocess.run, command, check=True, capture_output=True, **options))


IMPORTS = "import pandas; from statsmodels.genmod.generalized_linear_model import GLM"
LOOP = """d <- read.csv("table.csv")
for (i in 1:300) predict(glm(y ~ ., binomial, d[-i, ]), d[i, ], type = "response")
"""
LOOP_PORT = """import pystats as ps
d = ps.read_csv("table.csv")
for i in range(300):
    ps.predict(ps.glm("y ~ .", d.drop(index=i), "binomial"), d.iloc[[i]], type="response")
"""


def main():
    # As after an install, where no module waits to be compiled.
    for package in (ps, rbridge):
        compileall.compile_dir(package.__path__[0], quiet=1)
    python = partial(seconds, sys.executable)
    pystats = partial(python, "-m", "pystats")
    r = rbridge.installation()
    heading("Command", "ms", "Rscript, the same work")
    for code in ("import pandas", "import pystats"):
        row(f"`{code}`", milliseconds(python("-c", code)), "")
    for command in ("--help", "doctor", "demo"):
        row(f"`pystats {command}`", milliseconds(pystats(command)), "")
    with tempfile.TemporaryDirectory() as folder:
        table, script = Path(folder, "table.csv"), Path(folder, "fit.R")
        script.write_text("print(summary(glm(y ~ ., binomial, read.csv('table.csv'))))\n")
        port, answers = Path(folder, "fit.py"), Path(folder, "fit.json")
        port.write_text("import pystats as ps\nps.glm('y ~ .', ps.read_csv('table.csv'), 'binomial')\n")
        for rows in (500, 1_000_000):
            Workload("", rows, 5, (4,)).table().to_csv(table, index=False)
            in_r = milliseconds(seconds(r.rscript, script, env=r.process_environment(), cwd=folder))
            glm = ("glm", table, "y ~ .", "--family", "binomial")
            if rows == 500:
                own, floor = best_in_turns(partial(pystats, *glm), partial(python, "-c", IMPORTS))
                row("importing pandas and statsmodels' `GLM`", milliseconds(floor), "")
            else:
                own = pystats(*glm)
            row(f"`pystats glm`, {rows:,} rows", milliseconds(own), in_r)
            row(
                "the same, `--compare --report`",
                milliseconds(pystats(*glm, "--compare", "--report", f"{folder}/r.html")),
                "",
            )
            row(f"`pystats check`, {rows:,} rows", milliseconds(pystats("check", script, cwd=folder)), in_r)
            for name, arguments in (
                ("the same, with a port", (script, port, "--record", answers)),
                ("the port against recorded answers", (answers, port)),
            ):
                row(name, milliseconds(pystats("check", *arguments, cwd=folder)), "")
            row("the port by itself", milliseconds(python(port, cwd=folder)), "")
        Workload("", 500, 5, (4,)).table().to_csv(table, index=False)
        script.write_text(LOOP)
        port.write_text(LOOP_PORT)
        in_r = milliseconds(seconds(r.rscript, script, env=r.process_environment(), cwd=folder))
        row(
            "`pystats check`, 300 fits and predictions",
            milliseconds(pystats("check", script, cwd=folder)),
            in_r,
        )
        row("the same, with a port", milliseconds(pystats("check", script, port, cwd=folder)), "")
        row("the port by itself", milliseconds(python(port, cwd=folder)), "")


if __name__ == "__main__":
    main()
