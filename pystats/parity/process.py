"""Running a user's script in a process of its own."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pystats.base.progress import progress
from pystats.errors import DataError

_MOST_BYTES = 20_000_000
# A loop over a large table reaches its limit after fewer steps, which bounds the disk and memory used.
_VALUES_PER_STEP = 25_000


@dataclass(frozen=True)
class Limits:
    most: int = 1200
    """How many steps are recorded from any one place in a script."""
    timeout: float | None = None
    show_output: bool = False

    @property
    def most_values(self) -> int:
        return self.most * _VALUES_PER_STEP


def script_text(path: Path, kinds: str, most_bytes: int = _MOST_BYTES) -> str:
    if path.is_dir():
        raise DataError(f"{path} is a folder. Name one {kinds} file.")
    try:
        if path.stat().st_size > most_bytes:
            raise DataError(f"{path} is larger than {most_bytes // 10**6} MB, the limit for a script.")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    if "\0" in text:
        raise DataError(f"{path} is not UTF-8 text. Name one {kinds} file, saved as UTF-8.")
    return text


def run_process(
    name: str,
    command: Sequence[str | Path],
    folder: Path | None,
    env: Mapping[str, str],
    limits: Limits,
    meanwhile: Callable[[], bool] = lambda: False,
) -> str | None:
    """Wait for it, and say why if it did not end well. `meanwhile` does a little work, and says if it found any."""
    output = sys.__stderr__ if limits.show_output else subprocess.DEVNULL
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
    )
    try:
        for _ in progress(_waits(process, limits.timeout), f"Running the {name} script"):
            if not meanwhile():
                time.sleep(0.01)
        if (status := process.poll()) is None:
            return f"it had run for {limits.timeout:g} seconds, the --timeout"
        return f"{name} quit with status {status}" if status > 0 else f"{name} was killed" if status else None
    finally:
        _stop(process)


def _waits(process: "subprocess.Popen[bytes]", timeout: float | None) -> Iterator[None]:
    start = time.monotonic()
    while process.poll() is None and (timeout is None or time.monotonic() - start < timeout):
        yield


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """End it and whatever it started."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
