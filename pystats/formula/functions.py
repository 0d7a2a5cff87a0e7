"""The table of functions that a formula may call, and R's matching of arguments to them."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np

from pystats.base.hints import nearest
from pystats.errors import FormulaError
from pystats.formula import bases, categorical, maths, sequences, times
from pystats.formula.values import Numeric, Value, ValueProblem, as_factor, is_missing, logical, numbers

Argument = TypeVar("Argument")

_ELEMENTWISE: dict[str, Any] = {
    **{name: getattr(np, name) for name in ["sqrt", "exp", "expm1", "log2", "log10", "log1p", "sign"]},
    **{name: getattr(np, name) for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh", "floor", "trunc"]},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh"]},
    "ceiling": np.ceil,
    "plogis": lambda x: 1 / (1 + np.exp(-x)),
    "qlogis": lambda p: np.log(p / (1 - p)),
}

FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: maths.elementwise(function) for name, function in _ELEMENTWISE.items()},
    "I": lambda x: x,
    "offset": lambda object: Numeric(numbers(object)),
    "abs": maths.absolute,
    "log": maths.log,
    "round": maths.round_to,
    "signif": maths.signif,
    "ifelse": maths.ifelse,
    "is.na": lambda x: logical(is_missing(x)),
    "pmin": maths.parallel(np.minimum, np.fmin),
    "pmax": maths.parallel(np.maximum, np.fmax),
    "c": maths.combine,
    "list": maths.combine,  # The parser lets it hold only the coefs of poly.
    "seq": sequences.seq,
    "quantile": sequences.quantile,
    "cbind": maths.cbind,
    "mean": maths.mean,
    "median": maths.median,
    "sd": maths.sd,
    "min": maths.extreme(np.min),
    "max": maths.extreme(np.max),
    "as.numeric": maths.as_numeric,
    "as.double": maths.as_numeric,
    "as.integer": maths.as_integer,
    "as.logical": maths.as_logical,
    "as.character": categorical.as_character,
    "as.factor": lambda x: as_factor(x),
    "as.ordered": categorical.as_ordered,
    "factor": categorical.factor,
    "ordered": categorical.ordered,
    "relevel": categorical.relevel,
    "cut": categorical.cut,
    "interaction": categorical.interaction,
    "as.Date": times.as_date,
    "as.POSIXct": times.as_posixct,
    "as.difftime": times.as_difftime,
    "difftime": times.difftime,
    "scale": bases.scale,
    "poly": bases.poly,
    "ns": bases.ns,
    "bs": bases.bs,
}
SMOOTHS = ("s", "te", "ti", "t2", "lo")
"""Terms that we cannot compute, and only pass on to a model in R."""
_PACKAGES = {"ns": "splines", "bs": "splines", "poly": "stats"}
_CURES = {
    "C": ' Write factor(x). For other contrasts than the default, pass contrasts={"x": "contr.sum"}.',
    "Q": " Put the name in backticks.",
    "center": " Write scale(x, scale = FALSE).",
    **dict.fromkeys(
        SMOOTHS, ' Smooth terms need r_model("mgcv::gam", ...). For a spline, write ns(x, df = 4).'
    ),
    **dict.fromkeys(["lag", "lead", "diff"], " Make it a column first, with the column's shift() or diff()."),
}


def check_function(name: str, package: str, in_coefs: bool = False) -> None:
    if name in FUNCTIONS and package in ("", _PACKAGES.get(name)) and (name != "list" or in_coefs):
        return
    written = f"{package}::{name}" if package else name
    bare = name.rpartition(".")[2] if name.startswith(("np.", "math.")) else name
    # A short name is near to many by chance, so only a close match is offered.
    near = nearest(bare, FUNCTIONS.keys() - {"list"}, cutoff=0.8)
    cure = _CURES.get(name) or near or " Compute it as a column of the data first."
    raise FormulaError(f"The function {written[:80]}() is not allowed in a formula.{cure}")


@cache
def _signature(function: str) -> tuple[list[str], list[str], list[str], bool]:
    """The parameters before R's dots, those after, those required, and whether there are dots."""
    parameters = inspect.signature(FUNCTIONS[function]).parameters.values()
    public = [p for p in parameters if p.kind != p.VAR_POSITIONAL and not p.name.startswith("_")]
    return (
        [p.name for p in public if p.kind != p.KEYWORD_ONLY],
        [p.name for p in public if p.kind == p.KEYWORD_ONLY],
        [p.name for p in public if p.default is p.empty],
        any(p.kind == p.VAR_POSITIONAL for p in parameters),
    )


def r_name(parameter: str) -> str:
    special = {"boundary_knots": "Boundary.knots", "ordered_result": "ordered_result", "from_": "from"}
    return special.get(parameter, parameter.replace("_", "."))


def match_arguments(
    function: str, keywords: Sequence[str], values: Sequence[Argument | None]
) -> tuple[dict[str, Any], list[Argument]]:
    """Bind by exact name, then by the start of a name, then by position. The rest go to the dots."""
    leading, trailing, required, has_dots = _signature(function)
    named: dict[str, Any] = {}
    unnamed = []
    for keyword, value in zip(keywords, values, strict=True):
        if not keyword or function in ("c", "cbind", "list"):
            unnamed.append(value)
            continue
        matches = [name for name in leading + trailing if r_name(name) == keyword] or [
            name for name in (leading if has_dots else leading + trailing) if r_name(name).startswith(keyword)
        ]
        if len(matches) != 1 or matches[0] in named:
            known = ", ".join(map(r_name, leading + trailing))
            raise ValueProblem(
                f"{function}() takes no argument {keyword!r} here, or got it twice. It takes {known}"
            )
        named[matches[0]] = value
    free = [name for name in leading if name not in named]
    named |= dict(zip(free, unnamed, strict=False))
    dots = [value for value in unnamed[len(free) :] if value is not None]
    if dots and not has_dots:
        raise ValueProblem(f"{function}() got too many unnamed arguments")
    named = {name: value for name, value in named.items() if value is not None}
    if absent := [name for name in required if name not in named]:
        raise ValueProblem(f"{function}() needs its argument {r_name(absent[0])!r}")
    return named, dots


def call_function(function: str, named: Mapping[str, Any], dots: Sequence[Value]) -> Value:
    leading = _signature(function)[0] if dots else []
    rest = {name: value for name, value in named.items() if name not in leading}
    return FUNCTIONS[function](*(named[name] for name in leading), *dots, **rest)
