"""Time the other public functions beside R's on simulated tables. Run `python benchmarks/functions.py [ROWS ...]`."""

import sys
import tempfile
import warnings
from pathlib import Path

from timing import best, best_in_r, heading, milliseconds, row
from workloads import Workload

import pystats as ps
import rbridge

SETUP = """
suppressMessages(library(rsample))
fit <- glm(y ~ x0 + x1 + x2 + x3 + x4 + f0, binomial, d)
p <- fitted(fit)
scored <- data.frame(y = factor(d$y), guess = factor(as.integer(p > 0.5), 0:1), p = p)
curves <- list(pROC::roc(d$y, p, direction = "<", quiet = TRUE), pROC::roc(d$y, d$x0, direction = "<", quiet = TRUE))
prepared <<- as.list(environment())
NULL
"""


def cases(d, formula, folder):
    """Each case's name, our call and R's."""
    fit = ps.glm(formula, d, "binomial")
    p = ps.fitted(fit)
    scored = d[[]].assign(y=ps.factor(d["y"]), guess=ps.factor(ps.threshold(p), [0, 1]), p=p)
    csv = folder / "table.csv"
    d.to_csv(csv, index=False)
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
        *coursework(d, fit, p),
        ("`read_csv`", lambda: ps.read_csv(csv), "read.csv(csv)"),
        (
            "`write_rds`, a frame",
            lambda: ps.write_rds(d, folder / "d.rds"),
            "saveRDS(d, paste0(csv, '.rds'))",
        ),
        ("`read_rds`, a frame", lambda: ps.read_rds(folder / "d.rds"), "readRDS(paste0(csv, '.rds'))"),
    ]


def coursework(d, fit, p):
    """The functions before and after the fit."""
    x, y, group, numbers = d["x0"], d["y"], d["f0"], d.iloc[:, :5]
    curves, tenth = (ps.roc(y, p), ps.roc(y, x, positive=1)), d[: max(len(d) // 10, 500)]
    some = "d[seq_len(max(nrow(d) %/% 10, 500)), ]"
    return [
        ("`summary`, a frame", lambda: str(ps.summary(d)), "summary(d)"),
        ("`cor`", lambda: ps.cor(numbers), "cor(d[1:5])"),
        ("`cut`", lambda: ps.cut(x, 10), "cut(d$x0, 10)"),
        ("`lowess`", lambda: ps.lowess(x, d["x1"]), "lowess(d$x0, d$x1)"),
        ("`xtabs`", lambda: ps.xtabs("~ y + f0", d), "xtabs(~ y + f0, d)"),
        ("`pnorm`", lambda: ps.pnorm(x), "pnorm(d$x0)"),
        ("`pchisq`", lambda: ps.pchisq(p, 3), "pchisq(p, 3)"),
        ("`qbinom`", lambda: ps.qbinom(p, 20, 0.3), "qbinom(p, 20, 0.3)"),
        (
            "`mvrnorm`",
            lambda: ps.mvrnorm(len(d), [0, 0], [[2, 1], [1, 2]]),
            "MASS::mvrnorm(nrow(d), 0:1, 1 + diag(2))",
        ),
        ("`chisq_test`", lambda: ps.chisq_test(y, group), "chisq.test(d$y, d$f0)"),
        ("`fisher_test`", lambda: ps.fisher_test(y, x > 0), "fisher.test(d$y, d$x0 > 0)"),
        ("`t_test`", lambda: ps.t_test("x0 ~ y", d), "t.test(x0 ~ y, d)"),
        ("`wilcox_test`", lambda: ps.wilcox_test("x0 ~ y", d), "wilcox.test(x0 ~ y, d)"),
        ("`slice_sample`", lambda: ps.slice_sample(d, prop=0.7), "dplyr::slice_sample(d, prop = 0.7)"),
        (
            "`boot`, 200 means of a tenth",
            lambda: ps.boot(tenth["x0"].to_numpy(), lambda v, i: v[i].mean(), 200),
            f"boot::boot({some}$x0, function(v, i) mean(v[i]), 200)",
        ),
        (
            "`prediction`, `performance`",
            lambda: ps.performance(ps.prediction(p, y), "tpr", "fpr"),
            "ROCR::performance(ROCR::prediction(p, d$y), 'tpr', 'fpr')",
        ),
        ("`roc_test`", lambda: ps.roc_test(*curves), "pROC::roc.test(curves[[1]], curves[[2]])"),
        ("`Anova`", lambda: ps.Anova(fit), "car::Anova(fit)"),
        ("`vcov_hc`", lambda: ps.vcov_hc(fit), "sandwich::vcovHC(fit)"),
        ("`vcov_cl`", lambda: ps.vcov_cl(fit, group), "sandwich::vcovCL(fit, d$f0)"),
        ("`avg_slopes`", lambda: ps.avg_slopes(fit), "marginaleffects::avg_slopes(fit)"),
        ("`dfbetas`", lambda: ps.dfbetas(fit), "dfbetas(fit)"),
        (
            "`logistf`, `summary`, a tenth",
            lambda: str(ps.summary(ps.logistf(fit.formula, tenth))),
            f"logistf::logistf({fit.formula}, {some})",
        ),
    ]


def time_all(rows, with_r):
    load = Workload("", rows, 5, (4,))
    table = load.table()
    with tempfile.TemporaryDirectory() as folder:
        if with_r:
            rbridge.run(SETUP, d=table, csv=f"{folder}/table.csv")
        for name, ours, theirs in cases(table, load.formula, Path(folder)):
            in_r = best_in_r(theirs, "list2env(prepared, environment())") if with_r else None
            yield name, best(ours), in_r


def main():
    warnings.simplefilter("ignore")
    sizes = [int(size) for size in sys.argv[1:]] or [500, 1_000_000, 10_000_000]
    # R is left out at the largest size, where it would take most of an hour.
    columns = [list(time_all(rows, with_r=rows <= 1_000_000)) for rows in sizes]
    heading("Work (ms; R's in brackets)", *(f"{rows:,} rows" for rows in sizes))
    for results in zip(*columns, strict=True):
        cells = (milliseconds(own) + (f" ({milliseconds(in_r)})" if in_r else "") for _, own, in_r in results)
        row(results[0][0], *cells)


if __name__ == "__main__":
    main()
