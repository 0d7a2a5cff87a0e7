"""The arguments of `read_csv` and `read_file`, checked."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from pystats.base.hints import choice, nearest
from pystats.errors import ArgumentError
from pystats.io.tables.column_types import CLASSES
from pystats.io.tables.options import Options


def checked_path(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise ArgumentError(f"path must be a file's name, not {type(path).__name__}.")
    if "://" in str(path):
        raise ArgumentError(f"pystats reads files, not addresses. Download {path} first.")
    return Path(path).expanduser()


def checked_options(**arguments: Any) -> Options:
    """An argument that is None keeps its default."""
    for name in arguments.keys() - _CHECKS.keys():
        raise ArgumentError(f"There is no argument {name!r}.{nearest(name, _CHECKS)}")
    if arguments.get("nrows") == -1:
        del arguments["nrows"]
    return Options(
        **{name: _CHECKS[name](name, value) for name, value in arguments.items() if value is not None}
    )


def check_marks(options: Options) -> None:
    marks = {"sep": options.sep, "quote": options.quote, "comment_char": options.comment_char}
    for name, mark in {**marks, "dec": options.dec}.items():
        is_mark = (
            isinstance(mark, str) and len(mark) <= 1 and mark.isascii() and mark not in ("\n", "\r", "\0")
        )
        if mark is not None and not is_mark:
            raise ArgumentError(f"{options.cure(name, str(mark))} must be one plain character.")
    if options.dec not in (None, ".", ","):
        raise ArgumentError(
            f"The decimal mark must be {options.cure('dec', '.')} or {options.cure('dec', ',')}."
        )
    if len(given := [mark for mark in marks.values() if mark]) > len(set(given)):
        raise ArgumentError("The separator, the quote and the comment character must differ.")


def _flag(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise ArgumentError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def _count(name: str, value: Any) -> int:
    if not isinstance(value, Integral) or not 0 <= int(value) < 2**62:
        raise ArgumentError(f"{name} must be a whole number, zero or more, not {value!r}.")
    return int(value)


def _texts(name: str, value: Any) -> list[str]:
    values = list(value) if pd.api.types.is_list_like(value) else [value]
    if not all(isinstance(each, str) for each in values):
        raise ArgumentError(f"{name} must be text or a list of texts, not {value!r}.")
    return values


def _classes(name: str, classes: Any) -> Mapping[str, str | None] | Sequence[str | None]:
    def checked(kind: Any) -> str | None:
        return None if kind is None else choice(f"Each of {name}", kind, CLASSES)

    if isinstance(classes, Mapping):
        return {column: checked(kind) for column, kind in classes.items()}
    return [checked(kind) for kind in (classes if pd.api.types.is_list_like(classes) else [classes])]


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise ArgumentError(f"{name} must be text, not {value!r}.")
    return value


def _column(name: str, value: Any) -> str | int:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ArgumentError(f"{name} must be a column's name or number, not {value!r}.")
    return value


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(
        ("header", "fill", "strip_white", "merge_spellings", "check_names", "strings_as_factors"), _flag
    ),
    **dict.fromkeys(("sep", "quote", "dec", "comment_char", "file_encoding"), _text),
    **dict.fromkeys(("skip", "nrows"), _count),
    **dict.fromkeys(("na_strings", "col_names"), _texts),
    "col_classes": _classes,
    "row_names": _column,
}
