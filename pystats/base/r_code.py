"""Running R code that ships with pystats."""

import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import rbridge
from pystats.errors import FitError, RUnavailableError, warn


@cache
def _source(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def run_r(code: str, sources: Sequence[Path], /, **variables: Any) -> Any:
    """Run code beside the functions of some R files, with R's warnings as ours. An error is rbridge's."""
    try:
        with warnings.catch_warnings(record=True, action="always", category=rbridge.RWarning) as caught:
            value = rbridge.run("\n".join([*map(_source, sources), code]), **variables)
    except rbridge.RUnavailableError as error:
        raise RUnavailableError(str(error)) from None
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        warn(message)
    return value


def run_model_code(code: str, sources: Sequence[Path], /, **variables: Any) -> Any:
    """The same, for code that fits or uses a model."""
    try:
        return run_r(code, sources, **variables)
    except rbridge.BridgeError as error:
        raise FitError(f"R stopped: {error}") from error
