"""Values cross both ways with no loss, and R sees what an R user would have typed."""

import datetime as dt
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal, assert_series_equal

import rbridge
from rbridge import call, run
from rbridge.vectors import spell

NOON = pd.to_datetime(["2021-03-28 12:30:00.000001", None])
IN_UTC = "as.POSIXct(c('2021-03-28 12:30:00', NA), tz = 'UTC') + 1e-6"
DAYS = [dt.date(1969, 12, 31), None]


def arrow(values, kind):
    return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(values, kind)))


COLUMNS = {
    "NaN is NA": (pd.Series([1.5, np.nan, -np.inf]), "c(1.5, NA, -Inf)"),
    "float32": (pd.Series([1.5, np.nan], dtype="float32"), "c(1.5, NA)"),
    "Float64": (pd.Series([1.5, None], dtype="Float64"), "c(1.5, NA)"),
    "int8": (pd.Series([-128, 1], dtype="int8"), "c(-128L, 1L)"),
    "Int64": (pd.Series([1, None], dtype="Int64"), "c(1L, NA)"),
    "Int64, none missing": (pd.Series([1, 2], dtype="Int64"), "1:2"),
    "2^31": (pd.Series([2**31, 1]), "c(2^31, 1)"),
    "R's integer NA": (pd.Series([-(2**31), 1], dtype="int32"), "c(-2^31, 1)"),
    "UInt64": (pd.Series([2**63, None], dtype="UInt64"), "c(2^63, NA)"),
    "bool": (pd.Series([True, False]), "c(TRUE, FALSE)"),
    "boolean": (pd.Series([True, None], dtype="boolean"), "c(TRUE, NA)"),
    "object booleans": (pd.Series([False, None], dtype=object), "c(FALSE, NA)"),
    "NaN among object booleans": (pd.Series([False, np.nan]), "c(FALSE, NA)"),
    "object integers": (pd.Series([1, None], dtype=object), "c(1L, NA)"),
    "object text": (pd.Series(["é", "NA", "", None], dtype=object), "c('\\u00e9', 'NA', '', NA)"),
    "text": (pd.Series(["a", None]), "c('a', NA)"),
    "string, all missing": (pd.Series([None], dtype="string"), "NA_character_"),
    "complex": (pd.Series([1 + 2j]), "1+2i"),
    "sparse": (pd.Series([0.0, 2.0], dtype="Sparse[float]"), "c(0, 2)"),
    "level order": (pd.Series(pd.Categorical(["a", None], ["z", "a"])), "factor(c('a', NA), c('z', 'a'))"),
    "ordered": (pd.Series(pd.Categorical(["a"], ordered=True)), "ordered('a')"),
    "integer categories": (pd.Series([10, 2], dtype="category"), "factor(c(10L, 2L))"),
    "float categories": (pd.Series([1.0, 1e5, 0.5], dtype="category"), "factor(c(1, 1e5, 0.5))"),
    "bool categories": (pd.Series([True, False], dtype="category"), "factor(c(TRUE, FALSE))"),
    "cut": (pd.cut(pd.Series([1, 3]), [0, 2, 4]), "ordered(c('(0, 2]', '(2, 4]'))"),
    "dates": (pd.Series(DAYS), "as.Date(c('1969-12-31', NA))"),
    "naive times": (pd.Series(NOON), IN_UTC),
    "nanosecond unit": (pd.Series(NOON.as_unit("ns")), IN_UTC),
    "UTC": (pd.Series(NOON.tz_localize("UTC")), IN_UTC),
    "Paris": (
        pd.Series(NOON.tz_localize("Europe/Paris")),
        "as.POSIXct(c('2021-03-28 12:30:00', NA), tz = 'Europe/Paris') + 1e-6",
    ),
    "offset": (
        pd.Series(pd.to_datetime(["2021-01-01 12:00-03:30"])),
        "as.POSIXct('2021-01-01 12:00', tz = '<-0330>+03:30')",
    ),
    "durations": (pd.Series(pd.to_timedelta(["90s", None])), "as.difftime(c(90, NA), units = 'secs')"),
    "lists": (pd.Series([{"a": 1}, b"x", None]), "list(list(a = 1L), charToRaw('x'), NULL)"),
    "mixed": (pd.Series([1, "a"]), "list(1L, 'a')"),
    "Arrow integers": (arrow([2**40, None], pa.int64()), "c(2^40, NA)"),
    "Arrow booleans": (arrow([True, None], pa.bool_()), "c(TRUE, NA)"),
    "Arrow floats": (arrow([0.5, None], pa.float32()), "c(0.5, NA)"),
    "Arrow text": (arrow(["a", None], pa.string()), "c('a', NA)"),
    "Arrow dates": (arrow(DAYS, pa.date32()), "as.Date(c('1969-12-31', NA))"),
    "Arrow times": (arrow(NOON, pa.timestamp("us")), IN_UTC),
    "Arrow zoned times": (arrow(NOON, pa.timestamp("us", "UTC")), IN_UTC),
    "Arrow decimals": (arrow([Decimal("1.10"), None], pa.decimal128(5, 2)), "c(1.1, NA)"),
    "Arrow dictionary": (arrow(["a", None], pa.dictionary(pa.int8(), pa.string())), "factor(c('a', NA))"),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_r_sees_the_column_that_its_user_would_type(name):
    column, typed = COLUMNS[name]
    assert run(f"identical(d$x, {typed})", d=pd.DataFrame({"x": column})) is True


@pytest.mark.parametrize("rows", [slice(None), slice(0)], ids=["whole", "empty"])
@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_comes_back_as_it_went(name, rows):
    frame = pd.DataFrame({"x": COLUMNS[name][0]})[rows]
    before = frame.copy()
    assert_frame_equal(run("d", d=frame), before, check_exact=True)
    assert_frame_equal(frame, before, check_exact=True)


@pytest.mark.parametrize(
    "names", [["a", "a"], ["row.names", "names"], ["", "pay rate `é`\n"], [0, 1], [("a", 1), ("a", 2)]]
)
def test_odd_names_survive(names):
    frame = pd.DataFrame({0: np.int8([1]), 1: [2]}).set_axis(pd.Index(names), axis="columns")
    assert run("length(d)", d=frame) == 2
    assert_frame_equal(run("d", d=frame), frame)


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([7, 0, 3], name="id"),
        pd.Index([0, 0, 1]),
        pd.Index([-1, 2**40, 0]),
        pd.Index(["a", "a", "a.1"]),
        pd.Index([0.5, np.nan, 2]),
        pd.date_range("2020", periods=3),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
    ],
)
def test_the_index_follows_its_rows(index):
    frame = pd.DataFrame({"x": [1, 2, 3]}, index=index)
    assert_frame_equal(run("d", d=frame), frame)
    assert_frame_equal(run("d[c(3, 1), , drop = FALSE]", d=frame), frame.iloc[[2, 0]], check_freq=False)


