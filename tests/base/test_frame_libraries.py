"""One table gives one model, whichever library holds it, in any order of its rows, and whatever happens to it later."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import pystats as ps


def simulated(rows=400):
    random = np.random.default_rng(4)
    days = random.integers(0, 30, rows)
    return pd.DataFrame(
        {
            "y": np.where(random.logistic(size=rows) + days / 15 > 1, "Yes", "no"),
            "text": random.choice(["b", "C", "a"], rows),
            "kind": random.choice(["x", "Y", "z"], rows),
            "when": (pd.Timestamp("2020-01-01") + pd.to_timedelta(days, unit="D")).date,
        }
    )


def in_polars(table):
    return pl.DataFrame(table.to_dict("list")).cast({"y": pl.Categorical, "kind": pl.Categorical})


def in_arrow(table):
    columns = {name: pa.array(column.tolist()) for name, column in table.items()}
    return pa.table(columns | {name: columns[name].dictionary_encode() for name in ("y", "kind")})


def in_dask(table):
    lazy = dd.from_pandas(table.reset_index(drop=True), npartitions=40)
    return lazy.astype({"y": "category", "kind": "category"})


HOLDERS = {
    "pandas": lambda table: table.assign(y=ps.factor(table["y"]), kind=ps.factor(table["kind"])),
    "polars": in_polars,
    "lazy polars": lambda table: in_polars(table).lazy(),
    "polars columns": lambda table: in_polars(table).to_dict(),
    "arrow": in_arrow,
    "dask": in_dask,
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("order", ["as made", "Yes first", "no first"])
def test_the_same_coefficients_and_predictions(holder, order):
    table, formula = simulated(), "y ~ text + kind + when"
    days = [day.toordinal() - 719_163 for day in table["when"]]
    expected = ps.glm(formula, table.assign(when=days), "binomial")
    if order != "as made":
        table = table.sort_values(["y", "kind"], ascending=order == "Yes first")
    held = HOLDERS[holder](table)
    fit = ps.glm(formula, held, "binomial")
    assert list(ps.coef(fit).index) == ["(Intercept)", "textb", "textC", "kindY", "kindz", "when"]
    np.testing.assert_allclose(ps.coef(fit), ps.coef(expected), rtol=1e-7)
    p = ps.predict(fit, held, type="response")
    np.testing.assert_allclose(np.sort(np.asarray(p)), np.sort(ps.fitted(expected)), rtol=1e-7)
    if holder != "lazy polars":
        matrix = ps.error_matrix(held["y"], ps.threshold(p))
        assert (matrix.positive, matrix.tp) == (
            "Yes",
            ((expected.mu > 0.5) & (expected.problem.y == 1)).sum(),
        )


def test_an_order_that_was_chosen_is_kept(tmp_path):
    table, order = simulated(), ["z", "x", "Y"]
    chosen = table.assign(kind=pd.Categorical(table["kind"], order)).drop(columns="when")
    chosen.to_parquet(tmp_path / "table.parquet")
    enum = in_polars(table).cast({"kind": pl.String}).cast({"kind": pl.Enum(order)})
    for held in (chosen, enum, pa.Table.from_pandas(chosen), dd.read_parquet(tmp_path / "table.parquet")):
        assert list(ps.coef(ps.glm("y ~ kind", held, "binomial")).index[1:]) == ["kindx", "kindY"]
    assert ps.levels(enum["kind"]) == order


def test_dask_text_that_may_have_been_dates_is_refused():
    table = simulated()
    lazy = dd.from_pandas(table.astype({"when": str}), npartitions=2)
    with pytest.raises(ps.DataError, match=r"as.Date\(when\)"):
        ps.glm("y ~ when", lazy, "binomial")
    ours, expected = ps.glm("y ~ as.Date(when)", lazy, "binomial"), ps.glm("y ~ when", table, "binomial")
    np.testing.assert_allclose(ps.coef(ours), ps.coef(expected), rtol=1e-7)


@pytest.mark.parametrize("rows", [50, 400_000])
@pytest.mark.parametrize("made_of", ["one array", "columns", "its own"])
def test_later_changes_reach_no_fit_and_no_split(rows, made_of):
    values, weights = np.random.default_rng(1).random((rows, 3)), np.ones(rows)
    columns = dict(zip("xyz", values.T, strict=True))
    table = pd.DataFrame(
        columns if made_of == "columns" else values, columns=list("xyz"), copy=made_of == "its own"
    )
    expected = ps.glm("y ~ x", table.copy(), weights=weights.copy())
    fit, split = ps.glm("y ~ x", table, weights=pd.Series(weights, copy=False)), ps.initial_split(table)
    before = ps.training(split)
    np.random.default_rng(2).shuffle(values)
    weights[0] = 9
    table.iloc[0, :] = 5.0
    predicted = ps.predict(fit)
    predicted.iloc[0] = 7.0
    assert ps.AIC(fit) == ps.AIC(expected)
    for figure in (ps.residuals, ps.predict, lambda model: ps.coef(ps.update(model, ". ~ . + z"))):
        np.testing.assert_array_equal(figure(fit), figure(expected))
    assert ps.training(split).equals(before)


def test_a_large_frame_is_copied_only_where_pandas_cannot_protect_it():
    table = pd.DataFrame(np.random.default_rng(1).random((400_000, 3)), columns=list("xyz"))
    fits = [ps.lm("y ~ x", table) for _ in range(2)]
    shared = [np.shares_memory(fit.data["z"].to_numpy(), table["z"].to_numpy()) for fit in fits]
    assert shared == [not pd.__version__.startswith("2.")] * 2
