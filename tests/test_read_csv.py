"""Files as people save them: the clean file's table, or a message whose cure gives it."""

import gzip
import re
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pystats as ps

HEADER = "town,pay rate,age,bought"
ROWS = [
    f"{['Zürich', 'Málaga', 'None'][k % 3]},{1200.5 + 37.25 * k},{20 + k * 7 % 31},{['no', 'yes'][k % 2]}"
    for k in range(12)
]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def read(tmp_path):
    def reader(content, **arguments):
        path = tmp_path / "t.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ps.read_csv(path, **arguments)

    return reader


def assert_clean(frame):
    pd.testing.assert_frame_equal(frame, ps.read_csv(text=CLEAN), check_exact=True)


def with_pay(spell):
    return re.sub(r"\d{4}\.\d+", lambda found: f'"{spell(float(found[0]))}"', CLEAN)


def test_the_clean_file(read):
    frame = read(CLEAN)
    assert list(frame) == ["town", "pay.rate", "age", "bought"]
    assert frame.iloc[2].tolist() == ["None", 1275.0, 34, "no"]
    assert [frame[name].dtype.kind for name in ("pay.rate", "age")] == ["f", "i"]


SAME = {
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n", 4) + "  \n",
    "rows of separators": CLEAN.replace("\n", "\n,,,\n", 2) + ",,,\n",
    "empty last column": CLEAN.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "separator after the data only": HEADER + "\n" + ",\n".join(ROWS) + ",\n",
    "separator after the header only": CLEAN.replace("\n", ",\n", 1),
    "spaces around numbers": CLEAN.replace(",20,", ", 20 ,"),
    "one decomposed accent": CLEAN.replace("ü", unicodedata.normalize("NFD", "ü"), 1),
}


@pytest.mark.parametrize("form", SAME)
def test_other_forms_give_the_same_table(read, form):
    assert_clean(read(SAME[form]))


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Sales\n\n" + CLEAN, "skip=2"),
        ("Sales,,,\nExported,2024-01-01,,\n" + CLEAN, "skip=2"),
        ("sep=;\n" + EUROPEAN, "skip=1"),
        (CLEAN.replace(ROWS[5], f"\ufeff{HEADER}\n{ROWS[5]}"), "repeat of the header, from line 7"),
        (CLEAN.replace(",", ", "), "strip_white=True"),
    ],
)
def test_what_is_left_out_is_said(read, content, note):
    with pytest.warns(ps.PystatsWarning, match=note):
        assert_clean(read(content))


NUMERIC = {"col_classes": {"pay.rate": "numeric"}}
AS_NUMERIC = 'col_classes={"pay.rate": "numeric"}'


