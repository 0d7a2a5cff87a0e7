"""The parts of `pystats check` that need no R."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pystats.errors import DataError
from pystats.parity.check.emit import check_destination, publish, write_script
from pystats.parity.check.events import Place
from pystats.parity.check.model import Reproduction
from pystats.parity.check.recipe import Recipe
from pystats.parity.compare.side import native_side


def test_text_from_the_script_stays_text_in_the_emitted_code(tmp_path):
    name = "a'\"\\\n{{ 1 }}"
    levels = ["", "NA", "'''\nraise SystemExit", "007"]
    values = np.random.default_rng(0).normal(size=12)
    data = pd.DataFrame({"y": values, name: pd.Categorical([*levels * 2, None, *levels[1:]], levels)})
    recipe = Recipe("lm", "y ~ .", data, {}, [])
    fit = recipe.fit("fast")
    model = Reproduction(recipe, native_side(fit), fit, 1e-7)
    write_script(tmp_path, Path("it's\n.R"), Place(1, 0, "lm", ""), model)
    (script,) = tmp_path.glob("*.py")
    pd.testing.assert_frame_equal(runpy.run_path(str(script))["data"], data, check_exact=True)


def test_only_files_that_are_as_we_wrote_them_are_replaced(tmp_path):
    staged, out = tmp_path / "staged", tmp_path / "out"
    staged.mkdir()
    for version in ("first", "second"):
        for name in ("a.csv", "b.py"):
            (staged / name).write_text(version)
        publish(staged, out)
    assert (out / "b.py").read_text() == "second"
    (out / "b.py").write_text("the user's")
    (staged / "a.csv").write_text("third")
    with pytest.raises(DataError, match=r"b\.py"):
        publish(staged, out)
    assert [(out / name).read_text() for name in ("a.csv", "b.py")] == ["second", "the user's"]
    with pytest.raises(DataError, match="is a file"):
        check_destination(out / "b.py" / "below")


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("absent.R", "Cannot read absent.R"),
        (".", "is a folder"),
        ("book.R", "not UTF-8"),
        ("a.R", "install-r"),
    ],
)
def test_bad_input_gets_a_message(argument, message, tmp_path):
    (tmp_path / "book.R").write_bytes(b"PK\0\0")
    (tmp_path / "a.R").write_text("1")
    without_r = {**os.environ, "RBRIDGE_ROUTE": "private", "RBRIDGE_HOME": str(tmp_path / "none")}
    command = [sys.executable, "-m", "pystats", "check", argument]
    done = subprocess.run(command, cwd=tmp_path, env=without_r, capture_output=True, text=True)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr
