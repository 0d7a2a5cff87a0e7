import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

import pystats as ps

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def iris():
    return ps.data("iris")


@pytest.fixture(scope="module")
def fit(iris):
    return ps.multinom("Species ~ Sepal.Width", iris)


def test_a_saturated_model_gives_the_observed_log_odds():
    counts = pd.DataFrame({"g": ["u", "v"], "a": [10, 4], "b": [20, 6], "c": [5, 12]})
    fit = ps.multinom("cbind(a, b, c) ~ g - 1", counts)
    np.testing.assert_allclose(ps.coef(fit), np.log([[2, 1.5], [0.5, 3]]), rtol=1e-9)
    np.testing.assert_allclose(fit.standard_errors.loc["b", "gu"] ** 2, 1 / 10 + 1 / 20, rtol=1e-9)
    assert list(ps.vcov(fit).index) == ["b:gu", "b:gv", "c:gu", "c:gv"]


def test_two_classes_give_the_logistic_regression_even_on_raw_powers_of_the_year():
    cars = ps.data("Smarket")
    formula = "Direction ~ Year + I(Year^2) + Lag1"
    ours, logistic = ps.multinom(formula, cars), ps.glm(formula, cars, "binomial", epsilon=1e-12)
    pd.testing.assert_series_equal(ps.coef(ours), ps.coef(logistic), rtol=1e-6)


def test_many_blocks_give_what_weights_give(iris):
    many = ps.multinom("Species ~ Sepal.Width", pd.concat([iris] * 400))
    weighted = ps.multinom("Species ~ Sepal.Width", iris, weights=np.full(150, 400))
    assert len(many.choices.blocks) > 1
    np.testing.assert_allclose(ps.coef(many), ps.coef(weighted), rtol=1e-10)
    np.testing.assert_allclose(ps.vcov(many), ps.vcov(weighted), rtol=1e-9)
    assert ps.BIC(many) == pytest.approx(ps.BIC(weighted))


def test_predictions_keep_the_index_and_the_gaps(fit):
    new = pd.DataFrame({"Sepal.Width": [4.0, np.nan, 2.0]}, index=["p", "q", "p"])
    classes, probabilities = ps.predict(fit, new), ps.predict(fit, new, type="probs")
    assert classes.astype(object).fillna("").to_dict() == {"p": "versicolor", "q": ""}
    assert (
        list(classes.cat.categories) == list(probabilities.columns) == ["setosa", "versicolor", "virginica"]
    )
    np.testing.assert_allclose(probabilities.sum(axis=1, skipna=False), [1, np.nan, 1])
    assert ps.predict(fit, new[:0], type="probs").shape == (0, 3)


def test_excluded_rows_come_back_missing(iris):
    gaps = iris.assign(x=iris["Sepal.Width"].mask(iris.index == iris.index[1]))
    fit = ps.multinom("Species ~ x", gaps, na_action="exclude")
    assert ps.nobs(fit) == 149
    for values in (fit.predict(), ps.fitted(fit)["setosa"], ps.residuals(fit)["setosa"]):
        assert np.flatnonzero(values.isna()).tolist() == [1]


def test_pickle_and_update(fit, iris):
    again = pickle.loads(pickle.dumps(fit))
    pd.testing.assert_frame_equal(again.predict(iris, "probs"), ps.fitted(fit))
    assert ps.update(again, ". ~ 1").deviance == pytest.approx(300 * np.log(3))


@pytest.mark.parametrize(
    ("formula", "table", "arguments", "message"),
    [
        ("Species ~ .", "iris", {}, "class 'setosa' from 'versicolor', 'virginica' perfectly"),
        ("factor(gear) ~ factor(am)", "mtcars", {}, "level '0' of factor.am. never has class 5"),
        (
            "Species ~ Sepal.Width",
            "iris",
            {"weights": "Species != 'setosa'"},
            "any weight has class 'setosa'",
        ),
        ("I(wt > 3) ~ wt", "mtcars", {}, "'wt' tells class False from True perfectly, in all"),
        ("I(gear > 3) ~ am", "mtcars", {}, "in some of their rows"),
    ],
)
def test_separation_is_named(formula, table, arguments, message):
    with pytest.warns(ps.SeparationWarning, match=message):
        ps.multinom(formula, ps.data(table), **arguments)


def test_a_far_outlier_is_not_separation(iris):
    far = iris.assign(x=iris["Sepal.Width"].mask(iris.index == iris.index[0], 1e4))
    with warnings.catch_warnings(action="error"):
        assert ps.multinom("Species ~ x", far).converged


def test_other_warnings(iris, fit):
    with pytest.warns(ps.PystatsWarning, match="Group 'setosa' is empty"):
        assert ps.multinom("Species ~ Sepal.Width", iris[50:]).classes == ["versicolor", "virginica"]
    with pytest.warns(ps.ConvergenceWarning, match="Raise maxit"):
        assert not ps.multinom("Species ~ Sepal.Width", iris, maxit=1).converged
    aliased = ps.multinom("Species ~ Sepal.Width + twice", iris.assign(twice=2 * iris["Sepal.Width"]))
    assert ps.coef(aliased)["twice"].isna().all() and aliased.aic == pytest.approx(fit.aic)
    np.testing.assert_allclose(ps.coef(aliased).iloc[:, :2], ps.coef(fit))


@pytest.mark.parametrize(
    ("formula", "arguments", "message"),
    [
        ("gear ~ wt", {"subset": "gear == 4"}, "two or more classes"),
        ("gear ~ wt + offset(mpg)", {}, "no offset"),
        ("gear ~ 0", {}, "nothing to estimate"),
        ("gear ~ wt", {"weights": "0 * wt"}, "weight of zero"),
        ("cbind(am, vs) ~ wt", {}, "no observations.*Hornet Sportabout"),
        ("cbind(am - 1, gear) ~ wt", {}, "negative count"),
        ("gear ~ wt", {"engine": "statsmodels"}, "engine must be"),
    ],
)
def test_refusals(formula, arguments, message):
    with pytest.raises(ps.PystatsError, match=message):
        ps.multinom(formula, ps.data("mtcars"), **arguments)


def test_a_measurement_is_not_a_response():
    with pytest.raises(ps.DataError, match="use lm"):
        ps.multinom("balance ~ income", ps.data("Default"))


def test_odds_ratios_and_intervals(fit):
    ratios, intervals = ps.odds_ratios(fit), ps.confint(fit, "Sepal.Width", level=0.9)
    assert ratios.loc[("virginica", "Sepal.Width")].iloc[0] == pytest.approx(np.exp(-4.0790981))
    assert list(intervals.columns) == ["5 %", "95 %"]
    assert intervals.loc[("virginica", "Sepal.Width"), "95 %"] == pytest.approx(
        -4.0790981 + 1.644854 * 0.8435594
    )


def test_anova_needs_comparable_models(fit, iris):
    with pytest.raises(ps.PystatsError, match="two or more"):
        ps.anova(fit)
    with pytest.raises(ps.PystatsError, match="same"):
        ps.anova(fit, ps.multinom("Species ~ 1", iris[1:]))
