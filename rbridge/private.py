"""Where the private R lives, and the record of what it holds.

Every install builds a new conda environment under `versions/` and then renames `current.json`
into place, so a reader sees the old R or the new one, whole.
"""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class PrivateR:
    """One finished conda environment, and the R packages that were asked for by name."""

    prefix: Path
    packages: tuple[str, ...]

    @property
    def python(self) -> Path:
        return self.prefix / ("python.exe" if os.name == "nt" else "bin/python")

    @property
    def r_home(self) -> Path:
        return self.prefix / "lib" / "R"


def home() -> Path:
    """The folder of the private R: `RBRIDGE_HOME`, or the user's data folder."""
    if chosen := os.environ.get("RBRIDGE_HOME"):
        return Path(chosen).expanduser().absolute()
    # R's start-up scripts break on the space in macOS's "Application Support".
    folder = platformdirs.user_cache_path if sys.platform == "darwin" else platformdirs.user_data_path
    return folder("rbridge", appauthor=False)


def current() -> PrivateR | None:
    """The private R, or None when no readable record of one exists."""
    folder = home()
    try:
        record = json.loads((folder / "current.json").read_bytes())
        return PrivateR(folder / "versions" / record["version"], tuple(record["packages"]))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def make_current(private: PrivateR) -> None:
    """Switch to `private` in one step. The caller holds the install lock."""
    draft = home() / "current.json.new"
    with draft.open("w", encoding="utf-8") as file:
        json.dump({"version": private.prefix.name, "packages": private.packages}, file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(home() / "current.json")
