"""Inference with no R: displays, and the errors that a user can meet."""

import pickle

import numpy as np
import pandas as pd
import pytest

import pystats as ps


@pytest.fixture
def cars():
    return ps.data("mtcars")


@pytest.fixture
def fit(cars):
    return ps.glm("am ~ wt + drat", cars, "binomial")


def test_the_printout_names_the_modelled_class_and_the_callers_table():
    market = ps.data("Smarket")
    text = str(ps.summary(ps.glm("Direction ~ Lag1", market, "binomial")))
    assert "data = market)" in text
    assert text.index("that Direction is Up, not Down.") < text.index("Coefficients")


def test_tables_are_frames_that_print_as_rs_and_escape_html(cars):
    table = ps.anova(ps.lm("mpg ~ .", cars[["mpg", "wt"]].rename(columns={"wt": "<b>"})))
    assert isinstance(table, pd.DataFrame) and table.loc["Residuals", "Df"] == 30
    assert str(pickle.loads(pickle.dumps(table))) == str(table) and str(table).startswith(
        "Analysis of Variance"
    )
    assert "<b>" not in table._repr_html_() and "Analysis" not in str(table[["Df"]])


def test_odds_ratios_give_the_percent_change(fit):
    table = ps.odds_ratios(fit)
    assert table.loc["wt", "% change"] == pytest.approx(100 * (np.exp(ps.coef(fit)["wt"]) - 1))
    assert "profile-likelihood" in str(table)


def test_a_tradeoff_against_a_doubtful_effect_is_unbounded(cars):
    found = ps.tradeoff(ps.lm("mpg ~ wt + drat", cars), "wt", "drat")
    assert (found.lower, found.upper) == (-np.inf, np.inf) and "may be zero" in str(found)


def test_a_tradeoff_inside_an_interaction_is_refused(cars):
    with pytest.raises(ps.ArgumentError, match="also enters through 'wt:hp'"):
        ps.tradeoff(ps.lm("mpg ~ wt * hp", cars), "wt", "hp")


def test_a_scope_is_best_given_as_the_largest_fit(cars):
    null, full = ps.lm("mpg ~ 1", cars), ps.lm("mpg ~ .", cars)
    assert ps.step(null, full, "forward", trace=False).formula == "mpg ~ wt + cyl + hp"
    with pytest.warns(ps.PystatsWarning, match="no term to add"):
        ps.step(null, full.formula, "forward", trace=False)


def test_step_leaves_the_starting_fit_alone(cars):
    start = ps.lm("mpg ~ wt + hp", cars)
    assert list(ps.step(start, trace=False).anova["Step"]) == [""] and start.anova is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit, cars: ps.confint(fit, "wtt"), "Did you mean 'wt'"),
        (lambda fit, cars: ps.confint(fit, level=95), "between 0 and 1"),
        (lambda fit, cars: ps.confint(cars), "Expected a fitted model"),
        (lambda fit, cars: ps.anova(fit, ps.update(fit, data=cars.head(30))), "same size of dataset"),
        (lambda fit, cars: ps.anova(fit, ps.update(fit, "vs ~ .")), "different responses"),
        (lambda fit, cars: ps.anova(fit, test="chisq"), "test must be one of"),
        (lambda fit, cars: ps.drop1(fit, "hp"), "not in the model: 'hp'"),
        (lambda fit, cars: ps.add1(fit, "~ wt"), "no term to add"),
        (lambda fit, cars: ps.step(ps.update(fit, family="quasibinomial")), "AIC is not defined"),
        (lambda fit, cars: ps.step(fit, "~ hp"), "does not include the model's terms"),
        (lambda fit, cars: ps.vif(ps.lm("mpg ~ wt + I(2 * wt)", cars)), "aliased"),
        (lambda fit, cars: ps.odds_ratios(ps.lm("mpg ~ wt", cars)), "logit link"),
        (
            lambda fit, cars: ps.tradeoff(ps.lm("mpg ~ wt + factor(cyl)", cars), "factor(cyl)", "wt"),
            "several",
        ),
        (lambda fit, cars: ps.augment(fit, cars.head()), "pass newdata="),
    ],
)
def test_errors_name_the_cause(fit, cars, call, message):
    with pytest.raises(ps.PystatsError, match=message):
        call(fit, cars)


def test_step_stops_when_a_change_lets_other_rows_in(cars):
    gappy = cars.assign(drat=cars["drat"].mask(cars["cyl"] == 6))
    with pytest.raises(ps.DataError, match="rows in use has changed with '- drat'"):
        ps.step(ps.lm("mpg ~ wt + drat", gappy), trace=False)
