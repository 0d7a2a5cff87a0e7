"""A tree drawn as boxes and branches, and its cross-validated error."""

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.factors import level_label
from pystats.errors import ArgumentError
from pystats.models.rpart.printout import condition
from pystats.models.rpart.tree import Node
from pystats.printing import canvas

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LEAVES = 32
_HUES = ("#5B9BD5", "#6DBE6D", "#F0A04B", "#B58BD0", "#E57373", "#A0A0A0", "#D4C34A", "#55C1C1")
_LETTERS, _FONT = 22, 9


def _top_of(root: Node) -> Node:
    """The largest subtree that can be read."""
    complexities = sorted((node.complexity for node in root.walk() if node.children), reverse=True)
    return (
        root
        if len(complexities) < _MOST_LEAVES
        else root.pruned(min(complexities[_MOST_LEAVES - 1], np.nextafter(complexities[0], 0)))
    )


def _box(fit: Any, node: Node, means: Any) -> tuple[str, str, float]:
    """Its text, its hue, and how strong that is."""
    share = (
        f"{node.weight / fit.root.weight:.0%}".replace("0%", "<1%")
        if node.weight < fit.root.weight / 200
        else f"{node.weight / fit.root.weight:.0%}"
    )
    if fit.classes is None:
        value = np.format_float_positional(means, 3, fractional=False, trim="-")
        return f"{value}\n{share}", _HUES[0], (means - fit.node_means.min()) / (np.ptp(fit.node_means) or 1)
    chosen, count = int(node.value), len(means)
    shares = (
        f"{means[1]:.2f}"
        if count == 2
        else " ".join(f"{each:.2f}".removeprefix("0") for each in (means if count <= 4 else [means[chosen]]))
    )
    label = textwrap.fill(level_label(fit.classes[chosen]), _LETTERS, max_lines=2, placeholder="…")
    return (
        f"{label}\n{shares}\n{share}",
        _HUES[chosen % len(_HUES)],
        max(means[chosen] * count - 1, 0) / (count - 1),
    )


def _question(fit: Any, node: Node) -> str:
    name, sign, value = condition(fit, node.splits[0], -1, 15)
    if sign != "=":
        value = np.format_float_positional(float(value), 6, fractional=False, trim="-")
    return textwrap.fill(
        f"{name} {sign.strip().replace('>=', '≥')} {value.replace(',', ', ')}",
        _LETTERS,
        max_lines=3,
        placeholder=" …",
    )


@public
def plot_tree(fit: Any, ax: "Axes | None" = None) -> "Axes":
    """Each box has the prediction and the share of the rows. A row goes left if the condition under it holds."""
    from matplotlib.colors import to_rgb

    nodes, means = (
        list(_top_of(fit.root).walk()),
        dict(zip((node.number for node in fit.nodes), fit.node_means, strict=True)),
    )
    boxes = {node: _box(fit, node, means[node.number]) for node in nodes}
    questions = {node: _question(fit, node) for node in nodes if node.children}
    across = {node: float(place) for place, node in enumerate(node for node in nodes if not node.children)}
    leaves, depth = len(across), max(node.number.bit_length() for node in nodes)
    for node in reversed(questions):
        across[node] = (across[node.children[0]] + across[node.children[1]]) / 2
    letters = max(len(line) for text, _, _ in boxes.values() for line in text.splitlines())
    letters = max(
        letters, *(len(line) // 2 + 1 for text in ["", *questions.values()] for line in text.split("\n"))
    )
    size = (max(leaves * (0.3 + 0.075 * letters), 6), max(1.15 * depth + 0.6, 3.5))
    ax = canvas.axes_for(ax, size)
    shrink = min(1, *(1.15 * np.array(ax.bbox.size) / ax.figure.dpi / np.array(size)))
    look: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": _FONT * shrink, **canvas.LITERAL}
    height = {node: 1 - (node.number.bit_length() if node.children else depth) for node in nodes}
    for node, (text, hue, strength) in boxes.items():
        x, y, colour = across[node], height[node], 1 - (0.12 + 0.78 * strength) * (1 - np.array(to_rgb(hue)))
        ax.text(
            x, y, text, bbox={"boxstyle": "round,pad=0.35", "fc": colour, "ec": "0.35"}, gid="node", **look
        )
        for child in node.children:
            ax.plot(
                [x, x, across[child], across[child]],
                [y, y - 0.58, y - 0.58, height[child]],
                color="0.45",
                linewidth=1,
            )
        if node.children:
            above: dict[str, Any] = look | {"va": "bottom", "bbox": {"fc": "white", "ec": "none", "pad": 1}}
            ax.text(x, y - 0.55, questions[node], fontweight="bold", gid="split", **above)
    ax.set(xlim=(-0.6, leaves - 0.4), ylim=(0.6 - depth, 0.4))
    ax.set_axis_off()
    note = "Left if the condition holds. Each box has the " + (
        "mean"
        if fit.classes is None
        else "class, the probabilit"
        + (
            f"y of {level_label(fit.classes[1])}"
            if len(fit.classes) == 2
            else "ies"
            if len(fit.classes) <= 4
            else "y of that class"
        )
    )
    notes = [f"{note} and the share of rows."] + (
        [f"The top {len(nodes)} of {len(fit.nodes):,} nodes are shown."]
        if len(nodes) < len(fit.nodes)
        else []
    )
    canvas.caption(ax, f"Tree for {fit.design.terms.variable_labels[0]}", "", "", notes)
    return ax


def plot_complexities(table: Any, ax: "Axes | None") -> "Axes":
    if table.shape[1] < 5:
        raise ArgumentError("This tree was not cross-validated. Fit it with xval=10.")
    cps, splits, _, errors, spreads = table.T
    ax, places = canvas.axes_for(ax, (6.4, 4.6)), np.arange(len(table))
    ax.errorbar(places, errors, spreads, marker="o", markersize=4, capsize=2)
    ax.axhline(errors.min() + spreads[errors.argmin()], linestyle=":", color="0.3")
    ticks, typical = (
        places[:: len(places) // 11 + 1],
        np.append(np.inf, np.sqrt(cps[1:].clip(0) * cps[:-1].clip(0))),
    )
    ax.set_xticks(ticks, [f"{typical[at]:.2g}\n{splits[at] + 1:.0f}".replace("inf", "Inf") for at in ticks])
    canvas.faint_grid(ax)
    note = "The dotted line is one standard error above the least error."
    canvas.caption(
        ax,
        "Cross-validation of the tree",
        "cp, and the number of leaves",
        "Cross-validated relative error",
        [note],
    )
    return ax
