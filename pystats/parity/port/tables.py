"""Whether two tables hold the same counts, though their labels, order or orientation differ."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations, product

from pystats.parity.port.steps import Table

_MOST_PERMUTED = 4
Cells = Counter[tuple[str, str]]


def _labels(cells: Cells, axis: int) -> list[str]:
    return sorted({pair[axis] for pair in cells}, key=str.casefold)


def _meanings(ours: list[str], theirs: list[str], a: Table, b: Table) -> list[dict[str, str]]:
    """The ways to read their labels as ours."""
    for mine, other in product([[], a.classes or b.classes], [[], b.classes or a.classes]):
        # A model's classes may stand for the codes 0, 1, ...
        own = {(str(mine.index(label)) if label in mine else label.casefold()): label for label in ours}
        read = {label: str(other.index(label)) if label in other else label.casefold() for label in theirs}
        codes = set(read.values())
        if own.keys() <= codes or codes <= own.keys() or codes | own.keys() == {"0", "1"}:
            return [{label: own.get(code, code) for label, code in read.items()}]
    # Predicted classes must keep their order, or a table with every prediction wrong would pass.
    is_free = a.source is None and len(ours) <= _MOST_PERMUTED
    return [dict(zip(theirs, order, strict=False)) for order in (permutations(ours) if is_free else [ours])]


def _readings(a: Table, b: Table, ours: Cells) -> Iterator[Cells]:
    straight = Counter({(row, column): count for row, column, count in b.cells})
    turned = Counter({(column, row): count for row, column, count in b.cells})
    # Where both know which way their predictions run, those are the columns.
    for theirs in [straight] if a.source is not None and b.source is not None else [straight, turned]:
        ways = (_meanings(_labels(ours, axis), _labels(theirs, axis), a, b) for axis in (0, 1))
        for rows, columns in product(*ways):
            yield Counter(
                {(rows.get(r, f"?{r}"), columns.get(c, f"?{c}")): n for (r, c), n in theirs.items()}
            )


def _margin(cells: Cells, axis: int) -> Counter[str]:
    totals: Counter[str] = Counter()
    for pair, count in cells.items():
        totals[pair[axis]] += count
    return totals


def rows_moved(a: Table, b: Table) -> tuple[int, bool]:
    """How many rows are counted in another cell, and whether each actual class has the same total."""
    ours = Counter({(row, column): count for row, column, count in a.cells})
    return min(
        (max((ours - theirs).total(), (theirs - ours).total()), _margin(ours, 0) == _margin(theirs, 0))
        for theirs in _readings(a, b, ours)
    )


def shown(table: Table) -> str:
    """A small table on one line."""
    if len(table.cells) > 9:
        return f"{table.total:,} rows in {len(table.cells):,} cells"
    return ", ".join(f"{row}/{column} {count:,}" for row, column, count in table.cells) or "no rows"
