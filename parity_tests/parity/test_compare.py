"""`compare` passes where the engines agree, and fails on each planted difference."""

import importlib
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pystats as ps
from pystats.formula import design, frame, learn
from pystats.models.linear.engines import native

SPAM = "spam ~ num_char + to_multiple + winner + format + re_subj"


@pytest.fixture
def cars():
    return ps.data("mtcars").assign(engine=lambda table: np.where(table["vs"] == 1, "straight", "V"))


@pytest.mark.parametrize("engine", ["statsmodels", "r"])
def test_boston(engine):
    boston = ps.data("Boston")
    fit = ps.glm("chas ~ medv + indus", boston, "binomial", engine=engine)
    matrix = ps.error_matrix(boston["chas"], ps.threshold(ps.predict(fit, boston, type="response")))
    assert (fit.engine, fit.iter, ps.coef(fit).round(5).tolist()) == (engine, 5, [-5.47856, 0.07774, 0.08177])
    assert (matrix.tn, matrix.fp, matrix.fn, matrix.tp) == (469, 2, 33, 2)


def test_spam_report():
    ps.set_seed(123, sample_kind="Rejection")
    split = ps.initial_split(ps.data("email"), prop=0.80, strata="spam")
    report = ps.compare(SPAM, ps.training(split), "binomial", newdata=ps.testing(split), cutoff=0.25)
    assert report.ok and list(report.fits) == ["statsmodels", "r"]
    assert [round(fit.deviance, 6) for fit in report.fits.values()] == [1569.987823] * 2
    assert [(m.tn, m.fp, m.fn, m.tp) for m in report.error_matrices.values()] == [(616, 99, 33, 37)] * 2
    for text in (str(report), report.to_html()):
        assert all(
            part in text for part in ("AGREE", "1e-07", "rpy2", "winneryes", "Std. Error", "Rows used", "616")
        )
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["ok"] is True


def failing(cars, stage):
    report = ps.compare("am ~ mpg + engine", cars, "binomial", newdata=cars.head(9))
    assert not report.ok and report.parting.stage == stage and "MISMATCH" in str(report)
    with pytest.raises(AssertionError, match=f"first differ in the {stage}"):
        report.assert_ok()
    assert "MISMATCH" in report.to_html()
    return report


def test_a_flipped_level(cars, monkeypatch):
    monkeypatch.setattr(learn, "sort_text", sorted)
    assert "engine has 'V', 'straight'" in failing(cars, "levels").verdict


def test_a_dropped_row(cars, monkeypatch):
    monkeypatch.setattr(frame, "_is_flawed", lambda value: True)
    monkeypatch.setattr(frame, "is_missing", lambda value: np.arange(len(value)) == 2)
    assert "only r uses rows 'Datsun 710'" in failing(cars, "rows").verdict
    with pytest.raises(ps.FitError, match="other rows"):
        ps.glm("am ~ mpg", cars, "binomial", engine="r")


def test_a_misnamed_column(cars, monkeypatch):
    monkeypatch.setattr(design.Variable, "suffixes", lambda self, contrasts: ["[T.V]" if self.levels else ""])
    assert "engine[T.V]" in failing(cars, "columns").verdict


def test_a_nudged_coefficient(cars, monkeypatch):
    def nudged(*arguments):
        solution, engine = native.solve_natively(*arguments)
        return replace(solution, coefficients=solution.coefficients * [1, 1 + 1e-6, 1]), engine

    monkeypatch.setattr(importlib.import_module("pystats.models.linear.fitting"), "solve_natively", nudged)
    report = failing(cars, "fit")
    assert "Estimate of mpg" in report.verdict and not report.table.loc[("Estimate", "mpg"), "agrees"]


def test_a_nudged_prediction(cars, monkeypatch):
    honest = ps.Glm.predict
    monkeypatch.setattr(
        ps.Glm, "predict", lambda *args, **kw: honest(*args, **kw) + (np.arange(9) == 7) * 1e-5
    )
    assert "Merc 240D" in failing(cars, "predictions").verdict


def test_a_prediction_at_the_cutoff_is_a_tie():
    data = pd.DataFrame({"y": [0, 1, 0, 1, 1, 1, 0], "g": list("aaaabbb")})
    report = ps.compare("y ~ g", data, "binomial")
    assert report.ok and report.ties == [0, 1, 2, 3] and "Tie" in str(report)


@pytest.mark.filterwarnings("ignore::pystats.errors.PystatsWarning")
def test_separation_is_called_noise(cars):
    assert "noise" in str(ps.compare("I(mpg > 20) ~ wt + hp + qsec + drat", cars, "binomial"))


def test_where_r_differs_from_itself_the_verdict_is_undecided():
    x = np.random.default_rng(1).normal(size=50)
    report = ps.compare("y ~ x", {"x": x, "y": 0.1 + 0.7 * x}, "gaussian")
    assert not report.ok and report.noisy and "UNDECIDED" in report.verdict


def test_a_fit_stands_in_for_its_arguments_and_three_engines_compare(cars):
    report = ps.compare(ps.lm("mpg ~ wt", cars), engines=["r", "fast", "statsmodels"])
    assert report.ok and list(report.table.columns) == ["fast", "statsmodels", "r", "difference", "agrees"]


def test_multinom():
    commutes = ps.data("commutes")
    for newdata in (None, commutes.head(40)):
        report = ps.compare("mode ~ distance + income", commutes, "multinom", newdata=newdata)
        assert report.ok and report.tolerance == 1e-5 and len(report.error_matrices["r"].table) == 3


def test_multinom_on_unscaled_columns():
    ps.compare("default ~ balance + income", ps.data("Default"), "multinom").assert_ok()


@pytest.mark.filterwarnings("ignore::pystats.errors.SeparationWarning")
def test_a_separated_multinom_is_undecided():
    report = ps.compare("Species ~ .", ps.data("iris"), "multinom")
    assert report.verdict.startswith("UNDECIDED") and "setosa" in " ".join(report.notes)


def test_html_escapes_users_text(cars):
    html = ps.compare("am ~ .", cars[["am", "mpg"]].rename(columns={"mpg": "<b>"}), "binomial").to_html()
    assert "<b>" not in html and "&lt;b&gt;" in html


def test_the_demo_proves_both_cases():
    done = subprocess.run(
        [sys.executable, "-m", "pystats", "demo"], capture_output=True, text=True, check=True
    )
    assert done.stdout.count("AGREE") == 2 and not done.stderr
