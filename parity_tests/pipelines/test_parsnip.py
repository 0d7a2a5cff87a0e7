"""Model specifications and their fits against parsnip."""

import numpy as np
import pytest

import pystats as ps
import rbridge

CASES = {
    "logistic": (ps.logistic_reg(), "logistic_reg()", "am ~ wt"),
    "lm": (ps.linear_reg(), "linear_reg()", "mpg ~ wt + am"),
    "glm": (ps.linear_reg(engine="glm"), 'linear_reg(engine = "glm")', "mpg ~ wt"),
    "multinom": (ps.multinom_reg(), "multinom_reg()", "gear ~ wt"),
}


@pytest.fixture(scope="module")
def cars():
    cars = ps.data("mtcars")[["mpg", "wt", "am", "gear"]].reset_index(drop=True)
    return cars.assign(
        am=ps.factor(cars["am"], labels=["manual", "auto"]),
        gear=ps.factor(cars["gear"], labels=["three", "four", "five"]),
        wt=cars["wt"].mask(cars.index == 2),
    )


def both(cars, case, then):
    spec, in_r, formula = CASES[case]
    tight = ' |> set_engine("nnet", reltol = 1e-16, maxit = 10000)' * (case == "multinom")
    code = f"library(parsnip); library(broom); options(width = 80); f <- fit({in_r}{tight}, {formula}, d); {then}"
    return spec.fit(formula, cars), rbridge.run(code, d=cars)


def assert_same(ours, theirs, case):
    assert list(ours.columns) == list(theirs.columns)
    for name in ours:
        if ours[name].dtype.kind in "fi":
            tolerance = 1e-5 if case == "multinom" else 1e-7
            np.testing.assert_allclose(ours[name], theirs[name].astype(float), rtol=tolerance, err_msg=name)
        else:
            assert (
                ours[name].astype(object).fillna("").tolist()
                == theirs[name].astype(object).fillna("").tolist()
            )


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    "then", ["predict(f, d)", "augment(f, d)", "augment(f, d[c('wt', 'am')])", "glance(f)"]
)
def test_tables(cars, case, then):
    fit, theirs = both(cars, case, f"as.data.frame({then})")
    ours = {
        "predict(f, d)": lambda: ps.predict(fit, cars),
        "augment(f, d)": lambda: ps.augment(fit, new_data=cars),
        "augment(f, d[c('wt', 'am')])": lambda: ps.augment(fit, cars[["wt", "am"]]),
        "glance(f)": lambda: ps.glance(fit),
    }[then]()
    assert_same(ours, theirs, case)


@pytest.mark.parametrize("case", ["logistic", "lm"])
def test_tidy(cars, case):
    fit, theirs = both(cars, case, "as.data.frame(tidy(f))")
    assert_same(ps.tidy(fit), theirs, case)


@pytest.mark.parametrize(
    ("case", "kind"),
    [
        ("logistic", "prob"),
        ("logistic", "conf_int"),
        ("lm", "conf_int"),
        ("lm", "pred_int"),
        ("glm", "conf_int"),
    ],
)
def test_kinds_of_prediction(cars, case, kind):
    cars = cars.dropna() if case == "glm" else cars  # There, parsnip stops at a missing value.
    level = ", level = 0.9" * (kind != "prob")
    fit, theirs = both(cars, case, f"as.data.frame(predict(f, d, type = '{kind}'{level}))")
    assert_same(ps.predict(fit, cars, type=kind, level=0.9), theirs, case)


def test_the_error_of_a_probability(cars):
    fit, theirs = both(cars, "logistic", "as.data.frame(predict(f, d, type = 'conf_int', std_error = TRUE))")
    assert_same(fit.predict(cars, "conf_int", se_fit=True), theirs, "logistic")


def test_yardstick_reads_the_augmented_frame(cars):
    then = """library(yardstick)
    metric_set(sens, spec, roc_auc)(augment(f, d), am, .pred_manual, estimate = .pred_class)$.estimate"""
    fit, theirs = both(cars, "logistic", then)
    metrics = ps.metric_set(ps.sens, ps.spec, ps.roc_auc)
    ours = metrics(ps.augment(fit, cars), "am", ".pred_manual", estimate=".pred_class")
    np.testing.assert_allclose(ours[".estimate"], theirs, rtol=1e-12)


@pytest.mark.parametrize("case", ["logistic", "lm"])
def test_printouts(cars, case):
    then = f"lapply(list({CASES[case][1]}, f), function(x) paste(capture.output(print(x)), collapse = '\\n'))"
    fit, theirs = both(cars, case, then)
    assert str(fit.spec).strip() == theirs[0].strip()
    # Ours also says which level is modelled.
    ours = [line for line in str(fit).splitlines() if line.strip() and not line.startswith("Modelling")]
    assert ours == [line for line in theirs[1].splitlines() if line.strip()]
