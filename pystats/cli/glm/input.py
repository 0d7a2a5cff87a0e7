"""The user's file, checked against the formula, with messages that name flags rather than arguments."""

import re
import shlex
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pystats.base.names import make_name
from pystats.errors import DataError, FormulaError, PystatsError, warn
from pystats.formula.parser import parse_formula
from pystats.formula.syntax import NULL, Call, Name, Node, names_in
from pystats.formula.terms import terms_of
from pystats.io.tables.options import Options
from pystats.io.tables.read_file import table_in
from pystats.io.tables.typed_table import FileTable, warn_of_notes

_REWORDINGS = {
    r'\b(family|engine)="(\w+)"( to glm)?': r"--\1 \2",
    r"\bprop=": "--prop ",
    r"^(prop|seed|engine|cutoff) must": r"--\1 must",
    r"Raise prop\b": "Raise --prop",
    r'ps\.binomial\(link="probit"\)': "--link probit",
    r", and use read_file\b": "",
    r"use multinom\b": "use pystats.multinom in Python",
}


def as_flag(option: str, value: Any) -> str:
    """A reader's option as it is typed on the command line."""
    if option == "na_strings":
        return " ".join(f"--na {_typed(text)}" for text in value if text != "NA")
    if option == "col_classes":
        return " ".join(f"--{kind.replace('factor', 'text')} {_typed(name)}" for name, kind in value.items())
    flag = "encoding" if option == "file_encoding" else option.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    if option == "sep":
        value = {"\t": "tab", "": "space"}.get(value, value)
    return f"--{flag} {_typed(value)}"


def _typed(value: Any) -> str:
    return shlex.quote(str(value))


def printable(text: str) -> str:
    """Text with nothing in it that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)


def _reworded(message: object) -> str:
    text = str(message)
    for pattern, flag in _REWORDINGS.items():
        text = re.sub(pattern, flag, text)
    return printable(text)


@contextmanager
def in_flags() -> Iterator[Callable[[], list[str]]]:
    """Reword errors and warnings for the command line, and give each warning once. Yields those so far."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)

        def heard() -> list[str]:
            return list(dict.fromkeys(_reworded(warning.message) for warning in caught))

        try:
            yield heard
        except PystatsError as error:
            raise type(error)(_reworded(error)) from None
        finally:
            for message in heard():
                print(f"Warning: {message}", file=sys.stderr)


def load(file: Path, formula: str, options: Options, sheet: str | None) -> FileTable:
    """The table, its rows numbered from 1 as in R. Doubts stop the run only if the model uses their column."""
    table = table_in(file, options, sheet)
    if table.frame.empty:
        raise DataError(f"{file} has no rows of data.")
    frame = table.frame.set_axis(pd.RangeIndex(1, len(table.frame) + 1))
    frame = frame.rename(columns=(spelled := _as_the_formula_spells(formula, table.headings)))
    terms = terms_of(formula, frame.columns)
    variables = [terms.variables[place] for place in {0, *terms.used, *terms.offsets}]
    used = names_in(*variables)
    warn_of_notes([(name, note) for name, note in table.notes if spelled.get(name, name) in used])
    unsaid = names_in(*(variable for variable in variables if not _says_classes(variable)))
    if doubts := [
        doubt.message for doubt in table.doubts if spelled.get(doubt.column, doubt.column) in unsaid
    ]:
        raise DataError("\n".join(doubts[:5]))
    for name in used:
        if (
            name in frame
            and not pd.api.types.is_numeric_dtype(frame[name])
            and (blank := frame[name].isin([""])).any()
        ):
            warn(
                f"Column {name!r} is empty in {blank.sum():,} of its rows. As in R, that is a class of its own. "
                "Pass --na '' if it means missing."
            )
    return replace(table, frame=frame)


def _says_classes(variable: Node) -> bool:
    """`factor(x)` says that each value of x is meant as a class."""
    match variable:
        case Call("factor" | "as.factor", (Name(),)):
            return True
    return False


def _as_the_formula_spells(formula: str, headings: dict[str, str]) -> dict[str, str]:
    """The columns that the formula calls by the file's own heading, in backticks."""
    try:
        parsed = parse_formula(formula)
    except FormulaError as error:
        _lead_to_r_names(formula, headings, f"{error} ")
        raise
    written = names_in(parsed.response or NULL, parsed.right)
    unknown = [name for name in written if name not in headings and name != "."]
    by_heading = {heading: name for name, heading in reversed(headings.items())}
    if any(name not in by_heading for name in unknown):
        missing = [name for name in unknown if name not in by_heading]
        _lead_to_r_names(
            formula, {new: old for new, old in headings.items() if any(name in old for name in missing)}
        )
    return {
        by_heading[name]: name for name in unknown if name in by_heading and by_heading[name] not in written
    }


def _lead_to_r_names(formula: str, headings: dict[str, str], cause: str = "") -> None:
    typed = [
        f"the column {heading!r} is {name}"
        for name, heading in headings.items()
        if heading.strip() and make_name(heading) != heading and heading in re.sub("`[^`]*`", "", formula)
    ]
    if typed:
        raise FormulaError(f"{cause}In a formula, as in R, {' and '.join(typed[:5])}.")
