"""Time each picture, from the call to a PNG file, on simulated tables. Sizes may follow the script's name."""

import io

import matplotlib.pyplot as plt
from timing import prepare_r, table_by_size
from workloads import Workload

import pystats as ps

SETUP = """
fit <- glm(y ~ ., binomial, d)
curve <- pROC::roc(d$y, fitted(fit), quiet = TRUE)
rocr <- ROCR::performance(ROCR::prediction(fitted(fit), d$y), "tpr", "fpr")
tree <- rpart::rpart(y ~ ., d)
flat <- MASS::lda(y ~ ., d)
lasso <- glmnet::cv.glmnet(as.matrix(d[1:5]), d$y, family = "binomial")
png_of <- function(picture) {
  png(tempfile(), 640, 480)
  on.exit(dev.off())
  picture
}
"""


def cases(rows, with_r):
    d = Workload("", rows, 5, (4,)).table()
    d["y"] = ps.factor(d["y"])
    if with_r:
        prepare_r(SETUP, d=d)
    fit, tree, flat = ps.glm("y ~ .", d, "binomial"), ps.rpart("y ~ .", d), ps.lda("y ~ .", d)
    y, p, lasso = d["y"], ps.fitted(fit), ps.cv_glmnet(d.iloc[:, :5], d["y"], "binomial")
    curve, rocr = ps.roc(y, p), ps.performance(ps.prediction(p, y), "tpr", "fpr")
    near = ps.knn3("y ~ x0 + x1", d)
    for name, draw, in_r in [
        ("`plot` of a `glm`", lambda: ps.plot(fit), "{par(mfrow = c(2, 2)); plot(fit)}"),
        ("`plot_logistic`", lambda: ps.plot_logistic(fit, "x0"), None),
        ("`plot_calibration`", lambda: ps.plot_calibration(y, p), None),
        ("`plot_thresholds`", lambda: ps.plot_thresholds(y, p), None),
        ("`plot` of a `roc`", lambda: ps.plot(curve), "plot(curve)"),
        ("`plot` of a `performance`", lambda: ps.plot(rocr), "ROCR::plot(rocr)"),
        ("`plot_decision_regions`, `glm`", lambda: ps.plot_decision_regions(fit, d, "x0", "x1"), None),
        ("`plot_decision_regions`, `knn3`", lambda: ps.plot_decision_regions(near, d), None),
        ("`plot` of an `lda`", lambda: ps.plot(flat), "plot(flat)"),
        ("`plot` of a tree", lambda: ps.plot(tree), "{plot(tree); text(tree)}"),
        ("`plotcp`", lambda: ps.plotcp(tree), "rpart::plotcp(tree)"),
        ("`plot` of a `cv_glmnet`", lambda: ps.plot(lasso), "plot(lasso)"),
    ]:

        def saved(draw=draw):
            draw()
            plt.savefig(io.BytesIO(), format="png")
            plt.close("all")

        yield name, saved, in_r and f"png_of({in_r})"


if __name__ == "__main__":
    plt.switch_backend("Agg")
    table_by_size(cases, [500, 100_000, 1_000_000])