@pytest.mark.parametrize("frame", [pd.DataFrame(), pd.DataFrame(index=range(3)), pd.DataFrame(columns=["a"])])
def test_empty_frames(frame):
    assert tuple(run("dim(d)", d=frame)) == frame.shape
    assert_frame_equal(run("d", d=frame), frame)


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=5)
VALUES = {
    "float64": st.floats(),
    "int64": st.integers(-(2**53), 2**53),
    "uint8": st.integers(0, 255),
    "Int64": st.none() | st.integers(-(2**31) - 1, 2**31),
    "int32[pyarrow]": st.none() | st.integers(-(2**31), 2**31 - 1),
    "boolean": st.none() | st.booleans(),
    "string": st.none() | TEXT,
    "object": st.none() | st.dates(),
    "category": st.none() | TEXT,
    "datetime64[us]": st.none() | st.datetimes(dt.datetime(1700, 1, 1), dt.datetime(2200, 1, 1)),
    "timedelta64[us]": st.none() | st.timedeltas(dt.timedelta(-9999), dt.timedelta(9999)),
}


@given(st.data(), st.integers(0, 5), st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=6))
def test_any_frame_comes_back_as_it_went(data, rows, dtypes):
    columns = [
        pd.Series(
            data.draw(st.lists(VALUES[dtype], min_size=rows, max_size=rows)),
            dtype=dtype,
            name=data.draw(TEXT),
        )
        for dtype in dtypes
    ]
    frame = pd.concat(columns, axis="columns")
    assert_frame_equal(run("d", d=frame), frame, check_exact=True)


