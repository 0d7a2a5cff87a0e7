"""Densities, probabilities, quantiles and random rows against R."""

import numpy as np
import pytest

import pystats as ps
import rbridge

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning", "ignore::rbridge.RWarning")
VALUES = np.array([-np.inf, -40, -2.5, 0, 1e-3, 1, 2, 2.5, 7, 30, 400, 5000, np.inf, np.nan])
SHARES = np.array([0, 1e-100, 1e-9, 0.025, 0.25, 0.5, 0.9, 1 - 1e-9, 1, 1.5, np.nan])
DISTRIBUTIONS = [
    ("norm", ()), ("norm", (3, 0.5)), ("logis", (1, 2)), ("t", (1,)), ("t", (7.5,)),
    ("t", (300,)), ("t", (np.inf,)), ("chisq", (1,)), ("chisq", (2,)), ("chisq", (40,)), ("f", (2, 9)),
    ("f", (4, 500)), ("f", (3, np.inf)), ("binom", (10, 0.5)), ("binom", (6000, 0.01)), ("binom", (5, 2)),
    ("pois", (2.5,)), ("pois", (900,)),
]  # fmt: skip


def call(letter, name, parameters, *more):
    return f"{letter}{name}({', '.join(['x', *(str(each).replace('inf', 'Inf') for each in parameters), *more])})"


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(("name", "parameters"), DISTRIBUTIONS)
def test_density(name, parameters, log, same_numbers):
    ours = getattr(ps, f"d{name}")(VALUES, *parameters, log=log)
    same_numbers(ours, call("d", name, parameters, f"log = {str(log).upper()}"), atol=1e-300, x=VALUES)


@pytest.mark.parametrize("lower", [True, False])
@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(("name", "parameters"), DISTRIBUTIONS)
def test_probability_and_quantile(name, parameters, log, lower, same_numbers):
    options = f"lower.tail = {str(lower).upper()}, log.p = {str(log).upper()}"
    ours = getattr(ps, f"p{name}")(VALUES, *parameters, lower_tail=lower, log_p=log)
    same_numbers(ours, call("p", name, parameters, options), atol=1e-290, x=VALUES)
    # R's own qf loses its digits near 0, and takes a large denominator as infinite.
    shares = SHARES[3:7] if name == "f" else SHARES
    with np.errstate(divide="ignore"):
        shares = np.log(shares) if log else shares
    ours = getattr(ps, f"q{name}")(shares, *parameters, lower_tail=lower, log_p=log)
    same_numbers(ours, call("q", name, parameters, options), atol=1e-15, x=shares)


@pytest.mark.parametrize(("name", "parameters"), [("norm", ()), ("t", (30,)), ("chisq", (3,)), ("logis", ())])
def test_quantiles_beyond_the_smallest_number(name, parameters, same_numbers):
    logs = np.array([-800.0, -5000])
    ours = getattr(ps, f"q{name}")(logs, *parameters, lower_tail=False, log_p=True)
    same_numbers(ours, call("q", name, parameters, "lower.tail = FALSE, log.p = TRUE"), x=logs)


@pytest.mark.parametrize(("name", "parameters"), [("t", (9, 1.5)), ("chisq", (3, 4)), ("f", (3, 20, 5))])
def test_noncentral(name, parameters, same_numbers):
    for letter, x in {"d": [0.5, 2, 6], "p": [0.5, 2, 6], "q": [0.1, 0.5, 0.95]}.items():
        ours = getattr(ps, letter + name)(x, *parameters)
        same_numbers(ours, call(letter, name, parameters), rtol=1e-7, x=np.array(x))


@pytest.mark.parametrize("lower", [True, False])
def test_a_count_comes_back_from_its_own_probability(lower):
    counts = np.arange(14)
    np.testing.assert_array_equal(ps.qbinom(ps.pbinom(counts, 20, 0.3, lower), 20, 0.3, lower), counts)
    np.testing.assert_array_equal(ps.qpois(ps.ppois(counts, 4.2, lower), 4.2, lower), counts)


@pytest.mark.parametrize("empirical", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_mvrnorm(seed, empirical, same_numbers):
    rng, width = np.random.default_rng(seed), seed % 6 + 1
    root = rng.normal(size=(width, width))
    sigma = root @ root.T if seed < 8 else np.eye(width) if seed == 8 else 0.5 + np.eye(width) / 2
    ps.set_seed(seed)
    ours = ps.mvrnorm(9, np.arange(width), sigma, empirical=empirical)
    code = f"set.seed({seed}); c(MASS::mvrnorm(9, 1:{width} - 1, s, empirical = e), runif(1))"
    same_numbers([*np.ravel(ours, "F"), *ps.runif(1)], code, atol=1e-9, s=sigma, e=empirical)


@pytest.mark.parametrize(
    ("ours", "code"),
    [
        (lambda d: ps.slice_sample(d), "slice_sample(d)"),
        (lambda d: ps.slice_sample(d, n=99), "slice_sample(d, n = 99)"),
        (lambda d: ps.slice_sample(d, prop=0.8), "slice_sample(d, prop = 0.8)"),
        (lambda d: ps.slice_sample(d, prop=-0.3), "slice_sample(d, prop = -0.3)"),
        (lambda d: ps.slice_sample(d, n=50, replace=True), "slice_sample(d, n = 50, replace = TRUE)"),
        (lambda d: ps.slice_sample(d, n=2, by=["cyl", "am"], weight_by="wt"),
         "slice_sample(d, n = 2, by = c(cyl, am), weight_by = wt)"),
        (lambda d: ps.slice_sample(d.sort_values("cyl", kind="stable"), prop=0.5, by="cyl"),
         "slice_sample(group_by(d, cyl), prop = 0.5)"),
        (lambda d: ps.sample_n(d, 5, weight="hp"), "sample_n(d, 5, weight = hp)"),
        (lambda d: ps.sample_frac(d, 0.8), "sample_frac(d, 0.8)"),
    ],
)  # fmt: skip
def test_slice_sample(ours, code, same_numbers):
    cars = ps.data("mtcars").assign(id=range(32))
    ps.set_seed(5)
    code = f"set.seed(5); c(evalq({code}, list2env(list(d = d), parent = asNamespace('dplyr')))$id, runif(1))"
    same_numbers([*ours(cars)["id"], *ps.runif(1)], code, d=cars)


def test_r_has_the_same_point_masses():
    assert ps.pnorm([-1, 0, 1], sd=0).tolist() == list(rbridge.run("pnorm(-1:1, sd = 0)"))
    assert ps.dbinom([0, 3], 3, [0, 1]).tolist() == list(rbridge.run("dbinom(c(0, 3), 3, 0:1)"))
    assert ps.dpois([0, 1], 0).tolist() == list(rbridge.run("dpois(0:1, 0)"))
