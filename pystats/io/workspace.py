"""The table in an .RData file."""

from pathlib import Path

import pandas as pd

import rbridge
from pystats.base.hints import listing
from pystats.errors import DataError
from pystats.io.options import Options
from pystats.io.rds_session import run_r


def read_workspace(path: Path, wanted: str | None, options: Options) -> pd.DataFrame:
    """Nothing in the file is run."""
    try:
        found = run_r(
            "read_workspace(path, wanted)", "inert", "workspace", path=path.resolve(), wanted=wanted
        )
    except rbridge.BridgeError as error:
        raise DataError(f"R cannot take a table from it: {error}.") from None
    table, names = found["table"], found["names"]
    if isinstance(table, pd.DataFrame):
        return table
    if not names:
        raise DataError("It holds no data frame.")
    raise DataError(f"Its tables are {listing(names)}. Choose one, as in {options.cure('sheet', names[0])}.")
