"""What pystats raises where R stops, and what it warns where R warns."""

import sys
import warnings
from pathlib import Path
from types import FrameType


class PystatsError(Exception):
    """The base of every error that pystats raises on purpose."""


class ArgumentError(PystatsError, ValueError):
    """An argument has the wrong type or value."""


class CallError(ArgumentError, TypeError):
    """A function got an argument that it lacks, or lacks one that it needs."""


class UnknownNameError(PystatsError, AttributeError):
    """pystats has no function of this name."""


class DataError(PystatsError, ValueError):
    """The data, or the file that holds it, cannot be used as it is."""


class FormulaError(PystatsError, ValueError):
    """The formula cannot be read, or names something unknown."""


class FitError(PystatsError, RuntimeError):
    """The model cannot be fitted."""


class ParityError(PystatsError, AssertionError):
    """Results that should agree do not."""


class RUnavailableError(PystatsError, RuntimeError):
    """The call needs R, and no R works."""


class PystatsWarning(UserWarning):
    """The base of every warning that pystats gives."""


class ConvergenceWarning(PystatsWarning):
    """The fit stopped before it converged, or had to shorten its steps."""


class SeparationWarning(PystatsWarning):
    """Fitted values reach the edge of their range, so some estimates may be infinite."""


_PACKAGE = str(Path(__file__).parent)


def warn(message: str, category: type[Warning] = PystatsWarning) -> None:
    """Warn at the user's own line, however deep in pystats the cause was found."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and Path(frame.f_code.co_filename).is_relative_to(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
