"""Summaries, intervals, tests and influence against R's own functions, printouts character for character."""

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge

pytestmark = pytest.mark.filterwarnings("ignore::pystats.errors.PystatsWarning", "ignore::rbridge.RWarning")


def simulated(rows=90):
    rng = np.random.default_rng(8)
    x, trials = rng.normal(size=rows), rng.integers(1, 9, size=rows)
    chance = 1 / (1 + np.exp(0.3 - x))
    return pd.DataFrame(
        {
            "x": x,
            "u": rng.random(rows),
            "holes": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
            "group": rng.choice(["c", "B", "a"], size=rows),
            "a_rather_long_name_for_a_column": rng.choice(["quite a long level", "日本語", "é"], size=rows),
            "y": (rng.random(rows) < chance).astype(int),
            "trials": trials,
            "wins": rng.binomial(trials, chance),
            "count": rng.poisson(np.exp(1.5 + 0.4 * x)),
            "amount": rng.gamma(9, np.exp(0.3 * x) / 3),
            "w": rng.integers(0, 4, size=rows),
        }
    )


d = simulated()
MODELS = [
    ("y ~ x + group + u", "binomial", {}),
    ("y ~ x * group + holes", ps.binomial("probit"), {"subset": "u > 0.1"}),
    ("cbind(wins, trials - wins) ~ x + group", "quasibinomial", {}),
    ("cbind(wins, trials - wins) ~ x + u", "binomial", {}),
    ("count ~ x + group + offset(log(trials))", "poisson", {"weights": "w"}),
    ("count ~ 0 + group + x + I(y/1e+06) + I(u * 1e+05)", "poisson", {}),
    ("amount ~ x + I(2 * x) + group", ps.Gamma("log"), {}),
    ("amount ~ x + a_rather_long_name_for_a_column * group + poly(u, 2) + log(trials) + y", "gaussian", {}),
    ("amount ~ x * group + holes", "lm", {}),
    ("amount ~ x + I(2 * x) + group", "lm", {"weights": "w"}),
    ("amount ~ 0 + x + u", "lm", {}),
    ("amount ~ x + u + offset(x^2)", "lm", {}),
    ("amount ~ x + u", "lm", {"subset": "u > 0.92"}),
]
EDGES = [
    ("y ~ 1", "binomial", {}),
    ("amount ~ 1", "lm", {}),
    ("amount ~ 0", "lm", {}),
    ("amount ~ 0 + group", "Gamma", {}),
    ("count ~ 0 + offset(u)", "poisson", {}),
    ("amount ~ poly(x, 2, raw = TRUE)", "lm", {"subset": "x < -1.95"}),
]


def both(formula, family, arguments, engine="auto"):
    """Our fit, and the R code that makes `fit`."""
    if family == "lm":
        fit = ps.lm(formula, d, engine=engine, **arguments)
    else:
        fit = ps.glm(formula, d, family, engine=engine, **arguments)
    return fit, f"fit <- {fit.request.kind}({', '.join(map(' = '.join, fit.request.r_arguments().items()))})"


def in_r(setup, code):
    return rbridge.run(f"options(width = 80); {setup}; suppressMessages({code})", d=d)


def printed(setup, code):
    return in_r(setup, f"paste(capture.output({code}), collapse = '\\n')")


def without_class_line(result):
    lines = str(result).split("\n")
    place = next((place for place, line in enumerate(lines) if line.startswith("Modelling")), len(lines))
    return "\n".join(lines[:place] + lines[place + 2 :])


def models(cases=MODELS):
    return pytest.mark.parametrize("model", cases, ids=[f"{case[0][:30]} {len(case[2])}" for case in cases])


@models(MODELS + EDGES)
@pytest.mark.parametrize("engine", ["auto", "r"])
def test_a_fit_and_its_summary_print_as_in_r(model, engine):
    fit, setup = both(*model, engine)
    assert without_class_line(fit) == printed(setup, "fit")
    assert without_class_line(ps.summary(fit)) == printed(setup, "summary(fit)")


@models()
def test_intervals(model):
    fit, setup = both(*model)
    for ours, code in ((ps.confint, "confint"), (ps.confint_default, "confint.default")):
        theirs = in_r(setup, f"{code}(fit, level = 0.9)")
        pd.testing.assert_frame_equal(ours(fit, level=0.9), theirs, rtol=1e-6, atol=0, check_index_type=False)


@models()
def test_influence(model):
    fit, setup = both(*model)
    for ours in (ps.hatvalues, ps.rstandard, ps.rstudent, ps.cooks_distance):
        theirs = in_r(setup, f"{ours.__name__.replace('_', '.')}(fit)")
        assert list(ours(fit).index + 1) == list(theirs.index.astype(int))
        np.testing.assert_allclose(ours(fit), theirs, rtol=1e-7)


def kinds_of_test(fit):
    return ["Chisq", "F"] + ([] if fit.is_lm else ["Rao"])


@models()
def test_anova(model):
    fit, setup = both(*model)
    assert str(ps.anova(fit)) == printed(setup, "anova(fit)")
    small, middle = ps.update(fit, ". ~ . - x - x:group"), ps.update(fit, ". ~ . - x + I(x > 0)")
    setup += "; small <- update(fit, . ~ . - x - x:group); middle <- update(fit, . ~ . - x + I(x > 0))"
    assert str(ps.anova(small, middle, fit)) == printed(setup, "anova(small, middle, fit)")
    for test in [*kinds_of_test(fit), "Cp"]:
        assert str(ps.anova(fit, small, test=test)) == printed(setup, f"anova(fit, small, test = '{test}')")
        if not fit.is_lm:
            assert str(ps.anova(fit, test=test)) == printed(setup, f"anova(fit, test = '{test}')")


