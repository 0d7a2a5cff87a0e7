"""rpart's printouts: the tree, its table of complexities, and its summary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pystats.base.collation import sort_text
from pystats.base.factors import level_label
from pystats.base.numbers import format_number, format_numbers, rounded, significant
from pystats.base.printout import Printout
from pystats.models.rpart.tree import Node, Split
from pystats.printing.calls import call_text
from pystats.printing.frames import NamedNumbers
from pystats.printing.grids import pad, printable
from pystats.printing.tables import number_matrix


def _significant(values: Iterable[float]) -> list[str]:
    return format_numbers(significant(np.fromiter(values, float), 7))


def level_sides(fit: Any, split: Split) -> tuple[Sequence[str], list[int]]:
    """A factor's levels and their sides. Numbers and logicals have none."""
    variable = fit.design.variables[fit.design.terms.members[split.variable][0]]
    if variable.kind == "ordered":
        return variable.levels, split.sides(np.arange(len(variable.levels), dtype=float)).tolist()
    return (variable.levels, split.levels) if split.levels else ((), [])


def condition(fit: Any, split: Split, side: int, digits: int = 7) -> tuple[str, str, str]:
    """What holds of the rows that go to one side: a name, a sign and a value."""
    levels, sides = level_sides(fit, split)
    if levels:
        return (
            fit.names[split.variable],
            "=",
            ",".join(level for level, own in zip(levels, sides, strict=True) if own == side),
        )
    return fit.names[split.variable], "< " if split.below == side else ">=", f"{split.cut:.{digits}g}"


def _rows_line(fit: Any) -> str:
    if not fit.omitted:
        return f"n= {fit.nobs} "
    return f"n={fit.nobs} ({fit.omitted} observation{'s' * (fit.omitted > 1)} deleted due to missingness)"


def _predictions(fit: Any) -> list[str]:
    if fit.classes is None:
        return _significant(fit.node_means)
    shares = fit.node_means[:, : len(fit.root.totals)]
    cells = (
        format_numbers(shares.ravel(), nsmall=7)
        if shares.shape[1] < 5
        else [f"{share:.2g}" for share in shares.flat]
    )
    rows = np.reshape(cells, shares.shape).tolist()
    return [
        f"{level_label(fit.classes[int(node.value)])} ({' '.join(row)})"
        for node, row in zip(fit.nodes, rows, strict=True)
    ]


def describe_tree(fit: Any) -> str:
    labels = {fit.root: "root"}
    for node in fit.nodes:
        labels |= {
            child: "".join(condition(fit, node.splits[0], side))
            for child, side in zip(node.children, (-1, 1), strict=False)
        }
    width = len(str(max(node.number for node in fit.nodes)))
    lines = [
        printable(
            f"{'  ' * (node.number.bit_length() - 1)}{node.number:{width}}) {labels[node]} {node.count} "
            f"{risk} {value} {' ' if node.children else '*'}"
        )
        for node, risk, value in zip(
            fit.nodes, _significant(node.risk for node in fit.nodes), _predictions(fit), strict=True
        )
    ]
    key = "loss, yval, (yprob)" if fit.classes else "deviance, yval"
    return "\n".join(
        [_rows_line(fit), "", f"node), split, n, {key}", "      * denotes terminal node", "", *lines]
    )


