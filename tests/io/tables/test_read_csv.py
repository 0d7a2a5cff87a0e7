"""Files as people save them: the clean file's table, or a message whose cure gives it."""

import gzip
import re
import unicodedata
import warnings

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
SPACED = CLEAN.replace("pay rate", "pay.rate").replace(",", " ")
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
    "a space after each comma": CLEAN.replace(",", ", "),
    "a space after each comma but the header's": "\n".join(
        [HEADER, *(row.replace(",", ", ") for row in ROWS)]
    ),
    "a space before each quote": CLEAN.replace(",yes", ', "yes"').replace(",no", ', "no"'),
    "cells padded to one width": re.sub(r"[^,\n]+", lambda cell: cell[0].ljust(9), CLEAN),
    "spaces around one value": CLEAN.replace(",yes", ", yes ", 1),
    "spaces": SPACED,
    "aligned by spaces": re.sub(r"(\S+) ?", lambda cell: cell[1].rjust(10), SPACED),
    "aligned by tabs": SPACED.replace(" 1", "\t\t1").replace(" no", "\tno"),
    "spaces and decimal commas": re.sub(r"(\d)\.", r"\1,", SPACED),
    "a fence of backticks": f"```csv\n{CLEAN}```\n",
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
        (CLEAN + "Total,16864.5,,\n", "Left out line 14.*nrows=12"),
        ("Sales\n\n" + SPACED, "skip=2"),
        (CLEAN.encode("cp1252"), "read as windows-1252"),
        (CLEAN.replace("\n", "\r").encode("macroman"), "read as macroman"),
        (CLEAN.replace(",", "\t").encode("utf-16"), "read as utf-16"),
        (("\ufeff" + CLEAN).encode("utf-16-be"), "read as utf-16"),
        (with_pay("{:,.2f}".format), "1200.50 for '1,200.50'"),
        (with_pay("${:,.2f}".format), "read as numbers"),
        (with_pay("{} €".format), "read as numbers"),
        (with_pay(lambda pay: str(pay).replace(".", ",")), "1200.5 for '1200,5'"),
        (re.sub(r";1(\d{3})", r";1.\1", EUROPEAN), "1200.5 for '1.200,5'"),
        (re.sub(r";1(\d{3})", ";1\xa0\\1", EUROPEAN), "read as numbers"),
        (CLEAN.replace("1275.0", "１２７５"), "1275 for '１２７５'"),
    ],
)
def test_what_r_would_not_do_is_said(read, content, note):
    with pytest.warns(ps.PystatsWarning, match=note):
        assert_clean(read(content))


NUMERIC = {"col_classes": {"pay.rate": "numeric"}}
AS_NUMERIC = 'col_classes={"pay.rate": "numeric"}'


@pytest.mark.parametrize(
    ("content", "advice", "cure"),
    [
        (with_pay("{}%".format), AS_NUMERIC, NUMERIC),
        (with_pay("${}".format).replace("$", "€", 1), AS_NUMERIC, NUMERIC),
        (CLEAN + "Total,16000,,\n", "nrows=12", {"nrows": 12}),
        (CLEAN + "Total,16864.5,,\nAverage,1405.38,,\n", "nrows=12", {"nrows": 12}),
        (CLEAN + ",16864.5,,\n", "nrows=12", {"nrows": 12}),
        (CLEAN + "Average,1405.38,,\n", "nrows=12", {"nrows": 12}),
        (CLEAN + "\nSource: a survey,,,\n", "nrows=12", {"nrows": 12}),
        (CLEAN + "12 rows\n", "nrows=12", {"nrows": 12}),
        ("Sales, by town, 2024\n" + CLEAN, "skip=1", {"skip": 1}),
        (CLEAN.replace(ROWS[5], f"# checked\n{ROWS[5]}"), 'comment_char="#"', {"comment_char": "#"}),
    ],
)
def test_the_message_names_the_cure(read, content, advice, cure):
    with pytest.raises(ps.DataError, match=re.escape(advice)), warnings.catch_warnings(action="ignore"):
        read(content)
    assert_clean(read(content, **cure))


@pytest.mark.parametrize("word", ["-", "none", "about 12", "1O"])
def test_a_stray_word_among_numbers(read, word):
    spoiled = CLEAN.replace("1275.0", word)
    with pytest.raises(ps.DataError, match=f"'pay.rate'.*line 4 holds {re.escape(repr(word))}.*na_strings"):
        read(spoiled)
    assert read(spoiled, na_strings=word)["pay.rate"].isna().tolist() == [k == 2 for k in range(12)]
    assert read(spoiled, col_classes={"pay rate": "character"})["pay.rate"][2] == word


@pytest.mark.parametrize("marker", ["?", "N/A", "#N/A", "NULL", ".", "n/a", "#DIV/0!", " ?"])
@pytest.mark.parametrize("content", [CLEAN, EUROPEAN])
def test_a_marker_among_numbers_is_missing(read, marker, content):
    marked = re.sub("1275.0|1349.5", marker, content)
    with pytest.warns(ps.PystatsWarning, match=f"'pay.rate' holds '{re.escape(marker.strip())}' in 2 cells"):
        frame = read(marked)
    assert frame["pay.rate"].dropna().equals(read(CLEAN)["pay.rate"].drop([2, 4]))
    assert read(marked, na_strings=marker).equals(frame)


