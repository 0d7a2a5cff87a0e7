"""`glm` as a user meets it with no R: recorded answers, clear errors, and promises about data and threads."""

import os
import pickle
import subprocess
import sys
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
import threadpoolctl

import pystats as ps
from pystats.base import threads


@pytest.fixture
def boston():
    return ps.data("Boston")


def simulated(rows, seed=1):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["a", "b", "c"])
    return data.assign(
        shop=rng.choice(list("pqrstuvw"), rows), y=(rng.logistic(size=rows) < data["a"]).astype(int)
    )


@pytest.mark.parametrize(("engine", "ran"), [("auto", "statsmodels"), ("statsmodels",) * 2, ("fast",) * 2])
def test_boston(boston, engine, ran):
    fit = ps.glm("chas ~ medv + indus", boston, "binomial", engine=engine)
    assert (fit.engine, fit.iter, ps.coef(fit).round(5).tolist()) == (ran, 5, [-5.47856, 0.07774, 0.08177])
    matrix = ps.error_matrix(boston["chas"], ps.threshold(ps.predict(fit, boston, type="response")))
    assert (matrix.tn, matrix.fp, matrix.fn, matrix.tp) == (469, 2, 33, 2)
    assert "only ties the base case" in str(matrix)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"formula": "chas ~ mdv"}, ps.FormulaError, "no column 'mdv'. Did you mean 'medv'"),
        ({"formula": "I(chas + 1) ~ medv"}, ps.DataError, r"holds 1, 2\. Write factor"),
        (
            {"formula": "chas ~ I(medv + NA)"},
            ps.DataError,
            r"No row is complete.*I\(medv \+ NA\) \(506 of 506\)",
        ),
        ({"formula": "chas ~ log(zn)"}, ps.DataError, r"log\(zn\) is infinite in rows 1, 2"),
        ({"formula": "chas ~ factor(chas > 5)"}, ps.DataError, "only the level 'FALSE'"),
        ({"formula": "as.character(rad) ~ medv"}, ps.DataError, "has 9 values: '1', '2', '24'"),
        ({"formula": "chas ~ I(rad == c(1, 2))"}, ps.DataError, "use %in%"),
        ({"formula": "chas ~ factor(crim):factor(dis)"}, ps.DataError, "the limit is 5,000"),
        ({"family": "binomal"}, ps.ArgumentError, "Did you mean 'binomial'"),
        ({"data": ps.binomial}, ps.ArgumentError, "data comes second"),
        ({"subset": [1, 2, 3]}, ps.ArgumentError, r"data\.iloc"),
        ({"subset": "medv > 99"}, ps.DataError, "subset leaves no rows"),
        ({"weights": "-medv"}, ps.DataError, "cannot be negative"),
        ({"weights": "0 * medv"}, ps.DataError, "nothing to fit"),
        ({"weights": [1, 2]}, ps.DataError, "has 2 values"),
        ({"weights": pd.Series(1, index=range(1, 507))}, ps.DataError, "another index"),
        ({"start": [0]}, ps.ArgumentError, "start has 1 values, but the model has 2"),
        ({"formula": "chas ~ ifelse(zn > 0, zn, NA)", "na_action": "fail"}, ps.DataError, "372 of 506"),
        ({"engine": "R"}, ps.ArgumentError, "engine must be one of"),
    ],
)
def test_errors_name_the_cause(boston, arguments, error, message):
    with pytest.raises(error, match=message):
        ps.glm(**{"formula": "chas ~ medv", "data": boston, "family": "binomial", **arguments})


def test_rs_order_of_arguments_is_explained(boston):
    for call in (
        lambda: ps.glm("chas ~ medv", "binomial", boston),
        lambda: ps.glm("chas ~ medv", ps.binomial, data=boston),
    ):
        with pytest.raises(ps.ArgumentError, match="data comes second"):
            call()


def test_an_id_caught_by_the_dot_is_named():
    data = simulated(500).assign(customer=[f"c{n}" for n in range(500)])
    with pytest.raises(ps.DataError, match="takes in customer, which looks like an ID"):
        ps.glm("y ~ .", data, "binomial")
    assert "a" in ps.coef(ps.glm("y ~ . - customer", data, "binomial"))


