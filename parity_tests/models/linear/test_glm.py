"""Fits against live R: every family and link, and each place where Python's habits differ from R's."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge

pytestmark = pytest.mark.filterwarnings("ignore::pystats.errors.PystatsWarning", "ignore::rbridge.RWarning")


def simulated(rows=120, seed=5):
    rng = np.random.default_rng(seed)
    x, group = rng.normal(size=rows), rng.choice(["c", "B", "a", "D"], size=rows)
    chance, trials = 1 / (1 + np.exp(0.9 - 0.5 * x)), rng.integers(0, 9, size=rows)
    event = rng.random(rows) < chance
    return pd.DataFrame(
        {
            "x": x,
            "u": rng.random(rows),
            "group": group,
            "size": pd.Categorical(rng.choice(list("sml"), size=rows), categories=list("sml"), ordered=True),
            "event": event,
            "y": event.astype(int),
            "answer": np.where(event, "Yes", "no"),
            "trials": trials,
            "wins": rng.binomial(trials, chance),
            "count": rng.poisson(np.exp(1.5 + 0.2 * x)),
            "amount": rng.gamma(9, np.exp(0.1 * x) / 3),
            "year": rng.integers(1990, 2021, size=rows),
            "w": rng.integers(0, 4, size=rows),
        }
    )


DATA = simulated()


def agreeing(formula, family, data=DATA, **arguments):
    report = ps.compare(formula, data, family, engines=["statsmodels", "r"], **arguments)
    report.assert_ok()
    ps.compare(formula, data, family, engines=["fast", "r"], **arguments).assert_ok()
    return next(iter(report.fits.values()))


@pytest.mark.parametrize(
    ("response", "family"),
    [
        *[("y", ps.binomial(link)) for link in ("logit", "probit", "cauchit", "cloglog")],
        ("cbind(wins, trials - wins)", ps.quasibinomial("probit")),
        *[
            ("count", make(link))
            for make in (ps.poisson, ps.quasipoisson)
            for link in ("log", "sqrt", "identity")
        ],
        *[
            ("amount", make(link))
            for make in (ps.gaussian, ps.Gamma)
            for link in ("identity", "log", "inverse")
        ],
        *[("amount", ps.inverse_gaussian(link)) for link in ("1/mu^2", "identity", "log", "inverse")],
        *[("count", ps.quasi("log", variance)) for variance in ("mu", "mu^2")],
        ("amount", ps.quasi(ps.power(1 / 3), "mu^3")),
        ("amount", ps.quasi()),
        ("y", ps.quasi("logit", "mu(1-mu)")),
    ],
    ids=lambda value: getattr(value, "r_code", lambda: value)(),
)
@pytest.mark.parametrize("arguments", [{}, {"weights": "w + 1", "subset": "u < 0.9", "offset": "u / 100"}])
def test_every_family_and_link(response, family, arguments):
    agreeing(f"{response} ~ x + group", family, newdata=DATA.head(20), **arguments)


@pytest.mark.parametrize("response", ["answer", "event", "factor(y)", "I(count > 4)"])
def test_a_labelled_response_models_all_but_its_first_level(response):
    fit = agreeing(f"{response} ~ x", "binomial")
    assert ps.coef(fit)["x"] > 0


def test_a_factor_response_with_three_levels_warns():
    with pytest.warns(ps.PystatsWarning, match="'s' is set against all the rest"):
        agreeing("size ~ x", "binomial")


def test_text_has_rs_level_order():
    assert list(ps.coef(agreeing("y ~ group", "binomial")).index[1:]) == ["groupB", "groupc", "groupD"]


def test_unused_and_lost_levels_are_dropped_and_cannot_be_predicted():
    data = DATA.assign(group=pd.Categorical(DATA["group"], ["none", "a", "B", "c", "D"]))
    data["x"] = data["x"].mask(data["group"] == "D")
    fit = agreeing("y ~ x + group", "binomial", data)
    assert list(ps.coef(fit).index[2:]) == ["groupB", "groupc"]
    with pytest.raises(ps.DataError, match=r"group has new levels.*'D'"):
        ps.predict(fit, DATA)


def test_an_ordered_factor_has_polynomial_contrasts():
    assert list(ps.coef(agreeing("y ~ size", "binomial")).index[1:]) == ["size.L", "size.Q"]


def test_an_interaction_without_its_margins():
    assert len(ps.coef(agreeing("amount ~ x:group + event:size", "gaussian"))) == 11


@pytest.mark.parametrize("family", ["gaussian", "lm", "Gamma"])
def test_the_later_aliased_column_is_missing(family):
    fit = agreeing("amount ~ x + u + I(x + u) + year", family, newdata=DATA.head())
    assert ps.coef(fit).isna().tolist() == [False, False, False, True, False]


def test_a_raw_cubic_in_calendar_year_keeps_its_rank():
    formula = "y ~ year + I(year^2) + I(year^3)"
    ours, theirs = (ps.glm(formula, DATA, "binomial", engine=engine) for engine in ("auto", "r"))
    assert ours.rank == theirs.rank == 4
    np.testing.assert_allclose(ps.fitted(ours), ps.fitted(theirs), rtol=1e-7)


@pytest.mark.parametrize(
    "arguments", [{"epsilon": 1e-3}, {"epsilon": 1e-12}, {"maxit": 2}, {"start": [1, 1]}]
)
def test_the_stopping_rule(arguments):
    agreeing("y ~ x", "binomial", **arguments)


def test_a_response_coded_1_and_2_stops_as_in_r():
    with pytest.raises(rbridge.RError, match="y values must be"):
        rbridge.run("glm(I(y + 1) ~ x, binomial, data)", data=DATA)
    with pytest.raises(ps.DataError, match="between 0 and 1"):
        ps.glm("I(y + 1) ~ x", DATA, "binomial")


@pytest.mark.parametrize("engine", ["auto", "r"])
def test_complete_separation_stops_where_r_stops(engine):
    data = pd.DataFrame({"x": np.arange(10.0), "y": np.arange(10) > 4})
    fit = agreeing("y ~ x", "binomial", data)
    assert fit.converged == rbridge.run("glm(y ~ x, binomial, data)$converged", data=data)
    with pytest.warns(ps.SeparationWarning, match="x is above 4 hold only events"):
        ps.glm("y ~ x", data, "binomial", engine=engine)


@pytest.mark.parametrize("engine", ["statsmodels", "fast", "r"])
def test_a_level_of_only_events_is_named_where_r_is_silent(engine):
    data = DATA.assign(y=DATA["y"].mask(DATA["group"] == "c", 1))
    with warnings.catch_warnings(action="error"):
        rbridge.run("glm(y ~ group, binomial, data)$iter", data=data)
    agreeing("y ~ group", "binomial", data)
    with pytest.warns(ps.SeparationWarning, match="level 'c' of group holds only events"):
        ps.glm("y ~ group", data, "binomial", engine=engine)


@pytest.mark.parametrize(
    ("response", "family"), [("y", "binomial"), ("amount", "gaussian"), ("amount", "lm")]
)
def test_zero_weights_are_not_counted(response, family):
    fit = agreeing(f"{response} ~ x", family, weights="w")
    assert fit.df_residual == (DATA["w"] > 0).sum() - 2


@pytest.mark.parametrize("family", ["binomial", "quasibinomial"])
def test_counts_proportions_and_rows_of_no_trials(family):
    counts = agreeing("cbind(wins, trials - wins) ~ x", family)
    shares = agreeing("wins / trials ~ x", family, weights="trials")
    agreeing("cbind(wins, trials - wins) ~ x", family, weights="u")
    assert counts.dispersion == pytest.approx(shares.dispersion)


@pytest.mark.parametrize("right", ["0 + x", "x + offset(u)", "0 + x + offset(u)", "0 + offset(u)", "1"])
def test_null_deviance_and_offsets_on_new_data(right):
    agreeing(f"count ~ {right}", "poisson", newdata=simulated(seed=6))


def test_a_gamma_aic_keeps_its_digits_at_a_tiny_dispersion():
    agreeing("I(2000 + amount / 10) ~ x", "Gamma")


def test_a_null_model_with_means_of_zero():
    assert agreeing("I(count * y) ~ 0 + group", ps.poisson("sqrt")).null_deviance == np.inf


def test_the_deviance_of_a_response_with_no_events():
    agreeing("I(x > 99) ~ x", "binomial", simulated(rows=2000))


@pytest.mark.parametrize("seed", range(6))
def test_an_aliased_cell_stays_aliased_as_its_weights_vanish(seed):
    data = simulated(seed=seed)
    data["y"] = data["y"].mask((data["group"] == "D") & (data["size"] == "l"), 1)
    fit = ps.glm("y ~ group:size + x", data, "binomial", epsilon=1e-10)
    assert ps.coef(fit).isna().tolist() == [False] * 13 + [True]
    agreeing("y ~ x + I(2 * x) + u", "binomial", data, start=[0, 1, -0.5, 0])


def test_step_halving_with_rs_warnings():
    arguments = {
        "family": ps.binomial("log"),
        "start": [-1, 0.1],
        "data": DATA.assign(y=DATA["x"] > -DATA["u"] * 2 + 1),
    }
    said = {}
    for engine in ("fast", "r"):
        with pytest.warns(ps.ConvergenceWarning) as caught:
            fit = ps.glm("y ~ x", engine=engine, **arguments)
        said[engine] = ([str(w.message) for w in caught if w.category is ps.ConvergenceWarning], fit.iter)
    assert said["fast"] == said["r"]
    assert "step size truncated: out of bounds" in said["r"][0]
    with pytest.warns(ps.PystatsWarning, match="statsmodels cannot follow R's path"):
        assert ps.glm("y ~ x", engine="statsmodels", **arguments).engine == "fast"


@pytest.mark.parametrize(
    "right", ["poly(x, 3)", "scale(x) * group", "ns(x, df = 3)", "bs(x, df = 5)", "poly(x, d)"]
)
def test_new_data_uses_what_training_learned(right):
    wider = DATA.assign(x=DATA["x"] * 1.5)
    wider.loc[3, "x"] = np.nan
    agreeing(f"count ~ {right}", "poisson", newdata=wider, env={"d": 2})


def test_bs_outside_the_training_range_warns_and_predicts():
    fit = ps.lm("amount ~ bs(x, df = 4)", DATA)
    with pytest.warns(ps.PystatsWarning, match="beyond the boundary knots"):
        assert ps.predict(fit, {"x": [9.0]}).notna().all()


def test_predict_defaults_to_the_link():
    theirs = rbridge.run("unname(predict(glm(y ~ x, binomial, data), data))", data=DATA)
    np.testing.assert_allclose(ps.predict(ps.glm("y ~ x", DATA, "binomial"), DATA), theirs, rtol=1e-9)


@pytest.mark.parametrize("engine", ["auto", "r"])
@pytest.mark.parametrize("interval", ["confidence", "prediction"])
@pytest.mark.parametrize("new", [True, False])
def test_lm_intervals(engine, interval, new):
    fit = ps.lm("amount ~ x + group", DATA, weights="u", engine=engine)
    newdata = simulated(seed=7) if new else None
    code = """
    fit <- lm(amount ~ x + group, data, weights = u)
    do.call(predict, c(list(fit, interval = interval, level = 0.9), if (!is.null(new)) list(newdata = new)))
    """
    theirs = rbridge.run(code, data=DATA, new=newdata, interval=interval)
    ours = ps.predict(fit, newdata, interval=interval, level=0.9)
    assert list(ours.columns) == list(theirs.columns)
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)


@pytest.mark.parametrize(
    "call", ["glm(amount ~ x, Gamma, data, weights = w)", "lm(amount ~ x, data, weights = w)"]
)
def test_accessors_and_excluded_rows(call):
    data = DATA.assign(x=DATA["x"].mask(DATA["u"] < 0.1))
    arguments = {"weights": "w", "na_action": "exclude"}
    fit = (
        ps.lm("amount ~ x", data, **arguments)
        if call[0] == "l"
        else ps.glm("amount ~ x", data, "Gamma", **arguments)
    )
    code = f"""
    fit <- {call[:-1]}, na.action = na.exclude)
    types <- c("deviance", "pearson", "working", "response")
    c(AIC(fit), BIC(fit), logLik(fit), nobs(fit), fitted(fit), sapply(types, function(type) residuals(fit, type)))
    """
    ours = [ps.AIC(fit), ps.BIC(fit), ps.log_lik(fit), ps.nobs(fit), *ps.fitted(fit)]
    ours += [
        value for type in ("deviance", "pearson", "working", "response") for value in ps.residuals(fit, type)
    ]
    np.testing.assert_allclose(pd.array(ours, "Float64"), rbridge.run(code, data=data), rtol=1e-8, atol=1e-12)


def test_dates_times_and_arrays_reach_r_as_they_reach_us():
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(DATA["year"] * 40 - 79_000, unit="D")
    data = DATA.assign(day=days.dt.date, moment=days, band=pd.cut(DATA["u"], [0, 0.5, 1])).set_axis(
        DATA.index[::-1] * 2
    )
    for right in ("day", "moment", "band", "extra"):
        agreeing(
            f"y ~ {right}",
            "binomial",
            data,
            weights=data["w"],
            subset=data["u"].to_numpy() > 0.1,
            env={"extra": data["x"]},
        )


def test_a_large_table_with_sparse_dummies():
    data = simulated(rows=40_000).assign(shop=lambda frame: "s" + (frame["year"] % 23).astype(str))
    data.loc[(data["shop"] == "s3") & data["event"], "event"] = False
    ps.compare("count ~ shop * x + factor(year %% 7) + shop:event", data, "poisson", weights="w").assert_ok()
    ps.compare("amount ~ shop + I(shop == 's1') + x", data, "Gamma").assert_ok()


@pytest.mark.parametrize(
    "right",
    [
        "group:factor(year) + x",
        "factor(year) + x + u + I(x/3 + u/7)",
        "factor(year) + x + I(x + u/1e+05)",
        "factor(year) + I(x/3) + I(2 * x) + I(u + 1e+05)",
    ],
)
def test_dependent_and_nearly_dependent_columns_in_a_large_table(right):
    data = simulated(rows=20_000)
    ps.compare(f"count ~ {right}", data, "poisson", weights="w", newdata=data).assert_ok()


def test_a_column_hidden_only_by_extreme_starting_weights_comes_back():
    data = {"y": [1e15, 2e15, 1, 2, 3, 5], "x": [1, 1, 2, 3, 1, 2]}
    assert [ps.glm("y ~ x", data, "Gamma", engine=engine).rank for engine in ("fast", "r")] == [2, 2]


def test_a_count_is_fractional_where_r_says_so():
    assert agreeing("I(count * (1 + 1e-08)) ~ x", "poisson").aic == np.inf


def test_more_columns_than_rows():
    fit = ps.lm("amount ~ (x + u + year + w + count)^3", DATA.head(12))
    theirs = ps.lm("amount ~ (x + u + year + w + count)^3", DATA.head(12), engine="r")
    pd.testing.assert_series_equal(ps.coef(fit), ps.coef(theirs), rtol=1e-7)


def test_an_r_fit_pickles_and_predicts_after_r_restarts():
    fit = pickle.loads(pickle.dumps(ps.glm("y ~ poly(x, 2) + group", DATA, "binomial", engine="r")))
    with pytest.raises(rbridge.RError):
        rbridge.run("quit()")
    np.testing.assert_allclose(ps.predict(fit, DATA), ps.predict(fit), rtol=1e-10)


def test_column_names_and_text_stay_text_in_r():
    name = 'a`); stop("ran"); (`\\'
    data = DATA[["y", "x"]].assign(**{name: np.where(DATA["u"] > 0.5, '"); stop("ran', "é")})
    agreeing("y ~ .", "binomial", data, newdata=data)


def test_a_fit_on_the_r_engine_keeps_no_second_copy_of_its_table():
    random = np.random.default_rng(2)
    data = pd.DataFrame(random.normal(size=(30_000, 6)), columns=list("yabcde"))
    assert len(ps.glm("y ~ a", data, engine="r").r_model) < data["a"].nbytes
