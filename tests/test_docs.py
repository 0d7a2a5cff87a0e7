"""The code in the docs runs, and the docs cover the public names."""

import re
from pathlib import Path

import pytest

import pystats as ps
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
