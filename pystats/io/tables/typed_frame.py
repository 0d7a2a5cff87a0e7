"""A frame whose file gave it types, with R's names, and its text under the same doubts as a CSV's."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pystats.base.factors import factor, level_label
from pystats.io.tables.cells import Cells
from pystats.io.tables.dates import dates_or_times
from pystats.io.tables.options import Options
from pystats.io.tables.typed_column import Column, typed_column
from pystats.io.tables.typed_table import FileTable, assembled, named


def typed_frame(frame: pd.DataFrame, options: Options) -> FileTable:
    frame = frame.iloc[: options.nrows]
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    cells = Cells([str(name) for name in frame.columns], [], np.arange(1, len(frame) + 1), unit="row")
    cells, names, kinds = named(cells, options)
    # Such a file marks its own missing values and has no padding, so NA is a word and a space is meant.
    options = replace(
        options,
        na_strings=[text for text in options.na_strings if text != "NA"],
        strip_white=bool(options.strip_white),
    )
    columns = [
        _checked(name, frame.iloc[:, place].reset_index(drop=True), kinds[place], cells, options)
        for place, name in enumerate(names)
    ]
    table = assembled(cells, names, kinds, columns, options)
    if options.row_names is None:
        table.frame.index = frame.index
    # The file is read as it is, so a doubt is only a warning until a model uses the column.
    return replace(table, lines=None, doubts=[replace(doubt, certain=False) for doubt in table.doubts])


def _checked(name: str, values: "pd.Series[Any]", kind: str | None, cells: Cells, options: Options) -> Column:
    levels = values.cat.categories if isinstance(values.dtype, pd.CategoricalDtype) else None
    is_text = pd.api.types.infer_dtype(values if levels is None else levels) == "string"
    if kind == "NULL" or (kind is None and not is_text):
        if options.na_strings:
            values = values.mask(values.map(level_label).isin(options.na_strings))
        return Column(values)
    texts = pa.array(values.astype("string"), pa.large_string())
    dec = (options.dec or ".") if is_text else "."
    if levels is None or kind not in (None, "factor"):
        return typed_column(name, texts, kind, dec, cells, options, guess=bool(options.dec))
    column = typed_column(name, texts, kind, dec, cells, options, guess=False, are_classes=True)
    if not column.values.dropna().isin(levels).all():
        return replace(column, values=factor(column.values))
    return replace(column, values=column.values.astype(object).astype(values.dtype))


def with_dates(frame: pd.DataFrame) -> pd.DataFrame:
    """Most programs store a date as a time at midnight, which a model would count in seconds."""
    frame = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
    for place, (_, column) in enumerate(list(frame.items())):
        if pd.api.types.infer_dtype(column) in ("datetime", "datetime64"):
            frame.isetitem(place, dates_or_times(pd.to_datetime(column)).array)
    return frame
