"""Time the other public functions beside R's on simulated tables. Run `python benchmarks/functions.py [ROWS ...]`."""

import tempfile
from functools import partial
from pathlib import Path

from timing import prepare_r, table_by_size
from workloads import Workload

import pystats as ps

SETUP = """
library(rsample)
loadNamespace("caret")
fit <- glm(y ~ x0 + x1 + x2 + x3 + x4 + f0, binomial, d)
p <- fitted(fit)
scored <- data.frame(y = factor(d$y), guess = factor(as.integer(p > 0.5), 0:1), p = p)
"""


def cases(folder, rows, with_r):
    load = Workload("", rows, 5, (4,))
    d, formula = load.table(), load.formula
    fit = ps.glm(formula, d, "binomial")
    p = ps.fitted(fit)
    scored = d[[]].assign(y=ps.factor(d["y"]), guess=ps.factor(ps.threshold(p), [0, 1]), p=p)
    csv = folder / "table.csv"
    d.to_csv(csv, index=False)
    if with_r:
        prepare_r(SETUP, d=d, csv=str(csv))
    return [
        ("`predict`", lambda: ps.predict(fit, d, type="response"), "predict(fit, d, type = 'response')"),
        ("`predict`, `se_fit`", lambda: ps.predict(fit, d, se_fit=True), "predict(fit, d, se.fit = TRUE)"),
        (
            "`threshold`, `error_matrix`",
            lambda: ps.error_matrix(d["y"], ps.threshold(p)),
            "table(d$y, p > 0.5)",
        ),
        ("`roc`", lambda: ps.roc(d["y"], p).auc, "pROC::roc(d$y, p, quiet = TRUE)"),
        ("`initial_split`", lambda: ps.initial_split(d), "initial_split(d)"),
        (
            "`initial_split`, strata",
            lambda: ps.initial_split(d, strata="f0"),
            "initial_split(d, strata = f0)",
        ),
        ("`vfold_cv`", lambda: ps.vfold_cv(d), "vfold_cv(d)"),
        ("`bootstraps`", lambda: ps.bootstraps(d, times=5), "bootstraps(d, times = 5)"),
        ("`sample_split`", lambda: ps.sample_split(d["y"]), "caTools::sample.split(d$y)"),
        (
            "`create_data_partition`",
            lambda: ps.create_data_partition(d["f0"]),
            "caret::createDataPartition(d$f0)",
        ),
        ("`rnorm`", lambda: ps.rnorm(len(d)), "rnorm(nrow(d))"),
        ("`rbinom`, size 1", lambda: ps.rbinom(len(d), 1, p), "rbinom(nrow(d), 1, p)"),
        ("`rbinom`, size 100", lambda: ps.rbinom(len(d), 100, 0.4), "rbinom(nrow(d), 100, 0.4)"),
        (
            "`sample`, weighted",
            lambda: ps.sample(range(len(d)), replace=True, prob=p),
            "sample(nrow(d), replace = TRUE, prob = p)",
        ),
        ("`scale`", lambda: ps.scale(d.iloc[:, :5]), "scale(d[1:5])"),
        (
            "`lm`, `summary`",
            lambda: str(ps.summary(ps.lm(formula, d))),
            f"capture.output(summary(lm({formula}, d)))",
        ),
        (
            "`lm` with `ns` and `poly`",
            lambda: ps.lm("y ~ ns(x0, 4) + poly(x1, 3)", d),
            "lm(y ~ splines::ns(x0, 4) + poly(x1, 3), d)",
        ),
        (
            "`glm`, `summary`",
            lambda: str(ps.summary(ps.glm(formula, d, "binomial"))),
            f"capture.output(summary(glm({formula}, binomial, d)))",
        ),
        ("`cooks_distance`", lambda: ps.cooks_distance(fit), "cooks.distance(fit)"),
        ("`anova`", lambda: ps.anova(fit), "anova(fit)"),
        ("`drop1`", lambda: ps.drop1(fit), "drop1(fit)"),
        ("`vif`", lambda: ps.vif(fit), "car::vif(fit)"),
        ("`augment`", lambda: ps.augment(fit), "broom::augment(fit)"),
        (
            "`confusion_matrix`",
            lambda: ps.confusion_matrix(scored["guess"], scored["y"]),
            "caret::confusionMatrix(scored$guess, scored$y)",
        ),
        (
            "`roc_auc`",
            lambda: ps.roc_auc(scored, "y", "p", event_level="second"),
            "yardstick::roc_auc(scored, y, p, event_level = 'second')",
        ),
        ("`read_csv`", lambda: ps.read_csv(csv), "read.csv(csv)"),
        (
            "`write_rds`, a frame",
            lambda: ps.write_rds(d, folder / "d.rds"),
            "saveRDS(d, paste0(csv, '.rds'))",
        ),
        ("`read_rds`, a frame", lambda: ps.read_rds(folder / "d.rds"), "readRDS(paste0(csv, '.rds'))"),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        table_by_size(partial(cases, Path(folder)), [500, 1_000_000, 10_000_000])
