"""A model in a JSON file predicts as it did, to the last bit, and holds no rows."""

import json
import warnings
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import pystats as ps
from pystats.io.json.envelope import digest

CARS = ps.data("mtcars").reset_index(names="car")
CARS = CARS.assign(
    kind=np.where(CARS["vs"] == 1, "straight", 'V "é"'),
    size=ps.factor(CARS["cyl"], ordered=True),
    day=pd.date_range("2020-01-01", periods=32).date,
    gaps=CARS["qsec"].mask(CARS.index % 9 == 0),
)
FIXTURES = Path(__file__).parent / "fixtures"
LATER = {
    "contrasts": lambda: ps.lm(
        "mpg ~ size + kind", CARS, contrasts={"size": {"ends": [1, 0, 1]}, "kind": "contr.sum"}
    ),
    "logistf": lambda: ps.logistf("kind ~ wt + size", CARS),
    "lda": lambda: ps.lda("kind ~ wt + size", CARS),
    "qda": lambda: ps.qda("kind ~ wt + hp", CARS),
    "naive_bayes": lambda: ps.naive_bayes("kind ~ wt + size", CARS),
    "rpart": lambda: ps.rpart("mpg ~ wt + size + kind", CARS, minsplit=10, xval=0),
    "glmnet": lambda: ps.glmnet("kind ~ wt + size", CARS, "binomial", lambda_=0.05),
    "cv_glmnet": lambda: ps.cv_glmnet("mpg ~ wt + size", CARS, nlambda=5, foldid=np.arange(32) % 4),
}
MODELS = {
    "glm": lambda: ps.glm("kind ~ poly(drat, 2) + I(wt - mean(wt)) + factor(am)", CARS, "binomial"),
    "lm": lambda: ps.lm(
        "mpg ~ ns(hp, k) * kind + size + day + gaps", CARS, weights=CARS["carb"], env={"k": 2}
    ),
    "multinom": lambda: ps.multinom("factor(gear) ~ scale(mpg) + I(2 * mpg) + bs(hp, degree = 1)", CARS),
    "quasi": lambda: ps.glm(
        "carb ~ cut(wt, 3) + I(0.1 * hp)", CARS, ps.quasi(ps.power(1 / 3), "mu"), offset="am / 7"
    ),
    "aliased": lambda: ps.glm("cbind(carb, 9 - carb) ~ wt + I(2 * wt)", CARS, "binomial", weights="am"),
    "two classes": lambda: ps.multinom("am ~ wt", CARS),
    "no terms": lambda: ps.glm("carb ~ 0 + offset(log(wt))", CARS, "poisson"),
    "dask": lambda: ps.glm("am ~ wt + kind", dd.from_pandas(CARS, npartitions=2), "quasibinomial"),
}

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


@pytest.mark.parametrize("name", MODELS)
def test_the_same_model_comes_back(name, path):
    fit = MODELS[name]()
    ps.write_model(fit, path)
    text, model = path.read_text(), ps.read_model(path)
    assert type(model) is type(fit) and model.classes == fit.classes
    options = {"type": "probs"} if isinstance(fit, ps.Multinom) else {"se_fit": True}
    pd.testing.assert_frame_equal(
        ps.predict(model, CARS, **options), ps.predict(fit, CARS, **options), check_exact=True
    )
    for figure in (ps.coef, ps.vcov, ps.AIC, ps.BIC, ps.nobs, ps.deviance, ps.glance, ps.confint_default):
        np.testing.assert_array_equal(figure(model), figure(fit))
    assert (
        str(ps.summary(model)).partition("oefficients")[2] == str(ps.summary(fit)).partition("oefficients")[2]
    )
    json.loads(text, parse_constant=pytest.fail)
    ps.write_model(model, path)
    assert path.read_text() == text
    with pytest.raises(ps.ArgumentError, match="training rows"):
        ps.residuals(model)


@pytest.mark.parametrize("name", ["glm", "lm", "multinom"])
def test_a_file_of_version_1_still_opens(name):
    model, fit = ps.read_model(FIXTURES / f"{name}_version_1.json"), MODELS[name]()
    np.testing.assert_allclose(model.means(CARS), fit.means(CARS), rtol=1e-7)
    np.testing.assert_allclose(ps.vcov(model), ps.vcov(fit), rtol=1e-6)


@pytest.mark.parametrize("name", LATER)
def test_a_file_of_version_2_still_opens(name):
    model, fit = ps.read_model(FIXTURES / f"{name}_version_2.json"), LATER[name]()
    np.testing.assert_allclose(model.means(CARS), fit.means(CARS), rtol=1e-7)


def test_no_row_is_stored(path):
    secret = np.arange(32) + 987_654.0
    ps.write_model(
        ps.lm("mpg ~ . - car + z", CARS[["mpg", "wt", "car"]], weights=secret, env={"z": secret}), path
    )
    text = path.read_text()
    assert "Valiant" not in text and "98766" not in text
    assert ps.predict(ps.read_model(path), {"wt": [3.0], "z": [987_660.0]}).notna().all()


def test_a_parsnip_fit_stays_one_and_an_update_needs_only_data(path):
    for spec in (ps.logistic_reg(), ps.multinom_reg()):
        fit = spec.fit("factor(am) ~ wt", CARS)
        ps.write_model(fit, path)
        model = ps.read_model(path)
        pd.testing.assert_frame_equal(ps.augment(model, CARS), ps.augment(fit, CARS), check_exact=True)
        np.testing.assert_allclose(ps.coef(ps.update(model, data=CARS)), ps.coef(fit))


def changed(change):
    def apply(text):
        whole = json.loads(text)
        change(whole)
        return json.dumps(whole | {"sha256": digest(whole["model"])})

    return apply


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "[1]", "not from write_model"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace("37.285", "37.286"), "contents have changed"),
        (changed(lambda whole: whole.update(version=9)), "version 9.*newer"),
        (changed(lambda whole: whole["model"].update(kind="os")), "kind 'os'"),
        (changed(lambda whole: whole["model"]["numbers"].pop("triangle")), "damaged"),
        (changed(lambda whole: whole["model"]["numbers"].update(coefficients=[1])), "damaged"),
        (
            changed(lambda whole: whole["model"]["design"].update(formula="mpg ~ hp")),
            "not those of its formula",
        ),
        (changed(lambda whole: whole["model"]["design"].update(formula="mpg ~ system('ls')")), "not allowed"),
    ],
)
def test_a_damaged_or_newer_file_is_named(damage, message, path):
    ps.write_model(ps.lm("mpg ~ wt", CARS), path)
    path.write_text(damage(path.read_text()))
    with warnings.catch_warnings(action="error"), pytest.raises(ps.DataError, match=f"model.json.*{message}"):
        ps.read_model(path)


def test_a_failed_write_leaves_the_file(path):
    path.write_text("kept")
    with pytest.raises(ps.ArgumentError, match="fitted model"):
        ps.write_model(CARS, path)
    with pytest.raises(ps.DataError, match="No such file"):
        ps.read_model(path.with_name("absent.json"))
    assert path.read_text() == "kept"
