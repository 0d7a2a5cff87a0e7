"""The R function that the user names, and the arguments for it."""

import re
from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any

from pystats.base.arguments import our_spelling
from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError, CallError
from pystats.formula.parser import parse_formula
from pystats.formula.terms import terms_of
from pystats.model.request import Settings
from pystats.models.r_model.session import run_in_r
from pystats.models.r_model.spellings import SPELLINGS, UNLISTED, Spelling

_FUNCTION = re.compile(r"(?:([A-Za-z][A-Za-z0-9.]*)::)?([A-Za-z][\w.]*)", re.ASCII)


@dataclass(frozen=True, eq=False)
class RSettings(Settings):
    package: str
    name: str
    given: Mapping[str, Any]
    """Under R's names."""

    @property
    def function(self) -> str:
        return f"{self.package}::{self.name}"

    @property
    def spelling(self) -> Spelling:
        return SPELLINGS.get(self.function, UNLISTED)

    def arguments(self) -> dict[str, Any]:
        return {"function": self.function, **self.given}


def r_settings(function: object, **arguments: Any) -> RSettings:
    if not (match := isinstance(function, str) and _FUNCTION.fullmatch(function)):
        raise ArgumentError(
            f'r_model takes the name of an R function first, such as "randomForest::randomForest", not {function!r}.'
        )
    package, name = match.groups()
    package = package or next((key.split(":")[0] for key in SPELLINGS if key.endswith(f":{name}")), "stats")
    known = _argument_names(package, name)
    dots = SPELLINGS.get(f"{package}::{name}", UNLISTED).dots
    named = r_names(arguments, name, [*known, *(dots or ())], dots is None and "..." in known)
    return RSettings(package, name, {key: deepcopy(value) for key, value in named.items()})


@cache
def _argument_names(package: str, name: str) -> tuple[str, ...]:
    found = run_in_r(package, "fitting_arguments(package, name)", name=name)
    if not found["arguments"]:
        cure = nearest(name, found["exported"]) or ' Name it with its package, as in "MASS::polr".'
        raise ArgumentError(f"The R package {package} has no function {name}.{cure}")
    if not {"data", "..."} & set(found["arguments"]):
        raise ArgumentError(f"{package}::{name} takes no formula and data, so r_model cannot fit it.")
    return tuple(found["arguments"])


def r_names(
    arguments: Mapping[str, Any], function: str, known: Collection[str], allow_any: bool
) -> dict[str, Any]:
    """The arguments as R spells them. R's `...` would swallow a misspelt one in silence."""
    known = [name for name in dict.fromkeys(known) if name != "..."]
    named = {}
    for given, value in arguments.items():
        name = given if given in known else our_spelling(given, known)
        if name is None and not allow_any:
            cure = nearest(given, known) or f" Its arguments are {listing(known, 30)}."
            raise CallError(f"{function} has no argument {given}=.{cure}")
        named[name or given.rstrip("_")] = value
    return named


def is_formula(value: object) -> bool:
    return isinstance(value, str) and "~" in value


def code_and_values(arguments: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Each argument for model.R: code that we write ourselves, or else a value."""
    sent: dict[str, dict[str, Any]] = {}
    for name, value in arguments.items():
        if callable(value) and getattr(value, "__module__", "").startswith("pystats."):
            value = value()  # A family, as in family=ps.binomial.
        if hasattr(value, "r_code"):
            sent[name] = {"code": value.r_code()}
        elif is_formula(value):
            terms_of(value, for_r=True)
            sent[name] = {"code": parse_formula(value).text(exact=True)}
        elif name == "na.action":
            if not (match := re.fullmatch(r"(?:na\.)?([a-z]+)", str(value))):
                raise ArgumentError(f'na_action must be a name such as "omit", not {value!r}.')
            sent[name] = {"code": f"na.{match[1]}"}
        else:
            sent[name] = {"value": value}
    return sent
