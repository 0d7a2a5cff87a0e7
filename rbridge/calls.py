"""Run R code, or call an R function."""

import numbers
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rbridge import session, wire
from rbridge.errors import BridgeError, ConversionError, RError, RWarning, naming, warn
from rbridge.from_r import from_r
from rbridge.originals import Originals
from rbridge.robject import RObject
from rbridge.to_r import to_r
from rbridge.vectors import words
from rbridge.wire import Node

_QUALIFIED = re.compile(r"([A-Za-z][A-Za-z0-9.]*)(:::?)(.+)")
_NO_PACKAGE = re.compile(r"there is no package called [‘'\"]([A-Za-z][A-Za-z0-9.]*)")


def run(code: str, /, *, timeout: float | None = None, **variables: Any) -> Any:
    """Run R code in a fresh environment.

    Parameters
    ----------
    code
        The code. Pass your users' text as a variable, never inside the code.
    timeout
        The most seconds to wait.
    **variables
        Values that the code can use by name.

    Returns
    -------
    object
        The code's last value, as its Python counterpart or else as an `RObject`.

    Notes
    -----
    In R: `local({ ... })`.

    Examples
    --------
    >>> import rbridge
    >>> rbridge.run("sum(x)", x=[1.5, 2])
    3.5
    """
    if not isinstance(code, str):
        raise ConversionError(f"The R code must be a string, not a {type(code).__name__}.")
    # R's parser stops at the carriage returns of a file saved on Windows.
    return _perform("run", code.replace("\r\n", "\n"), variables.items(), timeout)


def call(function: str | RObject, /, *args: Any, timeout: float | None = None, **kwargs: Any) -> Any:
    """Call an R function.

    Parameters
    ----------
    function
        A name such as "mean" or "stats::median", which is never run as code. Or an `RObject` that holds a
        function.
    *args, **kwargs
        Its arguments. A model from pystats arrives as R's own object.
    timeout
        The most seconds to wait.

    Returns
    -------
    object
        The function's value, as its Python counterpart or else as an `RObject`.

    Notes
    -----
    In R: `do.call(function, args)`.

    Examples
    --------
    >>> import rbridge
    >>> rbridge.call("stats::median", [1.0, 2, 9])
    2.0
    """
    if not isinstance(function, str | RObject) or not function:
        raise ConversionError(f"The function must be its name in R, or an RObject, not {function!r}.")
    qualified = _QUALIFIED.fullmatch(function) if isinstance(function, str) else None
    arguments = [*(("", value) for value in args), *kwargs.items()]
    return _perform("call", qualified.groups() if qualified else function, arguments, timeout)


def _perform(action: str, target: Any, values: Iterable[tuple[str, Any]], timeout: float | None) -> Any:
    if timeout is not None and not (isinstance(timeout, numbers.Real) and timeout > 0):
        raise ConversionError(f"timeout must be a positive number of seconds or None, not {timeout!r}.")
    originals = Originals()
    with naming("Cannot send the code to R"):
        target_node = words(*target) if isinstance(target, tuple) else to_r(target, originals)
    request = wire.write_request(action, _working_folder(), target_node, _named_list(values, originals))
    reply, installation = session.exchange(request, timeout)
    with naming("Cannot bring R's value to Python"):
        error, value, warnings = wire.read_reply(reply)
        for record in from_r(warnings, originals):
            warn(RWarning(record["message"], tuple(record["classes"]), record["call"]))
        if error.data is not None:
            raise _error(from_r(error, originals), installation.route)
        return from_r(value, originals)


def _named_list(values: Iterable[tuple[str, Any]], originals: Originals) -> Node:
    names, nodes = [], []
    for place, (name, value) in enumerate(values, start=1):
        with naming(f"Cannot send {repr(name) if name else f'argument {place}'} to R"):
            nodes.append(to_r(value, originals))
        names.append(name)
    return Node(nodes, {"names": words(*names)} if any(names) else {})


def _working_folder() -> str | None:
    try:
        return str(Path.cwd())
    except FileNotFoundError:  # deleted under us
        return None


def _error(record: dict[str, Any], route: str) -> RError:
    message = record["message"]
    if missing := _NO_PACKAGE.search(message):
        message += f". To install it, run: pystats install-r --with {missing[1]}"
        if route == "own":
            message += f" (which moves to a private R), or install.packages('{missing[1]}') in your own R"
    return RError(message, tuple(record["classes"]), record["call"])


def _printed(value: RObject) -> str:
    try:
        return str(run("paste(utils::capture.output(print(x)), collapse = '\\n')", x=value))
    except BridgeError as error:
        return f"<R object of class {', '.join(value.classes)}, not printed: {error}>"


RObject.printer = _printed
