"""How every benchmark here takes and shows a time."""

import time
import timeit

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


def best(work):
    """Seconds for one call: the best of five rounds after a first call, or that call alone if it is long."""
    start = time.perf_counter()
    work()
    first = time.perf_counter() - start
    if first > 4:
        return first
    number = max(1, min(200, int(0.2 / first)))
    return min(timeit.repeat(work, number=number, repeat=5 if first < 1 else 2)) / number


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
