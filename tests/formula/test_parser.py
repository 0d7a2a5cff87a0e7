"""The parser reads R's grammar, refuses the rest, and runs nothing."""

import builtins
import warnings
from unittest import mock

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pystats as ps
from pystats.formula.functions import FUNCTIONS
from pystats.formula.parser import parse_formula
from pystats.formula.terms import terms_of

DATA = pd.DataFrame({"y": [1.0, 3, 2, 5, 4, 7], "x": [1, 2, 3, 4, 5, 6], "g": list("ababcc")})
PIECES = [
    *"xyg.()()(),,+-*/:^~!&|<>='\"`$[]\\#%019eL_ é\n",
    "%in%",
    "==",
    "TRUE",
    "NA",
    "NULL",
    "::",
    "__import__",
]


def fits_or_refuses(formula):
    with warnings.catch_warnings(action="ignore"):
        try:
            fit = ps.glm(formula, DATA, engine="fast")
            return len(ps.predict(fit, DATA)) == len(DATA)
        except ps.PystatsError as error:
            return bool(str(error))


@settings(max_examples=600)
@given(st.one_of(st.text(), st.lists(st.sampled_from([*PIECES, *FUNCTIONS]), max_size=12).map("".join)))
def test_any_text_parses_or_is_refused_and_never_runs(text):
    with mock.patch.multiple(builtins, eval=mock.DEFAULT, exec=mock.DEFAULT, compile=mock.DEFAULT) as runners:
        try:
            formula = parse_formula(f"y ~ {text}")
            again = parse_formula(formula.text())
        except ps.PystatsError:
            formula = again = None
    assert not any(runner.called for runner in runners.values())
    assert formula is None or again.text() == formula.text()
    assert fits_or_refuses(text) and fits_or_refuses(f"y ~ {text}")


ARGUMENTS = st.sampled_from(
    [
        "x",
        "g",
        "x > 2",
        "2",
        "0",
        "-1",
        "1e300",
        "NA",
        "NULL",
        "Inf",
        '"a"',
        "c()",
        "c(1, 3)",
        "cbind(x, y)",
        "factor(g)",
    ]
)
KEYWORDS = st.sampled_from(
    ["", "", "", "df = ", "knots = ", "labels = ", "levels = ", "degree = ", "na.rm = "]
)


def calls(inner):
    arguments = st.lists(st.tuples(KEYWORDS, inner).map("".join), min_size=0, max_size=3).map(", ".join)
    return st.tuples(st.sampled_from(list(FUNCTIONS)), arguments).map(lambda parts: "{}({})".format(*parts))


@settings(max_examples=800)
@given(calls(st.one_of(ARGUMENTS, ARGUMENTS, calls(ARGUMENTS))))
def test_any_call_fits_or_is_refused(call):
    assert fits_or_refuses(f"y ~ {call}") and fits_or_refuses(f"{call} ~ x")


@pytest.mark.parametrize("engine", ["auto", "statsmodels", "fast", "r"])
def test_other_functions_are_refused_by_name_before_anything_runs(engine, tmp_path):
    marker = tmp_path / "ran"
    for arguments in (
        {"formula": f'y ~ I(file.create("{marker}"))'},
        {"formula": "y ~ x", "subset": "file.create(g)"},
    ):
        with pytest.raises(ps.FormulaError, match=r"file\.create\(\) is not allowed"):
            ps.glm(data=DATA, engine=engine, **arguments)
    assert not marker.exists()


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ np.log(x)", "Did you mean 'log'"),
        ("y ~ C(g)", r"Write factor\(x\)"),
        ("y ~ df$x", "pass its table as data="),
        ("y ~ pay rate", "backticks"),
        ("y ~ x +", "ends too early"),
        ("y = x", "needs a ~"),
        ("~ x", "no response"),
        ("y ~ x^0.5", r"I\(x\^0.5\)"),
        ("y ~ 2 * x", "2 is not a term"),
        ("y ~ I(1 < x < 3)", "Join two comparisons"),
        ("y ~ I(x > 1 && x < 3)", "Write & instead"),
        ("y ~ base::system(x)", r"base::system\(\) is not allowed"),
        ("y ~ " + "(" * 60 + "x" + ")" * 60, "nested more than 50"),
        ("y ~ " + "x + " * 30_000 + "x", "limit is 100,000"),
        ("y ~ (" + " + ".join(f"v{n}" for n in range(200)) + ")^9", "more than 5,000 terms"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_cure(formula, message):
    with pytest.raises(ps.FormulaError, match=message):
        ps.glm(formula, DATA)


def test_a_long_sum_is_not_deep():
    assert len(terms_of("y ~ " + " + ".join(f"v{n}" for n in range(4000))).labels) == 4000
    assert len(ps.coef(ps.lm("y ~ I(" + " + ".join(["x"] * 3000) + ")", DATA))) == 2
