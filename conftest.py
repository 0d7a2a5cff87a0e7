"""Settings and fixtures shared by tests/ and parity_tests/."""

import os
import re
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import rbridge

os.environ["MPLBACKEND"] = "Agg"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

ROOT = Path(__file__).parent


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def pytest_generate_tests(metafunc):
    for name, needs_r in (("page_with_r", True), ("page_without_r", False)):
        if name in metafunc.fixturenames:
            pages = [
                page
                for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
                if python_blocks(page) and ("<!-- needs R -->" in page.read_text(encoding="utf-8")) == needs_r
            ]
            metafunc.parametrize(name, pages, ids=[page.name for page in pages])


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    """Run a page's Python blocks in order, in an empty folder, and return the names that they defined."""

    def run(page):
        names = {}
        for block in python_blocks(page):
            exec(compile(block, str(page), "exec"), names)
        return names.keys() - {"__builtins__"}

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture(scope="session")
def live_r():
    """Without R a test skips on a laptop, and fails in CI."""
    try:
        rbridge.run("TRUE")
    except rbridge.RUnavailableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(autouse=True)
def docstring_example(request):
    """An example runs in an empty folder, and with R if its docstring says that it needs it."""
    if example := getattr(request.node, "dtest", None):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
        if example.name.startswith("rbridge.") or "This needs R" in example.docstring:
            request.getfixturevalue("live_r")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
