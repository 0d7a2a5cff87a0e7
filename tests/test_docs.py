"""The code in the docs runs, and the docs cover the public names."""

import inspect
import re
from pathlib import Path
from typing import Any

import pytest

import pystats as ps
import rbridge
from pystats.formula.functions import FUNCTIONS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_pages_that_need_no_r(run_page, page_without_r):
    assert run_page(page_without_r)


def test_every_function_is_in_the_table_from_r():
    table = (ROOT / "docs" / "r-to-python.md").read_text(encoding="utf-8")
    functions = [name for name in ps.__all__ if not isinstance(getattr(ps, name), type)]
    assert [name for name in functions if not re.search(rf"ps\.{name}\b", table)] == []


def test_every_formula_function_is_listed():
    page = (ROOT / "docs" / "formulas.md").read_text(encoding="utf-8")
    assert [name for name in FUNCTIONS if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


FUNCTIONS_FOR_USERS = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (ps, rbridge)
    for name in module.__all__
    if not isinstance(getattr(module, name), type)
}


@pytest.mark.parametrize("name", FUNCTIONS_FOR_USERS)
def test_every_function_has_help_and_types(name):
    function = FUNCTIONS_FOR_USERS[name]
    text, parameters = inspect.getdoc(function), inspect.signature(function).parameters
    assert all(part in text for part in ("\nReturns\n---", "\nIn R: ", "\nExamples\n---", ">>> import"))
    section = text.partition("Parameters\n----------\n")[2].partition("\n\nReturns")[0]
    described = re.findall(r"\w+", " ".join(re.findall(r"^\S[^:\n]*", section, re.MULTILINE)))
    assert sorted(described) == sorted(parameters)
    assert all(first.annotation is not Any for first in list(parameters.values())[:1])