@models([case for case in MODELS if "I(2 * x)" not in case[0]])
def test_drop1_and_add1(model):
    fit, setup = both(*model)
    scope = "~ . + I(u^3) + I(x^2) + I(trials > 4) + holes"
    for test in ["none", *kinds_of_test(fit)]:
        if test == "Rao" and (fit.problem.offset is not None or not fit.design.terms.intercept):
            continue  # R's own scores are invalid here; test_slips.py holds ours against R's anova.
        assert str(ps.drop1(fit, test=test, k=3)) == printed(setup, f"drop1(fit, test = '{test}', k = 3)")
        assert str(ps.add1(fit, scope, test=test)) == printed(setup, f"add1(fit, {scope}, test = '{test}')")


@pytest.mark.parametrize("family", ["binomial", "gaussian", "lm"])
@pytest.mark.parametrize(
    ("right", "ours", "theirs"),
    [
        ("(x + u + group)^2 + I(2 * u)", {}, ""),
        (
            "1",
            {"scope": "~ x * group + u + wins", "direction": "forward"},
            "~ x * group + u + wins, direction = 'forward'",
        ),
        (
            "u + x + w",
            {"scope": {"lower": "~ u", "upper": "~ .^2 + count"}, "k": 1},
            "list(lower = ~ u, upper = ~ .^2 + count), k = 1",
        ),
        ("u + x + w", {"direction": "both"}, "direction = 'both'"),
    ],
)
def test_step(family, right, ours, theirs, capsys):
    fit, setup = both(f"y ~ {right}", family, {})
    best = ps.step(fit, **ours)
    assert capsys.readouterr().out.rstrip("\n") == printed(setup, f"best <- step(fit, {theirs})").rstrip("\n")
    path = in_r(setup, f"step(fit, {theirs}{',' * bool(theirs)} trace = 0)$anova")
    assert list(best.anova["Step"]) == list(path["Step"])
    np.testing.assert_allclose(best.anova.iloc[:, 1:], path.iloc[:, 1:].astype(float), rtol=1e-6, atol=1e-8)


@models([MODELS[0], MODELS[3], MODELS[7], MODELS[10]])
def test_vif(model):
    fit, setup = both(*model)
    np.testing.assert_allclose(ps.vif(fit), in_r(setup, "car::vif(fit)"), rtol=1e-8)


@models([MODELS[0], MODELS[2], MODELS[6], MODELS[8], MODELS[10]])
def test_broom(model):
    fit, setup = both(*model)
    calls = {
        "tidy(fit, conf.int = TRUE, exponentiate = TRUE)": ps.tidy(fit, conf_int=True, exponentiate=True),
        "glance(fit)": ps.glance(fit),
        "augment(fit)": ps.augment(fit).filter(regex=r"^\."),
        "augment(fit, newdata = d, se_fit = TRUE)": ps.augment(fit, newdata=d, se_fit=True).filter(
            regex=r"^\."
        ),
    }
    for code, ours in calls.items():
        theirs = in_r(
            setup, f"{{t <- broom::{code}; t[names(t) %in% c('term', names(Filter(is.vector, t)))]}}"
        )
        theirs = theirs.filter(regex=r"^\.(?!rownames)") if code.startswith("augment") else theirs
        ours = ours.astype(dict.fromkeys(ours.select_dtypes("Float64"), float))
        pd.testing.assert_frame_equal(ours.reset_index(drop=True), theirs, check_dtype=False, rtol=1e-6)


def test_odds_ratios_and_tradeoff():
    fit, setup = both("y ~ x + u", "binomial", {})
    theirs = in_r(setup, "exp(cbind(coef(fit), confint(fit)))")
    np.testing.assert_allclose(ps.odds_ratios(fit).iloc[:, :3], theirs, rtol=1e-6)
    found = ps.tradeoff(fit, "u", "x")
    wald = "function(m) sum(c(0, m, 1) * coef(fit)) / sqrt(drop(c(0, m, 1) %*% vcov(fit) %*% c(0, m, 1)))"
    at_ends = in_r(setup, f"sapply(c({found.lower!r}, {found.estimate!r}, {found.upper!r}), {wald})")
    np.testing.assert_allclose(at_ends, [-1.959963985, 0, 1.959963985], atol=1e-7)


def test_a_balanced_design_has_a_coefficient_of_zero():
    data = pd.DataFrame(
        {"g": np.repeat(list("abc"), 7), "n": [1, 2, 3, 3, 1, 2, 2] * 2 + [3, 3, 2, 1, 3, 2, 3]}
    )
    assert abs(ps.coef(ps.lm("n ~ g", data))["gb"]) < 1e-14
    ps.compare("n ~ g", data, "lm").assert_ok()


def test_refits_of_a_large_table_are_exact_for_a_rare_level():
    rng = np.random.default_rng(4)
    data = pd.DataFrame({"x": rng.normal(size=60_000), "rare": np.arange(60_000) < 9})
    data["y"] = (rng.logistic(size=len(data)) < data["x"]).astype(int)
    fit = ps.glm("y ~ x + rare", data, "binomial")
    theirs = rbridge.run(
        """m <- glm(y ~ x + rare, binomial, d, epsilon = 1e-14)
        list(deviances = drop1(m)$Deviance, bounds = unname(suppressMessages(confint(m, 3))))""",
        d=data,
    )
    np.testing.assert_allclose(ps.drop1(fit)["Deviance"], theirs["deviances"], rtol=0, atol=1e-6)
    np.testing.assert_allclose(ps.confint(fit).iloc[2], theirs["bounds"], rtol=1e-5)
