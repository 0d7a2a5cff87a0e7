"""Every test here needs live R: without it they skip on a laptop and fail in CI."""

import os
from pathlib import Path

import pytest

import rbridge


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.parity)


@pytest.fixture(scope="session", autouse=True)
def live_r():
    try:
        rbridge.run("TRUE")
    except rbridge.RUnavailableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
