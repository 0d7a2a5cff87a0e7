"""Nearest neighbours against R, on each way of searching, with ties of every kind."""

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge


@pytest.mark.parametrize("k", [1, 4])
@pytest.mark.parametrize(
    ("rows", "columns", "decimals"), [(60, 3, 0), (3000, 3, 1), (3000, 14, 0), (3000, 14, 9)]
)
def test_classes_shares_and_draws_are_r_s(rows, columns, decimals, k):
    draw = np.random.default_rng(rows + k)
    x = pd.DataFrame(np.round(3 * draw.normal(size=(rows + 300, columns)), decimals) / 10).add_prefix("x")
    train, test, y = x[:rows], x[rows:], pd.Categorical(draw.choice(list("abc"), rows), list("abcd"))
    code = """set.seed(1); a <- class::knn(train, test, y, k, prob = TRUE); m <- caret::knn3(train, y, k = k)
    c(as.integer(a), attr(a, "prob"), predict(m, test), as.integer(predict(m, test, type = "class")), runif(1))"""
    theirs = rbridge.run(code, train=train, test=test, y=y, k=k)
    ps.set_seed(1)
    classes, fit = ps.knn(train, test, y, k, prob=True), ps.knn3(train, y, k)
    ours = [
        classes.cat.codes + 1,
        classes.attrs["prob"],
        np.ravel(ps.predict(fit, test).iloc[:, :3], order="F"),
    ]
    np.testing.assert_allclose(
        np.concatenate([*ours, ps.predict(fit, test, "class").cat.codes + 1, ps.runif(1)]), theirs
    )


def test_a_formula_with_factors(simulated, same_printout, same_numbers):
    d = simulated(1, 3).query("group != 'p'")
    fit = ps.knn3("y ~ b + group", d, k=7)
    same_printout(fit, "caret::knn3(y ~ b + group, d, k = 7)", d=d)
    same_numbers(ps.predict(fit, d), "predict(caret::knn3(y ~ b + group, d, k = 7), d)", d=d)
