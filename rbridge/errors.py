"""What rbridge raises and warns."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType


class BridgeError(Exception):
    """The base of every error that rbridge raises on purpose."""


class RError(BridgeError, RuntimeError):
    """R stopped. `message` is R's own, `classes` are the condition's, and `call` is where it arose."""

    def __init__(self, message: str, classes: tuple[str, ...] = (), call: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.classes = classes
        self.call = call


class RTimeoutError(RError, TimeoutError):
    """R did not answer within `timeout` seconds."""


class RWorkerDiedError(RError):
    """The R process ended during a call: it quit, crashed or was killed."""


class RUnavailableError(BridgeError, RuntimeError):
    """No R works."""


class ConversionError(BridgeError, ValueError, TypeError):
    """A value cannot cross between Python and R without loss."""


class InstallError(BridgeError, RuntimeError):
    """The private R could not be created or extended."""


class RWarning(UserWarning):
    """R warned. `classes` are the condition's, and `call` is where it arose."""

    def __init__(self, message: str, classes: tuple[str, ...] = (), call: str | None = None) -> None:
        super().__init__(message)
        self.classes = classes
        self.call = call


@contextmanager
def naming(culprit: str) -> Iterator[None]:
    """Say which variable or column a ConversionError is about."""
    try:
        yield
    except ConversionError as error:
        raise ConversionError(f"{culprit}: {error}") from None
    except RecursionError:
        raise ConversionError(f"{culprit}: it is nested too deeply") from None


def warn(warning: RWarning) -> None:
    """Warn at the line that called rbridge."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
