"""Bad input to the functions before and after the fit gets an error that names the cause."""

import numpy as np
import pandas as pd
import pytest

import pystats as ps

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")
IRIS, BIRTHS = ps.data("iris"), ps.data("birthwt")
BIRTHS = BIRTHS.assign(
    race=ps.factor(BIRTHS["race"]), ward=np.where(BIRTHS.index == 5, np.nan, BIRTHS.index % 9)
)
FIT = ps.glm("low ~ age + race", BIRTHS, "binomial")
COUNTS = ps.table(BIRTHS["low"], BIRTHS["race"])
Y, P = BIRTHS["low"], ps.fitted(FIT)


def with_contrasts(**contrasts):
    return ps.update(FIT, contrasts=contrasts)


def mean(values, rows):
    return values[rows].mean()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.cor(IRIS), "only numbers, unlike 'Species'"),
        (lambda: ps.cor(Y, Y[::-1]), "different indexes"),
        (lambda: ps.cor([1, 2, 3]), "two columns"),
        (lambda: ps.cor(BIRTHS[["age", "ward"]], use="all.obs"), "missing values"),
        (lambda: ps.cut(IRIS["Species"], 3), "must hold numbers"),
        (lambda: ps.cut(Y, [1, 1]), "distinct"),
        (lambda: ps.contrasts(Y), "factor"),
        (lambda: ps.lowess(BIRTHS["ward"], Y), "missing"),
        (lambda: ps.summary(3), "one column"),
        (lambda: ps.summary(IRIS, max_sum=3), "Write maxsum="),
        (lambda: ps.prop_table(COUNTS, 0), "numbered from 1"),
        (lambda: ps.prop_table(IRIS["Species"]), "Count the values first"),
        (lambda: ps.margin_table(COUNTS, "rase"), "Did you mean 'race'"),
        (lambda: ps.xtabs("~ low * race", BIRTHS), "Join the variables"),
        (lambda: ps.xtabs("race ~ low", BIRTHS), "race must hold numbers"),
        (lambda: ps.ftable(Y), "one or more dimensions"),
        (lambda: ps.pnorm("1"), "only numbers"),
        (lambda: ps.pt([1, 2, 3], [1, 2]), "lengths differ"),
        (lambda: ps.mvrnorm(3, [0, 0], [[1, 2], [2, 1]]), "not positive definite"),
        (lambda: ps.mvrnorm(3, [0, 0], [[1, 0], [0.5, 1]]), "symmetric"),
        (lambda: ps.chisq_test(COUNTS[:1]), "only one row"),
        (lambda: ps.chisq_test([[1, 0], [3, 0]]), "column 1 of the table has no counts"),
        (lambda: ps.chisq_test([1, 2], p=[0.5, 0.6]), "add up to 1.1"),
        (lambda: ps.chisq_test(Y, Y * 0), "two or more values"),
        (lambda: ps.chisq_test([[1, -1], [3, 2]]), "negative"),
        (lambda: ps.fisher_test(ps.prop_table(COUNTS)), "whole counts"),
        (lambda: ps.fisher_test(np.full((7, 8), 400)), "too large"),
        (lambda: ps.mantelhaen_test(COUNTS), "three dimensions"),
        (lambda: ps.prop_test(5, 3), "from none to all"),
        (lambda: ps.binom_test(2.5, 7), "whole number"),
        (lambda: ps.t_test("age ~ race", BIRTHS), "exactly two groups"),
        (lambda: ps.t_test("race ~ low", BIRTHS), "race must hold numbers"),
        (lambda: ps.t_test([1, 1, 1]), "constant"),
        (lambda: ps.t_test([1, 2], [3]), "not enough"),
        (lambda: ps.wilcox_test([1, 2], [1, 2, 3], paired=True), "lengths differ"),
        (lambda: ps.slice_sample(IRIS, n=1, prop=0.5), "not both"),
        (lambda: ps.sample_n(IRIS, 200), "200 of 150"),
        (lambda: ps.boot(Y, lambda values, rows: "a", 5), "must return a number"),
        (lambda: ps.boot(Y, mean, 5, sim="parametric"), "no argument sim"),
        (lambda: ps.boot(Y, mean, 10**8), "Lower R"),
        (lambda: ps.boot_ci(ps.boot(Y, mean, 5), index=0), "from 1"),
        (lambda: ps.prediction(P.mask(Y.index == 0), Y), "missing"),
        (lambda: ps.prediction(1 - P, Y), "label_ordering"),
        (lambda: ps.prediction(P, ps.factor(Y, levels=[1, 0])), "label_ordering"),
        (lambda: ps.performance(ps.prediction(P, Y), "roc"), "measure must be one of"),
        (lambda: ps.plot(ps.performance(ps.prediction(P, Y), "auc")), "one number"),
        (lambda: ps.roc_test(ps.roc(Y, P), ps.roc(Y[9:], P[9:]), paired=True), "cannot be paired"),
        (lambda: with_contrasts(rase="contr.sum"), "Did you mean 'race'"),
        (lambda: with_contrasts(age="contr.sum"), "age holds numbers"),
        (lambda: with_contrasts(race="contr.mean"), "must be a matrix or one of"),
        (lambda: with_contrasts(race=[1, -1]), "a row for each of its 3 levels"),
        (lambda: with_contrasts(race=pd.DataFrame([1, 0, -1], [3, 2, 1])), "in this order"),
        (lambda: ps.vcov_cl(FIT, "ward"), "cluster ward is missing in rows 5"),
        (lambda: ps.vcov_cl(FIT, [1, 2]), "has 2 values"),
        (lambda: ps.vcov_cl(FIT, Y * 0), "only one value"),
        (lambda: ps.vcov_hc(ps.lm("bwt ~ factor(ptl)", BIRTHS)), "leverage of 1"),
        (lambda: ps.tidy(FIT, vcov=np.eye(2)), "4 by 4"),
        (lambda: ps.tidy(FIT, vcov=ps.vcov(ps.update(FIT, ". ~ lwt + race"))), "is for the coefficients"),
        (lambda: ps.tidy(ps.multinom("race ~ age", BIRTHS), vcov="HC0"), "multinom"),
        (lambda: ps.Anova(FIT, type=1), "use anova"),
        (lambda: ps.linear_hypothesis(FIT, "race2 = rase3"), "Did you mean 'race3'"),
        (lambda: ps.linear_hypothesis(FIT, ["age", "2 * age = 1"]), "contradicts"),
        (lambda: ps.lrtest(FIT, "lwt"), "not in the model"),
        (lambda: ps.lrtest(FIT, ps.update(FIT, ". ~ . + ward")), "same size"),
        (lambda: ps.pseudo_r2(ps.update(FIT, family="quasibinomial")), "needs a likelihood"),
        (lambda: ps.avg_slopes(FIT, variables="agee"), "Did you mean 'age'"),
        (lambda: ps.avg_slopes(ps.update(FIT, ". ~ cut(age, 3)")), "in steps"),
        (lambda: ps.hoslem_test(Y, ps.predict(FIT)), "log-odds|probabilit"),
        (lambda: ps.plot_calibration(ps.lm("bwt ~ age", BIRTHS)), "two classes"),
        (lambda: ps.logistf("race ~ age", BIRTHS), "two classes"),
        (lambda: ps.logistf("low ~ age + I(2 * age)", BIRTHS), r"determine 'I\(2"),
        (lambda: ps.read_table(text="dose dead\n1 4\n2 9"), "header=True"),
    ],
)
def test_the_cause_is_named(call, message):
    with pytest.raises(ps.PystatsError, match=message):
        call()


