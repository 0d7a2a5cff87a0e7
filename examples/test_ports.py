"""Each lesson's port still does what its R script did. This needs no R, so it suits any CI.

After a change to an R script, record its answers again, from the project's folder:

    pystats check examples/lesson1_odds.R --record examples/lesson1_odds.json
"""

from pathlib import Path

import pytest

import pystats as ps

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    "lesson", ["lesson1_odds", "lesson2_spam", "lesson3_suv", "lesson4_birthwt", "lesson5_classifiers"]
)
def test_the_port_gets_r_s_answers(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # The lessons save their pictures in the current folder.
    ps.check(HERE / f"{lesson}.json", HERE / f"{lesson}.py").assert_ok()
