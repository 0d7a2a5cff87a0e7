"""What read_rds and write_rds do before they reach R, and without it."""

import pandas as pd
import pytest

import pystats as ps
import rbridge
from pystats.io.rds.pandas_types import types_note, with_noted_types


@pytest.fixture
def no_r(monkeypatch):
    def run(*args, **kwargs):
        raise rbridge.RUnavailableError("No R works. Run: pystats install-r")

    monkeypatch.setattr(rbridge, "run", run)


@pytest.mark.usefixtures("no_r")
def test_without_r_both_say_how_to_get_it_and_the_file_stays(tmp_path):
    path, cars = tmp_path / "old.rds", ps.data("mtcars")
    path.write_text("kept")
    for value in (cars, ps.lm("mpg ~ wt", cars)):
        with pytest.raises(ps.RUnavailableError, match="install-r"):
            ps.write_rds(value, path)
    with pytest.raises(ps.RUnavailableError, match="install-r"):
        ps.read_rds(path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("old.rds", "kept")]


def test_arguments_of_the_wrong_kind(tmp_path):
    with pytest.raises(ps.ArgumentError, match="path must be"):
        ps.write_rds("cars.rds", ps.data("mtcars"))
    with pytest.raises(ps.ArgumentError, match="path must be"):
        ps.read_rds(3)
    with pytest.raises(ps.ArgumentError, match="not list"):
        ps.write_rds([1, 2], tmp_path / "list.rds")


def test_a_frame_in_rs_own_types_needs_no_note():
    assert types_note(ps.data("iris")) is None
    assert types_note(ps.data("mtcars")) is None


@pytest.mark.parametrize(
    "note", ["", "[]", '{"columns": [["x", "no such type"]]}', '{"columns": [["x", "int8"]]}']
)
def test_a_note_that_does_not_fit_changes_nothing(note):
    frame = pd.DataFrame({"x": [1.5, 300.0]})
    pd.testing.assert_frame_equal(with_noted_types(frame.copy(), note), frame)
