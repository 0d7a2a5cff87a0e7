"""Draws against live R. Each case also compares the next draws, so the generator's state must agree too."""

import numpy as np
import pytest

import pystats as ps
import rbridge

KINDS = ["Rejection", "Rounding"]
RANDOM = np.random.default_rng(7)


def assert_same_draws(draw, r_code, *, seed=11, kind="Rejection", rtol=0.0, **variables):
    want = rbridge.run(
        f"""suppressWarnings(set.seed({seed}, sample.kind = "{kind}"))
        drawn <- c(suppressWarnings({r_code}), runif(2))
        RNGkind(sample.kind = "Rejection")
        drawn""",
        **variables,
    )
    ps.set_seed(seed, sample_kind=kind)
    got = np.concatenate([draw(), ps.runif(2)])
    np.testing.assert_allclose(got, np.asarray(want, dtype=float), rtol=rtol, atol=0)


@pytest.fixture(autouse=True)
def default_kind_afterwards():
    yield
    ps.set_seed(1, sample_kind="Rejection")


@pytest.mark.parametrize("seed", [0, 1, -1, -123456, 2**31 - 1, -(2**31) + 1, 12.9, -12.9])
def test_seeds(seed):
    assert_same_draws(lambda: ps.runif(1300), "runif(1300)", seed=seed)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("n", "size", "replace"),
    [
        (1, 1, False),
        (1, 9, True),
        (5, 0, False),
        (2, 2, False),
        (506, 354.2, False),
        (2**15, 50, True),
        (2**15 + 1, 50, True),
        (2**16 + 3, 2**16 + 3, False),
        (300_000, 225_000, False),
        (1025, 100_000, True),
        (10**7, 20_000, False),
        (10**7 + 1, 100_000, False),
        (2**31 - 1, 50, False),
        (2**31, 50, True),
        (2**31 + 1, 50, False),
        (2**32, 50, True),
        (2**47 + 5, 1, False),
        (2**50 + 1, 50, False),
        (4 * 10**15, 50, True),
    ],
)
def test_sample(n, size, replace, kind):
    code = f"sample.int({n}, {size}, {str(replace).upper()})"
    assert_same_draws(lambda: ps.sample(range(1, n + 1), size, replace), code, kind=kind)


@pytest.mark.parametrize("kind", KINDS)
def test_shuffles_of_every_small_size(kind):
    def draw():
        return np.concatenate([ps.sample(range(1, n + 1)) for n in range(1, 270)])

    assert_same_draws(draw, "unlist(lapply(1:269, sample.int))", kind=kind)


WEIGHTS = {
    "one": np.array([3.0]),
    "equal": np.ones(37),
    "tied": RANDOM.integers(1, 4, 150).astype(float),
    "zeros": np.tile([0.0, 2, 1, 0, 2], 20),
    "just short of the alias method": np.ones(200),
    "just enough for the alias method": np.ones(201),
    "many tied": RANDOM.integers(0, 6, 3000).astype(float),
    "many distinct": RANDOM.random(40_000),
    "two words to a try": RANDOM.random(70_000) ** 3,
    "each donor runs short in turn": np.append(0, np.ones(999)),
    "few that matter": np.concatenate([np.full(400, 1e-5), RANDOM.random(50)]),
    "forty orders of magnitude": np.append(10 ** RANDOM.uniform(-40, 0, 80), [0, 0, 0]),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("name", WEIGHTS)
def test_weighted_sample(name, replace, kind):
    weights = WEIGHTS[name]
    sizes = [1, 20_000 if replace else min(np.count_nonzero(weights), 2500)]

    def draw():
        return np.concatenate(
            [ps.sample(range(1, len(weights) + 1), size, replace, weights) for size in sizes]
        )

    code = f"unlist(lapply(sizes, function(size) sample.int(length(w), size, {str(replace).upper()}, w)))"
    assert_same_draws(draw, code, kind=kind, w=weights, sizes=np.array(sizes))


def test_rnorm():
    assert_same_draws(lambda: ps.rnorm(200_000), "rnorm(200000)", rtol=1e-14)


def test_parameters_recycle_and_fixed_values_use_no_draw():
    assert_same_draws(lambda: ps.runif(11, [0, 2, -5], [2, 9]), "runif(11, c(0, 2, -5), c(2, 9))")
    assert_same_draws(lambda: ps.runif(2, 0, [1, 2, 3]), "runif(2, 0, 1:3)")
    assert_same_draws(
        lambda: ps.rnorm(13, [10, 20, np.inf], [1, 0]), "rnorm(13, c(10, 20, Inf), c(1, 0))", rtol=1e-14
    )


@pytest.mark.parametrize(
    ("draw", "code"),
    [
        (lambda: ps.runif(8, [0, 3, np.nan, -np.inf], 1), "runif(8, c(0, 3, NA, -Inf), 1)"),
        (lambda: ps.rnorm(8, 9, [1, -1, np.inf, np.nan]), "rnorm(8, 9, c(1, -1, Inf, NA))"),
        (
            lambda: ps.rbinom(20, [5, 2.5, -1, 90], [0.5, 1.5, np.nan]),
            "rbinom(20, c(5, 2.5, -1, 90), c(.5, 1.5, NA))",
        ),
    ],
)
def test_invalid_parameters_give_missing_values(draw, code):
    with pytest.warns(ps.PystatsWarning, match="NAs produced"):
        assert_same_draws(draw, code, rtol=1e-14)


@pytest.mark.parametrize(
    ("size", "prob"),
    [
        (1, 0.5),
        (1, 0.9),
        (59, 0.5),
        (60, 0.5),
        (100, 0.7),
        (400, 0.35),
        (10**5, 0.93),
        (2 * 10**9, 0.4),
        (5 * 10**8, 0.5),
        (10**9, 1e-8),
    ],
)
def test_rbinom(size, prob):
    assert_same_draws(
        lambda: ps.rbinom(20_000, size, prob), "rbinom(20000, size, prob)", size=size, prob=prob
    )


def test_rbinom_with_a_large_mean_that_changes_from_row_to_row():
    prob = RANDOM.uniform(0.4, 0.6, 5_000)
    assert_same_draws(lambda: ps.rbinom(5_000, 80, prob), "rbinom(5000, 80, prob)", prob=prob)


def test_rbinom_with_vectors_that_mix_both_methods_and_certain_counts():
    size = np.floor(10 ** RANDOM.uniform(-0.3, 4, 30_000))
    prob = np.clip(RANDOM.uniform(-0.05, 1.05, 997), 0, 1)
    assert_same_draws(
        lambda: ps.rbinom(30_000, size, prob), "rbinom(30000, size, prob)", size=size, prob=prob
    )
