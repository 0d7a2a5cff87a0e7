"""R's `table` and `xtabs`."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame
from pystats.base.hints import choice
from pystats.base.inputs import Data, Values
from pystats.errors import ArgumentError, CallError
from pystats.formula.values import Factor, numbers
from pystats.stats.columns import Coded, cross_count, encode, paired
from pystats.stats.counts import MOST_CELLS, Counts, check_cells
from pystats.stats.variables import formula_variables, grouping


@public
def table(
    *columns: Values | Data, use_na: str = "no", dnn: Sequence[str] | str | None = None, **named: Values
) -> Any:
    """Count each value of one column, or each combination of the values of several.

    Parameters
    ----------
    *columns
        The columns, or one table of them.
    use_na
        Whether to count missing values: "no", "ifany" or "always".
    dnn
        A heading for each column. By default the names of the Series.
    **named
        Columns with their headings, as in `table(Predicted=a, Actual=b)`.

    Returns
    -------
    Series or DataFrame
        The counts: a frame for two columns, and otherwise a Series. They print as R's do.

    Notes
    -----
    In R: `table(x, y)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.table(["a", "b", "b"]).to_dict()
    {'a': 1, 'b': 2}
    """
    use_na = choice("use_na", use_na, ("no", "ifany", "always"))
    for name, value in named.items():
        if name == "exclude" or not pd.api.types.is_list_like(value):
            raise CallError(f"table has no argument {name}=. Its options are use_na and dnn.")
    given: list[tuple[Hashable, Any]]
    if len(columns) == 1 and isinstance(columns[0], pd.DataFrame | Mapping):
        given = list(columns[0].items())
    else:
        given = [(column.name if isinstance(column, pd.Series) else None, column) for column in columns]
    given += named.items()
    if not given:
        raise ArgumentError("table needs a column to count.")
    titles = [name for name, _ in given] if dnn is None else [dnn] if isinstance(dnn, str) else list(dnn)
    if len(titles) != len(given):
        raise ArgumentError(f"dnn needs one name for each column, {len(given)} in all, not {len(titles)}.")

    arguments = {f"column {place}": column for place, (_, column) in enumerate(given, 1)}
    coded = [
        encode(column, argument, MOST_CELLS)
        for argument, column in zip(arguments, paired(**arguments), strict=True)
    ]
    return counts_of(coded, titles, use_na).as_table()


def counts_of(
    coded: Sequence[Coded], titles: Sequence[Hashable], use_na: str = "no", weights: Any = None
) -> Counts:
    check_cells([len(column.levels) + (len(coded) > 2) for column in coded])
    counts, axes = cross_count(*coded, weights=weights), []
    for axis, (column, title) in enumerate(zip(coded, titles, strict=True)):
        with_na = use_na == "always" or (use_na == "ifany" and bool((column.codes < 0).any()))
        places, labels = list(range(1, len(column.levels) + 1)), column.levels
        counts = counts.take([*places, 0] if with_na else places, axis)
        axes.append(pd.Index([*labels, np.nan] if with_na else labels, name=title))
    return Counts(counts, axes)


@public
def xtabs(
    formula: str,
    data: Data,
    subset: Values | str | None = None,
    *,
    add_na: bool = False,
    drop_unused_levels: bool = False,
) -> Any:
    """Count the rows of a table, or add up a column, by the variables of a formula.

    Parameters
    ----------
    formula
        "~ a + b" counts rows. "n ~ a + b" adds up `n`.
    data
        The table.
    subset
        The rows to use, as for `glm`.
    add_na
        Whether missing values get a level of their own.
    drop_unused_levels
        Whether to leave out the levels that no row has.

    Returns
    -------
    Series or DataFrame
        The same kind of table as from `table`.

    Notes
    -----
    In R: `xtabs(~ a + b, data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.xtabs("~ am + vs", ps.data("mtcars"))
       vs
    am   0  1
      0 12  7
      1  6  7
    """
    response, variables = formula_variables(formula, as_frame(data), subset)
    if not variables:
        raise ArgumentError('xtabs needs columns to count after the ~, as in "~ a + b".')
    coded = [grouping(value, drop_unused_levels) for value in variables.values()]
    if response and isinstance(response[1], Factor):
        raise ArgumentError(
            f"{response[0]} must hold numbers to add up. To count it too, write it after the ~."
        )
    # As in R, a missing count adds nothing.
    weights = None if response is None else np.nan_to_num(numbers(response[1]), posinf=np.inf, neginf=-np.inf)
    counts = counts_of(coded, list(variables), "ifany" if add_na else "no", weights)
    if getattr(response and response[1], "kind", "") in ("integer", "logical"):
        counts = Counts(counts.values.astype(np.int64), counts.axes)
    return counts.as_table()
