"""Time what is done with a fitted model, and each recipe step, on simulated tables. Sizes may follow the name."""

import tempfile
from functools import partial
from pathlib import Path

from timing import prepare_r, table_by_size
from workloads import Workload

import pystats as ps

STEPS = {
    "normalize": "all_numeric_predictors",
    "dummy": "all_nominal_predictors",
    "other": "all_nominal_predictors",
    "impute_median": "all_numeric_predictors",
    "impute_mode": "all_nominal_predictors",
    "nzv": "all_predictors",
    "corr": "all_numeric_predictors",
    "pca": "all_numeric_predictors",
    "ns": "all_numeric_predictors",
    "poly": "all_numeric_predictors",
}


def cases(folder, rows, with_r):
    d = Workload("", rows, 5, (4,)).table()
    d["y"] = ps.factor(d["y"])
    if with_r:
        prepare_r("library(recipes); library(parsnip); library(tune)", d=d)
    fits = {
        "glm": ps.glm("y ~ .", d, "binomial"),
        "lda": ps.lda("y ~ .", d),
        "naive_bayes": ps.naive_bayes("y ~ .", d),
        "rpart": ps.rpart("y ~ .", d),
        "cv_glmnet": ps.cv_glmnet(d.iloc[:, :5], d["y"], "binomial"),
    }
    for kind, fit in fits.items():
        path = folder / f"{kind}.json"
        yield f"`write_model`, `{kind}`", partial(ps.write_model, fit, path), None
        yield f"`read_model`, `{kind}`", partial(ps.read_model, path), None
        yield f"`predict`, `{kind}`", partial(ps.predict, fit, d, type="class"), None
    yield "`write_rds`, `glm`", partial(ps.write_rds, fits["glm"], folder / "glm.rds"), None
    yield "`read_rds`, `glm`", partial(ps.read_rds, folder / "glm.rds"), None
    for step, selector in STEPS.items():
        recipe = getattr(ps.recipe("y ~ .", d), f"step_{step}")(getattr(ps, selector)())
        in_r = f"bake(prep(step_{step}(recipe(y ~ ., d), {selector}())), d)"
        yield f"`step_{step}`, `prep` and `bake`", lambda recipe=recipe: recipe.prep().bake(d), in_r
    yield (
        "`last_fit`",
        lambda: ps.last_fit(ps.logistic_reg(), "y ~ .", ps.initial_split(d)),
        "last_fit(logistic_reg(), y ~ ., rsample::initial_split(d))",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        table_by_size(partial(cases, Path(folder)), [500, 100_000, 1_000_000])
