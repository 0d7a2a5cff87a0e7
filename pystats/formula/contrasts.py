"""How a factor's levels become columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.base.factors import level_label
from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError, DataError
from pystats.formula.bases import orthogonal_polynomials, orthogonal_recurrence
from pystats.formula.syntax import deparse, number, quote, quote_name
from pystats.formula.terms import Terms

NAMES = ("contr.treatment", "contr.sum", "contr.helmert", "contr.SAS", "contr.poly")
MOST_POLYNOMIAL_LEVELS = 95


@dataclass(frozen=True)
class Contrast:
    """One of R's by name, or else the user's own matrix."""

    name: str = ""
    columns: tuple[tuple[float, ...], ...] = ()
    headings: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    """The matrix's row labels, if it had any."""

    def suffixes(self, levels: Sequence[str]) -> Sequence[str]:
        """What each column adds to the variable's name."""
        if self.name in ("contr.treatment", "contr.SAS"):
            return levels[1:] if self.name == "contr.treatment" else levels[:-1]
        if self.name == "contr.poly":
            return [".L", ".Q", ".C", *(f"^{order}" for order in range(4, len(levels)))][: len(levels) - 1]
        return self.headings or [str(place + 1) for place in range(len(self.columns) or len(levels) - 1)]

    def coding(self, count: int) -> Floats:
        """A row for each column, holding its value at each level."""
        if not self.name:
            return np.array(self.columns)
        if self.name == "contr.poly":
            scores = np.linspace(-(count - 1) / 2, (count - 1) / 2, count, dtype=np.float64)
            return orthogonal_polynomials(scores, *orthogonal_recurrence(scores, count - 1))
        coding = np.eye(count - 1, count, self.name in ("contr.treatment", "contr.helmert"))
        if self.name == "contr.sum":
            coding[:, -1] = -1
        if self.name == "contr.helmert":
            return coding * np.arange(count) - np.tri(count - 1, count)
        return coding

    def check(self, label: str, levels: Sequence[str]) -> None:
        if self.name == "contr.poly" and len(levels) > MOST_POLYNOMIAL_LEVELS:
            raise DataError(
                f"{label} is ordered and has {len(levels)} levels; "
                f"polynomial contrasts allow {MOST_POLYNOMIAL_LEVELS}. Make it numeric or unordered."
            )
        reordered = sorted(self.rows) == sorted(levels) and list(self.rows) != list(levels)
        if not self.name and (len(self.columns[0]) != len(levels) or reordered):
            raise DataError(
                f"The contrasts of {label} need a row for each of its {len(levels)} levels in the rows used, "
                f"in this order: {listing(levels)}."
            )

    def r_code(self) -> str:
        if self.name:
            return quote(self.name)
        columns = [
            f"c({', '.join(deparse(number(value), exact=float(f'{value:.15g}') != value) for value in column)})"
            for column in self.columns
        ]
        named = [
            f"{quote_name(heading)} = {code}" for heading, code in zip(self.headings, columns, strict=False)
        ]
        return f"cbind({', '.join(named or columns)})"


TREATMENT, POLYNOMIAL = Contrast("contr.treatment"), Contrast("contr.poly")


class Contrasts(dict[str, Contrast]):
    """By variable, once checked. A refit keeps them all, even for a variable that it has dropped."""

    def of(self, terms: Terms, place: int) -> Contrast | None:
        return self.get(terms.plain_label(place))

    def r_code(self, terms: Terms) -> str | None:
        keys = [key for place in sorted(terms.used) if (key := terms.plain_label(place)) in self]
        return (
            f"list({', '.join(f'{quote_name(key)} = {self[key].r_code()}' for key in keys)})"
            if keys
            else None
        )


def checked_contrasts(given: Any, terms: Terms) -> Contrasts:
    if not isinstance(given, Mapping):
        raise ArgumentError(f'contrasts must be a dict such as {{"g": "contr.sum"}}, not {given!r:.60}.')
    keys = [terms.plain_label(place) for place in sorted(terms.used)]
    known = {key.replace(" ", ""): key for key in keys} | {key: key for key in keys}
    checked = Contrasts()
    for name, value in given.items():
        if (key := known.get(str(name).strip("`")) or known.get(str(name).replace(" ", ""))) is None:
            hint = nearest(name, keys) or f" Its predictors are {listing(keys)}."
            raise ArgumentError(f"contrasts names {name!r}, which is not a predictor of the model.{hint}")
        checked[key] = as_contrast(value, key)
    return checked


def as_contrast(value: Any, label: str) -> Contrast:
    if isinstance(value, str) or callable(value):
        text = str(getattr(value, "__name__", value))
        for name in NAMES:
            if name.lower() in (text.lower().replace("_", "."), f"contr.{text.lower()}"):
                return Contrast(name)
        raise ArgumentError(
            f"The contrasts of {label} must be a matrix or one of {listing(NAMES)}, not {text!r}."
        )
    try:
        table = pd.DataFrame(value)
        columns = table.to_numpy(dtype=float).T
    except (TypeError, ValueError):
        columns = np.empty((0, 0))
    if not columns.size or not np.isfinite(columns).all():
        raise ArgumentError(
            f"The contrasts of {label} must be a name, or a matrix of numbers with a row for each level."
        )
    headings, rows = (
        () if isinstance(axis, pd.RangeIndex) else tuple(map(level_label, axis)) for axis in table.axes[::-1]
    )
    return Contrast("", tuple(map(tuple, columns.tolist())), headings, rows)
