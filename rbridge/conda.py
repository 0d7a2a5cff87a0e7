"""Build a conda-forge environment with R and rpy2, through py-rattler."""

import asyncio
import contextlib
import os
import subprocess
import sys
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import rattler
from rattler.exceptions import SolverError
from rattler.networking import RetryMiddleware

from rbridge import routes
from rbridge.errors import InstallError
from rbridge.private import PrivateR

CHANNEL = "conda-forge"
CORE = ("r-base 4.5.*", "python 3.12.*")
RPY2 = "rpy2>=3.6"


def conda_name(package: str) -> str:
    return f"r-{package.lower()}"


def build(prefix: Path, packages: Sequence[str], previous: Path | None, progress: bool) -> None:
    """Fill `prefix`, keeping the versions found in `previous` where they still fit."""
    # conda-forge builds no rpy2 for Windows, but PyPI has wheels.
    from_pypi = sys.platform == "win32"
    core = [*CORE, "pip" if from_pypi else RPY2]
    try:
        _run_in_thread(_build(prefix, core, packages, previous, progress))
    except InstallError:
        raise
    except SolverError as error:
        raise InstallError(f"{CHANNEL} has no build of these packages that fits R 4.5:\n{error}") from error
    except Exception as error:  # rattler's errors share no base class
        cause = str(error).replace("\nCaused by", "")
        raise InstallError(
            f"Could not fetch R from {CHANNEL}: {cause}. Check the network and the disk, then try again."
        ) from error
    if from_pypi:
        _add_rpy2_from_pypi(prefix)


def _run_in_thread(work: Coroutine[None, None, None]) -> None:
    """A notebook's thread already runs an event loop, and cannot run a second."""
    with contextlib.closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as pool:
        task = loop.create_task(work)
        try:
            running = pool.submit(loop.run_until_complete, task)
            while not running.done():
                wait([running], timeout=0.1)  # on Windows, Ctrl-C cannot end a wait
            running.result()
        finally:
            loop.call_soon_threadsafe(task.cancel)  # after Ctrl-C, the download must stop too


async def _build(
    prefix: Path, core: Sequence[str], packages: Sequence[str], previous: Path | None, progress: bool
) -> None:
    client = rattler.Client([RetryMiddleware()])
    gateway = rattler.Gateway(client=client, show_progress=progress)
    await _refuse_unknown(gateway, packages)
    held = previous.glob("conda-meta/*.json") if previous else ()
    records = await rattler.solve(
        [CHANNEL],
        [*core, *map(conda_name, packages)],
        gateway=gateway,
        locked_packages=[rattler.PrefixRecord.from_path(path) for path in held],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, client=client, show_progress=progress)


async def _refuse_unknown(gateway: rattler.Gateway, packages: Sequence[str]) -> None:
    found = await gateway.query(
        [CHANNEL], [rattler.Subdir.current(), "noarch"], [*map(conda_name, packages)], recursive=False
    )
    known = {record.name.normalized for records in found for record in records}
    if unknown := [package for package in packages if conda_name(package) not in known]:
        raise InstallError(
            f"{CHANNEL} has no R package named {', '.join(map(repr, unknown))} for this platform. "
            "Check the spelling. Nothing was changed."
        )


def _add_rpy2_from_pypi(prefix: Path) -> None:
    route = routes.to_private(PrivateR(prefix, ()))
    pip = subprocess.run(
        [*route.python, "-m", "pip", "install", "--only-binary=:all:", RPY2],
        env={**os.environ, **route.environment},
        capture_output=True,
        errors="replace",
    )
    if pip.returncode:
        raise InstallError(f"Could not fetch rpy2 from PyPI, so nothing was changed:\n{pip.stderr.strip()}")
