"""Tables, other values and damaged files."""

import datetime

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge


@pytest.fixture
def path(tmp_path):
    return tmp_path / "é's file.rds"


@pytest.mark.parametrize("name", ["mtcars", "iris", "email"])
def test_bundled_tables_come_back(name, path):
    ps.write_rds(ps.data(name), path)
    pd.testing.assert_frame_equal(ps.read_rds(path), ps.data(name))


TIMES = pd.to_datetime(["2024-03-31 02:30", None, "1969-01-01 00:00"])
MIXED = pd.DataFrame(
    {
        "double": [0.1, np.nan, np.inf],
        "single": np.array([0.1, 2, 3], np.float32),
        "large": [2**40, 1, -5],
        "nullable": pd.array([1, None, 3], "Int8"),
        "whole": pd.array([1, 2, 3], "Int64"),
        "arrow": pd.array([1.5, None, 3], "double[pyarrow]"),
        "flag": pd.array([True, None, False]),
        "pay rate é": ["NA", None, ""],
        "grade": pd.Categorical(["b", None, "a"], ["c", "b", "a"], ordered=True),
        "dose": pd.Categorical([0.5, 1.0, None]),
        "treated": pd.Categorical([True, False, True]),
        "day": [datetime.date(2024, 2, 29), None, datetime.date(1900, 1, 1)],
        "naive": TIMES,
        "zoned": TIMES.tz_localize("UTC").tz_convert("Asia/Tokyo"),
        "wait": pd.to_timedelta([1.5, None, -2], "s"),
    }
)


@pytest.mark.parametrize(
    "frame",
    [
        MIXED,
        MIXED[:0].drop(columns="day"),
        MIXED.set_axis(pd.Index(["a", "b", "c"], name="who")),
        MIXED.set_axis(pd.Index([2020, 7, 0], name="year")),
        MIXED.set_axis(pd.date_range("2024-01-01", periods=3)),
        MIXED.set_axis([1, 0, -2]),
        pd.concat([MIXED["double"], MIXED["grade"].rename("double")], axis=1),
        pd.DataFrame(np.eye(2), columns=[2020, 1999]),
        pd.DataFrame(),
    ],
)
def test_a_frame_comes_back_as_it_was(frame, path):
    ps.write_rds(frame, path)
    pd.testing.assert_frame_equal(
        ps.read_rds(path),
        frame,
        check_freq=False,
        check_index_type=not frame.empty,
        check_column_type=not frame.empty,
    )


def test_a_plain_frame_is_identical_to_rs(path):
    ps.write_rds(ps.data("iris"), path)
    assert rbridge.run("identical(readRDS(path), iris)", path=path)


def test_what_r_changed_since_is_kept(path):
    ps.write_rds(MIXED, path)
    rbridge.run(
        "d <- readRDS(path); d$large <- d$large + 0.5; levels(d$dose)[1] <- 'low'; saveRDS(d, path)",
        path=path,
    )
    frame = ps.read_rds(path)
    assert list(frame["large"]) == [2**40 + 0.5, 1.5, -4.5]
    assert list(frame["dose"].cat.categories) == ["low", "1"]


@pytest.mark.parametrize("compress", [False, "gzip", "bzip2", "xz"])
def test_a_tibble_in_any_compression(compress, path):
    code = (
        "saveRDS(structure(iris, class = c('tbl_df', 'tbl', 'data.frame'), spec = sum), path, compress = how)"
    )
    rbridge.run(code, path=path, how=compress)
    pd.testing.assert_frame_equal(ps.read_rds(path), ps.data("iris"))


def test_a_column_of_an_unknown_class_is_read_with_a_warning(path):
    rbridge.run("d <- data.frame(a = 1:2); class(d$a) <- 'money'; saveRDS(d, path)", path=path)
    with pytest.warns(ps.PystatsWarning, match="column 'a' had the R class money"):
        assert list(ps.read_rds(path)["a"]) == [1, 2]


def test_lists_and_vectors_of_data(path):
    rbridge.run("saveRDS(list(model = 'a', none = NULL, v = c(x = 1, y = 2), d = iris), path)", path=path)
    value = ps.read_rds(path)
    assert (value["model"], value["none"], value["v"].to_dict()) == ("a", None, {"x": 1, "y": 2})
    assert value["d"].shape == (150, 5)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("saveRDS(function() 1, path)", "an R function"),
        ("saveRDS(list(best = lm(mpg ~ wt, mtcars)), path)", "element 'best' holds an object of class lm"),
        ("saveRDS(t.test(1:9), path)", "class htest"),
        ("saveRDS(Reduce(function(a, b) list(a), 1:99), path)", "nested more than 50"),
        (
            "saveRDS(structure(list(a = 1:2), row.names = 1:3, class = 'data.frame'), path)",
            "differ in length",
        ),
        ("save(iris, file = path)", r"workspace .*\.RData"),
        ("write.csv(iris, path)", "not from R's saveRDS"),
        ("file.create(path)", "is empty"),
        ("dir.create(path)", "is a folder"),
        ("NULL", "no such file"),
    ],
)
def test_other_files_get_a_clear_error(code, message, path):
    rbridge.run(code, path=path)
    with pytest.raises(ps.DataError, match=message):
        ps.read_rds(path)


@pytest.mark.parametrize("compress", ["gzip", "bzip2", "xz"])
def test_a_damaged_file_never_gives_other_numbers(compress, path):
    rbridge.run(
        "set.seed(1); saveRDS(data.frame(x = runif(3000)), path, compress = how)", path=path, how=compress
    )
    whole = path.read_bytes()
    for place in np.linspace(20, len(whole) - 200, 12, dtype=int):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ps.DataError, match="Cannot read"):
                ps.read_rds(path)


def test_a_frame_that_r_cannot_hold_leaves_the_old_file(path):
    path.write_text("kept")
    with pytest.raises(ps.DataError, match="column 'id'"):
        ps.write_rds({"id": [2**60 + 1]}, path)
    assert path.read_text() == "kept"
    with pytest.raises(ps.DataError, match="Cannot write"):
        ps.write_rds({"id": [1]}, path.parent / "absent" / "table.rds")


@pytest.mark.parametrize("size", [0, 100])
def test_a_write_that_was_cut_short_leaves_the_old_file(size, path, monkeypatch):
    run = rbridge.run

    def run_on_a_full_disk(code, **variables):
        run(code, **variables)
        variables["path"].write_bytes(variables["path"].read_bytes()[:size])

    path.write_text("kept")
    monkeypatch.setattr(rbridge, "run", run_on_a_full_disk)
    with pytest.raises(ps.DataError, match="cut short"):
        ps.write_rds(ps.data("iris"), path)
    assert path.read_text() == "kept"
