"""Each method of `to_statsmodels()` gives the fit's own answer, or stops."""

import pickle

import numpy as np
import pytest
from statsmodels.genmod.generalized_linear_model import GLMResults

import pystats as ps

CARS = ps.data("mtcars").assign(w=np.arange(32) % 3, n=9)
MODELS = {
    "logit": lambda: ps.glm("am ~ wt + hp", CARS, "binomial"),
    "probit": lambda: ps.glm("vs ~ poly(drat, 2) + factor(am)", CARS, ps.binomial("probit")),
    "counts": lambda: ps.glm("cbind(carb, n - carb) ~ wt", CARS, "binomial"),
    "shares": lambda: ps.glm("I(carb / n) ~ wt", CARS, "quasibinomial", weights="n"),
    "rate": lambda: ps.glm("carb ~ wt + offset(log(hp))", CARS, "poisson", weights="w"),
    "no intercept": lambda: ps.glm("carb ~ 0 + wt", CARS, "poisson"),
    "gamma": lambda: ps.glm("mpg ~ wt + I(2 * wt)", CARS, ps.Gamma("log")),
    "lm": lambda: ps.lm("mpg ~ wt * factor(am)", CARS),
    "lm of dummies": lambda: ps.lm("mpg ~ 0 + factor(cyl)", CARS),
    "weighted lm": lambda: ps.lm("mpg ~ wt", CARS, weights="w"),
    "lm with an offset": lambda: ps.lm("mpg ~ wt + offset(drat)", CARS),
}


@pytest.mark.parametrize("name", MODELS)
def test_figures_and_predictions(name):
    fit = MODELS[name]()
    results = pickle.loads(pickle.dumps(fit.to_statsmodels()))
    table = ps.summary(fit).coefficients
    np.testing.assert_allclose(
        np.column_stack([results.params, results.bse, results.pvalues]), table.iloc[:, [0, 1, 3]]
    )
    theirs = [
        results.aic,
        results.bic,
        results.llf,
        results.deviance,
        results.null_deviance,
        results.df_resid,
    ]
    ours = [ps.AIC(fit), ps.BIC(fit), ps.log_lik(fit), fit.deviance, fit.null_deviance, fit.df_residual]
    np.testing.assert_allclose(theirs, ours)
    new = CARS[["am", "wt", "hp", "drat", "cyl"]][:5]
    expected = ps.predict(fit, new, type="response", se_fit=True)
    np.testing.assert_allclose(results.predict(new), expected["fit"])
    assert results.predict(new).index.equals(new.index)
    frame = results.get_prediction(new).summary_frame()
    np.testing.assert_allclose(frame[["mean", "mean_se"]], expected)
    np.testing.assert_allclose(results.predict(), ps.fitted(fit)[fit.problem.prior_weights > 0])
    assert table.index[-1] in str(results.summary())
    if name != "weighted lm":
        influence = results.get_influence()
        np.testing.assert_allclose(influence.hat_matrix_diag, ps.hatvalues(fit), rtol=2e-3, atol=1e-6)
        np.testing.assert_allclose(influence.cooks_distance[0], ps.cooks_distance(fit), rtol=5e-3, atol=1e-6)


@pytest.mark.parametrize("name", ["lm", "lm of dummies", "weighted lm"])
def test_an_lm_has_its_r_squared(name):
    fit = MODELS[name]()
    results, ours = fit.to_statsmodels(), ps.summary(fit)
    np.testing.assert_allclose(
        [results.rsquared, results.rsquared_adj, results.fvalue],
        [ours.r_squared, ours.adj_r_squared, ours.fstatistic["value"]],
    )


@pytest.mark.parametrize("name", ["logit", "counts", "rate", "gamma"])
def test_the_null_model(name):
    fit = MODELS[name]()
    null = ps.update(fit, ". ~ offset(log(hp))" if name == "rate" else ". ~ 1")
    assert fit.to_statsmodels().llnull == pytest.approx(ps.log_lik(null))


def test_an_array_must_be_the_model_matrix():
    fit = MODELS["logit"]()
    results = fit.to_statsmodels()
    for matrix in (ps.model_matrix(fit), ps.model_matrix(fit).to_numpy()):
        np.testing.assert_allclose(results.predict(matrix), ps.fitted(fit))
    with pytest.raises(ps.ArgumentError, match="model's columns"):
        results.predict(CARS[["am", "wt", "hp"]].to_numpy())
    with pytest.raises(ps.ArgumentError, match="has an offset"):
        MODELS["rate"]().to_statsmodels().predict(np.ones((1, 2)))


@pytest.mark.parametrize(
    "right", ["wt * hp", "wt + I(wt^2)", "poly(wt, 2)", "log(wt)", "factor(cyl)", "wt + I(wt > 3)"]
)
def test_marginal_effects_stop_where_they_would_be_wrong(right):
    with pytest.raises(ps.ArgumentError, match="get_margeff"):
        ps.glm(f"carb ~ {right}", CARS, "poisson").to_statsmodels().get_margeff()


def test_marginal_effects_of_plain_terms():
    fit = MODELS["logit"]()
    slopes = (fit.mu * (1 - fit.mu)).mean() * ps.coef(fit)[1:]
    if hasattr(GLMResults, "get_margeff"):
        np.testing.assert_allclose(fit.to_statsmodels().get_margeff().margeff, slopes)
    else:
        with pytest.raises(ps.ArgumentError, match="Upgrade"):
            fit.to_statsmodels().get_margeff()
    with pytest.raises(ps.ArgumentError, match="trials"):
        MODELS["counts"]().to_statsmodels().get_distribution()