def test_a_text_column_with_the_same_marker_is_named(read):
    with pytest.warns(ps.PystatsWarning, match=r"Text column 'job' holds '\?' in 2 cells") as caught:
        frame = read("age,job,bonus\n31,?,N/A\n?,cook,Some\n40,?,Some\n")
    assert "bonus" not in str(caught[0].message)
    assert frame["job"].tolist() == ["?", "cook", "?"]


@pytest.mark.parametrize(
    "cells", [["1,200", "950", "3,400"], ["1.5", "2.25", "3,125"], ["1,2", "3", "1,3"], ["1", "2-", "3"]]
)
def test_numbers_with_two_readings_are_refused(read, cells):
    with pytest.raises(ps.DataError, match="looks numeric"):
        read("\n".join(["x", *(f'"{cell}"' for cell in cells)]))


def test_a_given_decimal_mark_settles_thousands(read):
    with pytest.warns(ps.PystatsWarning, match="1200 for '1,200'"):
        assert read('x\n"1,200"\n950\n', dec=".")["x"].tolist() == [1200, 950]


def test_spaces_inside_quotes_stay_unless_asked(read):
    assert read('a,b\n1," x"\n')["b"][0] == read("a,b\n1, x\n", strip_white=False)["b"][0] == " x"
    assert read('a,b\n1," x"\n', strip_white=True)["b"][0] == "x"


@pytest.mark.parametrize(
    ("content", "shape"),
    [
        ("city\nNew York\nLos Angeles\nSan Jose\n", (3, 1)),
        ("address\n12 Main St\n4 High St\n", (2, 1)),
        ("pay rate\n12.5\n14\n", (2, 1)),
        ("full name\tage\nAnn Lee\t3\nBo Chan\t4\n", (2, 2)),
        ("sex party\n" + "f left\nm right\n" * 3, (6, 2)),
        ('mpg cyl\tname\n18.0  8\t"a b"\n15.0  6\t"c"\n', (2, 3)),
        ("room name\tsize\nRoom 1\t30\nRoom 2\t45\n", (2, 2)),
        ("name score\nAnn 3\nBo 4\n", (2, 2)),
        ("country,2019,2020\nPeru,1.5,2\nChad,3,4\n", (2, 3)),
    ],
)
def test_a_space_parts_columns_only_in_a_table(read, content, shape):
    assert read(content).shape == shape


def test_a_named_encoding_is_used_in_silence(read):
    assert read("город\nМосква\n".encode("cp1251"), file_encoding="cp1251")["город"][0] == "Москва"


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
    content = CLEAN.replace("yes\n", "Yes\n", 1).replace("yes\n", '"yes "\n', 1)
    with pytest.warns(ps.PystatsWarning, match="'yes' and 'Yes' and 'yes '.*merge_spellings=True"):
        frame = read(content)
    with pytest.raises(ps.DataError, match="'Yes'"):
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
        ("a,b\n1,2\n3\n", {"fill": False}, "Line 3.*fill=True"),
        (CLEAN.replace("\n", "\n,EUR,years,\n", 1), {}, "holds units, delete it"),
        ("a b c\n1 2 3\n4   6\n7 8 9\n", {}, "Line 3.*Write NA"),
        ("city x y\nRome 1 2\nNew York 3 4\nOslo 5 6\n", {}, "Line 3.*a name with a space"),
        ("full name\nAnn Lee\nBo Chan\n", {}, 'sep="" or sep=","'),
        ("a\n01/02/2024\n", {"col_classes": "Date"}, "cannot be Date: line 2"),
        (CLEAN.encode("utf-16")[:-1], {}, "damaged"),
        (CLEAN.encode("cp1252"), {"file_encoding": "utf-8"}, "not text in the utf-8 encoding"),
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


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [row.replace(",", " ") for row in ROWS],
        [row.replace(",", ";").replace(".", ",") for row in ROWS],
        ["Ann,NA,170", "Bo,31,165", "Cy,45,180"],
        ["1999,2001,a", "1987,1990,b", "2004,2010,c"],
        ["1,NaN", "2,0.5", "3,0.7"],
        ["0,1", "1,1", "0,1"],
        ["p,x,s", "e,x,y", "e,b,s", "p,b,y"],
        ["2020-01-01,Ann", "2020-01-02,Bo"],
    ],
)
def test_a_first_row_like_the_rest_is_not_taken_for_names(read, rows):
    content = "\n".join(rows)
    with pytest.raises(ps.DataError, match="header=False"):
        read(content)
    frame = read(content, header=False)
    assert len(frame) == len(read(content, header=True)) + 1 == len(rows)
    with pytest.raises(ps.DataError, match="header=False"):
        read(content, col_names=list(frame))


def test_a_compressed_file(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert_clean(ps.read_csv(tmp_path / "t.csv.gz"))


@given(st.text('a1.,;"\n \t-eT', max_size=40), st.sampled_from([None, True, False]))
def test_any_text_is_read_or_refused(text, header):
    try:
        with warnings.catch_warnings(action="ignore", category=ps.PystatsWarning):
            assert isinstance(ps.read_csv(text=text, header=header), pd.DataFrame)
    except ps.DataError as error:
        assert str(error).startswith("Cannot read")
