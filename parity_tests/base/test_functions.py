"""Base R's small functions against live R: text order, numbers as text, factors, scale and the logit."""

import string

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge
from pystats.base.collation import sort_text
from pystats.base.factors import level_label
from pystats.base.numbers import format_number, format_numbers

RANDOM = np.random.default_rng(1)


def decimals(count, powers):
    return [float(f"{RANDOM.normal():.{RANDOM.integers(17)}f}e{RANDOM.choice(powers)}") for _ in range(count)]


NUMBERS = np.array(
    [
        *decimals(1500, range(-20, 22)),
        *[0, 1e5, 110000, 123456, 1e15, 1e15 + 2, 1e-4, 0.1 + 0.2, 1 / 3, 1e-300, 0.15, 0.25, 2.5],
        *[99999, 99999.5, -97278.406, 999999.95, 9996, 1e5 - 1e-11, np.inf, -np.inf],
    ]
)


@pytest.mark.parametrize(
    "alphabet",
    ["abAB019 ", string.punctuation + "aA1 \t", "aAáÁàäeéÉßsøoOñnçcæzåłİıœ", "aяЯжαΩ中文あア한€£°±≤–’µ²½😀"],
)
def test_text_sorts_as_in_r(alphabet):
    words = sorted({"".join(RANDOM.choice(list(alphabet), RANDOM.integers(1, 5))) for _ in range(600)})
    assert sort_text(words) == list(rbridge.run("sort(x)", x=words))


@pytest.mark.parametrize("digits", [1, 3, 4, 7, 15])
def test_one_number_is_formatted_as_in_r(digits):
    want = rbridge.run(f"vapply(x, format, '', digits = {digits})", x=NUMBERS)
    assert [format_number(value, digits) for value in NUMBERS] == list(want)


@pytest.mark.parametrize(("digits", "nsmall"), [(7, 0), (4, 0), (3, 2)])
def test_vectors_are_formatted_as_in_r(digits, nsmall):
    rows = [decimals(3, range(power, power + 5)) for power in RANDOM.integers(-9, 8, 400)]
    rows += [
        [1e100, -1e5, 1],
        [1e-100, 1, 3],
        [9.9999, 99999.99, 1],
        [np.inf, -np.inf, 0.5],
        [1e9, np.inf, 1],
    ]
    code = f"c(apply(matrix(x, 3), 2, format, digits = {digits}, nsmall = {nsmall}))"
    got = [text for row in rows for text in format_numbers(row, digits, nsmall)]
    assert got == list(rbridge.run(code, x=np.ravel(rows)))


@pytest.mark.parametrize("values", [NUMBERS, np.array([0, -7, 100000, 10**9]), np.array([True, False])])
def test_levels_are_spelled_as_in_r(values):
    assert [level_label(value) for value in values] == list(rbridge.run("as.character(x)", x=values))


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: ps.factor(["Yes", "no", None, "B"]), "factor(c('Yes', 'no', NA, 'B'))"),
        (lambda: ps.factor([10, 2, 1e5, 0.1 + 0.2, 0.3]), "factor(c(10, 2, 1e5, 0.1 + 0.2, 0.3))"),
        (lambda: ps.factor([True, False]), "factor(c(TRUE, FALSE))"),
        (lambda: ps.factor([1.0, 2, 3], levels=["3", "1"]), "factor(1:3, levels = c('3', '1'))"),
        (
            lambda: ps.factor([3, 1, 2], labels=["x", "x", "y"]),
            "factor(c(3, 1, 2), labels = c('x', 'x', 'y'))",
        ),
        (lambda: ps.factor([3, 1, 2], labels="L"), "factor(c(3, 1, 2), labels = 'L')"),
        (lambda: ps.factor(["ab", "a"], levels="ab"), "factor(c('ab', 'a'), levels = 'ab')"),
        (
            lambda: ps.factor(pd.Categorical(["a", "b"], ["z", "b", "a"])),
            "factor(factor(c('a', 'b'), c('z', 'b', 'a')))",
        ),
        (
            lambda: ps.relevel(pd.Categorical(["a", "b"], ["z", "b", "a"]), "a"),
            "relevel(factor(c('a', 'b'), c('z', 'b', 'a')), 'a')",
        ),
    ],
)
def test_factors(make, code):
    made = make().cat
    got = [*map(level_label, made.categories), *map(str, made.codes + 1)]
    assert got == list(rbridge.run(f"f <- {code}; c(levels(f), ifelse(is.na(f), 0, as.integer(f)))"))


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({}, "scale(d)"),
        ({"center": False}, "scale(d, center = FALSE)"),
        ({"scale": False}, "scale(d, scale = FALSE)"),
        ({"center": [1, 0, 3]}, "scale(d, center = c(1, 0, 3))"),
        ({"center": [1, 2, 3], "scale": [4, 1, 6]}, "scale(d, c(1, 2, 3), c(4, 1, 6))"),
    ],
)
def test_scale(arguments, code):
    frame = pd.DataFrame(
        {"year": 2000 + RANDOM.random(50), "gaps": RANDOM.normal(size=50), "count": range(50)}
    )
    frame.loc[[3, 9], "gaps"] = np.nan
    scaled = ps.scale(frame, **arguments)
    recorded = [value for by_column in scaled.attrs.values() for value in by_column.values()]
    want = rbridge.run(
        f"s <- {code}; unname(c(s, attr(s, 'scaled:center'), attr(s, 'scaled:scale')))", d=frame
    )
    np.testing.assert_allclose([*scaled.to_numpy().ravel("F"), *recorded], want, rtol=1e-12, atol=1e-12)


def test_expand_grid():
    want = rbridge.run("expand.grid(x = c(0.5, 1.5), size = c('small', 'big', 'huge'), on = c(TRUE, FALSE))")
    got = ps.expand_grid(x=[0.5, 1.5], size=["small", "big", "huge"], on=[True, False])
    assert got.to_dict("list") == want.to_dict("list")
    assert ps.levels(got["size"]) == ps.levels(want["size"])


@pytest.mark.parametrize(("arguments", "r_arguments"), [((), ""), ((2, 3, False), ", 2, 3, FALSE")])
def test_the_logit_and_its_inverse(arguments, r_arguments):
    q = np.array([-np.inf, -800, -700, -30, -1, 0, 1e-9, 2.5, 40, 800, np.inf, np.nan])
    p = np.array([0, 1e-300, 1e-9, 0.25, 0.5, 0.9, 1 - 1e-12, 1, np.nan])
    want = rbridge.run(f"c(plogis(q{r_arguments}), qlogis(p{r_arguments}))", p=p, q=q)
    np.testing.assert_allclose([*ps.plogis(q, *arguments), *ps.qlogis(p, *arguments)], want, rtol=1e-14)
