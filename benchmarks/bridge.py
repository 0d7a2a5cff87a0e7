"""Time the bridge on simulated frames, beside plain R's glm and rpy2's pandas2ri.

python benchmarks/bridge.py [--rows 1000000] [--pandas2ri PYTHON]

PYTHON is an interpreter that has rpy2 and pandas.
"""

import argparse
import subprocess
import timeit

import numpy as np
import pandas as pd

import rbridge

PANDAS2RI = """
import sys, time
import numpy as np, pandas as pd
from rpy2 import robjects
from rpy2.robjects import pandas2ri
frame = pd.DataFrame(np.random.default_rng(1).normal(size=(int(sys.argv[1]), 20))).add_prefix("x")
with (robjects.default_converter + pandas2ri.converter).context():
    start = time.perf_counter()
    robjects.globalenv["frame"] = frame
    print(time.perf_counter() - start)
"""
FIT = "system.time(glm(y ~ ., binomial, frame), gcFirst = FALSE)[['elapsed']]"


def best(code, repeat=3, **variables):
    return min(timeit.repeat(lambda: rbridge.run(code, **variables), number=1, repeat=repeat))


def show(label, seconds, note=""):
    print(f"{label:<42}{seconds * 1000:>12,.2f} ms  {note}", flush=True)


def time_transfers(numbers, random):
    rows = len(numbers)
    few_words = random.choice([f"level {number}" for number in range(100)], rows)
    frames = {
        "20 doubles": numbers,
        "a factor": pd.DataFrame({"x": pd.Categorical(few_words)}),
        "text, 100 distinct": pd.DataFrame({"x": few_words}),
        "text, all distinct": pd.DataFrame({"x": [f"id {number}" for number in range(rows)]}),
    }
    for label, frame in frames.items():
        show(f"{rows:,} rows to R: {label}", best("NULL", frame=frame))
        show("    there and back", best("frame", frame=frame))


def time_fit(frame):
    start = timeit.default_timer()
    in_r = rbridge.run(FIT, frame=frame)
    whole = timeit.default_timer() - start
    show("glm, inside R", in_r)
    show("glm, from Python", whole, f"{whole / in_r - 1:+.1%}")


def time_pandas2ri(python, numbers):
    output = subprocess.check_output([python, "-c", PANDAS2RI, str(len(numbers))])
    theirs = float(output.split()[-1])
    show("pandas2ri to R: 20 doubles", theirs, f"{theirs / best('NULL', frame=numbers):.0f} times ours")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--pandas2ri", metavar="PYTHON")
    parser.add_argument("--no-fit", action="store_true", help="leave out R's glm")
    options = parser.parse_args()
    random = np.random.default_rng(1)
    numbers = pd.DataFrame(random.normal(size=(options.rows, 20))).add_prefix("x")

    show("first call", best("1", repeat=1))
    show("warm call", best("1", repeat=200))
    show("500 rows of 4 doubles, there and back", best("frame", repeat=50, frame=numbers.iloc[:500, :4]))
    time_transfers(numbers, random)
    if not options.no_fit:
        time_fit(numbers.assign(y=(numbers["x0"] + random.logistic(size=options.rows) > 0).astype(float)))
    if options.pandas2ri:
        time_pandas2ri(options.pandas2ri, numbers)


if __name__ == "__main__":
    main()
