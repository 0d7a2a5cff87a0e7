"""R's own file format, both ways."""

from os import PathLike
from pathlib import Path
from typing import Any

import rbridge
from pystats.base.atomic import atomic_path
from pystats.base.frames import as_frame
from pystats.errors import ArgumentError, DataError
from pystats.io.rds_session import run_r


def write_rds(fit_or_frame: Any, path: str | PathLike[str]) -> None:
    """Save a table for R's `readRDS`."""
    frame = as_frame(fit_or_frame, "fit_or_frame")
    with atomic_path(_checked(path)) as scratch:
        try:
            run_r("saveRDS(value, path)", value=frame, path=scratch)
        except rbridge.BridgeError as error:
            raise DataError(f"Cannot write {path}: {error}") from None


def read_rds(path: str | PathLike[str]) -> Any:
    """Read a file from R's `saveRDS`."""
    source = Path(_checked(path)).expanduser().resolve()
    try:
        return run_r("plain(load_file(path))", "inert", path=source)
    except rbridge.BridgeError as error:
        raise DataError(f"Cannot read {path}: {error}.") from None


def _checked(path: object) -> str | PathLike[str]:
    if not isinstance(path, str | PathLike):
        raise ArgumentError(f"path must be a file's name, not {type(path).__name__}.")
    return path