def _listed(names: list[str]) -> list[str]:
    """As R prints a vector of text without quotes."""
    if not names:
        return ["character(0)"]
    width, margin = max(map(len, names)), len(str(len(names))) + 2
    step = max((80 - margin) // (width + 1), 1)
    return [
        " ".join(
            [
                f"[{start + 1}]".rjust(margin),
                *(pad(printable(name), width) for name in names[start : start + step]),
            ]
        )
        for start in range(0, len(names), step)
    ]


def describe_complexities(fit: Any) -> str:
    risk, used = (
        fit.root.risk,
        sort_text({fit.names[node.splits[0].variable] for node in fit.nodes if node.children}),
    )
    return "\n".join(
        [
            f"\n{'Classification' if fit.classes else 'Regression'} tree:",
            call_text("rpart", fit.request.r_arguments()),
            "\nVariables actually used in tree construction:",
            *_listed(used),
            f"\nRoot node error: {format_number(risk, 5)}/{fit.nobs} = {format_number(risk / fit.nobs, 5)}\n",
            f"{_rows_line(fit)}\n",
            number_matrix(fit.cptable, 5),
        ]
    )


@dataclass(frozen=True, eq=False, repr=False)
class TreeSummary(Printout):
    fit: Any
    cp: float

    def __str__(self) -> str:
        fit = self.fit
        lines = [
            "Call:",
            call_text("rpart", fit.request.r_arguments()),
            f"  {_rows_line(fit)}\n",
            number_matrix(fit.cptable),
        ]
        shares = np.round(100 * (importance := fit.variable_importance) / importance.sum())
        if len(shares):
            lines += ["\nVariable importance", repr(NamedNumbers(shares[shares > 0]))]
        shown = {fit.root} | {
            child for node in fit.nodes if node.complexity > self.cp for child in node.children
        }
        for node, means in sorted(
            zip(fit.nodes, fit.node_means, strict=True), key=lambda pair: pair[0].number
        ):
            if node in shown:
                lines += ["", *map(printable, self._node_lines(node, means))]
        return "\n".join([*lines, ""])

    def _node_lines(self, node: Node, means: Any) -> list[str]:
        fit, is_split = self.fit, bool(node.children) and node.complexity >= self.cp
        ending = f",    complexity param={format_number(node.complexity)}" if is_split else ""
        lines = [f"Node number {node.number}: {node.count} observations{ending}"]
        if fit.classes is None:
            lines.append(f"  mean={node.value:.7g}, MSE={node.risk / node.weight:.7g} ")
        else:
            chance = float(fit.class_weights @ node.totals)
            width = max(len(level_label(fit.classes[int(each.value)])) for each in fit.nodes)
            loss = node.risk / (fit.root.weight * chance)
            lines += [
                f"  predicted class={level_label(fit.classes[int(node.value)]):{width}}  expected "
                f"loss={loss:.7g}  P(node) ={chance:.7g}",
                f"    class counts: {' '.join(f'{total:5g}' for total in node.totals)}",
                f"   probabilities: {' '.join(f'{share:5.3f}' for share in means[: len(node.totals)])} ",
            ]
        return lines + (self._split_lines(node) if is_split else [])

    def _split_lines(self, node: Node) -> list[str]:
        left, right = node.children
        stay = node.count - left.count - right.count
        remain = (
            "" if not stay else ", 1 observation remains" if stay == 1 else f", {stay} observations remain"
        )
        lines = [
            f"  left son={left.number} ({left.count} obs) right son={right.number} ({right.count} obs){remain}",
            "  Primary splits:",
        ]
        gains = _significant(split.improve for split in node.splits)
        lines += [
            f"{start} improve={gain}, ({node.count - split.count} missing)"
            for start, gain, split in zip(self._starts(node.splits), gains, node.splits, strict=True)
        ]
        if node.surrogates:
            agree, adj = (
                format_numbers(rounded(np.array([getattr(split, name) for split in node.surrogates]), 3))
                for name in ("improve", "adj")
            )
            rows = zip(self._starts(node.surrogates), agree, adj, node.surrogates, strict=True)
            lines += [
                "  Surrogate splits:",
                *(
                    f"{start} agree={share}, adj={more}, ({split.count} split)"
                    for start, share, more, split in rows
                ),
            ]
        return lines

    def _starts(self, splits: list[Split]) -> list[str]:
        cuts = [self._cut(split) for split in splits]
        rules = [
            f"{cut.ljust(self._widest_cut)} to the {'left, ' if split.below < 0 else 'right,'}"
            if cut[0] == "<"
            else f"{cut},"
            for cut, split in zip(cuts, splits, strict=True)
        ]
        names, width = [self.fit.names[split.variable] for split in splits], max(map(len, rules))
        return [
            f"      {pad(name, max(map(len, names)))} {rule.ljust(width if width < 25 else 0)}"
            for name, rule in zip(names, rules, strict=True)
        ]

    def _cut(self, split: Split) -> str:
        sides = level_sides(self.fit, split)[1]
        return (
            f"splits as  {''.join('L-R'[side + 1] for side in sides)}"
            if sides
            else f"< {_significant([split.cut])[0]}"
        )

    @cached_property
    def _widest_cut(self) -> int:
        cuts = (self._cut(split) for node in self.fit.nodes for split in (*node.splits, *node.surrogates))
        return max((len(cut) for cut in cuts if cut[0] == "<"), default=0)
