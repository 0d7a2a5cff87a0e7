"""Time `confint` and `step` beside R on simulated tables. Run `python benchmarks/refits.py [ROWS ...]`."""

import io
import sys
from contextlib import redirect_stdout
from functools import partial

import numpy as np
from timing import best, best_in_r, best_in_turns, heading, milliseconds, row
from workloads import Workload

import pystats as ps


def step_with_trace(fit):
    with redirect_stdout(io.StringIO()):
        ps.step(fit)


def time_all(rows):
    table = Workload("", rows, 5, (4,)).table()
    table = table.assign(
        **{f"idle{place}": np.random.default_rng(place + 9).normal(size=rows) for place in range(4)}
    )
    glm, lm = ps.glm("y ~ .", table, "binomial"), ps.lm("y ~ .", table)
    cases = [
        ("`confint`", partial(ps.confint, glm), "glm(y ~ ., binomial, d)", "suppressMessages(confint(fit))")
    ]
    for kind, fit, setup in [("glm", glm, "glm(y ~ ., binomial, d)"), ("lm", lm, "lm(y ~ ., d)")]:
        cases += [
            (f"`step`, {kind}", partial(step_with_trace, fit), setup, "capture.output(step(fit))"),
            ("the same, no trace", partial(ps.step, fit, trace=False), setup, "step(fit, trace = 0)"),
        ]
    for name, ours, setup, theirs in cases:
        own, in_r = best_in_turns(partial(best, ours), partial(best_in_r, theirs, f"fit <- {setup}", d=table))
        row(f"{name}, {rows:,} rows", milliseconds(own), milliseconds(in_r), f"{in_r / own:.1f}×")


if __name__ == "__main__":
    heading("Work", "pystats (ms)", "R (ms)", "vs R")
    for size in sys.argv[1:] or (500, 4_000, 100_000):
        time_all(int(size))
