"""Fisher's exact p-value for a table larger than 2 by 2, by the network method of Mehta and Patel (1983).

Columns are filled one at a time. Tables that leave the same row totals share a node, and a part-filled table is
settled as soon as all its completions, or none, are as unlikely as the table seen.
"""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy.special import gammaln

from pystats.base.arrays import Floats
from pystats.base.progress import progress
from pystats.errors import DataError

_MOST_WORK = 60_000_000
# What one edge costs in Python, counted in elements of an array.
_EDGE = 100
_TIE = 1e-7

Node = tuple[int, ...]


class _Network:
    """A table's cost is the sum of the log factorials of its cells. The higher, the less likely it is."""

    def __init__(self, columns: list[int]) -> None:
        self.columns, self.work = columns, 0
        self.log_factorial = gammaln(np.arange(sum(columns) + 1) + 1.0)

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > _MOST_WORK:
            raise DataError(
                "The table is too large for the exact test. Pass simulate_p_value=True, or use chisq_test."
            )

    def edges(self, node: Node, total: int) -> tuple[Any, Floats]:
        """Every way to fill a column: the row totals that it leaves, and its cost."""
        cells, left = np.zeros((1, 0), dtype=np.int64), np.array([total])
        for place, room in enumerate(node):
            least = np.maximum(left - sum(node[place + 1 :]), 0)
            options = np.minimum(left, room) - least + 1
            self.spend(int(options.sum()) * len(node))
            parent = np.repeat(np.arange(len(left)), options)
            taken = least[parent] + np.arange(len(parent)) - np.repeat(options.cumsum() - options, options)
            cells, left = np.column_stack([cells[parent], taken]), left[parent] - taken
        return np.sort(np.subtract(node, cells), axis=1), self.log_factorial[cells].sum(axis=1)

    def completions(self, nodes: Any, filled: int) -> tuple[Floats, Floats, Floats]:
        """For each node, the log of the sum of exp(-cost) over its completions, and bounds on their costs."""
        rest = np.array(self.columns[filled:])
        by_rows, by_columns = self.log_factorial[nodes].sum(axis=1), self.log_factorial[rest].sum()
        total = self.log_factorial[rest.sum()] - by_rows - by_columns
        # No completion is likelier than all together, and none costs more than whole rows or columns would.
        even, extra = np.divmod(nodes, len(rest))
        spread = (
            extra * self.log_factorial[even + (extra > 0)] + (len(rest) - extra) * self.log_factorial[even]
        ).sum(axis=1)
        return total, np.maximum(spread, -total), np.minimum(by_rows, by_columns)


def exact_p_value(table: Any) -> float:
    table = table.T if table.shape[0] > table.shape[1] else table
    if len(table) < 2:
        return 1.0
    network, root = _Network(sorted(table.sum(axis=0).tolist())), tuple(sorted(table.sum(axis=1).tolist()))
    bar = float(network.log_factorial[table].sum()) - _TIE
    scale = float(network.completions(np.array([root]), 0)[0][0])
    # For each node, the costs so far of the paths still open, and how many paths have each.
    paths: dict[Node, tuple[Floats, Floats]] = {root: (np.zeros(1), np.ones(1))}
    p_value = 0.0
    for filled, column in enumerate(network.columns[:-1], 1):
        arriving: dict[Node, list[tuple[Floats, Floats]]] = defaultdict(list)
        for node, (costs, counts) in progress(paths.items(), "Adding up tables", len(paths)):
            nodes, added = network.edges(node, column)
            total, least, most = network.completions(nodes, filled)
            sure, possible = costs.searchsorted(bar - added - least), costs.searchsorted(bar - added - most)
            beyond = np.append(np.logaddexp.accumulate((np.log(counts) - costs)[::-1])[::-1], -np.inf)
            p_value += float(np.exp(beyond[sure] - added + total - scale).sum())
            for edge in np.flatnonzero(possible < sure).tolist():
                still_open = slice(possible[edge], sure[edge])
                network.spend(_EDGE + int(sure[edge] - possible[edge]))
                arriving[tuple(nodes[edge].tolist())].append(
                    (costs[still_open] + added[edge], counts[still_open])
                )
        paths = {node: _merged(parts) for node, parts in arriving.items()}
    return min(p_value, 1.0)


def _merged(parts: list[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    costs, counts = (np.concatenate(each) for each in zip(*parts, strict=True))
    _, first, groups = np.unique(costs.round(10), return_index=True, return_inverse=True)
    return costs[first], np.bincount(groups, counts).astype(float)
