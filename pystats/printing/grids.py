"""R's layout of a table: labelled cells, wrapped to the console."""

from rich.cells import cell_len

_WIDTH = 80


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def pad(text: str, width: int, right: bool = False) -> str:
    """Pad to a width on screen, where some characters take two cells."""
    fill = " " * (width - cell_len(text))
    return fill + text if right else text + fill


def vector_lines(names: list[str], values: list[str], gap: int = 1) -> list[str]:
    """Names above values, all in one width."""
    names = list(map(printable, names))
    width = max(map(cell_len, [*names, *values]))
    step = max(_WIDTH // (width + gap), 1)
    return [
        "".join(pad(cell, width, right=True) + " " * gap for cell in row[start : start + step])
        for start in range(0, len(names), step)
        for row in (names, values)
    ]


def matrix_lines(
    columns: list[list[str]], rows: list[str], headings: list[str], titles: tuple[str, str] | None = None
) -> list[str]:
    """Columns of cells beside their row names. `titles` names the two dimensions."""
    rows = list(map(printable, rows))
    row_title, column_title = map(printable, titles or ("", ""))
    widest = max(map(cell_len, rows))
    indent = max(2, cell_len(row_title) - widest) if titles else 0
    margin = widest + indent
    stub = [pad(text, margin) for text in [row_title, *(" " * indent + row for row in rows)]]

    blocks: list[list[list[str]]] = []
    used = _WIDTH
    for heading, column in zip(headings, columns, strict=True):
        cells = [printable(heading), *column]
        width = max(map(cell_len, cells)) + 1
        if used + width >= _WIDTH:
            blocks.append([stub])
            used = margin
        blocks[-1].append([pad(cell, width, right=True) for cell in cells])
        used += width
    above = [" " * margin + column_title] if titles else []
    return [line for block in blocks for line in [*above, *map("".join, zip(*block, strict=True))]]
