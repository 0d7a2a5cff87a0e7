"""Random formulas on random frames: our model matrix against R's."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pystats as ps
import rbridge

R_MATRIX = """
library(splines)
frame <- model.frame(as.formula(formula), data, drop.unused.levels = TRUE)
x <- model.matrix(attr(frame, "terms"), frame)
list(names = as.list(colnames(x)), rows = I(as.integer(rownames(frame))), values = I(as.double(x)))
"""

VARIABLES = [
    *["x", "z", "k", "a", "b", "o", "flag", "`pay rate`", "n.dots"] * 3,
    *["I(x^2)", "log(k + 1)", "factor(k)", "poly(z, 2)", "scale(x)", "I(x > 0 & flag)", "ns(z, df = 2)"],
    *["bs(x, df = 4)", "cut(z, 3)", "ordered(k)", 'relevel(factor(a), ref = "c")', "offset(z)"],
]


def simulated(seed, rows=40):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "y": rng.normal(size=rows),
            "x": rng.normal(size=rows),
            "z": rng.normal(50, 10, size=rows),
            "k": rng.integers(0, 4, size=rows),
            "a": rng.choice(["c", "B", "a", "D"], size=rows),
            "b": pd.Categorical(rng.choice(["lo", "hi"], size=rows), categories=["unused", "lo", "hi"]),
            "o": pd.Categorical(rng.choice(list("sml"), size=rows), categories=list("sml"), ordered=True),
            "flag": pd.array(rng.random(rows) < 0.5, dtype="boolean"),
            "pay rate": rng.gamma(2, size=rows),
            "n.dots": rng.integers(1, 100, size=rows),
        }
    )
    for name in ("x", "a", "flag"):
        frame.loc[rng.random(rows) < 0.05, name] = None
    return frame


def extend(inner):
    operators = st.sampled_from([" + ", " + ", " + ", " * ", ":", ":", "/", " - ", " %in% "])
    return st.one_of(
        st.tuples(inner, operators, inner).map("".join),
        st.tuples(inner, operators, inner).map("".join).map("({})".format),
        st.tuples(inner, inner, st.sampled_from("23")).map(lambda parts: "({} + {})^{}".format(*parts)),
    )


right_sides = st.tuples(
    st.sampled_from(["", "", "", "0 + ", "-1 + ", ". + ", "1 + "]),
    st.recursive(st.sampled_from(VARIABLES), extend, max_leaves=6),
    st.sampled_from(["", "", "", " - 1", " + 0", " + 1"]),
).map("".join)


def assert_same_matrix(formula, data):
    with warnings.catch_warnings(action="ignore"):
        theirs = rbridge.run(R_MATRIX, formula=formula, data=data)
        ours = ps.model_matrix(formula, data)
    assert list(ours.columns) == list(theirs["names"])
    assert list(ours.index + 1) == list(theirs["rows"])
    np.testing.assert_allclose(ours.to_numpy().ravel(order="F"), theirs["values"], rtol=1e-10, atol=1e-10)


@settings(max_examples=300)
@given(right=right_sides, seed=st.integers(0, 20))
def test_random_formulas(right, seed):
    assert_same_matrix(f"y ~ {right}", simulated(seed))


@pytest.mark.parametrize(
    "right", ["a * o * x", "0 + factor(k):a:poly(z, 2)", "a / factor(k) + x:a:flag", ".^2"]
)
def test_dummies_held_as_codes(right):
    assert_same_matrix(f"y ~ {right}", simulated(1, rows=8000))


def extend_expression(inner):
    operators = st.sampled_from(["+", "-", "*", "/", "&", "|", "%%", "%/%"])
    return st.one_of(
        st.tuples(inner, operators, inner).map(" ".join),
        st.tuples(inner, st.sampled_from([">", "<=", "==", "!="]), inner).map(
            lambda p: "(({}) {} ({}))".format(*p)
        ),
        inner.map("-{}".format),
        inner.map("(!{})".format),
        inner.map("{}^2".format),
        st.tuples(inner, inner).map(lambda parts: "pmin({}, {})".format(*parts)),
        st.tuples(inner, inner).map(lambda parts: "ifelse(flag, {}, {})".format(*parts)),
    )


@settings(max_examples=200)
@given(
    st.recursive(
        st.sampled_from(["k", "flag", "n.dots", "2", "3L", "0.5", "NA", "TRUE"]),
        extend_expression,
        max_leaves=5,
    )
)
def test_random_expressions_have_rs_precedence_and_na_logic(expression):
    value = f"as.numeric(0 * k + ({expression}))"
    assert_same_matrix(f"y ~ I(ifelse(is.na({value}), -77, pmax(pmin({value}, 1e6), -1e6)))", simulated(2))


@pytest.mark.parametrize(
    "right",
    [
        "I(-k^2) + I(2^-k) + I(2^k^0.5) + I(k**2) + I(!k > 1 & flag | x < 0)",
        'I(a == "c") + I(a %in% c("a", "B")) + I(a < "B") + I(o >= "m") + I(k %in% 1:2) + I(b != "lo")',
        "log(z, 2) + log(z, base = 3) + log10(z) + log1p(k) + exp(x) + sqrt(x) + abs(x) + sin(x) + atan(z)",
        "round(z, 1) + round(z) + round(k * 0.15, 1) + round(z, -1) + signif(z, 2) + floor(x) + ceiling(x)",
        "I(z - mean(z)) + I(x / sd(x, na.rm = TRUE)) + I(z > median(z)) + I(z / max(z)) + pmax(x, 0, na.rm = T)",
        'ifelse(x > 0, "up", "Down") + ifelse(flag, o, 0) + as.numeric(o) + as.integer(z) + as.logical(k)',
        'factor(k, levels = c(3, 1, 2)) + factor(k, labels = c("n", "s", "s", "m")) + as.character(k * 5e4)',
        'factor(o, ordered = FALSE) + as.ordered(a) + relevel(b, "hi") + relevel(factor(k), ref = 3)',
        "as.factor(flag) + factor(k / 3) + factor(k * 100000L) + as.numeric(as.character(factor(k)))",
        "cut(z, c(-Inf, 45, 55.55555, Inf)) + cut(k, 0:3, include.lowest = TRUE) + cut(z * 1000, 2)",
        'cut(k, c(0, 1, 3), right = FALSE, include.lowest = T) + cut(z, br = 2, labels = c("l", "h"))',
        "cut(z, 4, labels = FALSE) + cut(z, 3, dig.lab = 5, ordered_result = TRUE) + cut(1 + z / 1e6, 3)",
        "poly(z, 1) + poly(x, 3, raw = TRUE) + poly(z, n.dots, degree = 2) + stats::poly(k, degree = 3)",
        "ns(z) + ns(x, 4) + ns(z, knots = c(45, 55), intercept = TRUE) + splines::ns(k, df = 3)",
        "bs(z) + bs(x, df = 5, degree = 1) + bs(z, knots = 50, Boundary.knots = c(40, 60)) + bs(pmax(z, 50), 6)",
        "ns(z, df = 3, Boundary.knots = c(40, 60)) + bs(z, degree = 2, intercept = TRUE)",
        "scale(z, center = FALSE) + scale(x, scale = FALSE) + scale(z, 50, 10) + I(scale(z)^2)",
        "cbind(x, z + 1) + cbind(k + 1, w = z) + cbind(z^2, z^3) + log(cbind(z, n.dots))",
        "I(n.dots * 400000L) + I(1e-04 * z) + I(z/100000) + I(0x10 * z) + I(.5 * z) + I(pi * z)",
        "y + x + y:z",
        "flag * y",
        "1 * x + z",
    ],
)
def test_functions_and_their_names(right):
    assert_same_matrix(f"y ~ {right}", simulated(3, rows=80))


@pytest.mark.parametrize(
    ("old", "change"),
    [
        ("y ~ a * b + x", ". ~ . - a:b"),
        ("y ~ a:b + b", "~ . + z"),
        ("y ~ 0 + x + offset(z)", "log(.) ~ .^2 + k"),
        ("y ~ . - a - flag", ". ~ . - x + I(x^2)"),
        ("y ~ x", ". ~ 1"),
    ],
)
def test_update_writes_rs_formula(old, change):
    data = simulated(4).assign(y=lambda frame: frame["y"].abs())
    code = "deparse1(formula(update(lm(as.formula(old), data), as.formula(change))))"
    assert ps.update(ps.lm(old, data), change).formula == rbridge.run(code, old=old, change=change, data=data)
