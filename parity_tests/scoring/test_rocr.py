"""ROCR's curves, pROC's test and calibration against R."""

import numpy as np
import pytest

import pystats as ps

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")
BIRTHS = ps.data("birthwt")
FIT = ps.glm("low ~ lwt + smoke + ht", BIRTHS, "binomial")
Y, P = np.where(BIRTHS["low"] == 1, "yes", "no"), ps.fitted(FIT).to_numpy()
OTHER = ps.fitted(ps.glm("low ~ age + ui", BIRTHS, "binomial")).to_numpy()


@pytest.mark.parametrize(
    "measure",
    [
        "tpr",
        "fpr",
        "tnr",
        "fnr",
        "sens",
        "spec",
        "rec",
        "prec",
        "ppv",
        "npv",
        "acc",
        "err",
        "lift",
        "rpp",
        "rnp",
        "f",
        "odds",
        "phi",
        "mat",
        "fall",
        "miss",
    ],
)
def test_measures(measure, same_numbers, same_printout):
    made = "pred <- ROCR::prediction(p, y);"
    for x_measure in ("cutoff", "fpr"):
        ours, code = (
            ps.performance(ps.prediction(P, Y), measure, x_measure),
            f"ROCR::performance(pred, '{measure}', '{x_measure}')",
        )
        values = f"{made} found <- {code}; c(found@alpha.values, found@x.values, found@y.values)"
        same_numbers(
            np.concatenate([*ours.alpha_values, *ours.x_values, *ours.y_values]), values, atol=1e-15, p=P, y=Y
        )
        same_printout(ours, f"{made} {code}", p=P, y=Y)


def test_the_area_and_the_order_of_labels(same_numbers, same_printout):
    ours = ps.prediction(1 - P, Y, label_ordering=["yes", "no"])
    made = "pred <- ROCR::prediction(1 - p, y, c('yes', 'no'));"
    same_printout(ours, f"{made} pred", p=P, y=Y)
    same_printout(ps.performance(ours, "auc"), f"{made} ROCR::performance(pred, 'auc')", p=P, y=Y)
    same_numbers(
        ps.performance(ours, "auc").y_values, f"{made} ROCR::performance(pred, 'auc')@y.values", p=P, y=Y
    )


@pytest.mark.parametrize("side", ["two.sided", "less", "greater"])
@pytest.mark.parametrize("case", ["paired", "gaps", "other rows", "told"])
def test_roc_test(case, side, same_printout):
    second = np.where(np.arange(189) % 9 == 0, np.nan, OTHER) if case == "gaps" else OTHER
    rows = slice(20, None) if case == "other rows" else slice(None)
    roc1, roc2 = ps.roc(Y, P), ps.roc(Y[rows], second[rows])
    code = f"""roc1 <- pROC::roc(y, p, direction = '<'); roc2 <- pROC::roc(z, q, direction = '<')
    pROC::roc.test(roc1, roc2, alternative = '{side}'{", paired = FALSE" if case == "told" else ""})"""
    ours = ps.roc_test(roc1, roc2, alternative=side, paired=False if case == "told" else None)
    same_printout(ours, code, y=Y, p=P, z=Y[rows], q=second[rows])


@pytest.mark.parametrize("g", [4, 10])
def test_hosmer_and_lemeshow_s_test_by_its_definition(g, same_numbers):
    code = """groups <- cut(p, unique(quantile(p, seq(0, 1, 1 / g))), include.lowest = TRUE)
    seen <- rowsum(cbind(1 - y, y), groups); meant <- rowsum(cbind(1 - p, p), groups)
    statistic <- sum((seen - meant)^2 / meant)
    c(statistic, pchisq(statistic, nrow(seen) - 2, lower.tail = FALSE), seen, meant)"""
    for ours in (ps.hoslem_test(FIT, g=g), ps.hoslem_test(Y, P, g)):
        found = [ours.statistic, ours.p_value, *np.ravel(ours.observed, "F"), *np.ravel(ours.expected, "F")]
        same_numbers(found, code, p=P, y=BIRTHS["low"], g=g)
