"""How every benchmark here takes and shows a time."""

import sys
import time
import timeit
import warnings

import rbridge

R_BEST = """
call <- str2lang(code)
once <- function(number) {
  start <- Sys.time()
  for (i in seq_len(number)) eval(call)
  as.double(Sys.time() - start, units = "secs") / number
}
first <- once(1)
if (first > 2) first else min(replicate(3, once(max(1, min(200, floor(0.2 / first))))))
"""


def best(work, long=4):
    """Seconds for one call: the best of five rounds after a first call, or that call alone if it is long."""
    start = time.perf_counter()
    work()
    first = time.perf_counter() - start
    if first > long:
        return first
    number = max(1, min(200, int(0.2 / first)))
    return min(timeit.repeat(work, number=number, repeat=5 if first < 1 else 2)) / number


def best_in_turns(*timers, rounds=4):
    """The least of each timer's seconds. They take turns, so that a busy spell on the machine falls on all alike.

    One that is far behind the others, or takes seconds, is not tried again.
    """
    least = [timer() for timer in timers]
    for _ in range(rounds - 1):
        near = min(1.5 * sorted(least)[1], 2)
        least = [
            min(so_far, timer()) if so_far <= near else so_far
            for so_far, timer in zip(least, timers, strict=True)
        ]
    return least


def best_in_r(code, setup="NULL", **variables):
    """The same inside R, so moving the data there is not counted."""
    return rbridge.run(
        f"suppressMessages({{{setup}}})\nsuppressWarnings({{{R_BEST}}})", code=code, **variables
    )


def milliseconds(seconds):
    return "" if seconds is None else f"{seconds * 1000:,.{0 if seconds > 0.02 else 2}f}"


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def table_by_size(cases, sizes):
    """`cases(rows, with_r)` gives each name, our call and R's. R is left out at the last size, as it takes hours.

    R's calls see what `cases` left in `prepared`. Sizes on the command line replace the usual ones.
    """
    warnings.simplefilter("ignore")
    asked, found = [int(size) for size in sys.argv[1:]] or sizes, {}
    for rows in asked:
        with_r = rows < sizes[-1]
        for name, ours, theirs in cases(rows, with_r):
            in_r = best_in_r(theirs, "list2env(prepared, environment())") if with_r and theirs else None
            found.setdefault(name, []).append(
                milliseconds(best(ours, long=60)) + (f" ({milliseconds(in_r)})" if in_r else "")
            )
    heading("Work (ms; R's in brackets)", *(f"{rows:,} rows" for rows in asked))
    for name, cells in found.items():
        row(name, *cells)


def prepare_r(code, **variables):
    rbridge.run(f"suppressMessages({{{code}}})\nprepared <<- as.list(environment())\nNULL", **variables)
