"""`train` against caret: results, printout, importance, predictions and the next draw."""

import numpy as np
import pytest

import pystats as ps
import rbridge

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")

BIRTHS = ps.data("birthwt").assign(
    low=lambda d: ps.factor(d["low"], labels=["no", "yes"]),
    race=lambda d: ps.factor(d["race"], labels=list("wbo")),
)
ROC = {"class_probs": True, "summary_function": "twoClassSummary"}
R_ROC = "classProbs = TRUE, summaryFunction = twoClassSummary"
CONVERGED = "reltol = 1e-16, abstol = 0, maxit = 5000, trace = FALSE"
CASES = {
    "glm": (
        "low",
        "glm",
        {"tr_control": ps.train_control("cv", **ROC), "metric": "ROC"},
        f"trControl = trainControl('cv', {R_ROC}), metric = 'ROC'",
    ),
    "gaussian": (
        "bwt",
        "glm",
        {"tr_control": ps.train_control("LOOCV")},
        "trControl = trainControl('LOOCV')",
    ),
    "lm": ("bwt", "lm", {"tr_control": ps.train_control("cv", 5)}, "trControl = trainControl('cv', 5)"),
    "lda": ("race", "lda", {}, "metric = 'Accuracy'"),
    "qda": (
        "low",
        "qda",
        {"tr_control": ps.train_control("repeatedcv", 3, 2)},
        "trControl = trainControl('repeatedcv', 3, 2)",
    ),
    "knn": (
        "low",
        "knn",
        {"pre_process": ["center", "scale"], "tune_length": 4},
        "preProcess = c('center', 'scale'), tuneLength = 4",
    ),
    "more neighbours than a fold has rows": (
        "low",
        "knn",
        {"tune_grid": {"k": [4, 2, 120]}, "tr_control": ps.train_control("cv", 2)},
        "tuneGrid = data.frame(k = c(4, 2, 120)), trControl = trainControl('cv', 2)",
    ),
    "one k": (
        "low",
        "knn",
        {"tune_grid": {"k": [4]}, "tr_control": ps.train_control("LOOCV", **ROC), "metric": "ROC"},
        f"tuneGrid = data.frame(k = 4), trControl = trainControl('LOOCV', {R_ROC}), metric = 'ROC'",
    ),
    "rpart": ("low", "rpart", {"metric": "Kappa"}, "metric = 'Kappa'"),
    "regression tree": (
        "bwt",
        "rpart",
        {"tr_control": ps.train_control("cv", 4), "tune_length": 20},
        "trControl = trainControl('cv', 4), tuneLength = 20",
    ),
    "glmnet": (
        "low",
        "glmnet",
        {"tr_control": ps.train_control("cv", 4)},
        "trControl = trainControl('cv', 4)",
    ),
    "lasso": (
        "bwt",
        "glmnet",
        {"tune_grid": ps.expand_grid(alpha=1, lambda_=[1, 50])},
        "tuneGrid = expand.grid(alpha = 1, lambda = c(1, 50))",
    ),
    "multinom": (
        "race",
        "multinom",
        {"tr_control": ps.train_control("cv", 4)},
        f"trControl = trainControl('cv', 4), {CONVERGED}",
    ),
    "no folds": ("bwt", "lm", {"tr_control": ps.train_control("none")}, "trControl = trainControl('none')"),
    "none with ROC": (
        "low",
        "lda",
        {"tr_control": ps.train_control("none", **ROC)},
        f"trControl = trainControl('none', {R_ROC})",
    ),
    "none": ("low", "glm", {"tr_control": ps.train_control("none")}, "trControl = trainControl('none')"),
}


def lines(text):
    return [line.rstrip() for line in (text.splitlines() if isinstance(text, str) else text) if line.strip()]


@pytest.mark.parametrize("case", CASES)
def test_train_is_caret_s(case):
    outcome, method, options, code = CASES[case]
    formula = f"{outcome} ~ age + lwt + {'low' if outcome == 'race' else 'race'} + smoke"
    if method in ("lda", "qda", "knn"):  # R's varImp of these fails on a factor.
        formula = f"{outcome} ~ age + lwt + smoke"
    theirs = rbridge.run(
        f"""(function() suppressMessages(suppressWarnings({{
        library(caret); options(width = 80)
        glmnet::glmnet.control(thresh = 1e-20); on.exit(glmnet::glmnet.control(factory = TRUE))
        set.seed(3); m <- train({formula}, d, method = '{method}', {code}); u <- runif(1)
        list(u = u, text = capture.output(m), results = m$results, p = as.double(predict(m, d)),
        importance = capture.output(varImp(m)))
        }})))()""",
        d=BIRTHS,
    )
    ps.set_seed(3)
    fit = ps.train(formula, BIRTHS, method, **options)
    assert ps.runif(1) == theirs["u"] and lines(str(fit)) == lines(theirs["text"])
    for name in fit.results.select_dtypes("number"):
        np.testing.assert_allclose(fit.results[name], theirs["results"][name], rtol=1e-6, atol=1e-12)
    predicted = ps.predict(fit, BIRTHS)
    np.testing.assert_allclose(
        predicted if outcome == "bwt" else predicted.cat.codes + 1, theirs["p"], rtol=1e-6
    )
    assert lines(repr(ps.var_imp(fit))) == lines(theirs["importance"])


@pytest.mark.parametrize(("column", "k"), [("race", 10), ("bwt", 4), ("lwt", 60), ("ftv", 3)])
def test_the_folds_are_caret_s(column, k, same_numbers):
    ps.set_seed(1)
    same_numbers(
        ps.create_folds(BIRTHS[column], k, list=False),
        f"set.seed(1); caret::createFolds(y, {k}, FALSE)",
        y=BIRTHS[column],
    )


def test_a_decay_is_nnet_s():
    for outcome in ("race", "low"):
        assert ps.compare(ps.multinom(f"{outcome} ~ age + smoke", BIRTHS, decay=0.5)).ok


def test_any_r_model_can_be_trained():
    found = []
    for method in ("lda", "MASS::lda"):
        ps.set_seed(1)
        found.append(
            ps.train("low ~ age + lwt", BIRTHS, method, tr_control=ps.train_control("cv", 3)).results["Kappa"]
        )
    np.testing.assert_allclose(*found)
