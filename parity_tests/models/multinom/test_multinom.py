"""multinom against nnet, run until it converges."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge

TIGHT = "trace = FALSE, maxit = 10000, reltol = 1e-16, abstol = 0, Hess = TRUE"


@pytest.fixture(scope="module")
def table():
    """Simulated."""
    draw = np.random.default_rng(2)
    x = draw.normal(size=200)
    code = (np.outer(x, [0, 1, -1]) + draw.gumbel(size=(200, 3))).argmax(axis=1)
    text = np.array(["no", "Yes", "maybe"])[code]
    counts = draw.poisson(np.exp(1 + np.outer(x, [0, 0.3, -0.3]))) + np.eye(3, dtype=int)[code]
    return pd.DataFrame(
        {
            "x": x,
            "gaps": np.where(np.arange(200) % 17 == 1, np.nan, draw.normal(size=200)),
            "g": draw.choice(list("abc"), 200),
            "text": text,
            "own": ps.factor(text, levels=["unused", "Yes", "no", "maybe"]),
            "number": code * 5 + 5,
            "two": code > 0,
            "w": draw.choice([0, 0.5, 1, 3.25], 200),
            **dict(zip(["n1", "n2", "n3"], counts.T, strict=True)),
        }
    )


def in_r(table, formula, then, more=""):
    with warnings.catch_warnings(action="ignore"):
        return rbridge.run(f"m <- nnet::multinom({formula}, d, {TIGHT}{more}); {then}", d=table)


def assert_close(ours, theirs):
    np.testing.assert_allclose(np.ravel(ours), np.ravel(theirs), rtol=1e-5, atol=1e-7)


@pytest.mark.filterwarnings("ignore:Group 'unused' is empty", "ignore:The earlier columns")
@pytest.mark.parametrize("engine", ["auto", "r"])
@pytest.mark.parametrize(
    ("formula", "arguments"),
    [
        ("text ~ x * g", {}),
        ("own ~ poly(x, 2) + gaps", {"weights": "w"}),
        ("number ~ g + x - 1", {"subset": "x > -1"}),
        ("two ~ x + gaps", {"weights": "w"}),
        ("cbind(n1, n2, n3) ~ x + g", {"weights": "w"}),
        ("cbind(n1 + n2, n3) ~ x", {}),
        ("text ~ 1", {}),
    ],
)
def test_every_figure(table, formula, arguments, engine):
    fit = ps.multinom(formula, table, engine=engine, **arguments)
    theirs = in_r(
        table,
        formula,
        """list(coef = I(as.double(t(coef(m)))), vcov = I(as.double(vcov(m))), names = as.list(rownames(vcov(m))),
        figures = c(deviance(m), AIC(m), BIC(m), m$edf, logLik(m)), residuals = I(as.double(t(residuals(m)))),
        probs = I(as.double(t(predict(m, d, "probs")))), class = as.character(predict(m, d)))""",
        "".join(f", {name} = {value}" for name, value in arguments.items()),
    )
    columns = slice(1, None) if fit.is_binary else slice(None)
    assert fit.converged
    assert list(ps.vcov(fit).index) == list(theirs["names"])
    # As in compare, a coefficient near zero is measured against its standard error.
    scale = np.maximum(np.abs(theirs["coef"]), np.ravel(fit.standard_errors))
    assert (np.abs(np.ravel(ps.coef(fit)) - theirs["coef"]) < 1e-5 * scale).all()
    assert_close(ps.vcov(fit), theirs["vcov"])
    assert_close([ps.deviance(fit), ps.AIC(fit), ps.BIC(fit), fit.edf, ps.log_lik(fit)], theirs["figures"])
    assert_close(ps.residuals(fit).iloc[:, columns], theirs["residuals"])
    assert_close(ps.predict(fit, table, "probs").iloc[:, columns], theirs["probs"])
    if "n1 + n2" not in formula:  # R cannot name that class.
        spelled = [None if pd.isna(each) else str(each).lower() for each in ps.predict(fit, table)]
        assert spelled == [None if pd.isna(each) else each.lower() for each in theirs["class"]]


def test_the_default_nnet_stops_short_of_our_deviance():
    iris = ps.data("iris")
    formula = "Species ~ Sepal.Length"
    fit = ps.multinom(formula, iris)
    early = rbridge.run(
        f"m <- nnet::multinom({formula}, d, trace = FALSE); c(m$deviance, t(coef(m)))", d=iris
    )
    assert fit.deviance < early[0]
    assert 1e-5 < np.abs(np.asarray(early[1:]) / np.ravel(fit.coefficients) - 1).max() < 1e-2


@pytest.mark.parametrize("engine", ["auto", "r"])
def test_errors_on_unscaled_columns_are_those_of_glm(engine):
    """nnet's own vcov discards the smallest directions here, and its errors are far too small."""
    loans, formula = ps.data("Default")[:2000], "default ~ balance + income"
    code = f"sqrt(diag(vcov(glm({formula}, binomial, d, epsilon = 1e-14))))"
    assert_close(ps.multinom(formula, loans, engine=engine).standard_errors, rbridge.run(code, d=loans))


