"""How to read a file, and how a message names the option that cures a fault."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


def as_argument(option: str, value: Any) -> str:
    """An option as a caller of `read_csv` types it."""
    return (
        f"{option}={json.dumps(value, ensure_ascii=False) if isinstance(value, str | list | dict) else value}"
    )


@dataclass(frozen=True)
class Options:
    """The arguments of `read_csv`, once checked. None leaves the choice to the file."""

    header: bool | None = None
    sep: str | None = None
    quote: str = '"'
    dec: str | None = None
    skip: int = 0
    nrows: int | None = None
    fill: bool | None = None
    comment_char: str = ""
    na_strings: Sequence[str] = ("NA",)
    strip_white: bool | None = None
    merge_spellings: bool = False
    col_names: Sequence[str] | None = None
    col_classes: Mapping[str, str | None] | Sequence[str | None] = field(default_factory=dict)
    row_names: str | int | None = None
    check_names: bool = True
    strings_as_factors: bool = False
    file_encoding: str | None = None
    spaced: bool = False
    """Whether, as in `read.table`, white space and no header are what to expect."""
    either_quote: bool = False
    """Whether single quotes may serve in place of double ones."""
    find_dates: bool = False
    """Whether text that holds many dates becomes dates. The command asks for that, since a model comes next."""
    cure: Callable[[str, Any], str] = as_argument
