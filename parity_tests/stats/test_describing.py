"""Summaries, tables, correlations and smoothers against base R."""

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")
CARS = ps.data("mtcars")


def simulated(seed, rows=40):
    rng = np.random.default_rng(seed)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D")
    table = pd.DataFrame(
        {
            "x": rng.normal(rng.choice([0, 1e3]), 10 ** rng.uniform(-6, 7), rows),
            "a_long_name_for_whole_numbers": rng.integers(0, 10 ** rng.integers(1, 9), rows),
            "skewed": np.exp(rng.normal(0, 5, rows)),
            "few": pd.Categorical(rng.choice(["a", "bb", "é"], rows), ["bb", "a", "é", "unused"]),
            "many": pd.Categorical(rng.choice(list("abcdefghi")[: rng.integers(6, 10)], rows)),
            "text": rng.choice(["u", "V"], rows),
            "flag": pd.array(rng.random(rows) < 0.4),
            "day": days.date,
            "time": (days + pd.to_timedelta(rng.integers(0, 80_000, rows), "s")).tz_localize("UTC"),
        }
    )
    return table.mask(rng.random(table.shape) < 0.1) if seed % 2 else table


@pytest.mark.parametrize("seed", range(8))
def test_summary(seed, same_printout):
    table = simulated(seed)
    same_printout(ps.summary(table), "summary(d)", d=table)
    for name in table:
        same_printout(ps.summary(table[name]), f"summary(d${name})", d=table)
    same_printout(ps.summary(table["many"], maxsum=3), "summary(d$many, maxsum = 3)", d=table)


def test_summary_of_odd_columns(same_printout):
    table = pd.DataFrame({"none": [np.nan] * 3, "far": [1, np.inf, 2], "one": 5.0, "true": True})
    same_printout(ps.summary(table), "summary(d)", d=table)


@pytest.mark.parametrize(
    ("ours", "code"),
    [
        (lambda t: t, "t"),
        (lambda t: ps.prop_table(t), "prop.table(t)"),
        (lambda t: (100 * ps.prop_table(t, 1)).round(1), "round(100 * prop.table(t, 1), 1)"),
        (lambda t: ps.margin_table(t, 1), "margin.table(t, 1)"),
        (lambda t: ps.addmargins(t), "addmargins(t)"),
        (lambda t: ps.addmargins(ps.prop_table(t), 1), "addmargins(prop.table(t), 1)"),
    ],
)
@pytest.mark.parametrize(
    "formula", ["~ few", "~ text + many", "~ flag + text + few", "x ~ text + flag + few + I(x > 0)"]
)
def test_tables(formula, ours, code, same_printout):
    table = simulated(1).assign(x=np.arange(40) / 4 - 3)
    same_printout(ours(ps.xtabs(formula, table)), f"t <- xtabs({formula}, d); {code}", d=table)


def test_tables_of_chosen_rows_and_dimensions(same_printout):
    table = simulated(3)
    three = ps.table(table[["few", "text", "flag"]], use_na="ifany")
    code = "table(d[c('few', 'text', 'flag')], useNA = 'ifany')"
    same_printout(str(three).replace("= <NA>", "= NA"), code, d=table)
    same_printout(ps.margin_table(three, ["flag", "few"]), f"margin.table({code}, c(3, 1))", d=table)
    ours = ps.xtabs(
        "~ few + text", table, "skewed > 1 & !is.na(skewed)", add_na=True, drop_unused_levels=True
    )
    same_printout(
        ours,
        "xtabs(~ few + text, d, skewed > 1 & !is.na(skewed), addNA = TRUE, drop.unused.levels = TRUE)",
        d=table,
    )


@pytest.mark.parametrize(
    ("arguments", "code"),
    [({}, ""), ({"row_vars": 1}, ", row.vars = 1"), ({"col_vars": ["am", "cyl"]}, ", col.vars = c(2, 1)"),
     ({"row_vars": 3, "col_vars": 1}, ", row.vars = 3, col.vars = 1")],
)  # fmt: skip
def test_ftable(arguments, code, same_printout):
    counts, made = ps.xtabs("~ cyl + am + gear + vs", CARS), "xtabs(~ cyl + am + gear + vs, mtcars)"
    same_printout(ps.ftable(counts, **arguments), f"ftable({made}{code})")
    same_printout(ps.ftable(ps.prop_table(counts), **arguments), f"ftable(prop.table({made}){code})")


