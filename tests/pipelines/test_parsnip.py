import pickle

import numpy as np
import pandas as pd
import pytest

import pystats as ps


@pytest.fixture(scope="module")
def cars():
    return ps.data("mtcars")


def test_the_fit_is_the_glm(cars):
    fit, plain = ps.logistic_reg().fit("factor(am) ~ wt", cars), ps.glm("am ~ wt", cars, "binomial")
    fit = pickle.loads(pickle.dumps(fit))
    pd.testing.assert_series_equal(ps.coef(fit), ps.coef(plain))
    pd.testing.assert_frame_equal(ps.summary(fit).coefficients, ps.summary(plain).coefficients)
    np.testing.assert_allclose(ps.predict(fit, cars, type="prob")[".pred_1"], ps.fitted(plain))
    assert ps.predict(fit, cars).index.equals(cars.index)


def test_an_unused_first_level_does_not_shift_the_labels(cars):
    table = cars.assign(y=ps.factor(cars["am"], [2, 0, 1], ["never", "auto", "manual"]))
    found = ps.augment(ps.logistic_reg().fit("y ~ wt", table), table)
    np.testing.assert_allclose(found[".pred_manual"], ps.fitted(ps.glm("am ~ wt", cars, "binomial")))
    assert (found[".pred_never"] == 0).all()
    assert found[".pred_class"].dtype == table["y"].dtype


def test_a_tie_goes_to_the_second_class():
    even = pd.DataFrame({"y": ["a", "b"], "x": [1.0, 1.0]})
    fit = ps.logistic_reg().fit("y ~ x - 1", even)
    assert ps.predict(fit, {"x": [0.0]})[".pred_class"].tolist() == ["b"]


def test_residuals_are_on_the_scale_of_the_outcome(cars):
    found = ps.augment(ps.linear_reg().fit("log(mpg) ~ wt", cars), cars)
    np.testing.assert_allclose(found[".resid"], ps.residuals(ps.lm("log(mpg) ~ wt", cars)), atol=1e-12)


def test_augmenting_twice_replaces_the_columns(cars):
    fit = ps.linear_reg().fit("mpg ~ wt", cars)
    once = ps.augment(fit, cars)
    pd.testing.assert_frame_equal(ps.augment(fit, once), once)


@pytest.mark.parametrize(
    ("spec", "formula", "message"),
    [
        (ps.logistic_reg(), "am ~ wt", "am is numeric. Convert the column with ps.factor"),
        (ps.logistic_reg(), "I(am > 0) ~ wt", "is logical"),
        (ps.logistic_reg(), "factor(gear) ~ wt", "Use multinom_reg"),
        (ps.multinom_reg(), "gear ~ wt", "ps.factor"),
        (ps.linear_reg(), "factor(am) ~ wt", "use logistic_reg"),
    ],
)
def test_the_outcome_must_suit_the_model(cars, spec, formula, message):
    with pytest.raises(ps.DataError, match=message):
        spec.fit(formula, cars)


def test_bad_arguments(cars):
    fit = ps.logistic_reg().set_engine("glm").set_mode("classification").fit("factor(am) ~ wt", cars)
    for call, message in [
        (lambda: ps.logistic_reg(engine="keras"), "engine must be"),
        (lambda: ps.linear_reg().set_mode("classification"), "mode must be"),
        (lambda: ps.predict(fit, cars, type="response"), "'class', 'prob'"),
        (lambda: ps.predict(fit, cars, se_fit=True), "conf_int"),
        (lambda: ps.predict(fit), "needs the rows"),
        (lambda: ps.augment(fit), "needs the rows"),
    ]:
        with pytest.raises(ps.ArgumentError, match=message):
            call()
