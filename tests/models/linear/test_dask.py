"""Dask frames give the numbers of the same table in memory."""

import itertools
import os
import pickle
import signal

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import pystats as ps

EDGES = [0, 0, 3, 900, 900, 1000, 2900, 3000]


def simulated():
    rng = np.random.default_rng(2)
    data = pd.DataFrame(
        {"x": rng.normal(size=3000), "k": rng.integers(1, 12, 3000), "w": rng.integers(0, 3, 3000)}
    )
    # Sorted, so that most partitions lack most levels.
    data["shop"] = np.sort(rng.choice(["c", "B", "a", "D", "z"], 3000))
    data["bought"] = np.where(rng.logistic(size=3000) < data["x"], "Yes", "no")
    data["n"] = rng.poisson(data["k"])
    data["x"] = data["x"].mask((rng.random(3000) < 0.05) | (data.index < 3))
    return data


DATA = simulated()


def partitioned(data=DATA):
    parts = [dask.delayed(data.iloc[start:stop]) for start, stop in itertools.pairwise(EDGES)]
    return dd.from_delayed(parts, meta=data.iloc[:0], verify_meta=False)


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as local:
        yield local


def assert_same(fit, expected):
    assert list(ps.coef(fit).index) == list(ps.coef(expected).index) and fit.iter == expected.iter
    np.testing.assert_allclose(
        ps.summary(fit).coefficients.iloc[:, :2], ps.summary(expected).coefficients.iloc[:, :2], rtol=1e-9
    )
    for field in ("deviance", "null_deviance", "aic", "df_residual", "df_null", "omitted"):
        assert getattr(fit, field) == pytest.approx(getattr(expected, field), rel=1e-9, nan_ok=True)


@pytest.mark.parametrize(
    ("formula", "arguments"),
    [
        ("bought ~ .", {"family": "binomial"}),
        ('bought ~ x * relevel(factor(shop), "z") + factor(k)', {"family": "binomial", "weights": "w"}),
        ("n ~ cut(x, c(-Inf, 0, Inf)) + offset(log(k))", {"family": "quasipoisson", "subset": 'shop != "B"'}),
        (
            "k ~ x + I(2 * x) + ns(n, knots = 5, Boundary.knots = c(0, 20)) + scale(w, 1, 2)",
            {"family": "Gamma"},
        ),
    ],
)
def test_uneven_and_empty_partitions(formula, arguments):
    assert_same(ps.glm(formula, partitioned(), **arguments), ps.glm(formula, DATA, **arguments))


def test_categories_that_differ_between_partitions():
    table = partitioned().astype({"shop": "category"})
    formula = "n ~ shop + I(as.numeric(shop) * x)"
    in_memory = DATA.assign(shop=ps.factor(DATA["shop"]))
    assert_same(ps.glm(formula, table, "poisson"), ps.glm(formula, in_memory, "poisson"))


def test_the_workflow_on_a_cluster(cluster):
    expected = ps.glm("bought ~ x + shop", DATA, "binomial")
    with Client(cluster):
        table = partitioned()
        fit = ps.glm("bought ~ x + shop", table, "binomial")
        p = ps.predict(fit, table, type="response")
        matrix = ps.error_matrix(table["bought"], ps.threshold(p, 0.4))
        np.testing.assert_allclose(
            ps.predict(fit, table, se_fit=True).compute(), ps.predict(expected, DATA, se_fit=True)
        )
        pd.testing.assert_series_equal(ps.predict(fit).compute(), ps.predict(expected))
    assert_same(pickle.loads(pickle.dumps(fit)), expected)
    wanted = ps.error_matrix(DATA["bought"], ps.threshold(ps.predict(expected, DATA, type="response"), 0.4))
    assert str(matrix) == str(wanted) and matrix.positive == "Yes"


def test_the_workflow_on_parquet_files(tmp_path):
    dd.from_pandas(DATA.assign(**{f"z{n}": 0.0 for n in range(9)}), npartitions=12).to_parquet(tmp_path)
    table = dd.read_parquet(tmp_path)
    fit, expected = (ps.glm("bought ~ x", data, "binomial") for data in (table, DATA))
    assert_same(fit, expected)
    matrices = [
        ps.error_matrix(data["bought"], ps.threshold(ps.predict(fit, data, type="response")))
        for data in (table, DATA)
    ]
    assert str(matrices[0]) == str(matrices[1])


def test_a_worker_killed_mid_fit(cluster, tmp_path):
    def die_on_fourth_read(part):
        if len(part) == 1900:
            reads = len(list(tmp_path.iterdir()))
            (tmp_path / str(reads)).touch()
            if reads == 3:
                os.kill(os.getpid(), signal.SIGKILL)
        return part

    with Client(cluster):
        table = partitioned().map_partitions(die_on_fourth_read, meta=DATA.iloc[:0])
        fit = ps.glm("bought ~ x + shop", table, "binomial")
    assert len(list(tmp_path.iterdir())) > 4
    assert_same(fit, ps.glm("bought ~ x + shop", DATA, "binomial"))


@pytest.mark.parametrize(
    "term", ["scale(n)", "poly(n, 2)", "I(n - mean(n))", "cut(n, 3)", "as.numeric(factor(k))"]
)
def test_a_term_that_needs_the_whole_column_is_refused_by_name(term):
    table = dd.from_pandas(DATA, npartitions=3)
    with pytest.raises(ps.DataError, match="needs the whole column") as caught:
        ps.glm(f"x ~ {term}", table)
    assert term.removeprefix("I(n - ").rstrip(")") in str(caught.value)


def test_a_model_fitted_in_memory_predicts_partitions_with_what_it_learned():
    fit = ps.lm("n ~ poly(k, 2) + shop", DATA)
    found = ps.predict(fit, partitioned(), interval="prediction").compute()
    pd.testing.assert_frame_equal(found, ps.predict(fit, DATA, interval="prediction"))


def test_what_needs_the_rows_says_so():
    for function in (ps.residuals, ps.augment, ps.confint):
        with pytest.raises(ps.ArgumentError, match="training rows in memory"):
            function(ps.glm("n ~ x", partitioned()))
    with pytest.raises(ps.ArgumentError, match="needs the data in memory"):
        ps.glm("n ~ x", partitioned(), engine="r")
    with pytest.raises(ps.FormulaError, match="Did you mean 'shop'"):
        ps.glm("n ~ shops", partitioned())
