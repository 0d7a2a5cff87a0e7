"""Where R's `deparse` breaks a long call."""

import re

from pystats.printing.layout import width_of

_CUTOFF = 60
_RANKS = {"~": 1, "|": 2, "||": 2, "&": 3, "&&": 3, "+": 5, "-": 5, "*": 6, "%in%": 7}
_RANKS |= dict.fromkeys(("<", ">", "<=", ">=", "==", "!="), 4)
_QUOTED = r'"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`'
_PIECES = re.compile(rf"{_QUOTED}|, | (?:{'|'.join(map(re.escape, _RANKS))}) |.", re.DOTALL)


def break_lines(code: str) -> str:
    """R code on one line, broken after the first comma or operator past each line's 60th column."""
    lines = [""]
    # For each open bracket, the ranks of the operators whose break still indents; a comma's is 0.
    indenting: list[set[int]] = [set()]
    for piece in _PIECES.findall(code):
        lines[-1] += piece
        rank = 0 if piece == ", " else _RANKS.get(piece[1:-1]) if piece[0] == " " else None
        if piece == "(":
            indenting.append(set())
        elif piece == ")":
            indenting.pop()
        elif rank is not None:
            indenting[-1] = {other for other in indenting[-1] if other < rank or not other}
            if width_of(lines[-1]) > _CUTOFF:
                indenting[-1].add(rank)
                depth = sum(map(len, indenting))
                lines.append(" " * (2 * depth + 2 * min(depth, 4)))
    return "\n".join(lines)
