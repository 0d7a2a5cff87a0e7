"""An installed wheel holds everything, and runs the demo outside the checkout, with and without R."""

import email
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from pystats_data.build import FROM_R

import pystats as ps
import rbridge

ROOT = Path(__file__).parent.parent
PACKAGES = {"pystats": "pystats", "rbridge": "rbridge", "data": "pystats_data"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run([sys.executable, "-m", "build", "--wheel", source], check=True, capture_output=True)
    return next((source / "dist").glob("*.whl"))


def test_the_wheel_holds_every_file(wheel):
    wanted = {
        f"{package}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for path in (ROOT / folder).rglob("*.*")
        if "__pycache__" not in path.parts
    }
    assert wanted - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_the_wheel_holds_and_declares_the_licences_of_the_tables(wheel):
    files = zipfile.Path(wheel)
    for version, date in (("2", "June 1991"), ("3", "29 June 2007")):
        text = (files / "pystats_data" / f"GPL-{version}.txt").read_text(encoding="utf-8")
        assert f"Version {version}, {date}" in text
    info = next(folder for folder in files.iterdir() if folder.name.endswith(".dist-info"))
    metadata = email.message_from_bytes((info / "METADATA").read_bytes())
    assert metadata["License-Expression"] == "GPL-3.0-only AND GPL-2.0-only"
    assert metadata.get_all("License-File") == ["LICENSE", "data/GPL-2.txt"]


def test_each_tables_licence_is_stated_as_its_package_states_it():
    page = (ROOT / "data" / "README.md").read_text(encoding="utf-8")
    stated = dict(re.findall(r"^\| `(\w+)` .*\| (GPL.*) \|$", page, re.MULTILINE))
    assert stated.keys() == set(ps.data().index)
    for table, package in ((name, package) for name, (package, _) in FROM_R.items() if package != "datasets"):
        licence = rbridge.call("packageDescription", package, fields="License")
        assert stated[table] == licence.replace("|", "or")


def test_the_demo_runs_from_the_wheel(wheel, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel]
    subprocess.run(install, check=True, capture_output=True)

    def python(*arguments, **variables):
        environment = os.environ | {"PYTHONPATH": str(site)} | variables
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, check=True, capture_output=True, text=True
        ).stdout

    homes = python("-c", "import pystats, pystats_data, rbridge; print(pystats, pystats_data, rbridge)")
    assert homes.count(str(site)) == 3
    assert python("-m", "pystats", "demo").count("AGREE") == 2
    no_r = {"RBRIDGE_HOME": str(tmp_path / "none"), "RBRIDGE_ROUTE": "private"}
    assert "pystats install-r" in python("-m", "pystats", "demo", **no_r)