def test_large_columns_come_back_as_they_went():
    numbers = np.arange(40_000)
    frame = pd.DataFrame({"i": numbers, "x": numbers / 7, "id": numbers.astype(str), "z": numbers * 1j})[::2]
    assert_frame_equal(run("d", d=frame), frame, check_exact=True)


def test_long_vectors_of_each_type_come_back_beside_the_rest():
    found = run(
        "n <- 70000L; list(i = seq_len(n), x = c(NA, 2:n / 2), flag = seq_len(n) > 9, bytes = raw(n), few = 1:2)"
    )
    assert np.array_equal(found["i"], np.arange(1, 70_001))
    assert np.array_equal(found["x"], np.append(np.nan, np.arange(2, 70_001) / 2), equal_nan=True)
    assert (
        found["flag"].sum() == 69_991 and found["bytes"] == bytes(70_000) and found["few"].tolist() == [1, 2]
    )


def test_what_r_changes_is_not_forced_into_the_old_dtype():
    frame = pd.DataFrame({"small": np.int8([100]), "whole": [1], "single": np.float32([1]), "flag": [True]})
    changed = run("transform(d, small = small * 3L, whole = whole + 0, single = 0.1, flag = NA)", d=frame)
    assert changed.iloc[0].tolist()[:3] == [300, 1.0, 0.1]
    assert changed["whole"].dtype == float
    assert changed["flag"].isna().all()


def test_levels_regain_their_type_outside_a_frame():
    assert run("droplevels(x[1])", x=pd.Categorical([1, 2])).categories.tolist() == [1]


@given(st.lists(st.floats(-1e15, 1e15, allow_subnormal=False).map(lambda x: float(f"{x:.12g}")), min_size=1))
def test_numbers_are_spelled_as_r_spells_levels(numbers):
    assert spell(numbers) == run("I(as.character(x))", x=numbers).tolist()


