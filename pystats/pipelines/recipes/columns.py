"""The columns that pass from step to step, and what a kind of step declares."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats
from pystats.errors import DataError
from pystats.formula.columns import value_of
from pystats.formula.values import Factor, Matrix, Value

Kind = Literal["numeric", "nominal", "logical", "date", "other"]
Learned = dict[str, Any]
"""Plain data, by the name of the column that it is about."""


class Columns(dict[str, Any]):
    """Each is a formula's value, or an untouched pandas Series."""

    def value(self, name: str) -> Value:
        column = self[name]
        return value_of(column, name) if isinstance(column, pd.Series) else column

    def kind(self, name: str) -> Kind:
        try:
            value = self.value(name)
        except DataError:
            return "other"
        if isinstance(value, Factor | Matrix):
            return "nominal" if isinstance(value, Factor) else "other"
        return (
            "date"
            if value.unit in ("dates", "times")
            else "logical"
            if value.kind == "logical"
            else "numeric"
        )

    def numbers(self, name: str) -> Floats:
        value = self.value(name)
        if isinstance(value, Factor):
            raise DataError(f"{name} held numbers in training, but holds text or a factor here.")
        return value.values

    def factor(self, name: str) -> Factor:
        value = self.value(name)
        if isinstance(value, Factor):
            return value
        if not np.isnan(value.values).all():
            raise DataError(
                f"{name} held text or a factor in training, but holds numbers here. Use ps.factor."
            )
        return Factor(np.full(len(value), -1), [])

    def add(self, name: str, value: Value) -> None:
        if name in self:
            raise DataError(f"A step would make a column {name!r}, and there is one already. Rename that.")
        self[name] = value

    def frame(self, index: pd.Index, names: Iterable[str] | None = None) -> pd.DataFrame:
        return pd.DataFrame({name: _array(self[name]) for name in (self if names is None else names)}, index)


def _array(column: Any) -> Any:
    if isinstance(column, pd.Series):
        return column.array
    if isinstance(column, Factor):
        return pd.Categorical.from_codes(
            column.codes, pd.Index(column.originals or column.levels), column.kind == "ordered"
        )
    if column.unit in ("dates", "times"):
        moments = pd.to_datetime(column.values, unit="D" if column.unit == "dates" else "s", utc=True)
        return moments.date if column.unit == "dates" else moments.tz_convert(column.zone).array
    if column.kind == "double":
        return column.values
    plain, nullable = (bool, "boolean") if column.kind == "logical" else (np.int64, "Int64")
    return (
        pd.array(column.values, dtype=nullable)
        if np.isnan(column.values).any()
        else column.values.astype(plain)
    )


@dataclass(frozen=True)
class Operation:
    title: str
    """As R's printout begins its line."""
    takes: tuple[Kind, ...]
    """Empty for any."""
    learn: Callable[..., Learned]
    """From the columns, the names selected and the step's options."""
    apply: Callable[..., None]
    """Changes the columns, given one name, what was learned of it, and the options."""
    defaults: dict[str, Any] = field(default_factory=dict)
    trained_title: str = ""


def each(learn: Callable[..., Any]) -> Callable[..., Learned]:
    """For a step that learns of each column by itself."""
    return lambda columns, names, **options: {name: learn(columns, name, **options) for name in names}


def nothing(columns: Columns, names: list[str], **_: Any) -> Learned:
    return dict.fromkeys(names)
