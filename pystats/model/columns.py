"""Models that R fits to a matrix and a vector, in place of a formula and a table."""

from typing import Any

import numpy as np
import pandas as pd

from pystats.base.frames import as_frame, as_series
from pystats.base.hints import listing
from pystats.errors import ArgumentError, DataError
from pystats.formula.columns import value_of
from pystats.formula.design import Design
from pystats.formula.evaluate import aligned
from pystats.formula.syntax import Name
from pystats.formula.values import Factor, is_missing
from pystats.model.fitting import request_for
from pystats.model.request import Request

RESPONSE = ".y"


def _unnamed(count: int) -> list[str]:
    return [f"V{place + 1}" for place in range(count)]


def as_columns(x: Any, argument: str, names: list[str] | None = None) -> pd.DataFrame:
    """A table, an array or one column. An array's columns take the `names`, or else R's: V1, V2 and so on."""
    if isinstance(x, pd.Series) and names is not None and list(map(str, x.index)) == names:
        x = x.to_frame().T.infer_objects()
    if not isinstance(x, np.ndarray | list | tuple | pd.Series):
        table = as_frame(x, argument)
        were_unnamed = names is not None and names == _unnamed(len(names)) and names[0] not in table.columns
        if not isinstance(table.columns, pd.RangeIndex) and not were_unnamed:
            return table if table.columns.inferred_type == "string" else table.rename(columns=str)
    elif np.ndim(x) not in (1, 2):
        raise ArgumentError(f"{argument} must have rows and columns, not {np.ndim(x)} dimensions.")
    else:
        is_one_row = np.ndim(x) == 1 and names is not None and len(names) > 1
        table = pd.DataFrame(np.reshape(x, (1, -1)) if is_one_row else x)
    if names is not None and len(names) != table.shape[1]:
        raise DataError(
            f"{argument} has {table.shape[1]} columns, but the model has {len(names)}: {listing(names)}."
        )
    return table.set_axis(names or _unnamed(table.shape[1]), axis=1)


def check_numbers(table: pd.DataFrame, argument: str) -> None:
    if set(table.dtypes.tolist()) == {np.dtype(float)} and np.isfinite(table.to_numpy().sum()):
        return
    for name, column in table.items():
        value = value_of(column, str(name))
        if isinstance(value, Factor):
            raise DataError(
                f"Column {name!r} of {argument} is not numbers. Leave it out, or code it with model_matrix."
            )
        if not np.isfinite(value.values).all():
            rows = listing(table.index[~np.isfinite(value.values)], 4)
            raise DataError(
                f"Column {name!r} of {argument} is missing or infinite in rows {rows}. Fill or drop those."
            )


def request_for_columns(
    kind: str, x: Any, y: Any, names: tuple[str, str], /, only_numbers: bool = True, **arguments: Any
) -> Request:
    """`x` may also be a formula, and `y` is then its table. `names` are those of the two arguments."""
    if isinstance(x, str):
        return request_for(kind, x, y, **arguments)
    table = as_columns(x, names[0])
    if only_numbers:
        check_numbers(table, names[0])
    if np.ndim(y) == 2 and np.shape(y)[1] == 1:
        y = y.iloc[:, 0] if isinstance(y, pd.DataFrame) else np.ravel(y)
    if not isinstance(x, pd.DataFrame | pd.Series) and isinstance(y, pd.Series) and len(y) == len(table):
        table = table.set_axis(y.index)
    response = aligned(as_series(y, names[1]), table, names[1])
    if len(response) != len(table):
        raise DataError(f"{names[0]} has {len(table):,} rows, but {names[1]} has {len(response):,} values.")
    if (gaps := is_missing(value_of(response, names[1]))).any():
        raise DataError(
            f"{names[1]} is missing in rows {listing(table.index[gaps], 4)}. Leave those rows out."
        )
    if RESPONSE in table.columns:
        raise DataError(
            f"Rename the column {RESPONSE!r} of {names[0]}: pystats gives that name to {names[1]}."
        )
    return request_for(kind, f"{RESPONSE} ~ .", table.assign(**{RESPONSE: response.array}), **arguments)


def is_from_columns(design: Design) -> bool:
    return design.terms.variables[0] == Name(RESPONSE)


def column_names(design: Design) -> list[str]:
    """Those of the model matrix without its intercept; or those of x, which R does not put in backticks."""
    if is_from_columns(design):
        return [design.terms.names[term[0]] for term in design.terms.members]
    return design.names[int(design.terms.intercept) :]


def new_columns(design: Design, newdata: Any, argument: str = "newdata") -> pd.DataFrame | None:
    """New rows for any model. One that was fitted to x and y also takes an array."""
    if newdata is None:
        return None
    return (
        as_columns(newdata, argument, column_names(design))
        if is_from_columns(design)
        else as_frame(newdata, argument)
    )
