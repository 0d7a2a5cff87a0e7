"""Learning a design from the training rows: levels, their order, and the checks on them."""

from collections.abc import Container, Sequence
from dataclasses import replace

from pystats.base.collation import sort_text
from pystats.base.hints import listing
from pystats.errors import DataError, warn
from pystats.formula.contrasts import Contrasts
from pystats.formula.design import Design, Variable
from pystats.formula.doubtful_text import refuse_doubtful_text
from pystats.formula.repeats import Learned
from pystats.formula.syntax import Name
from pystats.formula.terms import MAX_COLUMNS, Terms
from pystats.formula.values import Factor, Matrix, Value

_NUMERIC = Variable("numeric")
_LOGICAL = Variable("logical", ("FALSE", "TRUE"))
# Text caught by a dot is taken for an ID when nearly every one of this many rows has its own value.
_ID_ROWS, _ID_SHARE = 20, 0.95


def learn_design(
    terms: Terms,
    values: Sequence[Value],
    learned: Learned,
    rows: int | None = None,
    makes_matrix: bool = True,
    contrasts: Contrasts | None = None,
    as_declared: Container[int] = (),
) -> tuple[Design, tuple[Value, ...]]:
    """The design, and the values with its levels. `rows` counts the table where the values only sample it."""
    if terms.response_on_right:
        warn(
            f"The response {terms.variable_labels[0]} also stood on the right of the formula, and was dropped there."
        )
    variables, encoded = [], []
    for place, value in enumerate(values):
        if isinstance(value, Factor):
            value = value.with_levels(_levels(terms, place, value, rows or len(value), place in as_declared))
            variables.append(Variable("ordered" if value.kind == "ordered" else "factor", value.levels))
        elif isinstance(value, Matrix):
            variables.append(Variable("numeric", (), value.names))
        else:
            variables.append(_LOGICAL if value.kind == "logical" else _NUMERIC)
        if contrasts and place and (chosen := contrasts.of(terms, place)):
            if not variables[-1].levels:
                label = terms.variable_labels[place]
                raise DataError(
                    f"Contrasts are for factors, and {label} holds numbers. Write factor({label}) in both places."
                )
            variables[-1] = replace(variables[-1], chosen=chosen)
        encoded.append(value)
    design = Design(terms, tuple(variables), learned)
    if makes_matrix:
        design.check_size()
    return design, tuple(encoded)


def _levels(terms: Terms, place: int, value: Factor, rows: int, as_declared: bool) -> list[str]:
    levels, label, node = value.seen(), terms.variable_labels[place], terms.variables[place]
    if as_declared and value.kind != "text":
        levels = list(value.levels)
    if place and len(levels) < 2 and not as_declared:
        raise DataError(
            f"{label} has only the level {listing(levels)} in the rows used, and a factor needs two or more. "
            "Drop it from the formula, and from the data if the formula has a dot."
        )
    if place and place not in terms.used:
        return levels
    by_dot = isinstance(node, Name) and node.name in terms.from_dot
    if by_dot and value.kind == "text" and rows >= _ID_ROWS and len(levels) >= _ID_SHARE * rows:
        raise DataError(
            f"The dot takes in {label}, which looks like an ID: it has {len(levels):,} different values "
            f"in {rows:,} rows. Drop that column from the data, or name it in the formula to keep it."
        )
    if value.kind == "text" and isinstance(node, Name):
        refuse_doubtful_text(label, value, levels, rows)
    if len(levels) > MAX_COLUMNS:
        return levels  # The design refuses these at once; sorting them first would take long.
    if value.kind == "text":
        return sort_text(levels)
    from_pandas = isinstance(node, Name) and all(isinstance(level, str) for level in value.originals or ())
    if from_pandas and list(value.levels) == sorted(value.levels) and (wanted := sort_text(levels)) != levels:
        warn(
            f"The categories of {label} are in code-point order ({listing(levels, 4)}), which is kept. "
            f"R's factor() would order them {listing(wanted, 4)}; for that, use ps.factor(column.astype(str))."
        )
    return levels