def test_predictions_keep_the_index_and_refuse_what_r_refuses():
    data = simulated(200)
    fit = ps.glm("y ~ a + shop", data, "binomial")
    new = pd.DataFrame({"a": [0, np.nan, 1], "shop": ["p", "q", None]}, index=["u", "v", "w"])
    assert ps.predict(fit, new, se_fit=True).isna().to_dict("list") == {
        key: [False, True, True] for key in ["fit", "se_fit"]
    }
    assert list(ps.predict(fit, new).index) == ["u", "v", "w"]
    assert ps.predict(fit, data.iloc[:0]).empty
    with pytest.raises(ps.DataError, match=r"shop has new levels.*'P'. Did you mean 'p'"):
        ps.predict(fit, {"a": 0, "shop": "P"})
    with pytest.raises(ps.DataError, match="a held numbers in training"):
        ps.predict(fit, {"a": "0", "shop": "p"})
    with pytest.raises(ps.PystatsError, match="log-odds"):
        ps.threshold(ps.predict(fit, {"a": 0.5, "shop": "p"}))
    with pytest.raises(ps.ArgumentError, match=r"offset\(\.\.\.\)"):
        ps.predict(ps.glm("y ~ a", data, "binomial", offset=data["b"]), data)


@pytest.mark.parametrize(
    ("right", "message"),
    [("I(a - mean(a))", r"R computes it afresh"), ("a + I(2 * a * (b < 9))", "rank-deficient")],
)
def test_doubtful_predictions_warn(right, message):
    fit = ps.lm(f"c ~ {right}", simulated(50))
    with pytest.warns(ps.PystatsWarning, match=message):
        ps.predict(fit, {"a": [1.0, 2.0], "b": [10.0, 10.0]})


def test_dates_are_never_taken_for_times():
    times = simulated(30).assign(when=pd.date_range("2024-01-01", periods=30))
    dates = times.assign(when=times["when"].dt.date)
    for trained, new in ((times, dates), (dates, times)):
        fit = ps.lm("a ~ as.numeric(when)", trained)
        assert ps.predict(fit, trained).notna().all()
        with pytest.raises(ps.DataError, match=r"when held (dates|times) in training"):
            ps.predict(fit, new)


def test_numbers_spoiled_by_a_word_are_refused(boston):
    spoiled = boston.assign(tax=boston["tax"].astype(str).mask(boston.index == 7, "?"))
    with pytest.raises(ps.DataError, match=r"tax is text.*all are numbers except '\?'"):
        ps.lm("medv ~ tax", spoiled)
    with warnings.catch_warnings(action="error"):
        ps.lm("medv ~ factor(tax)", spoiled)


@pytest.mark.parametrize("size", [1e-170, 1e170])
@pytest.mark.parametrize("rows", [50, 200_000])
def test_a_column_whose_square_is_out_of_range_is_not_taken_for_aliased(size, rows):
    data = simulated(rows)
    scaled, plain = (ps.coef(ps.lm("c ~ a + b", table)) for table in (data.assign(a=data["a"] * size), data))
    np.testing.assert_allclose(scaled * [1, size, 1], plain)


def test_code_point_categories_are_kept_with_a_warning():
    data = simulated(60).assign(said=pd.Series(["no", "Yes"] * 30).astype("category"))
    with pytest.warns(ps.PystatsWarning, match=r"code-point order.*ps\.factor"):
        assert "saidno" in ps.coef(ps.lm("a ~ said", data))


def separation_message(formula, data, family="binomial"):
    with warnings.catch_warnings(record=True, action="always") as caught:
        ps.glm(formula, data, family)
    return " ".join(str(w.message) for w in caught if w.category is ps.SeparationWarning)


def test_separation_names_what_is_at_fault():
    data = simulated(300)
    assert separation_message("y ~ a + b + shop", data) == ""
    assert "'a', 'b' together predict" in separation_message("I(a + b > 0) ~ a + b + c", data)
    assert "a is below" in separation_message(
        "y ~ a + b",
        data.assign(a=np.minimum(data["y"] - data["b"] ** 2, 0) * (1 - data["y"]) * (data["c"] > 0)),
    )
    counts = data.assign(n=np.where(data["shop"] == "q", 0, data["y"] + 1))
    assert "level 'q' of shop holds only zeros" in separation_message("n ~ shop", counts, "poisson")
    assert "the response holds no events" in separation_message("I(a > 99) ~ b", data)


def test_a_rare_pure_level_is_named_in_a_large_table():
    data = simulated(150_000)
    data.loc[data.index[data["y"] == 1][:3], "shop"] = "rare"
    assert "level 'rare' of shop holds only events" in separation_message("y ~ a + shop", data)


def test_an_extreme_fitted_value_is_not_called_separation():
    data = simulated(300)
    data.loc[data["y"].idxmax(), "a"] = 100
    assert separation_message("y ~ a", data) == "glm.fit: fitted probabilities numerically 0 or 1 occurred."


def test_data_is_not_changed_and_later_changes_do_not_reach_the_fit():
    data = simulated(100)
    before = data.copy()
    fit, expected = (ps.glm("y ~ .", table, "binomial") for table in (data, before))
    pd.testing.assert_frame_equal(data, before)
    data.loc[:, "a"] = 0.0
    assert fit.aic == expected.aic and ps.fitted(fit).equals(ps.fitted(expected))


