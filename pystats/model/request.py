"""A model as the user asked for it."""

from dataclasses import dataclass
from typing import Any

from pystats.formula.frame import RowOptions
from pystats.formula.parser import parse_formula
from pystats.formula.syntax import deparse, quote_name
from pystats.formula.terms import terms_of
from pystats.printing.calls import r_literal

_LONGEST_SHOWN = 120


class Settings:
    """A kind's own arguments, once checked."""

    def arguments(self) -> dict[str, Any]:
        """As they would be passed again."""
        return {}

    def for_other_terms(self) -> "Settings":
        """Without whatever belongs to one set of columns."""
        return self

    def in_call(self, shared: dict[str, str]) -> dict[str, str]:
        """All the arguments of R's `Call:`, given those that every kind has."""
        return shared

    def for_referee(self) -> tuple[dict[str, str], dict[str, Any]]:
        """As R code, and as values."""
        return {}, {}


@dataclass(frozen=True, eq=False)
class PlainSettings(Settings):
    """Arguments that R takes as they are. They are plain Python values, and None stands for R's default."""

    given: dict[str, Any]

    def arguments(self) -> dict[str, Any]:
        return {name: value for name, value in self.given.items() if value is not None}

    def _codes(self) -> dict[str, str]:
        return {
            name.rstrip("_").replace("_", "."): r_literal(value) for name, value in self.arguments().items()
        }

    def in_call(self, shared: dict[str, str]) -> dict[str, str]:
        """A long vector shows as its argument's name."""
        return shared | {
            name: code if len(code) < _LONGEST_SHOWN else name for name, code in self._codes().items()
        }

    def for_referee(self) -> tuple[dict[str, str], dict[str, Any]]:
        return self._codes(), {}


@dataclass(frozen=True, eq=False)
class Request:
    kind: str
    """A name in the registry."""
    formula: str
    data: Any
    """A pandas or Dask frame; None for a model that was read without its data."""
    options: RowOptions
    settings: Any
    """The kind's own `Settings`."""
    engine: str = "auto"
    data_name: str = "data"
    folds: Any = None
    """Where the kind cross-validates itself: the fold of each row used, from 1."""

    def r_arguments(self) -> dict[str, str]:
        """The arguments as they stand in R's `Call:`. An array shows as its argument's name."""
        shared = {"formula": parse_formula(self.formula).text(), "data": quote_name(self.data_name)}
        shared |= self._row_argument("weights") | self._row_argument("subset")
        if self.options.na_action in ("exclude", "fail"):
            shared["na.action"] = f"na.{self.options.na_action}"
        shared |= self._row_argument("offset")
        if self.options.contrasts:
            terms = terms_of(self.formula, () if self.data is None else self.data.columns)
            shared |= {"contrasts": code} if (code := self.options.contrasts.r_code(terms)) else {}
        arguments: dict[str, str] = self.settings.in_call(shared)
        return arguments

    def _row_argument(self, name: str) -> dict[str, str]:
        if getattr(self.options, name) is None:
            return {}
        node = self.options.expression(name, () if self.data is None else self.data.columns)
        return {name: name if node is None else deparse(node)}