@pytest.mark.parametrize(
    ("content", "advice", "cure"),
    [
        (CLEAN.encode("cp1252"), 'file_encoding="cp1252"', {"file_encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), 'file_encoding="utf-16"', {"file_encoding": "utf-16"}),
        (with_pay("{:,.2f}".format), AS_NUMERIC, NUMERIC),
        (with_pay("${:,.2f}".format), AS_NUMERIC, NUMERIC),
        (with_pay("{} €".format), AS_NUMERIC, NUMERIC),
        (with_pay("{}%".format), AS_NUMERIC, NUMERIC),
        (with_pay(lambda pay: str(pay).replace(".", ",")), 'dec=","', {"dec": ","}),
        (re.sub(r";1(\d{3})", r";1.\1", EUROPEAN), 'dec=","', {"dec": ",", **NUMERIC}),
        (CLEAN + "Total,16864.5,,\n", "nrows=12", {"nrows": 12}),
        (CLEAN + ",16864.5,,\n", "nrows=12", {"nrows": 12}),
        (CLEAN + "Average,1405.38,,\n", "nrows=12", {"nrows": 12}),
        (CLEAN + "\nSource: a survey,,,\n", "nrows=12", {"nrows": 12}),
        (CLEAN + "12 rows\n", "nrows=12", {"nrows": 12}),
        ("Sales, by town, 2024\n" + CLEAN, "skip=1", {"skip": 1}),
        (CLEAN.replace(ROWS[5], f"# checked\n{ROWS[5]}"), 'comment_char="#"', {"comment_char": "#"}),
    ],
)
def test_the_message_names_the_cure(read, content, advice, cure):
    with pytest.raises(ps.DataError, match=re.escape(advice)):
        read(content)
    assert_clean(read(content, **cure))


@pytest.mark.parametrize("word", ["n/a", "?", "-", "#DIV/0!", "about 12", "1O", "null"])
def test_a_stray_word_among_numbers(read, word):
    spoiled = CLEAN.replace("1275.0", word)
    with pytest.raises(ps.DataError, match=f"'pay.rate'.*line 4 holds {re.escape(repr(word))}.*na_strings"):
        read(spoiled)
    assert read(spoiled, na_strings=word)["pay.rate"].isna().tolist() == [k == 2 for k in range(12)]
    assert read(spoiled, col_classes={"pay rate": "character"})["pay.rate"][2] == word


def test_a_stray_word_far_down(read):
    with pytest.raises(ps.DataError, match="line 5002 holds 'x'"):
        read("a,b\n" + "1,2\n" * 5000 + "x,2\n")


def test_classes_that_are_mostly_numbers_read_as_in_r_with_a_warning(read):
    with pytest.warns(ps.PystatsWarning, match="'3\\+'"):
        assert read("children\n" + "0\n1\n2\n3+\n" * 5)["children"][3] == "3+"


@pytest.mark.parametrize(
    "cells",
    [
        ["pending"] * 30 + [str(k) for k in range(20)],
        [f"about {k}" for k in range(15)] + [f"{k}.5" for k in range(30)],
        [f"{k} kg" for k in range(6)],
    ],
)
def test_measurements_among_many_words_warn(read, cells):
    with pytest.warns(ps.PystatsWarning, match="looks numeric, but line 2"):
        read("\n".join(["x", *cells]))


def test_codes_that_are_sometimes_numbers_are_text(read):
    codes = [f"PC {k}" if k % 4 == 0 else str(k) for k in range(60)]
    assert read("\n".join(["ticket", *codes]))["ticket"].tolist() == codes


def test_several_spellings_of_a_class(read):
    content = CLEAN.replace("yes\n", "Yes\n", 1).replace("yes\n", "yes \n", 1)
    with pytest.warns(ps.PystatsWarning, match="'yes' and 'Yes' and 'yes '.*merge_spellings=True"):
        frame = read(content)
    with pytest.raises(ps.DataError, match="4 values"):
        ps.glm("bought ~ age", frame, "binomial")
    assert_clean(read(content, merge_spellings=True))


@pytest.mark.parametrize("other", ["2", "0.5"])
def test_points_among_semicolons_are_not_guessed(read, other):
    content = "a;b\n" + "".join(f"{k}.25{k};{other}\n" for k in range(1, 9))
    with pytest.raises(ps.DataError, match="decimals or thousands"):
        read(content)
    assert read(content, dec=".")["a"][0] == 1.251


@pytest.mark.parametrize(
    ("text", "value"),
    [("($1,200.50)", -1200.5), ("\u22123", -3), ("3-", -3), ("1\xa0200", 1200), ("15 %", 15)],
)
def test_displayed_numbers(text, value):
    assert ps.read_csv(text=f'x\n"{text}"', col_classes="numeric")["x"][0] == value


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("", {}, "is empty"),
        ("a,b\n1,2\n3\n", {}, "Line 3.*fill=True"),
        ("a,b\n1,2\n3,4,5\n", {}, "Line 3.*3 cells"),
        ("a,b\n" + "1,x\n" * 200 + '2,"y\n3,z\n', {}, "from line 202"),
        ("a,b\n1,\0\n", {}, "Line 2 holds a NUL"),
        ("a;b,c\n1;2,3\n", {}, "More than one separator"),
        ('a\n"1,5"\n', {"col_classes": "numeric"}, "cannot be numeric"),
        ("a\n1.5\n", {"col_classes": "integer"}, "cannot be integer: line 2"),
        ("a,b\n1,2\n1,3\n", {"row_names": "a"}, "line 3 is missing or used before"),
        (CLEAN.replace(ROWS[3], "Subtotal,1,2,"), {}, "Line 5 looks like a subtotal"),
        (CLEAN, {"row_names": 0}, "from 1"),
        (CLEAN, {"col_classes": {"agee": "numeric"}}, "Did you mean 'age'"),
        (CLEAN, {"sep": "ab"}, "one plain character"),
        (CLEAN, {"skip": -1}, "skip must"),
        (CLEAN, {"header": "infer"}, "header must"),
        (CLEAN, {"file_encoding": "nope"}, "not an encoding"),
    ],
)
def test_refusals(read, content, arguments, message):
    with pytest.raises(ps.PystatsError, match=message):
        read(content, **arguments)


def test_a_header_of_numbers_warns(read):
    with pytest.warns(ps.PystatsWarning, match="header=False"):
        read("\n".join(ROWS))


def test_a_compressed_file(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert_clean(ps.read_csv(tmp_path / "t.csv.gz"))


@pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")
@given(st.text('a1.,;"\n \t-eT', max_size=40), st.booleans())
def test_any_text_is_read_or_refused(text, header):
    try:
        assert isinstance(ps.read_csv(text=text, header=header), pd.DataFrame)
    except ps.DataError as error:
        assert str(error).startswith("Cannot read")
