"""glmnet against R, run to convergence."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pystats as ps

CASES = [
    ("gaussian", {}, ""),
    ("gaussian", {"alpha": 0, "type_measure": "mae"}, "alpha = 0, type.measure = 'mae',"),
    ("gaussian", {"alpha": 0.4, "standardize": False}, "alpha = 0.4, standardize = FALSE,"),
    ("binomial", {"weights": np.resize([1, 3.0], 240)}, "weights = rep(c(1, 3), 120),"),
    ("binomial", {"type_measure": "auc", "nlambda": 20}, "type.measure = 'auc', nlambda = 20,"),
    (
        "binomial",
        {"type_measure": "class", "lambda_": [0.01, 0.1, 0.03]},
        "type.measure = 'class', lambda = c(.01, .1, .03),",
    ),
    ("poisson", {"alpha": 0.7, "lambda_min_ratio": 0.01}, "alpha = 0.7, lambda.min.ratio = 0.01,"),
]
TO_THE_END = "control = list(thresh = 1e-22, maxit = 1e7)"


@pytest.mark.parametrize(("family", "options", "code"), CASES)
def test_the_path_and_its_validation_are_r_s(family, options, code, simulated, same_printout, same_numbers):
    d = simulated(2, 2 if family == "binomial" else 0)
    x, y = ps.model_matrix("y ~ .", d).iloc[:, 1:], d["y"].abs().round() if family == "poisson" else d["y"]
    ps.set_seed(4)
    fit = ps.cv_glmnet(x, y, family, **options)
    made = f"set.seed(4); x <- as.matrix(x); m <- glmnet::cv.glmnet(x, y, family = '{family}', {code} {TO_THE_END})"
    figures = [
        fit.lambda_,
        fit.cvm,
        fit.cvsd,
        [fit.lambda_min, fit.lambda_1se],
        ps.coef(fit, s=0.02),
        ps.predict(fit, x, type="response"),
    ]
    wanted = "m$lambda, m$cvm, m$cvsd, m$lambda.min, m$lambda.1se, coef(m, s = 0.02)[, 1], "
    wanted += "predict(m, x, type = 'response')"
    same_numbers(np.concatenate(figures), f"{made}; c({wanted})", rtol=1e-6, atol=1e-8, x=x, y=y)
    same_printout(fit, made, but=("Call",), x=x, y=y)
    same_printout(fit.glmnet_fit, f"{made}$glmnet.fit", but=("Call",), x=x, y=y)
    assert ps.compare(fit, newdata=x).ok


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_more_columns_than_rows(alpha):
    draw = np.random.default_rng(1)
    x = pd.DataFrame(draw.normal(size=(40, 150))).add_prefix("x").assign(constant=1.0)
    assert ps.compare(ps.glmnet(x, x["x1"] + draw.normal(size=40) > 0, "binomial", alpha=alpha)).ok


def test_an_exact_penalty_and_broom_s_table(same_numbers):
    cars = ps.data("mtcars")
    x, y = cars[["wt", "hp", "disp", "qsec"]], cars["mpg"]
    fit, made = (
        ps.glmnet(x, y, nlambda=6),
        f"x <- as.matrix(x); m <- glmnet::glmnet(x, y, nlambda = 6, {TO_THE_END})",
    )
    exact = f"glmnet::glmnet(x, y, lambda = 0.3, {TO_THE_END})"
    same_numbers(ps.coef(fit, s=0.3, exact=True), f"{made}; coef({exact})[, 1]", rtol=1e-7, x=x, y=y)
    same_numbers(ps.tidy(fit).iloc[:, 1:], f"{made}; broom::tidy(m)[-1]", rtol=1e-6, atol=1e-12, x=x, y=y)
    wrong = replace(fit, path=replace(fit.path, coefficients=fit.path.coefficients * 1.001))
    assert ps.compare(wrong).verdict.startswith("MISMATCH")


def test_the_first_of_equal_columns_gets_their_effect(same_numbers):
    cars = ps.data("mtcars")
    x, y = cars[["wt", "hp"]].assign(pounds=1000 * cars["wt"], light=-cars["wt"]), cars["mpg"]
    code = f"coef(glmnet::glmnet(as.matrix(x), y, lambda = 0.5, {TO_THE_END}))[, 1]"
    same_numbers(ps.coef(ps.glmnet(x, y, lambda_=0.5)), code, atol=1e-8, x=x, y=y)
