"""What the caller calls an object, for a printout that names it as R does."""

import sys
from types import FrameType


def name_of(value: object, default: str = "data") -> str:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_globals.get("__name__", "").startswith("pystats."):
        frame = frame.f_back
    scopes = [] if frame is None else [frame.f_locals, frame.f_globals]
    named = (
        name for scope in scopes for name, each in list(scope.items()) if each is value and name[0] != "_"
    )
    return next(named, default)
