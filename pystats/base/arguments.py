"""A slip in the name or number of a public function's arguments, answered with our spelling."""

import inspect
import re
from collections.abc import Callable, Collection
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

from pystats.base.hints import listing, nearest
from pystats.errors import CallError, UnknownNameError

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

WATCHERS: list[Callable[..., Any]] = []
"""While `check` runs a port, its recorder makes each public call."""

_OTHER_NAMES = {"std_error": "se_fit", "object": "fit", "response": "truth", "predictor": "p"}


def _letters(name: str) -> str:
    return re.sub(r"[._]", "", name).lower()


def our_spelling(name: str, known: Collection[str]) -> str | None:
    """The one known name that an R user means by this one: by its letters, or as R matches an abbreviation."""
    wanted = _letters(name)
    found = [each for each in known if _letters(each) == wanted]
    found = found or [each for each in known if each == _OTHER_NAMES.get(name.replace(".", "_"))]
    found = found or [each for each in known if wanted and _letters(each).startswith(wanted)]
    return found[0] if len(found) == 1 else None


def public(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """For every function that users call."""

    @wraps(function)
    def checked(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        try:
            if WATCHERS:
                return cast(_Result, WATCHERS[0](function, args, kwargs))
            return function(*args, **kwargs)
        except TypeError as error:
            if not isinstance(error, CallError):
                refuse_wrong_call(function, args, kwargs)
            raise

    return checked


def refuse_wrong_call(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    name = getattr(args[0], "__name__", "it") if function.__name__ == "__call__" else function.__name__
    name = "summary" if name == "describe" else name.removesuffix("_settings")
    signature = inspect.signature(function)
    try:
        signature.bind(*args, **kwargs)
    except TypeError as error:
        parameters = [each for each in signature.parameters.values() if each.name != "self"]
        known = [each.name for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
        takes = f" Its arguments are {listing(known, 20)}."
        takes_any = any(each.kind == each.VAR_KEYWORD for each in parameters)
        if not takes_any and (unknown := [keyword for keyword in kwargs if keyword not in known]):
            ours = our_spelling(unknown[0], known)
            cure = f" Write {ours}=." if ours else nearest(unknown[0], known, cutoff=0.8) or takes
            raise CallError(f"{name} has no argument {unknown[0]}=.{cure}") from None
        raise CallError(f"Cannot call {name}: {error}.{takes}") from None


def unknown_name(name: str, known: Collection[str]) -> UnknownNameError:
    """For a name that the package lacks."""
    ours = [each for each in known if _letters(each) == _letters(name)]
    functions = [each for each in ours if each.islower()] or ours
    cure = f" Write {functions[0]}." if ours else nearest(name, known, cutoff=0.8)
    return UnknownNameError(f"pystats has no {name}.{cure}")
