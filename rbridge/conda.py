"""Build a conda-forge environment with R and rpy2, through py-rattler."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import rattler
from rattler.exceptions import SolverError

from rbridge.errors import InstallError

CHANNEL = "conda-forge"
CORE = ("r-base 4.5.*", "rpy2 >=3.6", "python 3.12.*")


def conda_name(package: str) -> str:
    return f"r-{package.lower()}"


def build(prefix: Path, packages: Sequence[str], previous: Path | None, progress: bool) -> None:
    """Fill `prefix`, keeping the versions found in `previous` where they still fit."""
    try:
        asyncio.run(_build(prefix, packages, previous, progress))
    except InstallError:
        raise
    except SolverError as error:
        raise InstallError(f"{CHANNEL} has no build of these packages that fits R 4.5:\n{error}") from error
    except Exception as error:  # rattler's errors share no base class
        cause = str(error).replace("\nCaused by", "")
        raise InstallError(
            f"Could not fetch R from {CHANNEL}: {cause}. Check the network and the disk, then try again."
        ) from error


async def _build(prefix: Path, packages: Sequence[str], previous: Path | None, progress: bool) -> None:
    gateway = rattler.Gateway(show_progress=progress)
    await _refuse_unknown(gateway, packages)
    held = previous.glob("conda-meta/*.json") if previous else ()
    records = await rattler.solve(
        [CHANNEL],
        [*CORE, *map(conda_name, packages)],
        gateway=gateway,
        locked_packages=[rattler.PrefixRecord.from_path(path) for path in held],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, show_progress=progress)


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
