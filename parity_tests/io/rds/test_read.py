"""Models that R fitted and saved come back with R's numbers, or are refused by name."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pystats as ps
import rbridge

# Simulated rows. `gappy` has missing values; `new` has rows beyond the training range.
TABLES = """
library(splines)
set.seed(1)
make <- function(n) {
  d <- data.frame(x = runif(n, 1, 9), z = rnorm(n), n = rpois(n, 6) + 2, w = runif(n, 0.5, 2), flag = runif(n) < 0.5)
  d$g <- sample(c("b", "A", "c"), n, TRUE)
  d$o <- factor(sample(c("low", "mid", "top"), n, TRUE), ordered = TRUE)
  d$y <- exp(1 + 0.1 * d$x + rnorm(n, sd = 0.3))
  d$k <- rbinom(n, d$n, plogis(d$z))
  d$won <- factor(runif(n) < plogis(d$z), labels = c("no", "yes"))
  d$`pay rate` <- rnorm(n)
  d
}
d <- make(80)
new <- transform(make(12), x = x * 1.2, check.names = FALSE)
names(new) <- names(d)
gappy <- d
gappy$x[c(3, 17)] <- NA
named <- `rownames<-`(gappy, paste0("r", 1:80))
"""

MODELS = [
    "glm(won ~ x + g * z + o + flag, binomial, d)",
    "glm(won ~ ., binomial('probit'), d[c('won', 'x', 'g', 'pay rate')])",
    "lm(y ~ . - g, d[c('y', 'x', 'g', 'z')])",
    "lm(y ~ poly(x, 3) + scale(z) + ns(w, 3) + bs(n, df = 5), d)",
    "lm(y ~ poly(x, z, degree = 2) + poly(w, 2, raw = TRUE) + scale(n, scale = FALSE), d)",
    "glm(y ~ splines::ns(x, df = 1) * g + bs(z, degree = 1, knots = c(0, 0.5)), Gamma('log'), d, subset = x > 2)",
    "glm(cbind(k, n - k) ~ z, quasibinomial, d, weights = w)",
    "glm(k / n ~ z, binomial, d, weights = n)",
    "glm(k ~ z + offset(log(w)), poisson, gappy, offset = log(n), subset = flag | x > 3)",
    "glm(k ~ z, quasipoisson, d, weights = d$w, subset = c(5:40, 1, 2, 2))",
    "glm(y ~ x, quasi(power(1/3), 'mu^2'), d)",
    "glm(y ~ x, inverse.gaussian, d)",
    "glm(y ~ x, Gamma, d, mustart = rep(5, 80))",
    "lm(y ~ x + I(2 * x) + z, d, weights = as.numeric(n > 5))",
    "glm(won ~ x + I(2 * x) + z, binomial, d)",
    "lm(log(y) ~ 0 + g:x + cut(z, c(-9, 0, 9)) + factor(n > 7), gappy, na.action = na.exclude)",
    "glm(flag ~ x, binomial, named, na.action = na.exclude)",
    "glm(won ~ poly(z, 2) + x + g, binomial, gappy, model = FALSE, y = FALSE)",
    "glm(cbind(k, n - k) ~ z, binomial, d, weights = n, model = FALSE)",
    "lm(y ~ poly(z, 2) + x * g + o + flag + I(2 * x) + offset(n), gappy, weights = w, model = FALSE)",
    "with(d, glm(won ~ log(x) + z, binomial))",
    "(function(degree, limit) lm(y ~ poly(x, degree) + I(z > limit), d))(1 + 1, mean(d$z))",
    "local({ for (i in 2:3) if (i == 2) m <- lm(y ~ ns(x, i), d); m })",
    "do.call(glm, list(won ~ x, family = binomial(), data = d, weights = d$n))",
    "update(lm(y ~ x * g, d), . ~ . - x:g + I(z^2/3))",
    "lm(y ~ 1, d)",
]


def saved(code, path, then="NULL"):
    with warnings.catch_warnings(action="ignore", category=rbridge.RWarning):
        return rbridge.run(f"{TABLES}\nm <- {code}\nsaveRDS(m, path)\n{then}", path=path)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.rds"


FIGURES = """list(
  new = new, coef = I(coef(m)), vcov = unname(vcov(m)), aic = AIC(m), deviance = deviance(m), nobs = nobs(m),
  predicted = lapply(predict(m, new, type = "response", se.fit = TRUE)[1:2], unname),
  residuals = residuals(m, "pearson")
)"""


def assert_is_rs(fit, r):
    assert list(ps.coef(fit).index) == list(r["coef"].index)
    np.testing.assert_array_equal(ps.coef(fit), r["coef"])
    assert_allclose(ps.vcov(fit), r["vcov"], rtol=1e-7, atol=1e-13)
    assert_allclose([fit.aic, fit.deviance, fit.nobs], np.array([r["aic"], r["deviance"], r["nobs"]], float))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Some values lie beyond")
        ours = ps.predict(fit, r["new"], type="response", se_fit=True)
    assert_allclose(ours["fit"], r["predicted"]["fit"], rtol=1e-9)
    assert_allclose(ours["se_fit"], r["predicted"]["se.fit"], rtol=1e-7)
    assert_allclose(ps.residuals(fit, "pearson"), r["residuals"], atol=1e-9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("code", MODELS)
def test_a_model_keeps_rs_numbers_when_read_pickled_and_written_again(code, path):
    r = saved(code, path, FIGURES)
    fit = pickle.loads(pickle.dumps(ps.read_rds(path)))
    assert_is_rs(fit, r)
    ps.write_rds(fit, path)
    assert_is_rs(ps.read_rds(path), r)


def test_rows_keep_their_names_or_their_positions_from_zero(path):
    saved("lm(y ~ x, gappy, subset = 2:6)", path)
    assert list(ps.fitted(ps.read_rds(path)).index) == [1, 3, 4, 5]
    saved("lm(y ~ x, named, subset = 2:6, na.action = na.exclude)", path)
    assert ps.fitted(ps.read_rds(path)).isna().to_dict() == {f"r{row}": row == 3 for row in range(2, 7)}


@pytest.mark.parametrize(
    "code",
    [
        "glm(won ~ ., family = 'binomial', data = gappy[c('won', 'x', 'g')])",
        "glm(k ~ poly(z, 2) + I(2 * x) + x, quasipoisson(), d, weights = w)",
        "lm(y ~ x + g, gappy, weights = w, model = FALSE)",
    ],
)
def test_the_summary_is_rs_and_needs_no_r(code, path, monkeypatch):
    lines = saved(code, path, "options(width = 80); capture.output(summary(m))")
    fit = ps.read_rds(path)
    monkeypatch.delattr(rbridge, "run")
    ours = str(ps.summary(fit))
    assert [line for line in lines if line.strip() not in ours] == []


def test_diagnostics_and_analysis_of_deviance(path):
    then = "list(hat = hatvalues(m), cook = cooks.distance(m), fall = anova(m)$Deviance)"
    r = saved("glm(won ~ ns(x, 2) + g, binomial, gappy)", path, then)
    fit = ps.read_rds(path)
    assert_allclose(ps.hatvalues(fit), r["hat"])
    assert_allclose(ps.cooks_distance(fit), r["cook"])
    assert_allclose(ps.anova(fit)["Deviance"], r["fall"])


@pytest.mark.parametrize(
    "code",
    [
        "glm(won ~ x + g, binomial, gappy, subset = n > 5)",
        "glm(won ~ x + g, binomial, d, subset = 60:11)",
        "lm(y ~ x + g, d, weights = w)",
    ],
)
def test_update_refits_on_the_stored_rows(code, path):
    expected = saved(code, path, "coef(update(m, . ~ . - x))")
    assert_allclose(ps.coef(ps.update(ps.read_rds(path), ". ~ . - x")), expected)


def test_update_asks_for_data_where_the_file_lacks_rows_that_r_would_use(path):
    saved("lm(y ~ x + g, gappy)", path)
    with pytest.raises(ps.ArgumentError, match="Pass data="):
        ps.update(ps.read_rds(path), ". ~ . - x")


def test_a_degree_left_in_the_workspace_is_worked_out_from_the_basis(path):
    code = "lm(as.formula('y ~ poly(x, p) + poly(z, p2, raw = TRUE) + ns(w, df = p3)', asNamespace('splines')), d)"
    r = saved(
        f"{{ list2env(list(p = 3, p2 = 2, p3 = 4), globalenv()); {code} }}",
        path,
        f"found <- {FIGURES}; rm(p, p2, p3, envir = globalenv()); found",
    )
    assert_is_rs(ps.read_rds(path), r)


def test_training_vectors_never_stand_in_for_new_data(path):
    saved("local({ u <- d$x; v <- d$y; lm(v ~ log(u)) })", path)
    with pytest.raises(ps.FormulaError, match="no column 'u'"):
        ps.predict(ps.read_rds(path), pd.DataFrame({"other": np.arange(80)}))


def test_the_model_inside_a_parsnip_fit(path):
    code = "structure(list(lvl = c('no', 'yes'), fit = glm(won ~ x, binomial, d)), class = c('_glm', 'model_fit'))"
    r = saved(code, path, f"m <- m$fit; {FIGURES}")
    assert_is_rs(ps.read_rds(path).fit, r)


STRIP = "m[c('model', 'data', 'y', 'residuals', 'fitted.values', 'effects', 'linear.predictors', 'weights')] <- NULL"


def test_a_stripped_model_predicts_and_can_be_written_again(path):
    then = f"found <- {FIGURES}; {STRIP}; m$qr$qr <- NULL; saveRDS(m, path); found"
    r = saved("glm(won ~ poly(x, 2) * g + ns(z, 2), binomial, d)", path, then)
    fit = ps.read_rds(path)
    assert_allclose(ps.predict(fit, r["new"], "response", se_fit=True)["se_fit"], r["predicted"]["se.fit"])
    with pytest.raises(ps.ArgumentError, match="training rows"):
        ps.residuals(fit)
    with pytest.warns(ps.PystatsWarning, match="does not hold its rows"):
        ps.write_rds(fit, path)
    again = rbridge.run(
        "predict(readRDS(path), new, type = 'response', se.fit = TRUE)", path=path, new=r["new"]
    )
    assert_allclose(again["fit"], r["predicted"]["fit"])
    assert_allclose(again["se.fit"], r["predicted"]["se.fit"])
    assert_allclose(ps.vcov(ps.read_rds(path)), r["vcov"])


def test_a_stripped_glm_has_a_summary(path):
    table = saved(
        "glm(won ~ x, binomial, d)", path, f"found <- coef(summary(m)); {STRIP}; saveRDS(m, path); found"
    )
    summary = ps.summary(ps.read_rds(path))
    assert_allclose(summary.coefficients, table)
    assert "Residual deviance" in str(summary)


@pytest.mark.parametrize("code", ["lm(y ~ x + g, d)", "glm(y ~ x + g, Gamma, d)"])
def test_errors_that_were_stripped_away_are_not_guessed(code, path):
    r = saved(code, path, f"found <- {FIGURES}; {STRIP}; saveRDS(m, path); found")
    with pytest.warns(ps.PystatsWarning, match="standard errors"):
        fit = ps.read_rds(path)
    assert_allclose(ps.predict(fit, r["new"], type="response"), r["predicted"]["fit"])
    assert ps.vcov(fit).isna().all(axis=None)


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("`[[<-`(lm(y ~ g, d), 'contrasts', list(g = 'contr.mine'))", "g is coded by contr.mine"),
        ("glm(won ~ x, `$<-`(binomial(), 'family', 'mine'), d)", "family 'mine'"),
        ("glm(won ~ x, binomial(`$<-`(make.link('logit'), 'name', 'mine')), d)", "link 'mine'"),
        ("glm(won ~ x, `$<-`(binomial(), 'linkinv', function(eta) plogis(eta) * 0.9), d)", "custom linkinv"),
        ("glm(won ~ x, `$<-`(binomial('probit'), 'link', 'logit'), d)", "not those of the link logit"),
        ("glm(won ~ x, binomial, d, method = function(...) glm.fit(...))", "method"),
        ("`class<-`(glm(k ~ x, poisson, d), c('negbin', 'glm', 'lm'))", "class negbin"),
        ("lm(cbind(y, z) ~ x, d)", "class mlm"),
        ("lm(y ~ rank(x), d)", r"rank\(\)"),
        ("lm(d$y ~ d$x)", r"'\$' is not allowed"),
        ("local({ X <- cbind(d$x, d$z); lm(y ~ X, d) })", "X is a matrix"),
        ("lm(y ~ t, transform(d, t = as.difftime(x, units = 'days')))", "difftime in days"),
        ("lm(terms(y ~ x:z + w, keep.order = TRUE), d)", "'x:z'"),
        ("local({ log <- function(x) x^2; lm(y ~ log(x), d) })", r"its own function log\(\)"),
        ("local({ at <- 3; m <- glm(y ~ I(x > at), data = d); at <- 5; m })", r"computes I\(x > at\)"),
        ("local({ m <- lm(y ~ x, d); m$coefficients[2] <- 1; m })", "linear predictor"),
        ("structure(list(), class = 'lm')", "lost its terms"),
        ("local({ m <- lm(y ~ x, d); m$df.residual <- NULL; m })", "damaged or incomplete"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(code, named, path):
    saved(code, path)
    with pytest.raises(ps.PystatsError, match=named):
        ps.read_rds(path)


def test_a_formula_of_many_terms(path):
    expected = saved("lm(X1 ~ ., data.frame(matrix(rnorm(700 * 600), 700)))", path, "coef(m)")
    np.testing.assert_array_equal(ps.coef(ps.read_rds(path)), expected)
