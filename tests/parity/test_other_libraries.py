"""`compare(fit, theirs)` passes an equal model of any library, and names the cause of a difference."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import pystats as ps

pytestmark = pytest.mark.filterwarnings("ignore")

DATA = (
    ps.data("Default").iloc[:4000].assign(y=lambda d: (d["default"] == "Yes") * 1, cards=np.arange(4000) % 4)
)
TRAIN, TEST = DATA.iloc[:3000], DATA.iloc[3000:].assign(balance=lambda d: d["balance"].mask(d.index == 3001))
TERMS, COLUMNS = "balance + student + cards", ["balance", "student", "cards"]
FIT = ps.glm(f"default ~ {TERMS}", TRAIN, "binomial")
DUMMIES = pd.get_dummies(TRAIN[COLUMNS], drop_first=True, dtype=float)


def piped(rows=TRAIN, coded=("student",), y="default", **options):
    encode = make_column_transformer((OneHotEncoder(), list(coded)), remainder=StandardScaler())
    return make_pipeline(encode, LogisticRegression(**{"C": np.inf} | options)).fit(rows[COLUMNS], rows[y])


def exact():
    return LogisticRegression(C=np.inf, solver="newton-cholesky")


@pytest.mark.parametrize(
    "theirs",
    [
        lambda: ps.logistic_reg().fit("default ~ cards + scale(balance) + student", TRAIN.iloc[::-1]),
        lambda: smf.logit(f"y ~ {TERMS}", TRAIN).fit(disp=0),
        lambda: sm.GLM(TRAIN["y"], sm.add_constant(DUMMIES), sm.families.Binomial()).fit(),
        lambda: sm.Logit(TRAIN["y"].to_numpy(), ps.model_matrix(FIT).to_numpy()).fit(disp=0),
        piped,
        lambda: exact().fit(DUMMIES, TRAIN["y"]),
        lambda: exact().fit(TRAIN[COLUMNS].assign(student=TRAIN["student"] == "Yes"), TRAIN["default"]),
        lambda: exact().fit(ps.model_matrix(FIT).to_numpy()[:, 1:], TRAIN["y"]),
    ],
)
def test_an_equal_model_passes(theirs):
    report = ps.compare(FIT, theirs(), newdata=TEST)
    report.assert_ok()
    assert [step.kind for step in report.steps] == ["fit", "prediction"]


@pytest.mark.parametrize(
    ("theirs", "cause"),
    [
        (lambda: piped(C=1), "a penalty"),
        (lambda: piped(max_iter=2), "an early stop"),
        (lambda: piped(DATA.iloc[1000:]), "other rows"),
        (lambda: piped(coded=("student", "cards")), "a number treated as a factor"),
        (lambda: piped(TRAIN.assign(y=1 - TRAIN["y"]), y="y"), "the other class modelled"),
        (
            lambda: smf.glm(f"default ~ {TERMS}", TRAIN, family=sm.families.Binomial()).fit(),
            "the other class modelled",
        ),
        (lambda: smf.logit(f"y ~ {TERMS}", DATA).fit(disp=0), "test rows that were trained on"),
        (lambda: smf.ols(f"y ~ {TERMS}", TRAIN).fit(), "another family or link"),
        (lambda: ps.update(FIT, data=DATA.iloc[500:3500]), "other rows"),
    ],
)
def test_a_difference_is_named(theirs, cause):
    report = ps.compare(FIT, theirs(), newdata=TEST)
    assert (report.status, report.steps[0].cause) == (1, cause), str(report)


def test_a_linear_model():
    cars = ps.data("mtcars")
    fit, theirs = ps.lm("mpg ~ wt + log(hp)", cars), LinearRegression()
    assert ps.compare(fit, theirs.fit(np.column_stack([cars["wt"], np.log(cars["hp"])]), cars["mpg"])).ok
    assert ps.compare(fit, theirs.fit(cars[["wt", "hp"]], cars["mpg"])).steps[0].cause == "other terms"


@pytest.mark.parametrize(
    ("theirs", "message"),
    [
        (lambda: SVC().fit(DUMMIES, TRAIN["y"]), "SVC"),
        (LogisticRegression, "fitted counterpart"),
        (lambda: exact().fit(DUMMIES.to_numpy()[:, :1], TRAIN["y"]), "unnamed columns"),
        (lambda: exact().fit(DUMMIES.rename(columns={"cards": "z"}), TRAIN["y"]), "'z'"),
    ],
)
def test_a_model_that_cannot_be_compared_is_named(theirs, message):
    with pytest.raises(ps.PystatsError, match=message):
        ps.compare(FIT, theirs())
