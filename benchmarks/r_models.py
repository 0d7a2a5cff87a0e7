"""Time what r_model adds to R's own work, and a stored model, on simulated tables."""

import tempfile
import warnings
from pathlib import Path

from timing import best, best_in_r, heading, milliseconds, row
from workloads import Workload

import pystats as ps


def cases(rows, folder):
    load = Workload("", rows, 5, (4,))
    table, path = load.table(), folder / "model.json"
    table["y"] = ps.factor(table["y"])
    in_r = f"randomForest::randomForest({load.formula}, d, ntree = 100)"

    def grow():
        return ps.r_model("randomForest::randomForest", load.formula, table, ntree=100)

    forest, fit = grow(), ps.glm(load.formula, table, "binomial")
    yield "`r_model`, a forest of 100 trees", best(grow), best_in_r(in_r, d=table)
    theirs = best_in_r("predict(m, d)", f"m <- {in_r}", d=table)
    yield "its `predict`", best(lambda: ps.predict(forest, table)), theirs
    yield "`write_model`, a `glm`", best(lambda: ps.write_model(fit, path)), None
    yield "`read_model`", best(lambda: ps.read_model(path)), None


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sizes = (500, 30_000)
    with tempfile.TemporaryDirectory() as folder:
        columns = [list(cases(rows, Path(folder))) for rows in sizes]
    heading("Work (ms; R's in brackets)", *(f"{rows:,} rows" for rows in sizes))
    for results in zip(*columns, strict=True):
        cells = (milliseconds(own) + (f" ({milliseconds(in_r)})" if in_r else "") for _, own, in_r in results)
        row(results[0][0], *cells)
