"""Time `confint` and `step` beside R on simulated tables. Run `python benchmarks/refits.py [ROWS ...]`."""

import sys
from functools import partial

import numpy as np
from timing import best, best_in_r, heading, milliseconds, row
from workloads import Workload

import pystats as ps


def time_all(rows):
    table = Workload("", rows, 5, (4,)).table()
    table = table.assign(
        **{f"idle{place}": np.random.default_rng(place + 9).normal(size=rows) for place in range(4)}
    )
    glm, lm = ps.glm("y ~ .", table, "binomial"), ps.lm("y ~ .", table)
    for name, ours, setup, theirs in [
        ("`confint`", partial(ps.confint, glm), "glm(y ~ ., binomial, d)", "suppressMessages(confint(fit))"),
        (
            "`step`, glm",
            partial(ps.step, glm, trace=False),
            "glm(y ~ ., binomial, d)",
            "step(fit, trace = 0)",
        ),
        ("`step`, lm", partial(ps.step, lm, trace=False), "lm(y ~ ., d)", "step(fit, trace = 0)"),
    ]:
        own, in_r = best(ours), best_in_r(theirs, f"fit <- {setup}", d=table)
        row(f"{name}, {rows:,} rows", milliseconds(own), milliseconds(in_r), f"{in_r / own:.1f}×")


if __name__ == "__main__":
    heading("Work", "pystats (ms)", "R (ms)", "vs R")
    for size in sys.argv[1:] or (500, 4_000, 100_000):
        time_all(int(size))
