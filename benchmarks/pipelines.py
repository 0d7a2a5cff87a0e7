"""Time recipes, tuning and `train` beside R, on simulated tables of 20 numeric columns."""

import warnings
from functools import partial

from timing import best, best_in_r, best_in_turns, heading, milliseconds, row
from workloads import Workload

import pystats as ps

ATTACH = "for (p in c('recipes', 'parsnip', 'workflows', 'tune', 'dials', 'rsample', 'caret'))"
ATTACH += " library(p, character.only = TRUE)"
RECIPE = "r <- recipe(y ~ ., d) |> step_impute_median(all_predictors()) |> step_normalize(all_predictors())"


def cases(d):
    steps = ps.recipe("y ~ .", d).step_impute_median(ps.all_predictors()).step_normalize(ps.all_predictors())
    yield "`prep` and `bake`", lambda: steps.prep().bake(d), "bake(prep(r), d)"
    plain, folds = ps.workflow(steps, ps.logistic_reg()), ps.vfold_cv(d)
    yield (
        "`fit_resamples` of a workflow",
        lambda: ps.fit_resamples(plain, folds),
        "fit_resamples(workflow(r, logistic_reg()), vfold_cv(d))",
    )
    lasso, grid = (
        plain.update_model(ps.logistic_reg("glmnet", penalty=ps.tune())),
        ps.grid_regular(ps.penalty((-4, -1)), levels=20),
    )
    in_r = "workflow(r, logistic_reg(penalty = tune(), engine = 'glmnet'))"
    yield (
        "`tune_grid`, 20 penalties",
        lambda: ps.tune_grid(lasso, folds, grid=grid),
        f"tune_grid({in_r}, vfold_cv(d), grid = grid_regular(penalty(c(-4, -1)), levels = 20))",
    )
    for method in ("glm", "knn", "rpart"):
        yield (
            f"`train`, {method}, 10 folds",
            lambda method=method: ps.train("y ~ .", d, method, tr_control=ps.train_control("cv")),
            f"train(y ~ ., d, method = '{method}', trControl = trainControl('cv'))",
        )
        yield (
            "the same, 25 bootstraps",
            lambda method=method: ps.train("y ~ .", d, method),
            f"train(y ~ ., d, method = '{method}')",
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for rows in (1_000, 10_000):
        heading(f"Work, {rows:,} rows (ms)", "pystats", "R", "vs R")
        table = Workload("", rows, 20, ()).table()
        table["y"] = ps.factor(table["y"], labels=["no", "yes"])
        for title, work, code in cases(table):
            own, theirs = best_in_turns(
                partial(best, work), partial(best_in_r, code, f"{ATTACH}; {RECIPE}", d=table)
            )
            row(title, milliseconds(own), milliseconds(theirs), f"{theirs / own:.1f}×")
