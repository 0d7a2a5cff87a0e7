"""`read_csv` against R's `read.csv`."""

import csv
import io
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pystats as ps
import rbridge
from pystats.base.names import make_names


def assert_as_in_r(path, r_arguments="", **arguments):
    ours = ps.read_csv(path, **arguments)
    theirs = rbridge.run(f"read.csv(path, encoding = 'UTF-8', {r_arguments})", path=str(path))
    assert list(ours.columns) == list(theirs.columns)
    for name in ours:
        pd.testing.assert_series_equal(
            ours[name], theirs[name], check_exact=True, check_index=False, check_categorical=True
        )
    return ours, theirs


@pytest.mark.parametrize("name", ["Boston", "Default", "email", "iris", "mtcars", "Smarket"])
def test_bundled_files(name):
    assert_as_in_r(files("pystats_data") / f"{name}.csv")


@pytest.mark.parametrize(
    "cells",
    [
        "T F NA",
        "TRUE FALSE _",
        "true false true",
        "True False True",
        "NA NA _",
        "+1 -2 007",
        "1 _ NA",
        "1. .5 1e3",
        "0x1A 0x1p3 2",
        "inf -Inf NaN",
        "1e400 1e-400 -0.0",
        "2147483647 -2147483647 0",
        "2147483648 1 2",
        "-2147483648 1 2",
        "None N/A null",
        "None Some _",
        "1st 2nd 3rd",
        "2020-01-02 2020-01-03 NA",
        '"NA" "a,b" "x""y"',
        '"1" "2" "3"',
    ],
)
def test_types_and_missing_values(cells, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text(
        "id,x\n" + "".join(f"{k},{cell.strip('_')}\n" for k, cell in enumerate(cells.split() * 2))
    )
    assert_as_in_r(path)


@pytest.mark.parametrize(
    ("text", "r_arguments", "arguments"),
    [
        ('a, b ,"c d"," e ",,1x,if,a,é\n' + "1,2,3,4,5,6,7,8,9\n" * 2, "", {}),
        ('a,b\n1,"x\r\ny"\r\n2,z\r\n', "", {}),
        ("a b,a-b\n1,2\n", "check.names = FALSE", {"check_names": False}),
        ("1,a\n2,b\n", "header = FALSE", {"header": False}),
        (
            "1,a\n2,b\n",
            "header = FALSE, col.names = c('p q', 'r')",
            {"header": False, "col_names": ["p q", "r"]},
        ),
        ("a,b\n1,Yes\n2,no\n3,\n", "stringsAsFactors = TRUE", {"strings_as_factors": True}),
        ("a,b\n?,NA\n2,\n3,x\n", "na.strings = c('?', '')", {"na_strings": ["?", ""]}),
        ("a;b\n1,5;x\n2;y\n", "sep = ';', dec = ','", {}),
        ("a  b\n 1 'x y'\n2\tz \n", "sep = '', quote = \"'\"", {"sep": "", "quote": "'"}),
        ("t\n\na,b\n1,2\n3,4\n5,6\n", "skip = 2, nrows = 2", {"skip": 2, "nrows": 2}),
        ("a,b,c\n1,2,x\n3\n", "", {"fill": True}),
        ("  a   b  c\n  1 2.5  x\n 10   3 yy\n", "sep = ''", {}),
        ("age,job,n\n25, Private, 226802\n38, Local-gov, 89814\n", "strip.white = TRUE", {}),
        ("25, Private, 226802\n38, ?, 89814\n", "header = FALSE, strip.white = TRUE", {"header": False}),
        ("a,b\n1, x\n2,y \n", "", {"strip_white": False}),
        (
            "a,b\n1, x\n ?, ?\n",
            "na.strings = ' ?', strip.white = FALSE",
            {"na_strings": " ?", "strip_white": False},
        ),
        ('a,b\n# no\n1,"#"\n2,x# yes\n', "comment.char = '#'", {"comment_char": "#"}),
        ('a,b\n1, x \n2, "y,z"\n3, NA\n', "strip.white = TRUE", {"strip_white": True}),
        (
            "a,b,c,d\n01,1,2,true\n02,2,3,F\n",
            "colClasses = c('factor', 'numeric', 'NULL', 'logical')",
            {"col_classes": ["factor", "numeric", "NULL", "logical"]},
        ),
    ],
)
def test_arguments(text, r_arguments, arguments, tmp_path):
    path = tmp_path / "t.csv"
    path.write_bytes(text.encode())
    assert_as_in_r(path, r_arguments, **arguments)


@pytest.mark.parametrize(
    ("writer", "r_arguments", "arguments"),
    [
        ("write.csv(mtcars, path)", "row.names = 1", {"row_names": 1}),
        ("write.table(mtcars, path, sep = ',')", "", {}),
        ("write.table(mtcars, path)", "sep = ''", {}),
        ("write.csv2(mtcars, path)", "sep = ';', dec = ',', row.names = 'X'", {"row_names": "X"}),
    ],
)
def test_row_names(writer, r_arguments, arguments, tmp_path):
    rbridge.run(writer, path=str(tmp_path / "t.csv"))
    ours, theirs = assert_as_in_r(tmp_path / "t.csv", r_arguments, **arguments)
    assert list(ours.index) == list(theirs.index)


@pytest.mark.parametrize(
    ("content", "r_arguments", "warning"),
    [
        (b"a,b,c\n1,2,x\n3\n4,5\n6,7,y\n", "", "2 rows have fewer cells than the header, from line 3"),
        (b"a;b;c;d\n1;2;x;4\n3\n4\n5\n6;7\n8\n", "sep = ';'", "5 rows have fewer cells"),
        (b"a,b\n1,2.5\n?,.\n3,NULL\n", "na.strings = c('?', '.', 'NULL')", "taken as missing"),
        ("a,b\n1,café – €\n".encode("cp1252"), "fileEncoding = 'cp1252'", "windows-1252"),
        ("a,b\n1,Łódź\n".encode("utf-16"), "fileEncoding = 'UTF-16'", "utf-16"),
    ],
)
def test_what_r_reads_when_told_how(content, r_arguments, warning, tmp_path):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.warns(ps.PystatsWarning, match=warning):
        assert_as_in_r(tmp_path / "t.csv", r_arguments)


def test_numbers_agree_to_the_last_bit(tmp_path):
    values = np.random.default_rng(1).normal(size=30_000)
    formats = ["%.4f", "%.6f", "%.9f", "%.15g", "%.16g", "%.17g", "%.8e"]
    table = np.column_stack([values] * (len(formats) - 1) + [values * 10.0 ** (np.arange(30_000) % 30 - 12)])
    np.savetxt(tmp_path / "t.csv", table, formats, ",", header="a,b,c,d,e,f,g", comments="")
    assert_as_in_r(tmp_path / "t.csv")


NAMES = st.text("abX1._ -é%ß中", max_size=4) | st.sampled_from(["if", "NA", "TRUE", "a.1", "X", "...", "x²"])
GAPS = st.sampled_from(["", "NA"])
KINDS = [
    st.integers(-(2**32), 2**32).map(str),
    st.integers(-99, 99).map(str),
    st.floats(-1e12, 1e12).filter(lambda value: not 0 < abs(value) < 1e-9).map(repr),
    st.sampled_from(["T", "F", "TRUE", "FALSE"]),
    st.sampled_from(
        ["None", "N/A", "null", "a b", 'say "hi"', "x,y", "p;q", "é", "two\nlines", "#", "it's", " z"]
    ),
]


@given(st.lists(NAMES, min_size=1, max_size=8))
def test_names(names):
    assert make_names(names) == rbridge.run("as.list(make.names(unlist(x), unique = TRUE))", x=names)


@given(st.data())
def test_any_clean_file(tmp_path_factory, data):
    count = data.draw(st.integers(5, 9))
    kinds = data.draw(st.lists(st.sampled_from(KINDS), min_size=1, max_size=4))
    columns = [data.draw(st.lists(kind | kind | GAPS, min_size=count, max_size=count)) for kind in kinds]
    text = io.StringIO()
    writer = csv.writer(text, quoting=data.draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])))
    writer.writerow(["id", *(data.draw(NAMES.filter(str.strip)) for _ in columns)])
    writer.writerows(zip(range(count), *columns, strict=True))
    path = tmp_path_factory.getbasetemp() / "clean.csv"
    path.write_bytes(text.getvalue().encode())
    assert_as_in_r(path, "strip.white = TRUE")
