"""The bootstrap against boot."""

import numpy as np
import pytest

import pystats as ps

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")
cars = ps.data("mtcars")


def spread(d, rows, scale=1):
    values = scale * d["mpg"].iloc[rows]
    return values.mean(), values.var() / len(values)


@pytest.mark.parametrize("strata", [None, "carb"])
@pytest.mark.parametrize(("times", "scale"), [(20, 1), (31, 1), (32, 1), (33, 1), (400, 0.01), (999, -1000)])
def test_resamples_intervals_and_printouts(times, scale, strata, same_numbers, same_printout):
    made = f"""set.seed(3); cars <- mtcars; carb <- cars$carb
    spread <- function(d, i) c(mean({scale} * d$mpg[i]), var({scale} * d$mpg[i]) / length(i))
    found <- boot::boot(cars, spread, {times}{", strata = carb" if strata else ""});"""
    ps.set_seed(3)
    found = ps.boot(cars, spread, times, strata=strata, scale=scale)
    same_numbers([*found.t.ravel("F"), *ps.runif(1)], f"{made} c(found$t, runif(1))")
    same_printout(found, f"{made} found", but=("boot", "    strata"))
    same_numbers(ps.tidy(found, conf_int=True), f"{made} broom::tidy(found, conf.int = TRUE)")
    ours = ps.boot_ci(found, [0.8, 0.95])
    parts = np.hstack([ours.normal, ours.basic, ours.student, ours.percent, ours.bca])
    same_numbers(parts, f"{made} boot::boot.ci(found, c(0.8, 0.95))[4:8]", 1e-6)
    same_printout(ours, f"{made} boot::boot.ci(found, c(0.8, 0.95))", but="boot")
    ours = ps.boot_ci(found, type=["perc", "norm"], index=2)
    same_printout(ours, f"{made} boot::boot.ci(found, type = c('perc', 'norm'), index = 2)", but="boot")


def test_coefficients_from_a_subset(same_numbers):
    ps.set_seed(1)
    found = ps.boot(cars, lambda d, rows: ps.coef(ps.lm("mpg ~ hp", d, subset=rows)), 15)
    code = "set.seed(1); boot::boot(mtcars, function(d, i) coef(lm(mpg ~ hp, d, subset = i)), 15)$t"
    same_numbers(found.t, code)
    assert list(ps.tidy(found)["term"]) == ["(Intercept)", "hp"]


def test_missing_replicates_and_draws_inside_the_statistic(same_numbers, same_printout):
    ps.set_seed(2)
    found = ps.boot(range(1, 31), lambda d, i: np.nan if d[i[0]] > 27 else d[i].mean() + ps.runif(1), 200)
    made = """set.seed(2)
    found <- boot::boot(1:30, function(d, i) if (d[i[1]] > 27) NA else mean(d[i]) + runif(1), 200);"""
    same_numbers(found.t, f"{made} found$t")
    same_printout(ps.boot_ci(found), f"{made} boot::boot.ci(found)", but="boot")