def test_missing_values_from_r_are_visible():
    frame = run(
        "data.frame(i = c(1L, NA), b = c(TRUE, NA), s = c('NA', NA), x = c(1, NA), f = addNA(c('a', NA)))"
    )
    assert frame.isna().to_numpy().tolist() == [[False] * 5, [True] * 5]
    assert frame.dtypes.astype(str).tolist()[:2] == ["Int64", "boolean"]
    with np.errstate(all="raise"):
        assert np.isnan(frame["x"].to_numpy() + 1)[1]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("NULL", None),
        ("", None),
        ("1L", 1),
        ("1", 1.0),
        ("TRUE", True),
        ("'é'", "é"),
        ("iconv('é', 'UTF-8', 'latin1')", "é"),
        ("NA", None),
        ("NA_integer_", None),
        ("NA_character_", None),
        ("as.raw(0:1)", b"\0\1"),
        ("as.Date('2020-02-29')", dt.date(2020, 2, 29)),
        (
            "as.POSIXlt('2020-01-01 12:00', tz = 'Asia/Tokyo')",
            pd.Timestamp("2020-01-01 12:00", tz="Asia/Tokyo"),
        ),
        ("as.difftime(2, units = 'weeks')", pd.Timedelta(days=14)),
        ("list(a = 1L, b = list('x', NULL))", {"a": 1, "b": ["x", None]}),
    ],
)
def test_small_values_from_r(code, expected):
    value = run(code)
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("value", "typed"),
    [
        (np.float32(0.5), "0.5"),
        (np.nan, "NA_real_"),
        (pd.NA, "NA"),
        (2**40, "2^40"),
        ([1, 2.5, None], "c(1, 2.5, NA)"),
        ([1, True], "list(1L, TRUE)"),
        ([[1, 2], ["a"]], "list(1:2, 'a')"),
        ([], "list()"),
        (range(1, 4), "1:3"),
        ({"a": None}, "list(a = NULL)"),
        (pd.Series({"a": 1}), "c(a = 1L)"),
        (np.array([["a", "b"], ["c", "d"]]), "rbind(c('a', 'b'), c('c', 'd'))"),
        (np.ma.array([1, 2], mask=[False, True]), "c(1L, NA)"),
        (np.array([1.5], ">f8"), "1.5"),
        (dt.datetime(2020, 1, 1), "as.POSIXct('2020-01-01', tz = 'UTC')"),
    ],
)
def test_small_values_to_r(value, typed):
    assert run(f"identical(x, {typed})", x=value) is True


@pytest.mark.parametrize("date", ["as.Date('0000-01-01')", "as.Date(Inf)"])
def test_a_date_that_python_cannot_hold_is_refused_by_column_name(date):
    with pytest.raises(rbridge.ConversionError, match="column 'born'"):
        run(f"data.frame(born = {date})")


def test_shapes_from_r():
    assert run("I(1)").tolist() == [1.0]
    assert run("matrix(1:4, 2)").tolist() == [[1, 3], [2, 4]]
    assert run("matrix(c(1L, NA), 1)").tolist() == [[1, None]]
    assert run("rbind(a = c(x = 1L, y = 2L), b = c(3L, NA))").loc["b"].tolist() == [3, pd.NA]
    assert run("Titanic")["Crew", "Male", "Adult", "No"] == 670
    assert run("table(c('b', 'a', 'b'))").to_dict() == {"a": 1, "b": 2}
    assert run("list(a = 1, a = 2)").tolist() == [1, 2]
    assert_series_equal(run("c(a = 1, b = 2)"), pd.Series({"a": 1.0, "b": 2.0}))


def test_a_matrix_column_is_spread_as_r_prints_it():
    frame = run("d <- data.frame(a = 1:2); d$m <- cbind(s = 3:4, f = 5:6); d$z <- scale(1:2); d")
    assert frame.columns.tolist() == ["a", "m.s", "m.f", "z"]
    assert frame["m.f"].tolist() == [5, 6]


def test_values_are_copies_that_outlive_r_vectors():
    first = run("as.double(1:1e5)")
    run("gc(); rep(0, 1e5)")
    first[0] += 1
    assert first.sum() == 5_000_050_001


def test_a_model_prints_pickles_and_outlives_its_worker():
    fit = run("lm(mpg ~ wt, mtcars)")
    expected = run("unname(predict(lm(mpg ~ wt, mtcars), data.frame(wt = 3)))")
    rbridge.shutdown()
    fit = pickle.loads(pickle.dumps(fit))
    assert fit.classes == ("lm",)
    assert "lm(formula = mpg ~ wt, data = mtcars)" in repr(fit)
    assert call("predict", fit, pd.DataFrame({"wt": [3]})).item() == expected


@pytest.mark.parametrize(
    "code", ["quote(x)", "quote(stop('ran'))", "y ~ x", "sum", "globalenv()", "expression(1)"]
)
def test_language_passes_through_unevaluated(code):
    held = run(code)
    assert isinstance(held, rbridge.RObject)
    assert call("class", held) == run(f"class({code})")
