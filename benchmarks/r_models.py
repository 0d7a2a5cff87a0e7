"""Time what r_model adds to R's own work, on simulated tables. Sizes may follow the script's name."""

from timing import prepare_r, table_by_size
from workloads import Workload

import pystats as ps


def cases(rows, with_r):
    table = Workload("", rows, 5, (4,)).table()
    table["y"] = ps.factor(table["y"])
    in_r = "randomForest::randomForest(y ~ ., d, ntree = 50)"
    if with_r:
        prepare_r(f"forest <- {in_r}", d=table)

    def grow():
        return ps.r_model("randomForest::randomForest", "y ~ .", table, ntree=50)

    forest = grow()
    yield "`r_model`, a forest of 50 trees", grow, in_r
    yield "its `predict`", lambda: ps.predict(forest, table), "predict(forest, d)"


if __name__ == "__main__":
    table_by_size(cases, [500, 10_000, 100_000])
