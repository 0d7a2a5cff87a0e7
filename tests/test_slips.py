"""Slips that R or pandas would let pass. Each gets the right answer or an error. The figures are R's."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pystats as ps

CARS = ps.data("mtcars")


def days(count=100):
    t = pd.Series(pd.date_range("2020-01-01", periods=count))
    return pd.DataFrame({"t": t, "u": t[0], "y": np.sin(np.arange(count))})


def drawn_rows():
    ps.set_seed(1)
    return {
        "range": ps.sample(range(32), 16),
        "array": ps.sample(np.arange(32), 16),
        "from one": ps.sample(range(1, 33), 16) - 1,
        "sorted": np.sort(ps.sample(range(32))[:16]),
        "caret": ps.create_data_partition(CARS["mpg"], list=False, times=1),
        "rsample": ps.initial_split(CARS).in_id,
    }


@pytest.mark.parametrize("kind", drawn_rows())
def test_minus_rows_is_refused_and_complement_gives_the_others(kind):
    rows = drawn_rows()[kind]
    for slip in (lambda: CARS.iloc[-rows], lambda: CARS.iloc[~rows], lambda: CARS.iloc[-1 * rows]):
        with pytest.raises(ps.ArgumentError, match="complement"):
            slip()
    others = ps.complement(rows, len(CARS))
    assert sorted([*rows, *others]) == list(range(32))
    for chosen in (rows, others):
        fit = ps.lm("mpg ~ wt", CARS, subset=chosen)
        pd.testing.assert_series_equal(ps.fitted(fit), ps.fitted(ps.lm("mpg ~ wt", CARS.iloc[chosen])))


def test_minus_a_sample_of_the_default_index_is_refused():
    rows = ps.sample(pd.RangeIndex(32), 16)
    with pytest.raises(ps.ArgumentError, match="complement"):
        CARS.iloc[-rows]
    assert isinstance(rows, pd.Index) and len(ps.complement(rows, CARS)) == 16


def test_drawn_rows_are_otherwise_plain_numbers():
    rows = drawn_rows()["range"]
    assert type(0 - rows) is type(rows * 2.0) is type(rows > 3) is np.ndarray
    assert isinstance(rows.max(), np.integer)
    table = pd.DataFrame({"a": rows}).assign(b=rows)
    assert (-table["a"]).tolist() == (-table["b"]).tolist() == (0 - rows).tolist()
    assert table["b"].nlargest(1).tolist() == [rows.max()]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([32], "no 32"),
        ([-1], "no -1"),
        ([0.5], "whole positions"),
        ([True], "mask of 32"),
        (CARS, "not a table"),
    ],
)
def test_complement_names_bad_rows(rows, message):
    with pytest.raises(ps.ArgumentError, match=message):
        ps.complement(rows, 32)


@pytest.mark.parametrize("kind", ["times", "dates", "zoned", "arrow"])
def test_dates_compare_with_text_and_differ_by_days(kind):
    convert = {
        "times": lambda column: column,
        "dates": lambda column: column.dt.date,
        "zoned": lambda column: column.dt.tz_localize("Asia/Tokyo"),
        "arrow": lambda column: column.dt.date.astype("date32[pyarrow]"),
    }[kind]
    table = days().assign(t=lambda d: convert(d["t"]), u=lambda d: convert(d["u"]))
    for subset in ('t < "2020-03-01"', '"2020/3/1" > t', 't < as.Date("2020-03-01")', "t - u < 60"):
        assert ps.nobs(ps.lm("y ~ 1", table, subset=subset)) == 60
    assert ps.nobs(ps.lm("y ~ 1", table, subset='t %in% c("2020-01-02", "2020-01-05")')) == 2
    matrix = ps.model_matrix('~ I(t - u > 60) + as.numeric(t - u) + difftime(t, u, units = "weeks")', table)
    assert matrix.iloc[:, 1].sum() == 39
    np.testing.assert_allclose(matrix.iloc[:, 2:], np.arange(100)[:, None] / [1, 7])
    assert ps.model_matrix("~ factor(t)", table[:3]).columns[1] == "factor(t)2020-01-02"


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ('I(t < "01/03/2020")', "year first"),
        ("I(t > u + 60)", "days or seconds"),
        ("I(t * 2)", "no meaning"),
        ("cut(t, 3)", "does not take dates"),
        ("I(as.character(y) > 0)", "text with a number"),
        ("as.integer(y * 1e12)", "too large"),
        ('as.numeric(ifelse(y > 0, "1,200", "900"))', "signs and commas"),
    ],
)
def test_a_term_with_no_plain_meaning_is_refused(term, message):
    with pytest.raises(ps.DataError, match=message):
        ps.lm(f"y ~ {term}", days())


LEARNERS = [
    "I(wt - mean(wt))",
    "I(wt > median(wt))",
    "I(wt / max(wt)) + I((hp - min(hp)) / sd(hp))",
    "cut(wt, 3)",
    "cut(wt, 3, labels = FALSE)",
    "cut(wt, quantile(wt), include.lowest = TRUE)",
    "cut(wt, seq(min(wt), max(wt), length.out = 4), include.lowest = TRUE)",
    "I(scale(wt)^2)",
    "log(scale(wt) + 5)",
    "I(poly(wt, 2) * hp)",
    "I(ns(wt, df = 3) * 2)",
    "poly(wt - mean(wt), 2)",
    "as.numeric(factor(cyl))",
    'factor(cyl, labels = c("a", "b", "c"))',
    "relevel(factor(cyl), 3)",
    "I(ordered(cyl) > 4)",
    "wt + offset(hp / mean(hp))",
]


@pytest.mark.parametrize("term", LEARNERS)
def test_a_row_is_predicted_as_it_was_fitted(term):
    fit = ps.lm(f"mpg ~ {term}", CARS)
    with pytest.warns(ps.PystatsWarning, match="R's predictions differ"):
        for rows in ([0], [2, 4]):
            np.testing.assert_allclose(ps.predict(fit, CARS.iloc[rows]), ps.fitted(fit).iloc[rows])


def test_what_else_learns_from_its_column():
    with warnings.catch_warnings(action="ignore"):
        assert round(ps.predict(ps.lm("mpg ~ I(wt - mean(wt))", CARS), CARS[:1]).iloc[0], 2) == 23.28
        fit = ps.lm("mpg ~ wt", CARS, offset="hp / mean(hp)")
        assert ps.predict(fit, CARS[:1]).iloc[0] == pytest.approx(ps.fitted(fit).iloc[0])
        centred = ps.lm("I(mpg - mean(mpg)) ~ wt", CARS)
        assert ps.augment(centred, newdata=CARS[:1])[".resid"].iloc[0] == pytest.approx(
            centred.residuals().iloc[0]
        )
    graded = CARS.assign(g=ps.factor(CARS["cyl"]))
    fit = ps.lm("mpg ~ as.numeric(g)", graded)
    assert ps.predict(fit, {"g": ps.factor([6])}).iloc[0] == pytest.approx(ps.fitted(fit).iloc[0])
    with pytest.raises(ps.DataError, match="never saw: '5'"):
        ps.predict(fit, {"g": ps.factor([5])})
    with pytest.raises(ps.DataError, match="whole training column"):
        ps.predict(ps.lm("mpg ~ I(cyl %in% gear)", CARS), CARS[:1])


def test_integers_do_not_overflow():
    table = pd.DataFrame({"k": np.arange(300) * 400, "y": np.cos(np.arange(300))})
    with pytest.warns(ps.PystatsWarning, match="R's integers overflow"):
        fit = ps.lm("y ~ I(k * k)", table)
    np.testing.assert_allclose(ps.coef(fit), ps.coef(ps.lm("y ~ I(k^2)", table)))


def test_the_mean_takes_a_second_pass_where_there_is_no_wider_type(monkeypatch):
    monkeypatch.setattr(np, "longdouble", np.float64)
    assert ps.model_matrix("~ I(x >= mean(x))", {"x": [0.1, 0.2, 0.3]}).iloc[:, 1].tolist() == [0, 1, 1]


@pytest.mark.parametrize("criterion", [ps.AIC, ps.BIC, ps.anova])
def test_models_of_other_rows_are_not_compared(criterion):
    gaps = CARS.assign(hp=CARS["hp"].mask(np.arange(32) == 0), wt=CARS["wt"].mask(np.arange(32) == 4))
    for formula in ("mpg ~ 1", "mpg ~ wt"):
        with pytest.raises(ps.DataError, match=r"same size|different rows"):
            criterion(ps.lm(formula, gaps), ps.lm("mpg ~ hp", gaps))
    with pytest.raises(ps.ArgumentError, match="different responses"):
        criterion(ps.lm("mpg ~ wt", CARS), ps.lm("log(mpg) ~ wt", CARS))
    for same in (CARS.reset_index(drop=True), CARS[::-1]):
        assert len(criterion(ps.lm("mpg ~ wt", CARS), ps.lm("mpg ~ wt + hp", same))) == 2


def test_coef_of_a_summary_is_its_table():
    table = ps.coef(ps.summary(ps.glm("am ~ wt", CARS, "binomial")))
    assert list(table) == ["Estimate", "Std. Error", "z value", "Pr(>|z|)"]
    assert table.loc["wt", "Std. Error"] == pytest.approx(1.436416)


@pytest.mark.parametrize("term", ["(1 | cyl)", "(wt | cyl)", "(1 + wt | cyl/gear)", "(1 || cyl)", "hp | cyl"])
def test_a_mixed_model_is_refused(term):
    with pytest.raises(ps.FormulaError, match=r"(?i)mixed model"):
        ps.glm(f"am ~ wt + {term}", CARS, "binomial")
    assert ps.model_matrix("~ (wt > 4 | is.na(hp))", CARS).iloc[:, 1].sum() == 4


NUMBERS = np.arange(300) % 100


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([str(n) for n in NUMBERS], "pd.to_numeric"),
        ([f"${n}" for n in NUMBERS], "pd.to_numeric"),
        ([f"{n % 12},5" for n in NUMBERS], "pd.to_numeric"),
        ([str(np.datetime64("2020-01-01") + n) for n in NUMBERS], "as.Date"),
        (["twelve", *(str(n) for n in NUMBERS[1:])], "except 'twelve'"),
        (["?", *(str(n % 3) for n in NUMBERS[1:])], r"except '\?'"),
        (["Paris", "paris", "Rome"] * 100, "spells one value"),
        (["Paris", "Paris ", "Rome"] * 100, "spells one value"),
    ],
    ids=range(8),
)
def test_doubtful_text_is_refused_unless_it_is_made_a_factor(values, message):
    table = pd.DataFrame({"x": values, "y": np.cos(np.arange(300)), "z": NUMBERS})
    with pytest.raises(ps.DataError, match=rf"{message}.*factor\(x\)"):
        ps.lm("y ~ x", table)
    assert ps.lm("y ~ factor(x)", table).rank == ps.lm("y ~ x", table.assign(x=ps.factor(values))).rank > 2
    assert ps.lm("y ~ . - x", table).rank == 2


@pytest.mark.parametrize("values", [[str(n) for n in range(12)] * 25, ["0", "1", "2", "3+"] * 75])
def test_codes_that_come_often_are_classes(values):
    assert ps.lm("y ~ x", {"x": values, "y": np.cos(np.arange(300))}).rank == len(set(values))


@pytest.mark.parametrize("response", [["Yes"] * 32, ps.factor(["Yes"] * 32, ["No", "Yes"])])
def test_a_response_of_one_class_is_refused(response):
    with pytest.raises(ps.DataError, match="'Yes' in every row"):
        ps.glm("y ~ wt", CARS.reset_index().assign(y=response), "binomial")


def test_refits_keep_their_settings_and_their_warnings():
    iris = ps.data("iris")
    with pytest.warns(ps.ConvergenceWarning):
        assert not ps.update(ps.multinom("Species ~ Sepal.Width", iris, maxit=1), ". ~ .").converged
    updated = ps.update(ps.logistic_reg().fit("factor(am) ~ wt", CARS), ". ~ . + drat")
    assert list(ps.predict(updated, CARS)) == [".pred_class"]
    ps.set_seed(1)
    with pytest.warns(ps.SeparationWarning, match="setosa"):
        ps.fit_resamples(ps.multinom_reg(), "Species ~ .", ps.vfold_cv(iris, v=3))
    with pytest.warns(ps.SeparationWarning, match="holds no events"):
        ps.fit_resamples(ps.logistic_reg(), "factor(am) ~ factor(gear)", ps.vfold_cv(CARS, v=2))


@pytest.fixture
def rare_level():
    table = ps.data("Default")[:2000]
    rare = (table["default"] == "No") & (table.index % 200 == 0)
    with pytest.warns(ps.SeparationWarning) as caught:
        fit = ps.glm(
            "default ~ balance + g", table.assign(g=np.where(rare, "rare", table["student"])), "binomial"
        )
    return fit, str(caught[0].message)


def test_separation_names_the_coefficients_that_it_spoils(rare_level):
    fit, message = rare_level
    assert "no finite estimate for 'grare':" in message and "The other coefficients are sound" in message
    with pytest.warns(ps.SeparationWarning, match="'grare'"):
        bounds = ps.confint(fit)
    np.testing.assert_array_equal(bounds.loc["grare"], [-np.inf, np.nan])
    assert (bounds.drop("grare").diff(axis=1).iloc[:, 1] > 0).all()


@pytest.mark.parametrize("formula", ["am ~ wt + qsec + mpg", "am ~ factor(gear)", "am ~ factor(carb) + wt"])
def test_no_interval_is_upside_down(formula):
    with pytest.warns(ps.PystatsWarning):
        bounds = ps.confint(ps.glm(formula, CARS, "binomial")).to_numpy()
    assert not (bounds[:, 0] > bounds[:, 1]).any() and np.isinf(bounds).any()


def test_a_class_is_never_told_from_itself():
    ps.set_seed(17)
    with pytest.warns(ps.SeparationWarning) as caught:
        ps.multinom("Species ~ .", ps.data("iris").iloc[ps.sample(range(150), 120)])
    assert "class 'versicolor' from 'virginica'" in str(caught[0].message)
    assert "'virginica' from 'virginica'" not in str(caught[0].message)


def test_small_numbers_keep_their_digits():
    fit = ps.glm("default ~ balance + income + student", ps.data("Default"), "binomial")
    for shown in (ps.coef(fit), ps.tidy(fit), ps.summary(fit).coefficients):
        assert "3.033450e-06" in repr(shown)
    assert "3.033450e-06" in ps.tidy(fit)._repr_html_()
    lines = repr(ps.odds_ratios(fit)).splitlines()[-4:]
    assert lines[2].split()[1:4] == ["1.00000303", "0.999986953", "1.00001912"]
    assert len({line.index(".") for line in lines}) == len(set(map(len, lines))) == 1
    assert "font-family: monospace" in ps.summary(fit)._repr_html_()
