"""Every test here needs live R: without it they skip on a laptop and fail in CI."""

from pathlib import Path

import numpy as np
import pytest

import rbridge


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.parity)


@pytest.fixture(scope="session", autouse=True)
def needs_r(live_r):
    """Asking for the fixture is all that it takes."""


def lines_of(text):
    return [line.rstrip() for line in text.strip("\n").splitlines()]


@pytest.fixture
def same_printout():
    """Asserts that ours prints as the R code's value does, but for the lines that start with one of `but`."""

    def check(ours, code, but=(), **variables):
        shown = (
            f"paste(capture.output(suppressMessages(suppressWarnings(print({{{code}}})))), collapse = '\\n')"
        )
        texts = str(ours), rbridge.run(f"options(width = 80); {shown}", **variables)
        mine, theirs = ([line for line in lines_of(text) if not line.startswith(but)] for text in texts)
        assert "\n".join(mine) == "\n".join(theirs)

    return check


@pytest.fixture
def same_numbers():
    """Asserts that ours has the numbers of the R code's value, both read column by column."""

    def check(ours, code, rtol=1e-9, atol=0, **variables):
        theirs = rbridge.run(
            f"I(as.double(unlist(suppressMessages(suppressWarnings({{{code}}})))))", **variables
        )
        mine = np.ravel(np.asarray(ours, dtype=float), order="F")
        np.testing.assert_allclose(mine, theirs, rtol, atol, strict=True)

    return check
