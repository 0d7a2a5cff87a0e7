"""An R user's spelling is accepted, or answered with ours."""

import inspect

import pytest

import pystats as ps

CARS = ps.data("mtcars")
FIT = ps.glm("am ~ wt", CARS, "binomial")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.logLik, "Write log_lik"),
        (lambda: ps.confusionMatrix, "Write confusion_matrix"),
        (lambda: ps.predict(FIT, se=True), "Write se_fit="),
        (lambda: FIT.predict(**{"se.fit": True}), "Write se_fit="),
        (lambda: ps.sample_split(CARS["am"], SplitRatio=0.5), "Write split_ratio="),
        (lambda: ps.tidy(FIT, confInt=True), "Write conf_int="),
        (lambda: ps.sens(CARS, "am", "vs", eventLevel="second"), "sens has no .* Write event_level="),
        (lambda: ps.glm("am ~ wt", family="binomial"), "missing.*'data'"),
        (lambda: ps.lm("mpg ~ C(cyl, sum)", CARS), "pass contrasts="),
        (lambda: ps.lm("mpg ~ s(wt)", CARS), "Smooth terms"),
        (lambda: ps.lm("mpg ~ lag(wt)", CARS), "shift"),
        (lambda: ps.lm("mpg ~ list(wt)", CARS), "not allowed"),
        (lambda: ps.glm("am ~ wt", CARS, control={"maxiter": 3}), "keys 'maxit'"),
        (lambda: ps.multinom("am ~ wt", CARS, trace=True), "trace=False"),
    ],
    ids=range(14),
)
def test_a_slip_is_answered(call, message):
    with pytest.raises(ps.PystatsError, match=message):
        call()


@pytest.mark.parametrize("name", [name for name in ps.__all__ if inspect.isfunction(getattr(ps, name))])
def test_no_function_gives_a_bare_type_error(name):
    with pytest.raises(ps.PystatsError):
        getattr(ps, name)(*[FIT] * 25, unheard_of=1)


def test_an_unknown_name_is_still_an_attribute_error():
    assert not hasattr(ps, "logLik")


def test_a_choice_may_be_shortened():
    assert ps.predict(FIT, type="resp").equals(ps.predict(FIT, type="response"))
    assert ps.residuals(FIT, "pear").equals(ps.residuals(FIT, "pearson"))
    assert str(ps.anova(FIT, test="Chi")) == str(ps.anova(FIT, test="Chisq"))
    assert str(ps.drop1(FIT, test="R")) == str(ps.drop1(FIT, test="Rao"))
    assert list(ps.predict(ps.lm("mpg ~ wt", CARS), CARS, interval="pred")) == ["fit", "lwr", "upr"]
    assert ps.table([1, None], use_na="if").tolist() == [1, 1]


def test_control_and_trace():
    with pytest.warns(ps.ConvergenceWarning):
        assert ps.glm("am ~ wt", CARS, "binomial", control=ps.glm_control(maxit=2), trace=False).iter == 2
    assert ps.multinom("gear ~ mpg", CARS, trace=False).converged
