"""Each step against R's recipes: on the training rows, on new rows, and read from R's fitted workflow."""

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")


def simulated():
    draw, rows = np.random.default_rng(1), 120
    a = draw.normal(5, 2, rows)
    table = pd.DataFrame(
        {
            "y": ps.factor(draw.choice(["no", "yes"], rows)),
            "a": a,
            "b": a + draw.normal(0, 0.3, rows),
            "c": draw.uniform(1, 9, rows),
            "gap": np.where(draw.random(rows) < 0.2, np.nan, a * draw.uniform(0, 1, rows)),
            "count": pd.Series(draw.integers(0, 9, rows), dtype="Int64").mask(draw.random(rows) < 0.2),
            "town": draw.choice(
                ["New York", "1st", "oslo", "Zug", "rare"], rows, p=[0.4, 0.3, 0.15, 0.12, 0.03]
            ),
            "tied": pd.Categorical(np.resize(["u", "v", None], rows)),
            "grade": pd.Categorical(draw.choice(list("lmh"), rows), list("lmh"), ordered=True),
            "day": (pd.Timestamp("2021-12-20") + pd.to_timedelta(draw.integers(0, 900, rows), "D")).date,
            "same": 1.0,
            "seldom": (np.arange(rows) == 7) * 1.0,
        }
    )
    return table[:90], table[90:].assign(town=["unseen", *table["town"][91:]], c=[20.0, *table["c"][91:]])


TRAIN, NEW = simulated()
NUMBERS = ps.all_numeric_predictors()
CASES = {
    "dummy": (
        "town + grade",
        lambda r: r.step_dummy(ps.all_nominal_predictors()),
        "step_dummy(all_nominal_predictors())",
    ),
    "one hot": (
        "town + grade",
        lambda r: r.step_dummy("grade", "town", one_hot=True),
        "step_dummy(grade, town, one_hot = TRUE)",
    ),
    "zv": ("a + same + seldom", lambda r: r.step_zv(ps.all_predictors()), "step_zv(all_predictors())"),
    "nzv": ("a + same + seldom", lambda r: r.step_nzv(ps.all_predictors()), "step_nzv(all_predictors())"),
    "normalize": (
        "a + gap + same + c",
        lambda r: r.step_normalize(NUMBERS, "-c"),
        "step_normalize(all_numeric_predictors(), -c)",
    ),
    "center": ("a + count", lambda r: r.step_center(-ps.all_outcomes()), "step_center(-all_outcomes())"),
    "scale": (
        "a + gap",
        lambda r: r.step_scale(ps.contains("A"), factor=2),
        "step_scale(contains('A'), factor = 2)",
    ),
    "log": (
        "c + a",
        lambda r: r.step_log("c", base=10, offset=1).step_log("a", signed=True),
        "step_log(c, base = 10, offset = 1) |> step_log(a, signed = TRUE)",
    ),
    "poly": ("a + c", lambda r: r.step_poly("c", "a", degree=3), "step_poly(c, a, degree = 3)"),
    "ns": ("a + c", lambda r: r.step_ns("c", deg_free=11), "step_ns(c, deg_free = 11)"),
    "bs": (
        "a + c",
        lambda r: r.step_bs("a").step_bs("c", deg_free=5, degree=2),
        "step_bs(a) |> step_bs(c, deg_free = 5, degree = 2)",
    ),
    "cut": ("a + c", lambda r: r.step_cut("c", breaks=[3, 5]), "step_cut(c, breaks = c(3, 5))"),
    "cut all": (
        "a + c",
        lambda r: r.step_cut("c", breaks=4, include_outside_range=True),
        "step_cut(c, breaks = 4, include_outside_range = TRUE)",
    ),
    "interact": (
        "a + c + town",
        lambda r: r.step_dummy("town").step_interact("~ c:starts_with('town') + a:c"),
        "step_dummy(town) |> step_interact(~ c:starts_with('town') + a:c)",
    ),
    "other": (
        "town + grade",
        lambda r: r.step_other("town", threshold=0.15).step_other("grade", threshold=29),
        "step_other(town, threshold = 0.15) |> step_other(grade, threshold = 29)",
    ),
    "novel": (
        "town + a",
        lambda r: r.step_novel("town").step_dummy("town"),
        "step_novel(town) |> step_dummy(town)",
    ),
    "unknown": ("tied + a", lambda r: r.step_unknown("tied"), "step_unknown(tied)"),
    "corr": (
        "a + b + c + gap",
        lambda r: r.step_corr(NUMBERS, threshold=0.5),
        "step_corr(all_numeric_predictors(), threshold = 0.5)",
    ),
    "pca": (
        "a + b + c",
        lambda r: r.step_pca(NUMBERS, num_comp=2),
        "step_pca(all_numeric_predictors(), num_comp = 2)",
    ),
    "pca share": (
        "a + b + c",
        lambda r: r.step_center(NUMBERS).step_pca(NUMBERS, threshold=0.9),
        "step_center(all_numeric_predictors()) |> step_pca(all_numeric_predictors(), threshold = 0.9)",
    ),
    "date": (
        "day + a",
        lambda r: r.step_date("day", features=["dow", "year", "week", "doy", "semester", "month"]).step_rm(
            "day"
        ),
        "step_date(day, features = c('dow', 'year', 'week', 'doy', 'semester', 'month')) |> step_rm(day)",
    ),
    "mutate": (
        "a + c",
        lambda r: r.step_mutate(ratio="a / c", a="ifelse(ratio > 1, 'big', 'small')"),
        "step_mutate(ratio = a / c, a = ifelse(ratio > 1, 'big', 'small'))",
    ),
    "mean": (
        "gap + count",
        lambda r: r.step_impute_mean(NUMBERS, trim=0.1),
        "step_impute_mean(all_numeric_predictors(), trim = 0.1)",
    ),
    "median": (
        "gap + count",
        lambda r: r.step_impute_median(NUMBERS),
        "step_impute_median(all_numeric_predictors())",
    ),
    "mode": ("tied + grade", lambda r: r.step_impute_mode("tied", "grade"), "step_impute_mode(tied, grade)"),
    "linear": (
        "gap + count + a + grade",
        lambda r: r.step_impute_linear("gap", "count", impute_with=["a", "grade"]),
        "step_impute_linear(gap, count, impute_with = c(a, grade))",
    ),
    "skip": ("a + c", lambda r: r.step_log("c", skip=True), "step_log(c, skip = TRUE)"),
}


