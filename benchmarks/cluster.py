"""Fit a simulated Parquet set that is larger than the workers' memory, on a local Dask cluster.

It fits twice, killing a worker during the second fit, and checks both against the table in memory.
"""

import argparse
import os
import signal
import tempfile
import threading
import time
from pathlib import Path

import dask.dataframe as dd
import numpy as np
from distributed import Client, LocalCluster
from workloads import Workload

import pystats as ps

WORKERS, MEMORY_EACH, PARTITION_ROWS = 2, 800_000_000, 500_000


def write(folder, rows):
    load = Workload("", rows, 10, (50,), text=True)
    table = load.table()
    for start in range(0, rows, PARTITION_ROWS):
        table.iloc[start : start + PARTITION_ROWS].to_parquet(folder / f"{start:012}.parquet", index=False)
    return load, table


def timed(label, work):
    start = time.perf_counter()
    result = work()
    print(f"{label}: {time.perf_counter() - start:.1f} s", flush=True)
    return result


def gap(fit, expected):
    return np.abs(ps.coef(fit) / ps.coef(expected) - 1).max()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=30_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as scratch:
        load, table = write(Path(scratch), rows)
        on_disk = sum(path.stat().st_size for path in Path(scratch).iterdir())
        print(
            f"{rows:,} rows, {on_disk / 1e9:.1f} GB of Parquet; the workers have {WORKERS * MEMORY_EACH / 1e9:.1f} GB"
        )
        expected = timed("In memory", lambda: ps.glm(load.formula, table, "binomial"))
        options = {"threads_per_worker": 1, "memory_limit": MEMORY_EACH, "dashboard_address": "127.0.0.1:0"}
        with (
            LocalCluster(n_workers=WORKERS, host="127.0.0.1", **options) as cluster,
            Client(cluster) as client,
        ):
            frame = dd.read_parquet(scratch)
            fit = timed("On the cluster", lambda: ps.glm(load.formula, frame, "binomial"))
            print(f"{fit.iter} iterations; coefficients within {gap(fit, expected):.0e} of those in memory")
            predicted = ps.threshold(ps.predict(fit, frame, type="response"))
            timed("predict, threshold and error_matrix", lambda: ps.error_matrix(frame["y"], predicted))

            victim = next(iter(client.run(os.getpid).values()))
            threading.Timer(rows / 5e6, os.kill, (victim, signal.SIGKILL)).start()
            fit = timed("With a worker killed", lambda: ps.glm(load.formula, frame, "binomial"))
            assert victim not in client.run(os.getpid).values(), "the fit ended before the worker was killed"
            print(f"Coefficients within {gap(fit, expected):.0e} of those in memory")


if __name__ == "__main__":
    main()
