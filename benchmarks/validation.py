"""Cross-validation and multinom beside R, on simulated data. Run `python benchmarks/validation.py [ROWS ...]`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from timing import best, best_in_r

import pystats as ps

SIZES = (500, 4_000, 200_000)
_MOST_ROWS_LEFT_OUT_SINGLY = 4_000
_TERMS = "a + b + c + d + g"


def simulated(rows: int) -> pd.DataFrame:
    draw = np.random.default_rng(1)
    table = pd.DataFrame(draw.normal(size=(rows, 4)), columns=list("abcd"))
    y = table["a"] - table["b"] / 2 + draw.logistic(size=rows)
    return table.assign(
        g=ps.factor(draw.choice(list("pqr"), rows)),
        y=y,
        two=ps.factor(np.where(y > 0, "yes", "no")),
        three=ps.factor(np.where(y > 1, "high", np.where(y > -1, "mid", "low"))),
    )


def _cases(table: pd.DataFrame) -> Iterator[tuple[str, Callable[[], object], str, str]]:
    """A name, our call, R's preparation and R's call."""
    for response, family in (("two", "binomial"), ("y", "gaussian")):
        formula = f"{response} ~ {_TERMS}"
        fit, in_r = ps.glm(formula, table, family), f"fit <- glm({formula}, {family}, d)"
        yield (
            f"cv_glm, {family}, K = 10",
            partial(ps.cv_glm, table, fit, K=10),
            in_r,
            "boot::cv.glm(d, fit, K = 10)",
        )
        if len(table) <= _MOST_ROWS_LEFT_OUT_SINGLY:
            yield (
                f"cv_glm, {family}, leave-one-out",
                partial(ps.cv_glm, table, fit),
                in_r,
                "boot::cv.glm(d, fit)",
            )
    folds = ps.vfold_cv(table)
    for response, model in (("two", ps.logistic_reg()), ("y", ps.linear_reg())):
        formula = f"{response} ~ {_TERMS}"
        yield (
            f"fit_resamples, {model.name}, 10 folds",
            lambda model=model, formula=formula: ps.fit_resamples(model, formula, folds).collect_metrics(),
            "folds <- rsample::vfold_cv(d); loadNamespace('tune')",
            f"tune::collect_metrics(tune::fit_resamples(parsnip::{model.name}(), {formula}, folds))",
        )
    formula = f"three ~ {_TERMS}"
    call = f"nnet::multinom({formula}, d, trace = FALSE, Hess = TRUE)"
    yield "multinom, with errors", partial(ps.multinom, formula, table), "NULL", call


def measure(sizes: Sequence[int] = SIZES) -> list[tuple[str, float, float]]:
    """Rows of the work, our seconds and R's seconds."""
    found = []
    for rows in sizes:
        table = simulated(rows)
        for name, work, preparation, call in _cases(table):
            ours, theirs = best(work), best_in_r(call, preparation, d=table)
            found.append((f"{name}, {rows:,} rows", ours, theirs))
    return found


if __name__ == "__main__":
    for work, ours, theirs in measure([int(rows) for rows in sys.argv[1:]] or SIZES):
        print(f"{work:55} {ours:9.4f} s   R {theirs:9.4f} s   {theirs / ours:7.1f}x")