def in_r(case, code, **more):
    terms, _, steps = CASES[case]
    made = f"library(recipes); set.seed(1); r <- recipe(y ~ {terms}, train) |> {steps}"
    return rbridge.run(
        f"suppressMessages(suppressWarnings({{{made}; {code}}}))", train=TRAIN, new=NEW, **more
    )


def ours(case):
    ps.set_seed(1)
    return CASES[case][1](ps.recipe(f"y ~ {CASES[case][0]}", TRAIN))


def assert_same(mine, theirs):
    assert list(mine.columns) == list(theirs.columns)
    for name in mine:
        if isinstance(theirs[name].dtype, pd.CategoricalDtype):
            assert list(mine[name].cat.categories) == list(theirs[name].cat.categories)
            assert mine[name].cat.codes.tolist() == theirs[name].cat.codes.tolist()
        elif theirs[name].dtype.kind not in "fiub":
            assert mine[name].tolist() == theirs[name].tolist()
        else:
            np.testing.assert_allclose(
                mine[name].astype(float), theirs[name].astype(float), atol=1e-11, err_msg=name
            )


@pytest.mark.parametrize("case", CASES)
def test_the_columns_and_the_draws_are_r_s(case):
    theirs = in_r(
        case, "p <- prep(r); list(as.data.frame(bake(p, NULL)), as.data.frame(bake(p, new)), runif(1))"
    )
    trained = ours(case).prep()
    assert_same(trained.bake(), theirs[0])
    assert_same(trained.bake(NEW), theirs[1])
    assert ps.runif(1) == theirs[2]


@pytest.mark.parametrize("case", CASES)
def test_a_workflow_crosses_with_its_recipe(case, tmp_path):
    code = """w <- parsnip::fit(workflows::workflow(r, parsnip::logistic_reg()), train); saveRDS(w, path)
    predict(w, new, type = 'prob')$.pred_yes"""
    theirs, fit = (
        in_r(case, code, path=str(tmp_path / "w.rds")),
        ps.workflow(ours(case), ps.logistic_reg()).fit(TRAIN),
    )
    ps.write_model(fit, tmp_path / "w.json")
    for each in (fit, ps.read_rds(tmp_path / "w.rds"), ps.read_model(tmp_path / "w.json")):
        found = ps.predict(each, NEW.drop(columns="y"), type="prob")[".pred_yes"]
        np.testing.assert_allclose(found.astype(float), theirs, atol=1e-7)


def test_a_step_that_we_lack_is_named(tmp_path):
    code = (
        "saveRDS(parsnip::fit(workflows::workflow(r |> step_sqrt(c), parsnip::logistic_reg()), train), path)"
    )
    in_r("skip", code, path=str(tmp_path / "w.rds"))
    with pytest.raises(ps.DataError, match="step_sqrt"):
        ps.read_rds(tmp_path / "w.rds")
