"""The random stream with no R. Literal draws were recorded from R 4.5.3."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pystats as ps
from pystats.rng.sampling import sample_positions


@pytest.fixture(autouse=True)
def seeded():
    ps.set_seed(1, sample_kind="Rejection")
    yield
    ps.set_seed(1, sample_kind="Rejection")


def test_first_draws_are_rs():
    np.testing.assert_allclose(ps.runif(3), [0.2655087, 0.3721239, 0.5728534], atol=5e-8)
    ps.set_seed(1)
    np.testing.assert_allclose(ps.rnorm(2), [-0.6264538, 0.1836433], atol=5e-8)
    ps.set_seed(1)
    assert list(ps.sample(range(1, 11))) == [9, 4, 7, 1, 2, 5, 3, 10, 6, 8]


def test_the_sample_kind_persists():
    ps.set_seed(5, sample_kind="Rounding")
    ps.set_seed(1)
    assert list(ps.sample(range(1, 11))) == [3, 4, 5, 7, 2, 8, 9, 6, 10, 1]


@given(st.integers(1, 3000), st.floats(0, 1), st.integers(0, 999))
def test_bulk_sampling_equals_drawing_and_removing_one_at_a_time(n, share, seed):
    size = min(int(n * share), 300)
    ps.set_seed(seed)
    pool, want = list(range(n)), []
    for _ in range(size):
        slot = sample_positions(len(pool), 1)[0]
        want.append(pool[slot])
        pool[slot] = pool[-1]
        pool.pop()
    following = ps.runif(1)
    ps.set_seed(seed)
    assert list(sample_positions(n, size)) == want
    assert ps.runif(1) == following


def test_numpys_global_generator_is_separate():
    before = np.random.get_state()[1].copy()
    ps.set_seed(9)
    ps.runif(2000)
    assert (np.random.get_state()[1] == before).all()


def test_without_a_seed_each_process_draws_afresh():
    command = [sys.executable, "-c", "import pystats; print(pystats.runif(3))"]
    assert subprocess.check_output(command) != subprocess.check_output(command)


def test_threads_share_the_stream_without_loss_or_repeat():
    want = sorted(tuple(ps.sample(range(700))) for _ in range(200))
    ps.set_seed(1)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: tuple(ps.sample(range(700))), range(200))) == want


def test_sample_keeps_the_kind_of_its_items():
    series = pd.Series(pd.Categorical(["a", "b", "c"]), index=[7, 8, 9])
    pd.testing.assert_series_equal(ps.sample(series).sort_index(), series)
    assert set(ps.sample([1, "a", (2, 3)])) == {1, "a", (2, 3)}
    assert sorted(ps.sample(range(10, 0, -3))) == [1, 4, 7, 10]
    assert list(ps.sample([5])) == [5]


def test_empty_draws_use_nothing():
    assert [len(draws) for draws in (ps.runif(0), ps.rnorm(0), ps.rbinom(0, 3, 0.5), ps.sample([]))] == [
        0
    ] * 4
    assert ps.runif(1)[0] == pytest.approx(0.2655087)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.sample(10), r"range\(10\).*range\(1, 10 \+ 1\)"),
        (lambda: ps.sample({1, 2}), "fixed order"),
        (lambda: ps.sample(pd.DataFrame({"a": [1]})), "iloc"),
        (lambda: ps.sample(range(3), 4), "replace=True"),
        (lambda: ps.sample([], 1, True), "no items"),
        (lambda: ps.sample(range(3), -1), "size must be between"),
        (lambda: ps.sample(range(2), 1, [0.5, 0.5]), "replace must be True or False"),
        (lambda: ps.sample(range(3), prob=[1, 2]), "2 values for 3 items"),
        (lambda: ps.sample(range(2), prob=[1, -1]), "negative"),
        (lambda: ps.sample(range(3), 2, prob=[1, 0, 0]), "1 positive"),
        (lambda: ps.set_seed("1"), "seed must be one finite number"),
        (lambda: ps.set_seed(2**31), "seed must be between"),
        (lambda: ps.set_seed(10**400), "seed must be"),
        (lambda: ps.set_seed(1, "old"), "'Rejection', 'Rounding'"),
        (lambda: ps.runif(10**12), "n must be between"),
        (lambda: ps.rnorm(2, "mean"), "mean must be a number"),
        (lambda: ps.rbinom(1, 3e9, 0.5), "size must be less than"),
    ],
)
def test_bad_arguments_are_named_and_leave_the_stream_alone(call, message):
    with pytest.raises(ps.ArgumentError, match=message):
        call()
    assert ps.runif(1)[0] == pytest.approx(0.2655087)
