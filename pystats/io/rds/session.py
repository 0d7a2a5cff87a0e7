"""Running the R code that reads and writes .rds files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pystats.base.r_code import run_r
from pystats.errors import RUnavailableError


def source(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.R")


def run_on_file(code: str, sources: Sequence[Path], /, **variables: Any) -> Any:
    try:
        return run_r(code, sources, **variables)
    except RUnavailableError as error:
        raise RUnavailableError(f"R's .rds and .RData files need R. {error}") from None