def lines(text):
    return [line.rstrip() for line in str(text).strip().splitlines()]


@pytest.mark.parametrize(
    "formula",
    [
        "text ~ x * g + I(x^2) + I(x^3) + sqrt(n1 + n2) + log(n3 + 1)",
        "two ~ x * g + n1 + n2",
        "cbind(n1, n2, n3) ~ x",
    ],
)
@pytest.mark.parametrize("show", ["m", "summary(m)", "summary(m, Wald.ratios = TRUE)"])
def test_printouts(table, formula, show):
    fit = ps.multinom(formula, table)
    # R prints seven digits, more than nnet finds, so it is started from our estimates and not allowed a step.
    start = np.pad(np.atleast_2d(fit.coefficients), [(not fit.is_binary, 0), (1, 0)]).ravel()
    code = f"""options(width = 80)
    m <- nnet::multinom({formula}, d, Wts = as.vector(start), maxit = 0, trace = FALSE, Hess = TRUE)
    m$call <- quote(multinom(formula = {formula}, data = table))
    paste(capture.output(print({show})), collapse = "\\n")"""
    ours = fit if show == "m" else ps.summary(fit, wald_ratios="Wald" in show)
    theirs = lines(rbridge.run(code, d=table, start=start))
    assert lines(ours)[: len(theirs)] == theirs
    assert "nnet" in " ".join(lines(ours)[len(theirs) :])


def test_tidy_glance_and_confint(table):
    fit = ps.multinom("text ~ x + g", table, weights="w")
    then = """list(tidy = as.data.frame(broom::tidy(m, conf.int = TRUE, conf.level = 0.9, exponentiate = TRUE)),
    glance = as.data.frame(broom::glance(m)), confint = I(as.double(aperm(confint(m), c(2, 1, 3)))))"""
    theirs = in_r(table, "text ~ x + g", then, ", weights = w")
    tidied = ps.tidy(fit, conf_int=True, conf_level=0.9, exponentiate=True)
    assert list(tidied.columns) == list(theirs["tidy"].columns)
    assert tidied.iloc[:, :2].to_numpy().tolist() == theirs["tidy"].iloc[:, :2].to_numpy().tolist()
    assert_close(tidied.iloc[:, 2:], theirs["tidy"].iloc[:, 2:])
    assert list(ps.glance(fit).columns) == list(theirs["glance"].columns)
    assert_close(ps.glance(fit), theirs["glance"].astype(float))
    assert_close(ps.confint(fit), theirs["confint"])


def test_anova(table):
    formulas = ["text ~ x * g", "text ~ 1", "text ~ x"]
    fits = ", ".join(f"nnet::multinom({formula}, d, {TIGHT})" for formula in formulas)
    theirs = rbridge.run(f"as.data.frame(anova({fits}))", d=table)
    ours = ps.anova(*(ps.multinom(formula, table) for formula in formulas))
    assert list(ours.columns) == [name.strip() for name in theirs.columns]
    assert ours[["Model", "Test"]].to_numpy().tolist() == theirs[["Model", "Test"]].to_numpy().tolist()
    assert_close(ours.select_dtypes("number"), theirs.select_dtypes("number").astype(float))
