"""A script that mixes r_model with our splits gets the numbers and printout of the same script in R."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning", "ignore::rbridge.RWarning")

# function, table, formula, our arguments, R's arguments, R's code for the probabilities
MODELS = {
    "forest": ("randomForest::randomForest", "iris", "Species ~ .", {"ntree": 20}, "ntree = 20", "type = 'prob'"),
    "forest of numbers": ("randomForest::randomForest", "MASS::Boston", "medv ~ .", {"ntree": 20}, "ntree = 20", ""),
    "svm": ("e1071::svm", "MASS::Pima.te", "type ~ glu + bmi", {"cross": 3, "cost": 2}, "cross = 3, cost = 2", ""),
    "tree": ("tree::tree", "MASS::Pima.tr2", "type ~ . - age", {"mindev": 0.02}, "mindev = 0.02", "type = 'vector'"),
    "gam": (
        "mgcv::gam",
        "MASS::birthwt",
        'low ~ s(lwt, k = 5, bs = "cr") + ns(age, 2) + factor(race)',
        {"family": ps.binomial},
        "family = binomial",
        "type = 'response'",
    ),
    "loess": ("stats::loess", "MASS::Boston", "medv ~ lstat", {"span": 0.5}, "span = 0.5", ""),
    "negative binomial": ("MASS::glm.nb", "MASS::quine", "Days ~ Sex * Age", {}, "", ""),
    "mixed": (
        "lme4::glmer",
        "MASS::bacteria",
        "y ~ trt + I(week > 2) + (1 | week)",
        {"family": "binomial"},
        "family = 'binomial'",
        "type = 'response'",
    ),
    "boosting": (
        "gbm::gbm",
        "MASS::birthwt",
        "low ~ age + lwt",
        {"distribution": "bernoulli", "n_trees": 30},
        "distribution = 'bernoulli', n.trees = 30",
        "type = 'response'",
    ),
    "unlisted": ("nnet::nnet", "iris", "Species ~ .", {"size": 2}, "size = 2", "type = 'raw'"),
}  # fmt: skip


def table(name):
    package, _, name = name.rpartition("::")
    return ps.data(name, package=package or "datasets")


def plain(values):
    values = pd.DataFrame(values)
    return values.astype(str) if values.select_dtypes("category").size else values.astype(float)


def assert_same(ours, theirs):
    np.testing.assert_array_equal(plain(ours).to_numpy(), plain(theirs).to_numpy())


@pytest.mark.parametrize("name", MODELS)
def test_the_script_gets_r_s_very_numbers(name, tmp_path):
    function, source, formula, arguments, r_arguments, probabilities = MODELS[name]
    package, bare = function.split("::")
    data = table(source)
    ps.set_seed(7)
    split = ps.initial_split(data)
    train, test = ps.training(split), ps.testing(split)
    fit = ps.r_model(function, formula, train, **arguments)
    rbridge.shutdown()
    ours = ps.predict(fit, test)
    likely = ps.predict(fit, test, type="prob") if probabilities else None
    after = ps.runif(3)
    ps.write_rds(fit, tmp_path / "fit.rds")
    theirs = rbridge.run(
        f"""
        {bare} <- {function}; library(splines); loadNamespace("rsample"); loadNamespace("{package}")
        set.seed(7)
        split <- rsample::initial_split({source})
        train <- rsample::training(split); test <- rsample::testing(split)
        fit <- {bare}({formula}, data = train{r_arguments and ", "}{r_arguments})
        shown <- function(x) paste0(paste(capture.output(print(x)), collapse = "\\n"), "\\n")
        bare <- function(x) if (is.factor(x)) factor(unname(c(x))) else unname(drop(x))
        found <- list(predicted = bare(predict(fit, test)))
        if ({str(bool(probabilities)).upper()}) found$likely <- bare(predict(fit, test, {probabilities}))
        found <- c(found, list(after = runif(3), print = shown(fit), summary = shown(summary(fit))))
        found$saved <- shown(readRDS(path))
        detach("package:splines")
        found
        """,
        path=str(tmp_path / "fit.rds"),
    )
    rbridge.shutdown()
    assert ours.index.equals(test.index)
    assert_same(ours, theirs["predicted"])
    if probabilities:
        assert_same(likely if theirs["likely"].ndim == 2 else likely.iloc[:, 1], theirs["likely"])
    np.testing.assert_array_equal(after, theirs["after"])
    assert str(fit) == theirs["print"] == theirs["saved"]
    assert str(ps.summary(fit)) == theirs["summary"]
    if name != "unlisted":  # nnet has no picture.
        assert all(axes.images[0].get_array().std() > 0 for axes in np.ravel(ps.plot(fit)))
    plt.close("all")


def test_the_figures_are_r_s():
    cbpp = ps.data("cbpp", package="lme4")
    formula = "cbind(incidence, size - incidence) ~ period + (1 | herd)"
    fit = ps.r_model("lme4::glmer", formula, cbpp, family=ps.binomial())
    smaller = ps.update(fit, ". ~ . - period")
    theirs = rbridge.run(
        f"m <- lme4::glmer({formula}, lme4::cbpp, binomial); list(AIC(m), BIC(m), coef(m)$herd, coef(summary(m)), "
        "unname(residuals(m, 'pearson')), unname(predict(m, lme4::cbpp, re.form = NA)), "
        "anova(m, update(m, . ~ . - period))$Chisq, m@theta)"
    )
    ours = [
        ps.AIC(fit),
        ps.BIC(fit),
        ps.coef(fit)["herd"],
        ps.coef(ps.summary(fit)),
        ps.residuals(fit, "pearson"),
        ps.predict(fit, cbpp[["period"]], re_form="~ 0"),
        ps.anova(fit, smaller)["Chisq"],
        fit["theta"],
    ]
    for mine, r_s in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(np.asarray(mine, float), np.asarray(r_s, float))


def test_svm_s_columns_follow_the_classes_not_the_rows():
    flowers = ps.data("iris").iloc[::-1]
    fit = ps.r_model("svm", "Species ~ .", flowers, probability=True)
    likely = ps.predict(fit, flowers, type="prob")
    assert list(likely.columns) == ["setosa", "versicolor", "virginica"]
    assert (likely.idxmax(axis=1) == flowers["Species"]).mean() > 0.9
    with pytest.raises(ps.ArgumentError, match="probability=True"):
        ps.predict(ps.update(fit, probability=False), flowers, type="prob")


@pytest.mark.parametrize("function", ["randomForest", "svm", "mgcv::gam", "stats::lm", "gbm"])
def test_a_row_s_prediction_does_not_depend_on_the_other_rows(function):
    cars = ps.data("mtcars")
    cars = pd.concat([cars.assign(kind=np.array(["b", "C", "a"])[cars["gear"].astype(int) - 3])] * 3)
    fit = ps.r_model(function, "mpg ~ wt + kind", cars)
    whole = ps.predict(fit, cars)
    some = cars.iloc[[0, 30, 26, 27]].assign(wt=lambda rows: rows["wt"].mask([False, True, False, False]))
    found = ps.predict(fit, some)
    np.testing.assert_allclose(found.iloc[[0, 2, 3]].to_numpy(float), whole.iloc[[0, 26, 27]])
    assert found.isna().tolist() == [False, function != "gbm", False, False]
    assert len(ps.predict(fit, some.iloc[1:2])) == 1 and ps.predict(fit, some.iloc[:0]).empty
    with pytest.raises(ps.DataError, match="never saw: 'z'"):
        ps.predict(fit, some.assign(kind="z"))


def test_rows_are_chosen_and_weighed_as_in_r():
    boston = table("MASS::Boston")
    ps.set_seed(1)
    rows = ps.sample(range(len(boston)), 200)
    fit = ps.r_model("randomForest", "medv ~ rm + age", boston, subset=rows, ntree=10)
    weighted = ps.r_model("randomForest", "medv ~ rm + age", boston, weights="tax", ntree=10)
    theirs = rbridge.run(
        "set.seed(1); d <- MASS::Boston; rows <- sample(nrow(d), 200); f <- randomForest::randomForest; list("
        "predict(f(medv ~ rm + age, d, subset = rows, ntree = 10)), "
        "predict(f(medv ~ rm + age, d, weights = d$tax, ntree = 10)))"
    )
    assert ps.predict(fit).index.equals(boston.index[rows])
    assert_same(ps.predict(fit), theirs[0])
    assert_same(ps.predict(weighted), theirs[1])


def test_resampling_is_the_loop_that_one_writes_in_r():
    flowers = ps.data("iris")
    fit = ps.r_model("randomForest", "Species ~ Sepal.Width", flowers, ntree=4)
    ps.set_seed(3)
    found = ps.fit_resamples(fit, ps.vfold_cv(flowers, v=4), metrics=ps.accuracy)
    theirs = rbridge.run("""
        set.seed(3)
        sapply(rsample::vfold_cv(iris, v = 4)$splits, function(split) {
          m <- randomForest::randomForest(Species ~ Sepal.Width, rsample::analysis(split), ntree = 4)
          mean(predict(m, rsample::assessment(split)) == rsample::assessment(split)$Species)
        })""")
    np.testing.assert_allclose(ps.collect_metrics(found, summarize=False)[".estimate"], theirs)
    cars = ps.data("mtcars")
    in_r, ours = ps.r_model("lm", "mpg ~ wt", cars), ps.lm("mpg ~ wt", cars)
    np.testing.assert_allclose(ps.cv_glm(cars, in_r).delta, ps.cv_glm(cars, ours).delta)


def test_metrics_know_log_odds_and_a_picture_draws_nothing_from_the_stream():
    pima = table("MASS::Pima.tr")
    fit = ps.r_model("mgcv::gam", "type ~ s(glu) + bmi", pima, family="binomial")
    with pytest.raises(ps.PystatsError, match=r"log-odds|link"):
        ps.threshold(ps.predict(fit, pima))
    says_yes = ps.predict(fit, pima, "class") == "Yes"
    assert ps.threshold(ps.predict(fit, pima, type="response")).tolist() == says_yes.tolist()
    forest = pickle.loads(pickle.dumps(ps.r_model("randomForest", "type ~ glu + bmi", pima, ntree=2)))
    ps.set_seed(1)
    ps.plot_decision_regions(forest, pima)
    plt.close("all")
    assert ps.runif(1) == pytest.approx(0.2655087)


def test_r_s_own_stream_is_left_alone_and_the_old_sampler_crosses():
    cars = ps.data("mtcars")
    before = rbridge.run("set.seed(5); .Random.seed")
    try:
        ps.set_seed(2, sample_kind="Rounding")
        ours = ps.r_model("gbm", "mpg ~ wt", cars, distribution="gaussian", n_minobsinnode=2)["fit"]
    finally:
        ps.set_seed(None, sample_kind="Rejection")
    np.testing.assert_array_equal(rbridge.run(".Random.seed"), before)
    theirs = rbridge.run("set.seed(2); gbm::gbm(mpg ~ wt, 'gaussian', mtcars, n.minobsinnode = 2)$fit")
    np.testing.assert_array_equal(ours, theirs)


CARS = ps.data("mtcars")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.r_model("absent::fit", "mpg ~ wt", CARS), "install-r --with absent"),
        (lambda: ps.r_model("MASS::glm.nbb", "mpg ~ wt", CARS), "glm.nb"),
        (lambda: ps.r_model("stop('x'); lm", "mpg ~ wt", CARS), "name of an R function"),
        (lambda: ps.r_model("base::nchar", "mpg ~ wt", CARS), "takes no formula"),
        (lambda: ps.r_model("gam", "mpg ~ s(Sys.time())", CARS), "not allowed"),
        (lambda: ps.r_model("gam", "mpg ~ s(wt, k = nchar('a'))", CARS), "not allowed"),
        (lambda: ps.r_model("nlme::lme", "mpg ~ wt", CARS, random="~ nchar(1) | cyl"), "not allowed"),
        (lambda: ps.r_model("gam", "mpg ~ s(wtt)", CARS), "wt"),
        (lambda: ps.r_model("randomForest", "mpg ~ wt", CARS, n_trees=5), "ntree"),
        (lambda: ps.r_model("gam", "mpg ~ wt", CARS, offset="hp"), "in the formula"),
        (lambda: ps.r_model("randomForest", "Ozone ~ Wind", table("airquality")), 'na_action="omit"'),
        (lambda: ps.predict(ps.r_model("lm", "mpg ~ I(wt - mean(wt))", CARS), CARS), "afresh"),
        (lambda: ps.predict(ps.r_model("gbm", "mpg ~ scale(wt)", CARS, n_minobsinnode=2), CARS), "afresh"),
        (lambda: ps.predict(ps.r_model("svm", "mpg ~ wt", CARS), CARS, se_fit=True), "no argument se_fit"),
        (lambda: ps.predict(ps.r_model("svm", "mpg ~ wt", CARS), CARS[["hp"]]), "wt"),
        (lambda: ps.coef(ps.r_model("tree", "mpg ~ wt", CARS)), "coef does not work on this tree"),
    ],
)
def test_a_slip_is_named(call, message):
    with pytest.raises(ps.PystatsError, match=message):
        call()


@pytest.mark.parametrize("term", ["g", "factor(cyl)"])
def test_our_own_fit_crosses_the_bridge(term):
    cars = CARS.assign(g=CARS["cyl"].map("c{:.0f}".format))
    fit = ps.glm(f"am ~ {term} + hp", cars, "binomial")
    by = "g" if term == "g" else "cyl"
    means = "as.data.frame(summary(grid))[c('emmean', 'SE')]"
    ours = rbridge.run(means, grid=rbridge.call("emmeans::emmeans", fit, by))
    theirs = rbridge.run(
        f"grid <- emmeans::emmeans(glm(am ~ {term} + hp, binomial, d), by); {means}", d=cars, by=by
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-7)


def test_r_s_model_crosses_to_a_new_process():
    fit = ps.r_model("mgcv::gam", "mpg ~ s(wt)", CARS)
    rbridge.shutdown()
    np.testing.assert_array_equal(rbridge.call("predict", fit, CARS), ps.predict(fit, CARS))
