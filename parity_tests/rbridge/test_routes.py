"""Choosing between the caller's own R and the private one, and a real install from conda-forge."""

import importlib.util
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import rbridge
from rbridge import private


@pytest.fixture(scope="module")
def fresh_r(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RBRIDGE_HOME", str(tmp_path_factory.mktemp("rbridge") / "José中"))
        patch.delenv("RBRIDGE_ROUTE", raising=False)
        yield rbridge.install(progress=False)
    rbridge.shutdown()


@pytest.fixture
def own_r(fresh_r, monkeypatch):
    """Behave as a caller whose Python is an unactivated conda environment with rpy2."""
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: find_spec("os" if name == "rpy2" else name))
    monkeypatch.setattr(sys, "executable", str(fresh_r.python))
    monkeypatch.setattr(sys, "prefix", str(fresh_r.prefix))
    rbridge.shutdown()


def test_an_unknown_package_changes_nothing(fresh_r):
    before = private.current()
    with pytest.raises(rbridge.InstallError, match="no R package named 'caToolz'"):
        rbridge.install(["caToolz"], progress=False)
    assert private.current() == before


def test_an_rpy2_that_fails_on_import_gives_way(own_r, tmp_path, monkeypatch):
    # What today's rpy2 does on an R older than 4.5.
    (tmp_path / "rpy2.py").write_text("raise ImportError('undefined symbol: R_getVar')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    found = rbridge.installation()
    assert found.route == "private"
    assert "R_getVar" in found.passed_over[0]
    monkeypatch.setenv("RBRIDGE_ROUTE", "own")
    with pytest.raises(rbridge.RUnavailableError, match=r"R_getVar.*pystats install-r"):
        rbridge.run("1")


def test_the_lowest_declared_rpy2_works(fresh_r, tmp_path, monkeypatch):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    (requirement,) = project["project"]["optional-dependencies"]["r"]
    floor = requirement.removeprefix("rpy2>=")
    monkeypatch.setenv("R_HOME", str(fresh_r.r_home))
    # ABI mode does not link to R. Such a build is kept out of pip's cache, where others would find it.
    pip = [sys.executable, "-m", "pip", "install", "--no-cache-dir", "--target", tmp_path, f"rpy2=={floor}"]
    subprocess.run(pip, env=os.environ | {"RPY2_CFFI_MODE": "ABI"}, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("RBRIDGE_ROUTE", "own")
    assert rbridge.installation().rpy2_version == floor
    frame = pd.DataFrame({"x": [1.5, None], "n": [1, 2], "g": pd.Categorical(["é", "a"])})
    pd.testing.assert_frame_equal(rbridge.run("d", d=frame), frame)
    with pytest.raises(rbridge.RError, match="on purpose"):
        rbridge.run("stop('on purpose')")


def test_the_advice_for_a_missing_package_cures_the_callers_own_r(own_r):
    assert rbridge.installation().route == "own"
    with pytest.raises(rbridge.RError, match="pystats install-r --with caTools"):
        rbridge.run("library(caTools)")
    rbridge.install(["caTools"], progress=False)
    assert rbridge.run("caTools::trapz(0:1, 0:1)") == 0.5
    assert rbridge.installation().route == "private"
    assert rbridge.installation().r_version.startswith("4.5.")