def test_other_kinds_of_frame_give_the_same_fit():
    data = simulated(100)
    expected = ps.coef(ps.glm("y ~ .", data, "binomial"))
    arrow = data.convert_dtypes(dtype_backend="pyarrow")
    for table in (
        data.to_dict("list"),
        pl.from_pandas(data),
        pl.from_pandas(data).lazy(),
        data.convert_dtypes(),
        arrow,
    ):
        pd.testing.assert_series_equal(ps.coef(ps.glm("y ~ .", table, "binomial")), expected)


def test_a_fit_pickles():
    data = simulated(100)
    fit = ps.glm("y ~ ns(a, 2) + shop", data, ps.binomial("probit"))
    assert pickle.loads(pickle.dumps(fit)).predict(data).equals(fit.predict(data))


@pytest.mark.parametrize("family", ["binomial", "gaussian", "quasipoisson"])
def test_to_statsmodels_holds_the_same_numbers(family):
    fit = ps.glm("y ~ a + shop + I(2 * a)", simulated(100), family, weights=np.arange(100) % 3)
    results = fit.to_statsmodels()
    table = ps.summary(fit).coefficients
    np.testing.assert_allclose(
        np.column_stack([results.params, results.bse, results.tvalues, results.pvalues]), table
    )
    assert results.deviance == pytest.approx(fit.deviance) and results.df_resid == fit.df_residual
    assert "shopq" in str(results.summary()) and len(results.get_influence().hat_matrix_diag) == fit.nobs


def test_digits_do_not_depend_on_threads_and_blas_is_left_alone(monkeypatch):
    data = simulated(200_000)

    def digits(_=None):
        fit = ps.glm("y ~ a * b + c + shop", data, "binomial")
        return fit.engine, fit.covariance.tobytes(), ps.coef(fit).to_numpy().tobytes()

    expected = digits()
    with threadpoolctl.threadpool_limits(2, "blas"):
        before = threadpoolctl.threadpool_info()
        with ThreadPoolExecutor(3) as pool:
            assert set(pool.map(digits, range(3))) == {expected}
        assert threadpoolctl.threadpool_info() == before
    monkeypatch.setattr(threads, "_thread_count", lambda: 5)
    assert digits() == expected and expected[0] == "fast"


def python(*arguments, **variables):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, env=os.environ | variables
    )


def test_heavy_libraries_load_only_when_used():
    code = "import sys, pystats as ps; ps.initial_split, ps.error_matrix, ps.data; print(*sys.modules)"
    loaded = set(python("-c", code).stdout.split())
    assert "pystats" in loaded and not loaded & {"scipy", "statsmodels", "matplotlib", "rpy2", "dask"}


def test_without_r(tmp_path):
    no_r = {"RBRIDGE_HOME": str(tmp_path), "RBRIDGE_ROUTE": "private"}
    done = python("-c", "import pystats as ps; ps.lm('mpg ~ wt', ps.data('mtcars'), engine='r')", **no_r)
    assert "pystats.errors.RUnavailableError" in done.stderr and "pystats install-r" in done.stderr
    demo = python("-m", "pystats", "demo", **no_r)
    assert demo.returncode == 0 and "1570" in demo.stdout and "pystats install-r" in demo.stdout


@pytest.mark.parametrize("dtype", ["float64", "float32", "int32"])
@pytest.mark.parametrize("has_gaps", [False, True])
def test_a_large_table_is_read_where_it_lies_and_fits_as_its_complete_doubles_do(dtype, has_gaps):
    random, formula = np.random.default_rng(3), "y ~ . + a:b + abs(c)"
    data = pd.DataFrame(
        {name: (9 * random.normal(size=200_000)).astype(dtype) for name in "abcdefghijklmnopqrst"}
    )
    data["y"] = random.random(len(data)) < 0.4
    data["gaps"] = random.normal(size=len(data))
    data.loc[data.index % 17 == 0, "gaps"] = np.nan if has_gaps else 0
    doubles = data.dropna().astype(float)
    complete = ps.glm(formula, doubles, "binomial")
    tracemalloc.start()
    fit = ps.glm(formula, data, "binomial")
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    # pandas 2 cannot share a frame safely, so there a fit holds one copy of it.
    copied = data.memory_usage().sum() if pd.__version__ < "3" else 0
    assert held - copied < doubles.memory_usage().sum() / 4
    assert ps.coef(fit).equals(ps.coef(complete))
    assert ps.hatvalues(fit).equals(ps.hatvalues(complete))
    assert ps.predict(fit, data.dropna()).equals(ps.predict(complete, doubles))
