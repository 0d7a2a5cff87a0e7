"""A dependable R for Python: R runs in a worker process, and values cross with no loss."""

from rbridge.calls import call, run
from rbridge.errors import (
    BridgeError,
    ConversionError,
    InstallError,
    RError,
    RTimeoutError,
    RUnavailableError,
    RWarning,
    RWorkerDiedError,
)
from rbridge.installer import install
from rbridge.robject import RObject
from rbridge.routes import Installation
from rbridge.session import installation, shutdown

__all__ = [
    "BridgeError",
    "ConversionError",
    "InstallError",
    "Installation",
    "RError",
    "RObject",
    "RTimeoutError",
    "RUnavailableError",
    "RWarning",
    "RWorkerDiedError",
    "call",
    "install",
    "installation",
    "run",
    "shutdown",
]
