"""cv_glm against boot."""

import warnings

import numpy as np
import pytest

import pystats as ps
import rbridge

MISCLASSIFIED = "function(y, p) mean(abs(y - p) > 0.5)"


def misclassified(y, p):
    return np.mean(np.abs(y - p) > 0.5)


@pytest.fixture(scope="module")
def table():
    cars = ps.data("Boston").iloc[::7].reset_index(drop=True)
    return cars.assign(
        high=np.where(cars["medv"] > 21, "yes", "no"),
        zone=np.where(cars["rad"] > 5, "far", np.where(cars["rad"] > 4, "mid", "near")),
        lone=(np.arange(len(cars)) == 3) * 1.0,
        w=np.arange(len(cars)) % 4,
    )


def in_r(table, formula, family, K, cost="function(y, p) mean((y - p)^2)", weights="NULL"):
    code = f"""
    library(splines); d$high <- factor(d$high); set.seed(7)
    found <- suppressWarnings(boot::cv.glm(d, glm({formula}, {family}, d, weights = {weights}), {cost}, K))
    c(found$delta, found$K, runif(1))
    """
    return np.asarray(rbridge.run(code, d=table, K=K or len(table)))


def ours(table, fit, K, cost=None):
    ps.set_seed(7)
    with warnings.catch_warnings(action="ignore", category=ps.PystatsWarning):
        found = ps.cv_glm(table, fit, cost, K)
    return [*found.delta, found.K, ps.runif(1)[0]]


@pytest.mark.parametrize("K", [None, 10, 13])
@pytest.mark.parametrize(
    ("formula", "family"),
    [
        ("medv ~ lstat + zone", "gaussian"),
        ("medv ~ poly(lstat, 3) * zone + scale(rm)", "gaussian"),
        ("medv ~ poly(lstat, 2):zone", "gaussian"),
        ("medv ~ scale(lstat) - 1", "gaussian"),
        ("medv ~ ns(lstat, 3) + I(rm > 6)", "gaussian"),
        ("medv ~ lone + lstat + I(2 * lstat) + offset(rm)", "gaussian"),
        ("high ~ lstat + zone", "binomial"),
        ("cbind(rad, 25 - rad) ~ lstat", "binomial"),
        ("rad ~ nox + offset(log(rm))", "poisson"),
        ("medv ~ lstat", "Gamma"),
    ],
)
def test_delta_k_and_the_generator_afterwards(table, formula, family, K):
    fit = ps.glm(formula, table, family, engine="fast")
    np.testing.assert_allclose(ours(table, fit, K), in_r(table, formula, family, K), rtol=1e-7)


@pytest.mark.parametrize("K", [None, 5])
def test_a_cost_of_the_users_and_a_slowly_converging_link(table, K):
    fit = ps.glm("high ~ lstat", table, ps.binomial(link="probit"))
    expected = in_r(table, "high ~ lstat", 'binomial("probit")', K, MISCLASSIFIED)
    np.testing.assert_allclose(ours(table, fit, K, misclassified), expected, rtol=1e-7)


@pytest.mark.parametrize("K", [None, 5])
@pytest.mark.parametrize("formula", ["medv ~ lstat", "medv ~ ns(lstat, 2)"])
@pytest.mark.parametrize("as_array", [False, True])
def test_weights_with_zeros(table, formula, K, as_array):
    fit = ps.glm(formula, table, weights=table["w"].to_numpy() if as_array else "w")
    np.testing.assert_allclose(
        ours(table, fit, K), in_r(table, formula, "gaussian", K, weights="w"), rtol=1e-7
    )
    found = ours(table, fit, K, lambda y, p: np.abs(y - p).mean())
    expected = in_r(table, formula, "gaussian", K, "function(y, p) mean(abs(y - p))", "w")
    np.testing.assert_allclose(found, expected, rtol=1e-7)


def test_k_is_adjusted_as_boot_adjusts_it(table):
    small = table[:24]
    fit = ps.glm("medv ~ lstat", small)
    wanted = [2, 2.5, 3.5, 5, 7, 9, 10, 11, 18, 19]
    code = (
        "sapply(wanted, function(K) suppressWarnings(boot::cv.glm(d, glm(medv ~ lstat, data = d), K = K))$K)"
    )
    assert [ours(small, fit, K)[2] for K in wanted] == list(
        rbridge.run(code, d=small, wanted=np.array(wanted))
    )


@pytest.mark.parametrize("K", [None, 5])
def test_a_level_lost_in_a_fold_stops_both(table, K):
    rare = table.assign(zone=table["zone"].mask(table["lone"] > 0, "rare"))
    with pytest.raises(rbridge.RError, match="new level"):
        in_r(rare, "medv ~ zone", "gaussian", K)
    with pytest.raises(ps.DataError, match=r"Without group .* zone has new levels .*'rare'"):
        ours(rare, ps.glm("medv ~ zone", rare), K)
