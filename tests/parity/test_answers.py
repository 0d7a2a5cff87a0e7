"""Recorded answers: a port is checked against them with no R."""

import json
import shutil
from pathlib import Path

import pytest

import pystats as ps

FIXTURES = Path(__file__).parent / "fixtures"
PORT = """import pystats as ps
cars = ps.data("mtcars")
fit = ps.glm("am ~ wt", cars.iloc[:24], "binomial")
p = ps.predict(fit, cars.iloc[24:], type="response")
ps.error_matrix(cars["am"].iloc[24:], ps.threshold(p))
ps.roc(cars["am"], ps.predict(fit, cars))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "port.py").write_text(PORT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RBRIDGE_ROUTE", "private")
    monkeypatch.setenv("RBRIDGE_HOME", str(tmp_path / "no-r"))


def test_answers_of_version_1_still_open():
    Path("cars.R").write_bytes(
        Path("cars.R").read_bytes().replace(b"\n", b"\r\n")
    )  # As Git may check it out.
    report = ps.check("answers_version_1.json", "port.py")
    assert [step.kind for step in report.steps] == ["fit", "prediction", "table", "prediction", "figure"]
    assert report.ok and json.loads(json.dumps(report.to_dict()))["status"] == 0


def test_answers_of_version_2_still_open():
    Path("firth.py").write_text('import pystats as ps\nps.logistf("am ~ wt", ps.data("mtcars"))')
    assert ps.check("answers_version_2.json", "firth.py").ok
    assert ps.check("answers_version_2.json", "port.py").steps[0].cause == "another kind of model"


def test_a_wrong_port_fails_the_test_with_the_report():
    Path("cars.R").unlink()
    Path("port.py").write_text(PORT.replace("am ~ wt", "am ~ wt + hp"))
    with pytest.raises(AssertionError, match="Only the port has 'hp'"):
        ps.check("answers_version_1.json", "port.py").assert_ok()


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("cars.R", lambda text: text + "# more", "cars.R has changed since"),
        ("answers_version_1.json", lambda text: text.replace('"version": 1', '"version": 9'), "version 9"),
        ("answers_version_1.json", lambda text: text.replace('"rows": 24', '"rows": 25'), "damaged"),
        ("answers_version_1.json", lambda text: text[:99], "cut short"),
    ],
)
def test_stale_or_damaged_answers_are_refused(name, change, message):
    Path(name).write_text(change(Path(name).read_text()))
    with pytest.raises(ps.DataError, match=message):
        ps.check("answers_version_1.json", "port.py")


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        (["port.py", "cars.R"], {}, "R script comes first"),
        (["answers_version_1.json"], {}, "for checking a port"),
        (["cars.R", "absent.py"], {}, "Cannot read absent.py"),
        (["cars.R", "mine.ipynb"], {}, "not a Jupyter notebook"),
        (["cars.R"], {"record": "mine.json"}, "does not hold recorded answers"),
        (["cars.R"], {"record": "cars.R"}, r"\.json file"),
        (["cars.R", "port.py"], {"emit": "out"}, "alone"),
        (["cars.R"], {"timeout": 0}, "positive"),
    ],
)
def test_a_slip_is_named_before_anything_runs(files, options, message):
    for name in ("mine.json", "mine.ipynb"):
        Path(name).write_text("{}")
    with pytest.raises(ps.PystatsError, match=message):
        ps.check(*files, **options)
    assert Path("mine.json").read_text() == "{}"
