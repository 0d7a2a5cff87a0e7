"""The classical tests against R, printouts character for character."""

import numpy as np
import pytest

import pystats as ps
import rbridge

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning", "ignore::rbridge.RWarning")
SIDES = ["two.sided", "less", "greater"]
SEEDS = range(12)


@pytest.fixture
def same_test(same_printout, same_numbers):
    def check(function, *values, **options):
        x, y, z = [*values, None, None][:3]  # The printout names them.
        given = [f"{name.rstrip('_').replace('_', '.')} = {name}" for name in options]
        code = f"set.seed(1); {function}.test({', '.join([*'xyz'[: len(values)], *given])})"
        ps.set_seed(1)
        ours = getattr(ps, f"{function}_test")(*values, **options)
        variables = {"x": x, "y": y, "z": z, **options}
        same_printout(ours, code, but="data:", **variables)
        same_numbers([ours.p_value, *ps.runif(1)], f"c({{{code}}}$p.value, runif(1))", 1e-8, **variables)
        tidied = rbridge.run(f"names(suppressMessages(broom::tidy({{{code}}})))", **variables)
        assert list(ps.tidy(ours)) == list(tidied)
        return ours

    return check


def counts(seed, *shape):
    rng = np.random.default_rng(seed)
    return rng.poisson(
        rng.choice([2, 9, 300] if shape == (2, 2) else [2, 5]) * rng.uniform(0.3, 2, shape)
    ) + (seed % 3 > 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_two_by_two(seed, same_test):
    table, side = counts(seed, 2, 2) + np.eye(2, dtype=int), SIDES[seed % 3]
    same_test("chisq", table, correct=seed % 2 == 0)
    same_test("fisher", table)
    same_test("fisher", table, alternative=side, or_=1.7, conf_level=0.9)
    same_test("prop", table, alternative=side, correct=seed % 2 == 0)


@pytest.mark.parametrize("table", [[[0, 5], [6, 2]], [[7, 0], [3, 4]], [[3, 3], [3, 3]], [[0, 0], [2, 3]]])
def test_fisher_at_the_edges(table, same_test):
    same_test("fisher", np.array(table))


@pytest.mark.parametrize("seed", SEEDS)
def test_larger_tables(seed, same_test, same_numbers):
    table = counts(seed, 2 + seed % 3, 3 + seed % 2)
    ours = same_test("chisq", table)
    parts = np.hstack([ours.expected, ours.residuals, ours.stdres])
    same_numbers(parts, "chisq.test(x)[c('expected', 'residuals', 'stdres')]", atol=1e-13, x=table)
    same_numbers(ps.fisher_test(table).p_value, "fisher.test(x, workspace = 2e7)$p.value", 1e-7, x=table)
    same_test("chisq", table, simulate_p_value=True, B=300)
    same_test("fisher", table, simulate_p_value=True, B=300)


@pytest.mark.parametrize("seed", range(4))
def test_counts_against_shares(seed, same_test):
    observed = counts(seed, 4)
    same_test("chisq", observed)
    same_test("chisq", observed, p=np.array([1.0, 2, 3, 4]), rescale_p=True, simulate_p_value=seed > 1, B=200)


def test_columns_with_missing_values_and_unused_levels(same_test):
    births = ps.data("birthwt")
    low, race = births["low"].mask(births["age"] > 30), ps.factor(births["race"], levels=[1, 2, 3, 4])
    same_test("chisq", low, race)
    same_test("fisher", low, race)
    same_test("mantelhaen", low, births["smoke"], births["race"])


@pytest.mark.parametrize("seed", SEEDS)
def test_mantelhaen(seed, same_printout):
    shape = (2, 2, 3) if seed < 9 else (3, 2 + seed % 2, 4)
    table, side = counts(seed, *shape) + 1, SIDES[seed % 3] if seed < 9 else "two.sided"
    ours = ps.mantelhaen_test(table, alternative=side, correct=seed % 2 == 0)
    code = f"mantelhaen.test(array(v, c{shape}), alternative = side, correct = {seed} %% 2 == 0)"
    same_printout(ours, code, but="data:", v=table.ravel("F"), side=side)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("x", "n", "p"), [(7, 20, 0.25), (0, 9, 0.5), (12, 12, 0.9), (20, 40, 0.5), (5400, 100_000, 0.053)]
)
def test_one_proportion(x, n, p, side, same_printout):
    for name in ("prop", "binom"):
        ours = getattr(ps, f"{name}_test")(x, n, p, side, 0.9)
        same_printout(ours, f"{name}.test({x}, {n}, {p}, '{side}', 0.9)")


def test_several_proportions(same_printout):
    same_printout(ps.prop_test([15, 25, 3], [40, 44, 20]), "prop.test(c(15, 25, 3), c(40, 44, 20))")
    same_printout(
        ps.prop_test([15, 25], [40, 44], [0.3, 0.5]), "prop.test(c(15, 25), c(40, 44), c(0.3, 0.5))"
    )
    same_printout(ps.binom_test([7, 13]), "binom.test(c(7, 13))")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("function", ["t", "wilcox"])
def test_location(function, seed, same_test):
    rng, side = np.random.default_rng(seed), SIDES[seed % 3]
    x, y = rng.normal(0.3, 1, (2, rng.choice([6, 25, 70]))).round(8 if seed % 2 else 1)
    x[2] = np.nan
    same_test(function, x, mu=0.2, alternative=side)
    same_test(function, x, y, paired=True, alternative=side)
    same_test(function, x, 2 * y[1:], alternative=side, mu=-0.5)
    same_test(
        function, x, y, **({"var_equal": True, "conf_level": 0.8} if function == "t" else {"correct": False})
    )


@pytest.mark.parametrize("function", ["t", "wilcox"])
def test_formulas(function, same_printout):
    cars = ps.data("mtcars")
    cars = cars.assign(gears=ps.factor(cars["gear"]), mpg=cars["mpg"].mask(cars["hp"] > 250))
    test = getattr(ps, f"{function}_test")
    same_printout(test("mpg ~ am", cars), f"{function}.test(mpg ~ am, d)", d=cars)
    same_printout(test("mpg ~ 1", cars, mu=20), f"{function}.test(mpg ~ 1, d, mu = 20)", d=cars)
    ours = test("log(mpg) ~ gears", data=cars, subset="gear != 4")
    same_printout(ours, f"{function}.test(log(mpg) ~ gears, d, gear != 4)", d=cars)
