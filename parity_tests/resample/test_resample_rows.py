"""Splits against rsample, caTools and caret: the rows, their order, the warnings and the final state."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge

RANDOM = np.random.default_rng(3)
N = 230


def pick(values, p=None):
    return RANDOM.choice(np.array(values), N, p=p)


def with_gaps(values):
    return pd.Series(values).mask(RANDOM.random(N) < 0.08)


COLUMNS = {
    "continuous": RANDOM.normal(size=N),
    "continuous with gaps": with_gaps(RANDOM.normal(size=N)),
    "tenths with ties": RANDOM.integers(0, 12, N) / 10,
    "mostly zero": np.maximum(RANDOM.poisson(4, N) - 4, 0) * pick([1, 3]),
    "infinite": np.append(RANDOM.normal(size=N - 2), [np.inf, -np.inf]),
    "zero or one": pick([0, 1], [0.8, 0.2]),
    "few numbers": pick([2, 10, -1, 0.5, 100000]),
    "few numbers with gaps": with_gaps(pick([2.0, 10, 33])),
    "six numbers": pick([1, 2, 3, 4, 5, 6]),
    "text": pick(["b", "A", "a", "Zoo", "é", "_x"]),
    "text with gaps": with_gaps(pick(["no", "Yes"])),
    "rare classes": pick(["a", "b", "c", "d"], [0.55, 0.36, 0.06, 0.03]),
    "only rare classes": pick([f"id{number}" for number in range(40)]),
    "nearly all different": pick([f"id{number}" for number in range(900)]),
    "logical": pick([True, False]),
    "logical with gaps": with_gaps(pd.array(pick([True, False]), dtype="boolean")),
    "factor": pd.Categorical(pick(["low", "mid", "high"]), ["low", "mid", "high"]),
    "factor with unused levels": pd.Categorical(pick(["z", "m", "a"]), ["z", "unused", "m", "a"]),
    "factor with gaps": with_gaps(pd.Categorical(pick(["z", "a"]), ["z", "a"], ordered=True)),
    "single record": ["once", *pick(["a", "b"])[1:]],
    "constant": np.full(N, 7.0),
}


def assert_same_rows(rows, r_code, frame, kind="Rejection"):
    """Both sides give their 1-based rows, whether they warned, and the next draw."""
    want = rbridge.run(
        f"""suppressWarnings(set.seed(5, sample.kind = "{kind}"))
        warned <- FALSE
        both <- function(split) c(split$in_id, rsample::complement(split))
        rows <- withCallingHandlers({r_code}, warning = function(w) {{
          warned <<- TRUE
          invokeRestart("muffleWarning")
        }})
        result <- unname(c(unlist(rows), warned, runif(1)))
        RNGkind(sample.kind = "Rejection")
        result""",
        d=frame,
    )
    ps.set_seed(5, sample_kind=kind)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        got = np.concatenate([rows() + 1, [bool(caught)], ps.runif(1)])
    ps.set_seed(1, sample_kind="Rejection")
    assert all(warning.category is ps.PystatsWarning for warning in caught)
    np.testing.assert_array_equal(got, want)


def both(*splits):
    return np.concatenate([part for split in splits for part in (split.in_id, split.out_id)])


@pytest.fixture(params=COLUMNS)
def frame(request):
    return pd.DataFrame({"y": COLUMNS[request.param]})


@pytest.mark.parametrize("n", [N, 61, 12])
def test_initial_split_with_strata(frame, n):
    part = frame[:n]
    code = "both(rsample::initial_split(d, 0.7, strata = y))"
    assert_same_rows(lambda: both(ps.initial_split(part, 0.7, strata="y")), code, part)


@pytest.mark.parametrize(("breaks", "pool"), [(10, 0.02), (1, 0.3), (3, 0)])
def test_breaks_and_pool(frame, breaks, pool):
    code = f"both(rsample::initial_split(d, strata = y, breaks = {breaks}, pool = {pool}))"
    assert_same_rows(lambda: both(ps.initial_split(frame, strata="y", breaks=breaks, pool=pool)), code, frame)


def test_repeated_folds_with_strata(frame):
    code = "lapply(rsample::vfold_cv(d, 4, 2, strata = y)$splits, both)"
    assert_same_rows(lambda: both(*ps.vfold_cv(frame, 4, 2, strata="y")), code, frame)


def test_bootstraps_with_strata(frame):
    code = "lapply(rsample::bootstraps(d, 3, strata = y)$splits, both)"
    assert_same_rows(lambda: both(*ps.bootstraps(frame, 3, strata="y")), code, frame)


@pytest.mark.parametrize("ratio", [0.75, 0.5, 0.001, 1, 101])
def test_sample_split(frame, ratio):
    code = f"which(caTools::sample.split(d$y, {ratio}))"
    assert_same_rows(lambda: np.flatnonzero(ps.sample_split(frame["y"], ratio)), code, frame)


@pytest.mark.parametrize(("p", "groups"), [(0.7, 5), (0.1, 11), (1, 1)])
def test_create_data_partition(frame, p, groups):
    code = f"caret::createDataPartition(d$y, p = {p}, groups = {groups})"
    if frame["y"].dtype == float and frame["y"].hasnans:
        with pytest.raises(rbridge.RError, match="missing values"):
            rbridge.run(code, d=frame)
        with pytest.raises(ps.DataError, match="missing values"):
            ps.create_data_partition(frame["y"], p=p)
    else:
        assert_same_rows(lambda: ps.create_data_partition(frame["y"], p=p, groups=groups), code, frame)


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize(
    ("rows", "code"),
    [
        (lambda d: both(ps.initial_split(d, 0.29)), "both(rsample::initial_split(d, 0.29))"),
        (lambda d: both(*ps.vfold_cv(d, 7, 3)), "lapply(rsample::vfold_cv(d, 7, 3)$splits, both)"),
        (lambda d: both(*ps.bootstraps(d)), "lapply(rsample::bootstraps(d)$splits, both)"),
        (lambda d: np.flatnonzero(ps.sample_split(d["y"], 0.29)), "which(caTools::sample.split(d$y, 0.29))"),
    ],
)
def test_without_strata_where_the_share_falls_just_short_of_a_whole_row(rows, code, kind):
    frame = pd.DataFrame({"y": np.arange(100.0)})
    assert_same_rows(lambda: rows(frame), code, frame, kind)


def test_many_bins_on_a_long_column():
    frame = pd.DataFrame({"y": RANDOM.normal(size=70_001).round(2)})
    code = "both(rsample::initial_split(d, strata = y, breaks = 140))"
    assert_same_rows(lambda: both(ps.initial_split(frame, strata="y", breaks=140)), code, frame)


def test_times_are_cut_at_their_quantiles():
    frame = ps.data("email")[["time"]]
    code = "both(rsample::initial_split(d, strata = time))"
    assert_same_rows(lambda: both(ps.initial_split(frame, strata="time")), code, frame)


def test_tiny_frames():
    frame = pd.DataFrame({"y": list("aaabbb")})
    code = "lapply(rsample::vfold_cv(d, 5, strata = y)$splits, both)"
    assert_same_rows(lambda: both(*ps.vfold_cv(frame, 5, strata="y")), code, frame)
    code = "lapply(rsample::bootstraps(d, 9)$splits, both)"
    assert_same_rows(lambda: both(*ps.bootstraps(frame[:2], 9)), code, frame[:2])


def test_printouts_and_names():
    cars = ps.data("mtcars")
    folds = ps.vfold_cv(cars, 10, 2)
    want = rbridge.run(
        """folds <- rsample::vfold_cv(mtcars, 10, 2)
        c(capture.output(rsample::initial_split(mtcars), folds$splits[[1]]), paste0(folds$id, "/", folds$id2),
          rsample::bootstraps(mtcars, 100)$id)"""
    )
    printed = f"{ps.initial_split(cars)}\n{folds[0]}".splitlines()
    assert [*printed, *folds.ids, *ps.bootstraps(cars, 100).ids] == list(want)
