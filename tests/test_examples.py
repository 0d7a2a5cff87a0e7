"""The lessons, run as a student runs them, on a machine with no R."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.image import imread

import pystats as ps

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(script, folder, *arguments):
    no_r = {"RBRIDGE_HOME": str(folder / "no-r"), "RBRIDGE_ROUTE": "private", "PYTHONUTF8": "1"}
    command = [sys.executable, EXAMPLES / script, *arguments]
    return subprocess.run(
        command, cwd=folder, env=os.environ | no_r, capture_output=True, encoding="utf-8", check=False
    )


@pytest.mark.parametrize(
    ("script", "figures", "pictures"),
    [
        ("lesson1_odds.py", ["77.7%", "64.5%", "6.9%", "63.3%"], ["clock-curves", "commute-regions"]),
        (
            "lesson2_spam.py",
            ["785 to test on", "37 of 70", "616 of 715", "50.79"],
            ["lm-diagnostics", "spam-curve", "spam-cutoffs", "spam-roc"],
        ),
        ("lesson3_suv.py", ["2.2453629", "33 of 42"], ["decision-regions", "decision-regions-test"]),
        ("lesson4_birthwt.py", ["curve: 0.734", "p-value = 0.03958"], ["birthwt-calibration", "birthwt-roc"]),
        (
            "lesson5_classifiers.py",
            ["0.560", "0.599", "0.591"],
            ["default-regions", "default-tree", "smarket-regions"],
        ),
    ],
)
def test_lesson(script, figures, pictures, tmp_path):
    done = run(script, tmp_path, "--out", "new/folder")
    assert (done.returncode, done.stderr) == (0, "")
    assert [text for text in [*figures, "pystats install-r"] if text not in done.stdout] == []
    saved = list((tmp_path / "new/folder").glob("*.png"))
    assert sorted(path.stem for path in saved) == pictures
    assert all(imread(path)[..., :3].std() > 0.05 for path in saved)


def test_lesson_3_takes_a_file_with_other_columns_too(tmp_path):
    ads = ps.data("suv_ads").head(200)
    ads.insert(0, "User ID", range(200))
    ads.assign(Gender="Female").to_csv(tmp_path / "ads.csv", index=False)
    done = run("lesson3_suv.py", tmp_path, "ads.csv")
    assert "150 rows to train on" in done.stdout and done.returncode == 0
    assert (tmp_path / "decision-regions.png").exists()


@pytest.mark.parametrize(
    ("name", "message"), [("absent.csv", "absent.csv"), ("cars.csv", "needs the columns")]
)
def test_lesson_3_explains_a_wrong_file(name, message, tmp_path):
    ps.data("mtcars").to_csv(tmp_path / "cars.csv", index=False)
    done = run("lesson3_suv.py", tmp_path, name)
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr
