"""Tables from Stata, SPSS and SAS."""

from pathlib import Path
from typing import Any

import pandas as pd

from pystats.base.factors import factor, level_label
from pystats.base.names import make_names
from pystats.errors import DataError
from pystats.io.tables.options import Options
from pystats.io.tables.typed_table import classes_by_place

READERS = {
    ".dta": ("Stata", "read_dta"),
    ".sav": ("SPSS", "read_sav"),
    ".zsav": ("SPSS", "read_sav"),
    ".por": ("SPSS", "read_por"),
    ".sas7bdat": ("SAS", "read_sas7bdat"),
    ".xpt": ("SAS", "read_xport"),
}
_MOST_UNLABELLED = 10


def read_labelled(path: Path, options: Options) -> pd.DataFrame:
    import pyreadstat

    program, reader = READERS[path.suffix.lower()]
    encoding = {"encoding": options.file_encoding} if options.file_encoding else {}
    try:
        frame, notes = getattr(pyreadstat, reader)(str(path), **encoding)
    except UnicodeError:
        raise DataError(
            f"Its text is not UTF-8. Name its encoding, as in {options.cure('file_encoding', 'cp1252')}."
        ) from None
    except Exception as error:  # pyreadstat lets through whatever a damaged file makes it raise.
        raise DataError(f"It is not a file from {program}, or is damaged ({error}).") from None
    # A transport file does not count its rows, but it is made of 80-byte records.
    if reader == "read_xport" and path.stat().st_size % 80:
        raise DataError("It is cut short, so some rows are lost.")
    columns = {}
    for name, kind in zip(
        frame, classes_by_place(make_names(list(frame)), list(frame), options), strict=True
    ):
        # These programs have no missing text but the empty one.
        column = frame[name].mask(frame[name].astype(object) == "").infer_objects()
        labels = notes.variable_value_labels.get(name, {})
        column = column.mask(column.isin([code for code in labels if labels[code] in options.na_strings]))
        wants_codes = kind in ("numeric", "double", "integer")
        columns[name] = column if wants_codes or not labels else _with_labels(column, labels)
    return pd.DataFrame(columns)


def _with_labels(column: "pd.Series[Any]", labels: dict[Any, str]) -> "pd.Series[Any]":
    """A factor, with its levels in the order of their codes."""
    codes = sorted(column.dropna().unique())
    unlabelled = sum(code not in labels for code in codes)
    if unlabelled == len(codes):
        return column
    classes = factor(column, codes, [labels.get(code) or level_label(code) for code in codes])
    # An age with 99 for "Refused" is neither numbers nor classes. As text, a model refuses it.
    return classes.astype(object) if unlabelled > _MOST_UNLABELLED else classes
