"""The tables that ship with pystats."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd

from pystats.base.arguments import public
from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError
from pystats.io.tables.package_data import package_table


@cache
def _catalogue() -> dict[str, Any]:
    tables: dict[str, Any] = json.loads((files("pystats_data") / "tables.json").read_text(encoding="utf-8"))
    return tables


@cache
def _table(name: str) -> pd.DataFrame:
    entry = _catalogue()[name]
    types = {
        column: pd.CategoricalDtype(kind) if isinstance(kind, list) else kind
        for column, kind in entry["columns"].items()
    }
    with (files("pystats_data") / f"{name}.csv").open("rb") as file:
        # Python converts the text, since the CSV parser of older pandas can miss a double's last bit.
        frame = pd.read_csv(file, index_col=0 if entry["row_names"] else None, dtype=object)
    level_types = {
        column: type(kind[0]) for column, kind in entry["columns"].items() if isinstance(kind, list)
    }
    return frame.astype(level_types).astype(types)


@public
def data(name: str | None = None, package: str | None = None) -> pd.DataFrame:
    """Get an example table, with R's values and factor levels.

    Parameters
    ----------
    name
        The table's name. With none, you get the list of tables.
    package
        The R package to fetch it from, which needs R. By default it is one of the tables that come with
        pystats.

    Returns
    -------
    DataFrame
        A fresh copy.

    Notes
    -----
    In R: `data(name, package = package)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.data("iris").shape
    (150, 5)
    """
    if package is not None:
        return package_table(name, package)
    tables = _catalogue()
    if name is None:
        rows = {key: (entry["rows"], entry["title"]) for key, entry in tables.items()}
        return pd.DataFrame.from_dict(rows, orient="index", columns=["rows", "title"])
    if not isinstance(name, str):
        raise ArgumentError(f"name must be a table's name as text, not {type(name).__name__}.")
    if name not in tables:
        raise ArgumentError(
            f"No table is named {name!r}.{nearest(name, tables)} The tables are {listing(tables, 20)}."
        )
    return _table(name).copy()
