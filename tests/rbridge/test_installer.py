"""The installer's bookkeeping, with stand-ins for the download and for R."""

import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
import typer
from typer.testing import CliRunner

import rbridge
from pystats.cli.install_r import install_r
from rbridge import conda, installer, private


def lay_out(prefix, packages, previous, progress):
    time.sleep(0.02)
    for package in packages:
        (folder := prefix / "lib" / "R" / "library" / package).mkdir(parents=True, exist_ok=True)
        (folder / "DESCRIPTION").touch()


@pytest.fixture(autouse=True)
def build(tmp_path, monkeypatch):
    monkeypatch.setenv("RBRIDGE_HOME", str(tmp_path))
    monkeypatch.setattr(installer, "Worker", Mock())
    monkeypatch.setattr(conda, "build", Mock(side_effect=lay_out))
    return conda.build


def test_earlier_packages_are_kept():
    rbridge.install(["caTools"])
    assert rbridge.install("pROC").packages == ("nnet", "MASS", "caTools", "pROC")


def test_nothing_is_built_when_nothing_is_missing(build):
    first = rbridge.install(["caTools"])
    assert rbridge.install(["catools", "splines"]) == first
    assert build.call_count == 1


def test_an_interrupted_extension_leaves_the_old_r(build, tmp_path):
    def interrupted(*arguments):
        lay_out(*arguments)
        raise KeyboardInterrupt

    first = rbridge.install()
    build.side_effect = interrupted
    with pytest.raises(KeyboardInterrupt):
        rbridge.install(["boot"])
    assert private.current() == first
    assert list(tmp_path.glob("versions/*")) == [first.prefix]


def test_an_r_that_does_not_start_is_never_adopted():
    installer.Worker.side_effect = rbridge.RUnavailableError("broken")
    with pytest.raises(rbridge.InstallError, match="broken"):
        rbridge.install()
    assert private.current() is None


def test_a_damaged_r_is_rebuilt_with_its_packages():
    first = rbridge.install(["boot"])
    installer.Worker.side_effect = [rbridge.RUnavailableError("broken"), Mock()]
    second = rbridge.install()
    assert second.prefix != first.prefix
    assert second.packages == first.packages


def test_installs_at_once_all_count_and_old_versions_go(tmp_path):
    (mine := tmp_path / "versions" / "my notes").mkdir(parents=True)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(rbridge.install, ["aa", "bb", "cc", "dd"]))
    assert set(private.current().packages) == {"nnet", "MASS", "aa", "bb", "cc", "dd"}
    assert len(set(tmp_path.glob("versions/*")) - {mine}) == 2
    assert mine.exists()


@pytest.mark.parametrize("name", ["", "r-catools", "caret>=6", "../x", "*"])
def test_only_package_names_are_accepted(name):
    with pytest.raises(rbridge.InstallError, match="not the name of an R package"):
        rbridge.install([name])


@pytest.mark.parametrize("folder", ["a file/r", "with space"])
def test_an_unusable_folder_names_the_setting(folder, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("RBRIDGE_HOME", str(tmp_path / folder))
    with pytest.raises(rbridge.InstallError, match="RBRIDGE_HOME"):
        rbridge.install()


@pytest.mark.parametrize("line", ["--with boot --with car", "--with boot car", "--with boot,car"])
def test_the_command_takes_several_packages(line):
    app = typer.Typer()
    app.command()(install_r)
    assert "Packages: nnet, MASS, boot, car" in CliRunner().invoke(app, line).output
