"""Every test here needs live R: without it they skip on a laptop and fail in CI."""

from pathlib import Path

import pytest


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.parity)


@pytest.fixture(scope="session", autouse=True)
def needs_r(live_r):
    """Asking for the fixture is all that it takes."""
