"""Notices the calls that a script makes, and writes their steps down as they happen."""

import json
import os
import sys
import threading
import warnings
from collections import Counter
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from pystats.parity.port.ledger import Ledger
from pystats.parity.port.steps import as_json
from pystats.parity.process import Limits
from pystats.parity.python_side.calls import Call, Reader

# What these libraries do for their own purposes is no step of the script.
_OWN_BUSINESS = ("statsmodels.", "seaborn.", "sklearn.ensemble.")


class Recorder:
    def __init__(self, events: Path, limits: Limits) -> None:
        self.files: dict[str, str] = {}
        """The script's files, each with what follows a line's number."""
        self._events, self._limits = events.absolute(), limits
        self._ledger, self._lock, self._local = Ledger(), threading.RLock(), threading.local()
        self._calls: Counter[str] = Counter()
        self._values: Counter[str] = Counter()
        self._process, self._ended = os.getpid(), False

    def log(self, is_last: bool = False, **event: Any) -> None:
        with self._lock, self._events.open("a", encoding="utf-8") as file:
            if not self._ended:
                file.write(json.dumps(event) + "\n")
            self._ended |= is_last

    def line_of(self, frame: FrameType | None) -> str:
        """The innermost line of the script that is being run."""
        while frame is not None and frame.f_code.co_filename not in self.files:
            frame = frame.f_back
        return "" if frame is None else f"{frame.f_lineno}{self.files[frame.f_code.co_filename]}"

    def watched(self, function: Callable[..., Any], read: Reader) -> Callable[..., Any]:
        @wraps(function)
        def watching(*args: Any, **kwargs: Any) -> Any:
            if sys._getframe(1).f_globals.get("__name__", "").startswith(_OWN_BUSINESS):
                return function(*args, **kwargs)
            return self.run(function, args, kwargs, read)

        return watching

    def run(self, function: Callable[..., Any], args: Any, kwargs: Any, read: Reader) -> Any:
        """Make the call, and record it unless it is part of another, or in a forked process."""
        if getattr(self._local, "busy", False) or os.getpid() != self._process:
            return function(*args, **kwargs)
        self._local.busy = True
        try:
            result = function(*args, **kwargs)
            self._record(Call(self.line_of(sys._getframe()) or "?", function, args, kwargs, result), read)
            return result
        finally:
            self._local.busy = False

    def _record(self, call: Call, read: Reader) -> None:
        ledger, line, name = self._ledger, call.line, call.function.__name__
        with self._lock, warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            before, place = len(ledger.steps), f"{line} {name}"
            if self._calls[place] >= self._limits.most or self._values[place] >= self._limits.most_values:
                ledger.unchecked(
                    line, name, "Its later turns are past the limit. Raise --most to check more."
                )
            else:
                try:
                    read(ledger, call)
                except Exception as error:  # Recording must never stop the script.
                    ledger.unchecked(line, name, f"pystats could not read this call of {name}: {error}")
            for step in ledger.steps[before:]:
                self._calls[place] += 1
                self._values[place] += getattr(step, "rows", 0)
                self.log(step=as_json(step))
