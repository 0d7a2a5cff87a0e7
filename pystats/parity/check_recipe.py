"""A recorded fit as a call to pystats. The verdict and the emitted script both come from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats import families
from pystats.base.arrays import Ints
from pystats.base.collation import sort_text
from pystats.base.hints import listing
from pystats.errors import FitError
from pystats.formula.frame import ModelFrame
from pystats.models.fit import Fit
from pystats.models.fitting import fit_frame
from pystats.models.update import fitter

_SUBSET = "(subset)"
_DEFAULTS = {"maxit": 25, "epsilon": 1e-8, "na_action": "omit"}


@dataclass(frozen=True)
class FamilyCall:
    maker: str
    """The name of a function in `pystats.families`."""
    link: str | float
    """A name, or the exponent of a power link."""
    variance: str | None

    def build(self) -> Any:
        link = self.link if isinstance(self.link, str) else families.power(self.link)
        return getattr(families, self.maker)(link, *filter(None, [self.variance]))

    def __repr__(self) -> str:
        link = repr(self.link) if isinstance(self.link, str) else f"ps.power({self.link!r})"
        return f"ps.{self.maker}(link={link}{f', variance={self.variance!r}' if self.variance else ''})"


@dataclass(frozen=True, eq=False)
class Recipe:
    function: str
    formula: str
    data: pd.DataFrame
    arguments: dict[str, Any]
    """Each value's `repr` is Python code."""
    repeats: Ints | None
    """The rows to fit, where some repeat and a term such as poly() must first see each row once."""
    notes: list[str]

    def fit(self, engine: str) -> Any:
        given = {
            name: value.build() if isinstance(value, FamilyCall) else value
            for name, value in self.arguments.items()
        }
        fit = fitter(self.function)(self.formula, self.data, engine=engine, **given)
        return fit if self.repeats is None else repeat_rows(fit, self.repeats)

    def resampled(self) -> "Recipe":
        """With the repeated rows written out, which is the same model if no term needs a whole column."""
        assert self.repeats is not None
        data = self.data.drop(columns=_SUBSET).iloc[self.repeats]
        arguments = {name: value for name, value in self.arguments.items() if name != "subset"}
        return replace(self, data=data, arguments=arguments, repeats=None)


def repeat_rows(fit: Any, rows: Any) -> Fit:
    """Refit on these row positions, keeping the terms as computed on the whole table, as R's `subset` does."""
    if not isinstance(fit, Fit):
        raise FitError("pystats has no multinom on a subset that repeats rows, with a term such as poly().")
    old, wanted = fit.frame.rows, np.asarray(rows)
    used = np.arange(len(old)) if old.kept is None else old.kept
    kept = wanted[np.isin(wanted, used)]
    places = np.searchsorted(used, kept)
    new = old.take(places)
    return fit_frame(fit.request, ModelFrame(fit.design, new, fit.frame.data_index))


def recipe_of(function: str, record: Mapping[str, Any]) -> Recipe:
    notes: list[str] = []
    columns = {name: _column(name, found, notes) for name, found in dict(record["columns"] or {}).items()}
    arguments: dict[str, Any] = {}
    if function == "glm":
        control = record["control"]
        arguments = {"family": _family(record["family"])}
        arguments |= {"maxit": int(control["maxit"]), "epsilon": float(control["epsilon"])}
        if len(record["start"]):
            arguments["start"] = np.asarray(record["start"]).tolist()
    arguments |= dict(record["extras"] or {}) | {"na_action": record["na_action"]}
    if constants := dict(record["constants"] or {}):
        arguments["env"] = {name: _constant(found) for name, found in constants.items()}
    repeats = None
    if record["chosen"] is not None:
        chosen = np.sort(np.asarray(record["chosen"], dtype=np.intp))
        times = np.bincount(chosen, minlength=record["size"])
        columns[_SUBSET], arguments["subset"] = times > 0, _SUBSET
        repeats = chosen if times.max() > 1 else None
    arguments = {name: value for name, value in arguments.items() if value != _DEFAULTS.get(name)}
    # Messages then number the rows as R does.
    data = pd.DataFrame(columns, index=pd.RangeIndex(1, record["size"] + 1), copy=False)
    return Recipe(function, record["formula"], data, arguments, repeats, notes)


def _family(found: Mapping[str, Any]) -> FamilyCall:
    name = families.as_family(found["name"]).family
    link = found["link"] if found["power"] is None else float(found["power"])
    return FamilyCall(name.replace(".", "_"), link, found["variance"] if name == "quasi" else None)


def _column(name: str, found: Mapping[str, Any], notes: list[str]) -> Any:
    kind, values = found["kind"], np.asarray(found["values"], dtype=float)
    if kind == "double":
        return values
    if kind == "date":
        return pd.to_datetime(values, unit="D").date
    if kind in ("integer", "logical"):
        if np.isnan(values).any():
            return pd.array(values, dtype="Int64" if kind == "integer" else "boolean")
        return values.astype(np.int64 if kind == "integer" else bool)
    levels = list(found["levels"] or [])
    codes = np.nan_to_num(values).astype(int) - 1
    factor = pd.Categorical.from_codes(codes, pd.Index(levels), ordered=kind == "ordered")
    if kind != "text":
        return factor
    if sort_text(levels) != levels:
        notes.append(
            f"The script's locale sorts {name} as {listing(levels, 4)}. pystats would sort it otherwise, "
            "so it was given that order as a factor."
        )
        return factor
    return np.asarray(factor, dtype=object)


def _constant(found: Mapping[str, Any]) -> Any:
    kind = {"date": "double", "factor": "text", "ordered": "text"}.get(found["kind"], found["kind"])
    column = pd.Series(_column("", {**found, "kind": kind}, []))
    values = [None if pd.isna(value) else value for value in column.tolist()]
    return values[0] if len(values) == 1 else values
