"""Time what comes before and after a fit beside R, on simulated tables. Sizes may follow the script's name."""

from timing import prepare_r, table_by_size
from workloads import Workload

import pystats as ps

SETUP = """
loadNamespace("caret")
fit <- glm(y ~ ., binomial, d)
small <- glm(y ~ x0, binomial, d)
p <- fitted(fit)
curves <- list(pROC::roc(d$y, p, direction = "<", quiet = TRUE), pROC::roc(d$y, d$x0, direction = "<", quiet = TRUE))
resampled <- boot::boot(d$x0[1:500], function(v, i) mean(v[i]), 200)
"""


def cases(rows, with_r):
    d = Workload("", rows, 5, (4,)).table()
    fit, small = ps.glm("y ~ .", d, "binomial"), ps.glm("y ~ x0", d, "binomial")
    p = ps.fitted(fit)
    if with_r:
        prepare_r(SETUP, d=d)
    x, y, group, numbers = d["x0"], d["y"], d["f0"], d.iloc[:, :5]
    curves, tenth = (ps.roc(y, p), ps.roc(y, x, positive=1)), d[: max(len(d) // 10, 500)]
    some = "d[seq_len(max(nrow(d) %/% 10, 500)), ]"
    resampled = ps.boot(tenth["x0"].to_numpy(), lambda v, i: v[i].mean(), 200)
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
        ("`ftable`", lambda: str(ps.ftable(y, x > 0, group)), "format(ftable(d$y, d$x0 > 0, d$f0))"),
        ("`table`, `addmargins`", lambda: ps.addmargins(ps.table(y, group)), "addmargins(table(d$y, d$f0))"),
        ("`dbinom`", lambda: ps.dbinom(7, 20, p), "dbinom(7, 20, p)"),
        ("`ppois`", lambda: ps.ppois(2, p), "ppois(2, p)"),
        ("`pt`", lambda: ps.pt(x, 9), "pt(d$x0, 9)"),
        ("`qt`", lambda: ps.qt(p, 9), "qt(p, 9)"),
        ("`qchisq`", lambda: ps.qchisq(p, 3), "qchisq(p, 3)"),
        ("`qf`", lambda: ps.qf(p, 3, 9), "qf(p, 3, 9)"),
        ("`qpois`", lambda: ps.qpois(p, 4), "qpois(p, 4)"),
        (
            "`mantelhaen_test`",
            lambda: ps.mantelhaen_test(y, x > 0, group),
            "mantelhaen.test(d$y, d$x0 > 0, d$f0)",
        ),
        ("`prop_test`", lambda: ps.prop_test(rows // 3, rows), "prop.test(nrow(d) %/% 3, nrow(d))"),
        ("`binom_test`", lambda: ps.binom_test(rows // 3, rows), "binom.test(nrow(d) %/% 3, nrow(d))"),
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
        ("`boot_ci`", lambda: ps.boot_ci(resampled, type="perc"), "boot::boot.ci(resampled, type = 'perc')"),
        ("`create_folds`", lambda: ps.create_folds(group), "caret::createFolds(d$f0)"),
        (
            "`linear_hypothesis`",
            lambda: ps.linear_hypothesis(fit, "x0 = x1"),
            "car::linearHypothesis(fit, 'x0 = x1')",
        ),
        ("`lrtest`", lambda: ps.lrtest(small, fit), "lmtest::lrtest(small, fit)"),
        ("`coeftest`", lambda: ps.coeftest(fit), "lmtest::coeftest(fit)"),
        ("`pseudo_r2`", lambda: ps.pseudo_r2(fit), "capture.output(pscl::pR2(fit))"),
        ("`hoslem_test`", lambda: ps.hoslem_test(y, p), None),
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


if __name__ == "__main__":
    table_by_size(cases, [500, 200_000, 2_000_000])
