"""What every registered kind of model must do. A new kind needs an example here."""

import dataclasses
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest

import pystats as ps
import rbridge
from pystats.model.registry import KINDS, kind_named

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")

CARS = ps.data("mtcars")
CARS = CARS.assign(drive=np.where(CARS["am"] == 1, "manual", "auto"), group=np.resize(["b", "c", "a"], 32))
TABLES = ("tidy", "glance", "augment", "confint", "anova", "model_matrix", "vcov")
FIGURES = ("coef", "fitted", "residuals", "deviance", "nobs", "log_lik", "AIC", "BIC")
IN_R = {
    **dict.fromkeys(["lda", "qda"], "predict(m, d)$posterior"),
    **dict.fromkeys(["knn3", "rpart"], "predict(m, d)"),
    **dict.fromkeys(
        ["glmnet", "cv_glmnet"], "c(predict(m, as.matrix(d[c('mpg', 'qsec')]), type = 'response'))"
    ),
    "naive_bayes": "predict(m, d, type = 'raw')",
}
EXAMPLES = {
    "glm": lambda data, **more: ps.glm("drive ~ mpg + qsec", data, "binomial", **more),
    "lm": lambda data, **more: ps.lm("hp ~ mpg + qsec", data, **more),
    "multinom": lambda data, **more: ps.multinom("group ~ mpg + qsec", data, **more),
    "logistf": lambda data, **more: ps.logistf("drive ~ mpg + qsec", data, **more),
    "lda": lambda data, **more: ps.lda("group ~ mpg + qsec", data, **more),
    "qda": lambda data, **more: ps.qda("group ~ mpg + qsec", data, **more),
    "naive_bayes": lambda data, **more: ps.naive_bayes("group ~ mpg + qsec", data, **more),
    "knn3": lambda data, **more: ps.knn3("group ~ mpg + qsec", data, **more),
    "rpart": lambda data, **more: ps.rpart("drive ~ mpg + qsec", data, minsplit=10, xval=0, **more),
    "glmnet": lambda data, **more: ps.glmnet("drive ~ mpg + qsec", data, "binomial", lambda_=0.02, **more),
    "cv_glmnet": lambda data, **more: ps.cv_glmnet("hp ~ mpg + qsec", data, nfolds=5, **more),
    "r_model": lambda data, **more: ps.r_model("MASS::lda", "group ~ mpg + qsec", data, **more),
}


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


def example(kind, data=CARS, **more):
    ps.set_seed(1)
    return EXAMPLES[kind](data, **more)


@pytest.fixture
def fit(kind):
    return example(kind)


def test_it_is_frozen_and_owns_its_data(kind):
    data = CARS.copy()
    fit = example(kind, data)
    before = fit.means(CARS)
    data.loc[:, "mpg"] = 0.0
    assert isinstance(fit, ps.Model) and fit.request.kind == kind
    ps.set_seed(1)
    np.testing.assert_array_equal(ps.update(fit).means(CARS), before)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fit)).means(CARS), before)
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.engine = "other"


def test_it_prints(fit):
    shown = {"naive_bayes": "qsec", "knn3": "5-nearest", "rpart": "mpg<"}.get(fit.request.kind, "mpg + qsec")
    assert shown in str(fit) == repr(fit) and fit._repr_html_().startswith("<pre")
    assert str(ps.summary(fit)).strip() and "object at" not in repr(ps.summary(fit))
    assert ps.update(fit, ". ~ . - qsec").formula.endswith("~ mpg")


def test_predictions_keep_the_index_and_the_gaps(fit):
    new = CARS.iloc[[9, 3, 20]].assign(mpg=[20, np.nan, 30])
    if fit.outcomes is None:
        found = ps.predict(fit, new)
        assert found.index.equals(new.index) and found.isna().tolist() == [False, True, False]
        return
    likely, classes = ps.predict(fit, new, type="prob"), ps.predict(fit, new, type="class")
    assert list(likely.columns) == list(classes.cat.categories) == fit.outcomes
    assert likely.index.equals(new.index) and classes.index.equals(new.index)
    needs_all = fit.request.options.na_action == "omit"
    assert classes.isna().tolist() == likely.isna().all(axis=1).tolist() == [False, needs_all, False]
    np.testing.assert_allclose(likely.dropna().sum(axis=1).to_numpy(float), 1)
    assert ps.plot_decision_regions(fit, CARS).get_xlabel() == "mpg"
    plt.close("all")


def test_a_missing_column_is_named(fit):
    with pytest.raises(ps.PystatsError, match="qsec"):
        ps.predict(fit, CARS[["mpg"]])


@pytest.mark.parametrize("verb", [*TABLES, *FIGURES, "plot"])
def test_a_verb_works_or_names_the_kind(fit, kind, verb):
    try:
        found = getattr(ps, verb)(fit)
    except ps.ArgumentError as error:
        assert kind in str(error)
    else:
        assert np.size(found) > 0
    plt.close("all")


def test_it_can_be_resampled(fit):
    ps.set_seed(1)
    metrics = ps.collect_metrics(ps.fit_resamples(fit, ps.vfold_cv(CARS, v=3)))
    assert (metrics["n"] == 3).all() and metrics["mean"].notna().all()


def test_r_agrees(fit, kind, tmp_path):
    np.testing.assert_allclose(example(kind, engine="r").means(CARS), fit.means(CARS), atol=1e-4)
    if kind_named(kind).referee is None:
        with pytest.raises(ps.ArgumentError, match=kind):
            ps.compare(fit)
    else:
        assert ps.compare(fit).ok
    ps.write_rds(fit, tmp_path / "fit.rds")
    for model in (fit, rbridge.call("readRDS", str(tmp_path / "fit.rds"))):
        if kind in IN_R:
            theirs = rbridge.run(f"unname({IN_R[kind]})", m=model, d=CARS)
            np.testing.assert_allclose(theirs, fit.means(CARS), rtol=1e-6)
        else:
            np.testing.assert_allclose(rbridge.run("c(coef(m))", m=model), np.ravel(ps.coef(fit), order="F"))


def test_json_works_or_names_the_kind(fit, kind, tmp_path):
    path = tmp_path / "fit.json"
    if kind_named(kind).from_json is None:
        with pytest.raises(ps.ArgumentError, match=kind):
            ps.write_model(fit, path)
        assert not path.exists()
    else:
        ps.write_model(fit, path)
        stored = ps.read_model(path)
        assert ps.predict(stored, CARS).equals(ps.predict(fit, CARS)) and str(stored) == str(fit)
