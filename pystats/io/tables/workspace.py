"""The table in an .RData file."""

from pathlib import Path

import pandas as pd

import rbridge
from pystats.base.hints import listing
from pystats.errors import DataError
from pystats.io.rds.session import run_on_file, source
from pystats.io.tables.options import Options


def read_workspace(path: Path, wanted: str | None, options: Options) -> pd.DataFrame:
    """Nothing in the file is run."""
    try:
        sources = source("inert"), source("workspace")
        found = run_on_file("read_workspace(path, wanted)", sources, path=path.resolve(), wanted=wanted)
    except rbridge.BridgeError as error:
        raise DataError(f"R cannot take a table from it: {error}.") from None
    table, names = found["table"], found["names"]
    if isinstance(table, pd.DataFrame):
        return table
    if not names:
        raise DataError("It holds no data frame.")
    raise DataError(f"Its tables are {listing(names)}. Choose one, as in {options.cure('sheet', names[0])}.")
