"""`pystats check` on whole scripts. A script marks the lines that fit models, and how many."""

import os
import re
import runpy
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

import pystats as ps
import rbridge
from pystats.parity.report import Outcome

SCRIPTS = Path(__file__).parent / "scripts"
GOOD = "lm(mpg ~ wt, mtcars)\n"


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Check a file, or code, from an empty working directory."""
    for name in ("work", "emitted"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")

    def run(script, most=100, **options):
        if isinstance(script, str):
            (tmp_path / "script.R").write_text(script, encoding="utf-8")
            script = tmp_path / "script.R"
        return ps.check(script, most=most, emit=tmp_path / "emitted", **options)

    return run


def marks(script, word):
    lines = enumerate(script.read_text(encoding="utf-8").splitlines(), 1)
    return {
        number: found[1].strip() for number, line in lines if (found := re.search(f'# {word}([^"]*)', line))
    }


def text_of(report):
    return " ".join(str(report).split())


def assert_marked_fits_agree(report, script, status=0):
    found = Counter()
    for step in report.steps:
        if step.kind == "fit" and step.outcome is Outcome.AGREE:
            found[int(step.line)] += step.count
    assert dict(found) == {line: int(count or 1) for line, count in marks(script, "fits").items()}, str(
        report
    )
    assert report.status == status, str(report)


def run_emitted(tmp_path, monkeypatch):
    monkeypatch.setattr(rbridge, "run", None)
    scripts = sorted((tmp_path / "emitted").glob("*.py"))
    for script in scripts:
        runpy.run_path(str(script))
    return len(scripts)


@pytest.mark.filterwarnings("ignore::pystats.errors.PystatsWarning")
@pytest.mark.parametrize("name", ["spellings.R", "codings.R", "homework.Rmd", "homework.qmd", "knitted.Rmd"])
def test_every_model_agrees_and_its_emitted_script_runs(name, check, tmp_path, monkeypatch):
    report = check(SCRIPTS / name)
    assert_marked_fits_agree(report, SCRIPTS / name)
    assert run_emitted(tmp_path, monkeypatch) == sum(
        step.count for step in report.steps if step.kind == "fit"
    )


def test_fits_inside_packages_are_summarised_and_named(check):
    report = check(SCRIPTS / "packages.R")
    assert_marked_fits_agree(report, SCRIPTS / "packages.R")
    inside = [step.within.partition("inside ")[2].partition("::")[0] for step in report.steps]
    assert inside == ["", "", "", "", "", "stats", "boot", "", "ggplot2", "caret"]
    assert "inside boot::cv.glm: 32 fits" in str(report)


def test_the_script_sees_what_it_would_under_rscript(check, tmp_path, monkeypatch):
    script = SCRIPTS / "habits.R"
    assert_marked_fits_agree(check(script), script, status=2)  # One fit fails, and it quits early.
    assert [path.name for path in Path().iterdir()] == ["seen.txt"]
    seen = Path("seen.txt").read_bytes()
    r = rbridge.installation()
    subprocess.run([r.rscript, script], env=r.process_environment(), check=True, capture_output=True)
    assert Path("seen.txt").read_bytes() == seen
    assert run_emitted(tmp_path, monkeypatch) == 5


def test_what_cannot_be_compared_is_listed_with_its_reason(check):
    report, reasons = check(SCRIPTS / "refused.R"), marks(SCRIPTS / "refused.R", "refused")
    assert [int(step.line) for step in report.steps] == list(reasons)
    for step in report.steps:
        assert reasons[int(step.line)] in " ".join([step.title, *step.account])
    assert report.tally == {Outcome.UNCHECKED: len(reasons)}
    assert report.status == 2


def test_a_planted_difference_in_one_turn_of_a_loop_is_a_mismatch(check, tmp_path, monkeypatch):
    report = check(
        """for (i in 1:15) {
          family <- binomial()
          if (i == 13) family$linkinv <- function(eta) plogis(eta * 1.00001)
          glm(am ~ wt, family, mtcars)
        }
        stop("a mismatch outranks an error")"""
    )
    assert report.status == 1
    assert report.tally == {Outcome.AGREE: 14, Outcome.MISMATCH: 1}
    assert "MISMATCH: fit 13" in str(report)
    assert run_emitted(tmp_path, monkeypatch) == 10  # None is written that is known to fail.


def test_a_long_loop_is_bounded_and_says_what_was_left(check):
    report = check(f"for (i in 1:300) {GOOD}{GOOD}", most=5)
    assert report.tally == {Outcome.AGREE: 6, Outcome.UNCHECKED: 295}
    assert report.status == 2
    assert "the last 295 fits" in str(report)


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("f <- function() {\n  stop('[red]no[/b]')\n}\nf()", "line 3 gave an error: [red]no[/b]"),
        ("\nlibrary(absentPackage)", "pystats install-r --with absentPackage"),
        ("require(absent.one)\nits_function()", "pystats install-r --with absent.one"),
        ("x <- c(1,\n  2 3)\n" + GOOD, "line 3 gave an error: Syntax error: unexpected numeric constant"),
        ('read.csv("C:\\Users")', "line 2 gave an error: Syntax error"),
        ("f <- function() {", "line 2 gave an error: Syntax error: unexpected end of input"),
        ("quit(status = 3)", "line 2: R quit with status 3"),
        ("quit()\n" + GOOD, "line 2: it quit before its end"),
    ],
)
def test_a_script_that_fails_reports_the_models_so_far(rest, expected, check):
    report = check(GOOD + rest)
    assert expected in text_of(report)
    assert report.tally == {Outcome.AGREE: 1}
    assert report.status == 2


def test_it_carries_on_as_a_student_does(check):
    report = check(
        f"install.packages('ISLR')\nsetwd('C:/Users/me')\nView(iris)\ncor(iris)\n{GOOD}stop('again')\n{GOOD}quit()"
    )
    assert report.tally == {Outcome.AGREE: 2}
    assert report.problems == ["R line 4 gave an error: 'x' must be numeric", "R line 6 gave an error: again"]
    assert [note.split()[3] for note in report.notes if "passed over" in note] == [
        "install.packages",
        "setwd",
        "View",
    ]


def test_predictions_are_repeated_and_r_s_own_slips_are_pointed_out(check):
    report = check(
        """d <- ISLR::Default; train <- d[1:5000, ]; test <- d[-(1:5000), ]
        fit <- glm(default ~ balance + student, binomial, train)
        table(test$default, predict(fit, test) > 0.5)
        table(train$default, fitted(fit) > 0.5)
        table(test$default, predict(fit, test, type = "response") > 0.5); table(train$default, train$student)
        predict(nnet::multinom(Species ~ Sepal.Length, iris), iris[7, ])"""
    )
    assert [(step.line, step.outcome) for step in report.steps if step.kind == "prediction"] == [
        (line, Outcome.AGREE) for line in "356"
    ]
    slips = [note for note in report.notes if note.startswith("R line")]
    assert (
        len(slips) == 2
        and "3 seems to cut log-odds" in slips[0]
        and "4 tests the model on the rows" in slips[1]
    )


def test_a_prediction_that_r_gets_wrong_is_a_mismatch(check):
    report = check("predict(lm(mpg ~ I(wt - mean(wt)), mtcars), mtcars[1:5, ])")
    assert report.status == 1 and "R computes it afresh" in text_of(report)


def test_the_timeout_keeps_the_models_so_far(check):
    report = check(GOOD + "Sys.sleep(60)", timeout=2.5)
    assert "line 2: it had run for 2.5 seconds" in str(report)
    assert (report.tally, report.status) == ({Outcome.AGREE: 1}, 2)


def test_a_script_with_no_model_is_not_a_success(check):
    report = check("x <- 1")
    assert report.status == 2
    assert "No model was fitted" in str(report)


def test_the_command_prints_verdicts_and_not_the_scripts_output(tmp_path):
    (tmp_path / "a b.R").write_bytes(b"# Gr\xf6\xdfe\r\ncat('chatter')\r\n" + GOOD.encode())
    command = [sys.executable, "-m", "pystats", "check", "a b.R", "--emit", "new/folder"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("line 3: lm(mpg ~ wt)\n  AGREE")
    assert (tmp_path / "new/folder/a_b_line3_lm.py").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupt_leaves_no_process_and_no_file(tmp_path):
    (tmp_path / "temporary").mkdir()
    (tmp_path / "slow.R").write_text("cat(Sys.getpid(), file = 'p'); file.rename('p', 'pid'); Sys.sleep(60)")
    process = subprocess.Popen(
        [sys.executable, "-m", "pystats", "check", "slow.R", "--emit", "out"],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path / "temporary")},
        stderr=subprocess.PIPE,
        # A test run in the background ignores interrupts, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (tmp_path / "pid").exists():
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
    assert not list((tmp_path / "temporary").iterdir())
    assert not (tmp_path / "out").exists()


def test_a_space_in_the_temporary_folder(tmp_path):
    (tmp_path / "my files").mkdir()
    (tmp_path / "script.R").write_text(GOOD, encoding="utf-8")
    command = [sys.executable, "-m", "pystats", "check", tmp_path / "script.R"]
    done = subprocess.run(
        command, env=os.environ | {"TMPDIR": str(tmp_path / "my files")}, capture_output=True
    )
    assert (done.returncode, b"AGREE" in done.stdout) == (0, True)
