"""What all the pictures share: axes, text that stays text, legends, and thinning."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pystats.base.arrays import Ints
from pystats.errors import ArgumentError

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

MOST_POINTS = 10_000
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
LINE_STYLES: tuple[Any, ...] = ("-", "--", "-.", ":")
MARKERS = "o^sDvp<>Xh"

_FEWEST_OF_A_CLASS = 50
_LEGEND_SIZE, _LETTERS_IN_A_KEY = 9, 5
_NOTE_SIZE = 8.5
_NOTE_LINES = 4
_LETTER_WIDTH = 0.56


def check_axes(ax: object) -> None:
    from matplotlib.axes import Axes

    if not isinstance(ax, Axes):
        raise ArgumentError(f"ax must be one matplotlib Axes, not {type(ax).__name__}.")


def axes_for(ax: "Axes | None", size: tuple[float, float]) -> "Axes":
    """The caller's axes, or those of a new figure."""
    if ax is not None:
        check_axes(ax)
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=size, layout="constrained")[1]


def faint_grid(ax: "Axes") -> None:
    ax.grid(color="0.92")
    ax.set_axisbelow(True)


def caption(ax: "Axes", title: str, x: str, y: str, notes: Sequence[str] = ()) -> None:
    """Label the axes, and put the notes under the title. A title that the caller has set stays."""
    ax.set_xlabel(x, **LITERAL)
    ax.set_ylabel(y, **LITERAL)
    letters = max(_letters_across(ax, _NOTE_SIZE), 30)
    lines = [
        line
        for note in notes
        for line in textwrap.wrap(note, letters, max_lines=_NOTE_LINES, placeholder=" …")
    ]
    if lines:
        place: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        look: dict[str, Any] = {"ha": "center", "va": "bottom", "fontsize": _NOTE_SIZE, "color": "0.3"}
        ax.annotate("\n".join(lines), (0.5, 1), (0, 4), gid="note", **place, **look, **LITERAL)
    pad = 6 + 1.5 * _NOTE_SIZE * len(lines)
    if ax.get_title():
        ax.set_title(ax.get_title(), pad=pad)
    else:
        ax.set_title(title, pad=pad, **LITERAL)


def _letters_across(ax: "Axes", size: float) -> int:
    return int(ax.bbox.width / ax.figure.dpi * 72 / (size * _LETTER_WIDTH))


def legend_columns(ax: "Axes", labels: Iterable[str]) -> int:
    """How many entries fit side by side under the axes."""
    return max(_letters_across(ax, _LEGEND_SIZE) // (max(map(len, labels)) + _LETTERS_IN_A_KEY), 1)


def legend(ax: "Axes", entries: Mapping[str, "Artist"], title: str | None = None, columns: int = 0) -> None:
    """Below the axes, clear of the data, if the figure makes room by itself; else inside them."""
    from matplotlib.transforms import ScaledTranslation

    place: dict[str, Any] = {"loc": "best", "framealpha": 0.9}
    figure: Any = ax.figure.figure
    if figure.get_layout_engine() is not None:
        below = ax.transAxes + ScaledTranslation(0, -0.45, figure.dpi_scale_trans)
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
        place |= {
            "ncols": columns or min(legend_columns(ax, entries), 3),
            "frameon": title is not None,
            "edgecolor": "0.85",
        }
    # The labels go in afterwards, as matplotlib before 3.10 drops any that starts with an underscore.
    box = ax.legend(
        list(entries.values()),
        ["-"] * len(entries),
        title=title,
        handlelength=3,
        columnspacing=1.2,
        fontsize=_LEGEND_SIZE,
        **place,
    )
    for text, label in zip(box.get_texts(), entries, strict=True):
        text.set(text=label, **LITERAL)
    box.get_title().set(**LITERAL)


def some_of(rows: Ints, count: int) -> Ints:
    """The rows, or a random `count` of them: the same ones each time, and R's stream is left alone."""
    if len(rows) <= count:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, count, replace=False))


def some_of_each(classes: Sequence[Ints]) -> list[Ints]:
    """Thin each class's rows in proportion, but never so far that a rare class vanishes."""
    share = MOST_POINTS / max(sum(map(len, classes)), 1)
    return [some_of(rows, max(round(share * len(rows)), _FEWEST_OF_A_CLASS)) for rows in classes]


def thinning_note(shown: int, total: int, how: str = "chosen at random") -> list[str]:
    return [f"{shown:,} of {total:,} rows shown, {how}"] if shown < total else []
