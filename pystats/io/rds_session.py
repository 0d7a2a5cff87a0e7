"""Running the R code that reads and writes .rds files."""

import warnings
from functools import cache
from importlib.resources import files
from typing import Any

import rbridge
from pystats.errors import RUnavailableError, warn


@cache
def _source(name: str) -> str:
    return files("pystats.io").joinpath(f"rds_{name}.R").read_text(encoding="utf-8")


def run_r(code: str, *sources: str, **variables: Any) -> Any:
    """Run code beside the functions of some `rds_*.R` files, with R's warnings as ours."""
    try:
        with warnings.catch_warnings(record=True, action="always", category=rbridge.RWarning) as caught:
            value = rbridge.run("\n".join([*map(_source, sources), code]), **variables)
    except rbridge.RUnavailableError as error:
        raise RUnavailableError(f"R's .rds and .RData files need R. {error}") from None
    for warning in caught:
        warn(str(warning.message))
    return value