@pytest.mark.parametrize("method", ["pearson", "spearman", "kendall"])
@pytest.mark.parametrize("use", ["everything", "complete.obs", "pairwise.complete.obs"])
def test_cor(use, method, same_numbers):
    table = CARS.iloc[:, :5].assign(flat=0.1, flag=CARS["am"] > 0)
    table.iloc[[1, 4], 0], table.iloc[[4, 9], 2] = np.nan, np.nan
    code = f"use = '{use}', method = '{method}')"
    same_numbers(ps.cor(table, use=use, method=method), f"cor(d, {code}", d=table)
    same_numbers(ps.cor(table.iloc[:, :3], table["hp"], use, method), f"cor(d[1:3], d$hp, {code}", d=table)
    same_numbers(ps.cor(table["mpg"], table["hp"], use, method), f"cor(d$mpg, d$hp, {code}", d=table)


def test_cor_prints(same_printout):
    same_printout(ps.cor(CARS), "cor(mtcars)")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [({"breaks": 4}, "4"), ({"breaks": [15, 21, 30], "right": False}, "c(15, 21, 30), right = FALSE"),
     ({"breaks": [10.4, 20, np.inf], "include_lowest": True}, "c(10.4, 20, Inf), include.lowest = TRUE"),
     ({"breaks": 2, "labels": ["lo", "hi"], "ordered_result": True}, "2, c('lo', 'hi'), ordered_result = TRUE"),
     ({"breaks": [12, 20, 25], "labels": False}, "c(12, 20, 25), FALSE")],
)  # fmt: skip
def test_cut(arguments, code):
    x = CARS["mpg"].mask(CARS["hp"] > 300).reset_index(drop=True)
    assert rbridge.run(f"identical(unname(ours), cut(x, {code}))", ours=ps.cut(x, **arguments), x=x)


@pytest.mark.parametrize("rows", [1, 3, 60, 12_000])
@pytest.mark.parametrize(("f", "turns", "delta"), [(2 / 3, 3, None), (0.1, 0, None), (0.3, 2, 0.004)])
def test_lowess(rows, f, turns, delta, same_numbers):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=rows).round(2)
    y = np.sin(2 * x) + rng.standard_t(3, rows)
    code = f"lowess(x, y, f, {turns}{'' if delta is None else f', {delta}'})"
    same_numbers(ps.lowess(x, y, f, turns, delta), code, atol=1e-9, x=x, y=y, f=f)


def test_contrast_matrices(same_printout, same_numbers):
    same_printout(ps.contrasts(ps.data("iris")["Species"]), "contrasts(iris$Species)")
    same_printout(ps.contrasts(CARS["am"] > 0), "contrasts(mtcars$am > 0)")
    same_printout(ps.contr_treatment(4, base=3), "contr.treatment(4, base = 3)")
    for name in ("sum", "helmert", "poly"):
        same_numbers(getattr(ps, f"contr_{name}")(5), f"contr.{name}(5)", atol=1e-14)


@pytest.mark.parametrize(
    ("text", "arguments", "code"),
    [
        ("1 2.5 a\n3   4 b # a note\n\n5\t6 NA\n", {}, ""),
        ("x y\nr1 1 2\nr2 3 4\n", {}, ""),
        ("# about\nname 'pay rate'\n'Al B' 3\n'Cy' 4\n", {"header": True}, ", header = TRUE"),
        ('a b\n"x y" T\nz F\n', {"header": True, "strings_as_factors": True},
         ", header = TRUE, stringsAsFactors = TRUE"),
        ("a;b\n1,5;2\n3;?\n", {"header": True, "sep": ";", "dec": ",", "na_strings": "?"},
         ", header = TRUE, sep = ';', dec = ',', na.strings = '?'"),
        ("Al Bo\nCy Di\nEd Fa\n", {"col_names": ["u", "v"]}, ", col.names = c('u', 'v')"),
    ],
)  # fmt: skip
def test_read_table(text, arguments, code):
    ours = ps.read_table(text=text, **arguments)
    assert rbridge.run(f"all.equal(ours, read.table(text = text{code}))", ours=ours, text=text) is True
