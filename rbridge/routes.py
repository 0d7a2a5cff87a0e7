"""The two ways to an R: the caller's own rpy2, or the private environment."""

import importlib.util
import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rbridge import private
from rbridge.errors import RUnavailableError

ROUTES = ("own", "private")
# C.UTF-8 is missing from older macOS, and en_US.UTF-8 from small Linux systems.
_LOCALE = "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"
_LANGUAGE = {"LC_ALL": _LOCALE, "LANG": _LOCALE, "LANGUAGE": "en", "R_ICU_LOCALE": "root"}


@dataclass(frozen=True)
class Installation:
    """The R in use. Start its `rscript` with `env=process_environment()`."""

    route: str
    r_version: str
    rpy2_version: str
    python: Path
    r_home: Path
    rscript: Path
    environment: Mapping[str, str] = field(repr=False, hash=False)
    """The variables to set, on top of the caller's own, for this R."""
    passed_over: tuple[str, ...] = ()
    """Why each earlier route was not taken."""

    def process_environment(self) -> dict[str, str]:
        return {**os.environ, **self.environment}


@dataclass(frozen=True)
class Route:
    """How to start a worker, and the R packages without which it will not do."""

    name: str
    python: tuple[str, ...]
    environment: Mapping[str, str]
    required: tuple[str, ...] = ()


def allowed() -> tuple[str, ...]:
    """The routes to try, in order; `RBRIDGE_ROUTE` forces one."""
    forced = os.environ.get("RBRIDGE_ROUTE")
    if forced and forced not in ROUTES:
        raise RUnavailableError(f"RBRIDGE_ROUTE is {forced!r}. Set it to 'own' or 'private', or unset it.")
    return (forced,) if forced else ROUTES


def find(name: str) -> Route:
    if name == "own":
        return _own()
    found = private.current()
    if found is None:
        raise RUnavailableError(f"none is installed in {private.home()}")
    return to_private(found)


def to_private(found: private.PrivateR) -> Route:
    # Packages built for another R would crash this one, so it has a user library of its own.
    library = str(private.home() / "library")
    libraries = {"R_LIBS": "", "R_LIBS_SITE": "", "R_LIBS_USER": library}
    return Route("private", (str(found.python), "-I"), _LANGUAGE | _activation(found.prefix) | libraries)


def _own() -> Route:
    if importlib.util.find_spec("rpy2") is None:
        raise RUnavailableError("rpy2 is not installed")
    environment = dict(_LANGUAGE)
    prefixes = [Path(prefix) for prefix in (sys.prefix, sys.base_prefix)]
    if conda := next((prefix for prefix in prefixes if _is_r_home(prefix / "lib" / "R")), None):
        environment |= _activation(conda)
    elif "R_HOME" in os.environ and not _is_r_home(Path(os.environ["R_HOME"])):
        environment["R_HOME"] = ""  # stale: rpy2 then asks the R on PATH
    # Whoever ran `install-r --with` wants those packages, so an R that lacks them gives way.
    found = private.current() if "private" in allowed() else None
    return Route("own", (sys.executable, "-P"), environment, found.packages if found else ())


def _is_r_home(folder: Path) -> bool:
    return (folder / "library" / "base").is_dir()


def _activation(prefix: Path) -> dict[str, str]:
    """What activating a conda environment would do for R."""
    windows = (".", "Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts", "lib/R/bin/x64")
    folders = [str(prefix / folder) for folder in (windows if os.name == "nt" else ("bin",))]
    path = os.pathsep.join([*folders, os.environ.get("PATH", os.defpath)])
    return {"R_HOME": str(prefix / "lib" / "R"), "PATH": path}


def temporary_root() -> str:
    """Where R may keep its temporary files."""
    usual = tempfile.gettempdir()
    # Except on Windows, R refuses a space here, and rpy2 pastes the path between quotes in R code.
    if sys.platform != "win32" and any(character in usual for character in ' "\\'):
        return "/tmp"
    return usual
