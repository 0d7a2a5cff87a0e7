"""A call or formula broken into lines where R's `deparse` breaks it."""

import re
from collections.abc import Mapping
from typing import Any

_CUTOFF = 60
_PIECE = re.compile(r"""`(?:[^`\\]|\\.)*`|"(?:[^"\\]|\\.)*"|, | (?:[-+*~&|<>]|[<>=!]=|%in%) |.""", re.DOTALL)


def deparse_lines(code: str) -> list[str]:
    """R breaks after the first comma or spaced operator past column 60, and indents what is still open."""
    lines = [""]
    # For each open parenthesis: whether its arguments have broken, and whether its current operand has.
    levels = [[False, False]]
    for piece in _PIECE.findall(code):
        lines[-1] += piece
        if piece == "(":
            levels.append([False, False])
        elif piece == ")":
            levels.pop()
        elif len(piece) > 1 and piece[-1] == " ":
            levels[-1][1] = False
            if len(lines[-1].encode()) > _CUTOFF:
                levels[-1][piece != ", "] = True
                lines.append("    " * sum(map(sum, levels)))
    return lines


def call_code(function: str, arguments: Mapping[str, str]) -> str:
    return (
        f"{function}({', '.join(f'{name} = {code}' if name else code for name, code in arguments.items())})"
    )


def call_text(function: str, arguments: Mapping[str, str]) -> str:
    return "\n".join(deparse_lines(call_code(function, arguments)))


def r_literal(value: Any) -> str:
    """Checked settings as R code, with every digit. Text here is one of our own words, never a user's."""
    if isinstance(value, Mapping):
        return call_code("list", {name: r_literal(each) for name, each in value.items()})
    if isinstance(value, list):
        return f"{'rbind' if isinstance(value[0], list) else 'c'}({', '.join(map(r_literal, value))})"
    if isinstance(value, str):
        return f'"{value}"'
    return str(value).upper() if isinstance(value, bool) else repr(value).removesuffix(".0")
