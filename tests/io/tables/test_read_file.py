"""`read_file` on the kinds of file that need no R."""

from datetime import date, datetime

import pandas as pd
import pyreadstat
import pytest

import pystats as ps

pytestmark = pytest.mark.filterwarnings("error::pystats.PystatsWarning")

WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "dta": pyreadstat.write_dta,
    "sav": pyreadstat.write_sav,
    "xpt": pyreadstat.write_xport,
}
DAYS = [date(2020, 1, 1), date(2020, 1, 3), None, date(2020, 1, 11)]
SHOP = pd.DataFrame({"y": [0.0, 1.0, 2.5, 5.0], "town": ["Rome", None, "Oslo", "Rome"], "day": DAYS})


@pytest.fixture
def saved(tmp_path):
    def save(kind, frame=SHOP, **arguments):
        path = tmp_path / f"t.{kind}"
        WRITERS[kind](frame, str(path), **arguments)
        return path

    return save


@pytest.mark.parametrize("kind", WRITERS)
def test_numbers_text_and_missing_values(saved, kind):
    frame = ps.read_file(saved(kind))
    assert frame["y"].tolist() == [0, 1, 2.5, 5]
    assert frame["town"].fillna("missing").tolist() == ["Rome", "missing", "Oslo", "Rome"]


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("days", [DAYS, pd.to_datetime(DAYS).as_unit("ns")])
def test_dates_count_days(saved, kind, days):
    frame = ps.read_file(saved(kind, SHOP.assign(day=days)))
    assert frame["day"].dropna().tolist() == [day for day in DAYS if day]
    assert ps.coef(ps.lm("y ~ day", frame)).tolist() == pytest.approx([-18262 / 2, 0.5])


@pytest.mark.parametrize("kind", WRITERS)
def test_times_stay_times(saved, kind):
    times = [datetime(2020, 1, 1), datetime(2020, 1, 1, 10, 30), None, datetime(2021, 5, 6, 7, 8, 9)]
    column = ps.read_file(saved(kind, SHOP.assign(day=pd.to_datetime(times))))["day"]
    assert column.dtype.kind == "M"
    assert column.dropna().tolist() == [time for time in times if time]


def test_a_word_among_a_sheets_dates_is_named(saved):
    with pytest.warns(ps.PystatsWarning, match="'day' looks like dates, but row 4 holds 'soon'"):
        ps.read_file(saved("xlsx", SHOP.assign(day=[day or "soon" for day in DAYS])))


@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_labelled_columns_are_plain_factors_in_the_order_of_their_codes(saved, kind):
    codes = pd.DataFrame({"size": [3, 1, None, 2], "kids": [0, 1, 2, 3], "age": [20, 31, 45, 60]})
    labels = {"size": {1: "small", 2: "medium", 3: "large"}, "kids": {3: "3 or more"}, "age": {99: "Refused"}}
    path = saved(kind, codes, variable_value_labels=labels)
    frame = ps.read_file(path)
    assert frame["size"].dtype == pd.CategoricalDtype(["small", "medium", "large"], ordered=False)
    assert ps.levels(frame["size"]) == ["small", "medium", "large"]
    assert frame["size"].cat.codes.tolist() == [2, 0, -1, 1]
    assert ps.levels(frame["kids"]) == ["0", "1", "2", "3 or more"]
    assert frame["age"].tolist() == [20, 31, 45, 60]
    assert ps.levels(ps.read_file(path, col_classes={"size": "factor"})["size"]) == ps.levels(frame["size"])
    assert ps.read_file(path, col_classes={"kids": "numeric"})["kids"].tolist() == [0, 1, 2, 3]


def test_a_label_among_many_numbers_is_neither_a_number_nor_a_class(saved):
    ages = pd.DataFrame({"age": [99, *range(20, 50)]})
    path = saved("sav", ages, variable_value_labels={"age": {99: "Refused"}})
    with pytest.warns(ps.PystatsWarning, match="'age' looks numeric, but row 1 holds 'Refused'"):
        assert ps.read_file(path)["age"][0] == "Refused"
    assert ps.read_file(path, na_strings="Refused")["age"].mean() == 34.5


@pytest.mark.parametrize("kind", WRITERS)
def test_read_csvs_arguments_apply(saved, kind):
    frame = ps.read_file(
        saved(kind),
        nrows=3,
        col_names=["y 1", "town", "day"],
        col_classes={"day": "NULL"},
        na_strings="Oslo",
        strings_as_factors=True,
    )
    assert (list(frame), len(frame)) == (["y.1", "town"], 3)
    assert frame["town"].cat.categories.tolist() == ["Rome"]
    assert ps.read_file(saved(kind), row_names="y").index.tolist() == [0, 1, 2.5, 5]


def test_a_sheet_by_name_or_number(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        SHOP.to_excel(book, sheet_name="All", index=False)
        SHOP[:2].to_excel(book, sheet_name="Some", index=False)
    with pytest.raises(ps.DataError, match='sheet="All"'):
        ps.read_file(path)
    assert [len(ps.read_file(path, sheet=sheet)) for sheet in ("All", 2)] == [4, 2]


def test_text_is_read_as_by_read_csv_whatever_its_extension(tmp_path):
    for name in ("t.dat", "t.dta"):
        (tmp_path / name).write_text("a b\n1 x\n2 y\n")
    assert ps.read_file(tmp_path / "t.dat").equals(ps.read_csv(tmp_path / "t.dta"))


@pytest.mark.parametrize("kind", WRITERS)
def test_read_csv_points_to_read_file(saved, kind):
    path = saved(kind)
    with pytest.raises(ps.DataError, match=f"A .{kind} file is not delimited text. Use read_file"):
        ps.read_csv(path)
    with pytest.raises(ps.DataError, match="read_file"):
        ps.read_csv(path.rename(path.with_suffix(".csv")))


@pytest.mark.parametrize("suffix", ["dta", "sav", "por", "xpt", "sas7bdat"])
def test_a_damaged_file_is_named(tmp_path, suffix):
    (tmp_path / f"t.{suffix}").write_text("junk")
    with pytest.raises(ps.DataError, match=r"Cannot read .* is damaged"):
        ps.read_file(tmp_path / f"t.{suffix}")


def test_a_transport_file_cut_short(saved):
    path = saved("xpt", pd.concat([SHOP] * 20))
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ps.DataError, match="cut short"):
        ps.read_file(path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sep": ";"}, 'sep=";" does not apply'),
        ({"sheet": 1}, "does not apply"),
        ({"sheet": 1.5}, "sheet must"),
        ({"na_values": "?"}, "no argument 'na_values'"),
        ({"colClasses": "factor"}, "Did you mean 'col_classes'"),
    ],
)
def test_an_argument_is_never_ignored(saved, arguments, message):
    with pytest.raises(ps.ArgumentError, match=message):
        ps.read_file(saved("dta"), **arguments)