def test_a_slope_through_an_interaction_and_a_polynomial():
    fit = ps.lm("bwt ~ poly(age, 2, raw = TRUE) + age:lwt + lwt", BIRTHS)
    _, linear, square, _, both = ps.coef(fit)
    expected = (linear + 2 * square * BIRTHS["age"] + both * BIRTHS["lwt"]).mean()
    assert ps.avg_slopes(fit, variables="age")["estimate"].item() == pytest.approx(expected, rel=1e-8)


def test_a_hypothesis_may_name_a_coefficient_that_holds_signs():
    fit = ps.lm("bwt ~ age + I(lwt - 100)", BIRTHS)
    ours, matrix = (
        ps.linear_hypothesis(fit, "2*age - I(lwt - 100) = 1"),
        ps.linear_hypothesis(fit, [0, 2, -1], [1]),
    )
    assert ours.equals(matrix)


def test_results_keep_the_index():
    cars = ps.data("mtcars")
    assert ps.pnorm(cars["wt"], 3).index.equals(cars.index) and ps.cut(cars["wt"], 2).index.equals(cars.index)
    assert ps.lowess(cars["wt"], cars["mpg"]).index[0] == "Lotus Europa"


def test_the_curve_is_coloured_by_cutoff():
    curve = ps.performance(ps.prediction(P, Y), "tpr", "fpr")
    (line,) = ps.plot(curve, colorize=True).collections
    np.testing.assert_array_equal(line.get_array(), curve.alpha_values[0][1:])


def test_a_spreadsheet_error_is_no_comment(tmp_path):
    (tmp_path / "t.dat").write_text("a b\n#N/A 2\n3 4 #NAMES follow\n")
    with pytest.warns(ps.PystatsWarning, match="#N/A"):
        assert ps.read_table(tmp_path / "t.dat", header=True)["b"].tolist() == [2, 4]
