"""Create or extend the private R."""

import contextlib
import re
import shutil
import sys
import uuid
from collections.abc import Iterable

from rbridge import private, routes
from rbridge.errors import InstallError, RUnavailableError
from rbridge.private import PrivateR
from rbridge.worker import Worker

ALWAYS = ("nnet", "MASS")
# These come with R itself, so conda-forge has no package of their names.
_PART_OF_R = re.compile(
    "base|compiler|datasets|graphics|grDevices|grid|methods|parallel|splines|stats|stats4|tcltk|tools|utils"
)
_PACKAGE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.]*[A-Za-z0-9]")
_VERSION_NAME = re.compile(r"[0-9a-f]{8}")


def install(packages: Iterable[str] = (), *, progress: bool = True) -> PrivateR:
    """Build the private R, or add packages to it. This downloads only what is missing.

    Earlier packages are kept. The R in use is replaced only when the new one is complete and has started.

    Parameters
    ----------
    packages
        R packages, spelled as in `library()`.
    progress
        Whether to show progress.

    Returns
    -------
    PrivateR
        The R that was installed.

    Notes
    -----
    In R: `install.packages(packages)`.

    Examples
    --------
    >>> import rbridge
    >>> r = rbridge.install(["MASS"]) if rbridge.installation().route == "private" else None
    >>> rbridge.run("requireNamespace('MASS')")
    True
    """
    import filelock

    wanted = _checked([packages] if isinstance(packages, str) else packages)
    home = private.home()
    try:
        (home / "library").mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(home / "install.lock")
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            _say("Waiting for another install to finish...", progress)
            lock.acquire()
        try:
            return _install(wanted, progress)
        finally:
            lock.release()
    except OSError as error:
        raise InstallError(
            f"Cannot install R in {home}: {error}. RBRIDGE_HOME chooses another folder."
        ) from error


def _checked(packages: Iterable[str]) -> list[str]:
    names = list(packages)
    for name in names:
        if not (isinstance(name, str) and _PACKAGE_NAME.fullmatch(name)):
            raise InstallError(
                f"{name!r} is not the name of an R package. Spell it as library() does: caTools."
            )
    return [name for name in names if not _PART_OF_R.fullmatch(name)]


def _install(wanted: list[str], progress: bool) -> PrivateR:
    previous = private.current()
    packages = [*ALWAYS, *(previous.packages if previous else ()), *wanted]
    if previous is not None:
        with contextlib.suppress(RUnavailableError):  # incomplete or damaged: build another
            return _adopt(previous, packages)
    from rbridge import conda

    if " " in str(private.home()) and sys.platform != "win32":
        raise InstallError(
            f"R cannot run from {private.home()}, as the path holds a space. "
            "Set RBRIDGE_HOME to a folder with none."
        )
    _remove_versions_except(previous)
    draft = PrivateR(private.home() / "versions" / uuid.uuid4().hex[:8], ())
    _say(f"Installing R in {private.home()} from conda-forge...", progress)
    try:
        conda.build(draft.prefix, packages, previous.prefix if previous else None, progress)
        return _adopt(draft, packages)
    except RUnavailableError as error:
        raise InstallError(f"The new R does not work, so nothing was changed: {error}") from error
    finally:
        now = private.current()
        if now is None or now.prefix != draft.prefix:
            shutil.rmtree(draft.prefix, ignore_errors=True)


def _adopt(candidate: PrivateR, packages: list[str]) -> PrivateR:
    """Make `candidate` the private R, if it holds `packages` and starts."""
    spelling = {
        path.parent.name.lower(): path.parent.name for path in candidate.r_home.glob("library/*/DESCRIPTION")
    }
    if missing := [name for name in packages if name.lower() not in spelling]:
        raise RUnavailableError(f"it lacks {', '.join(missing)}")
    Worker(routes.to_private(candidate)).stop()
    adopted = PrivateR(candidate.prefix, tuple(dict.fromkeys(spelling[name.lower()] for name in packages)))
    if set(adopted.packages) == set(candidate.packages):
        return candidate
    private.make_current(adopted)
    return adopted


def _remove_versions_except(kept: PrivateR | None) -> None:
    """Clear away interrupted installs and old versions. A running program may be using `kept`."""
    for prefix in private.home().glob("versions/*"):
        if _VERSION_NAME.fullmatch(prefix.name) and (kept is None or prefix != kept.prefix):
            shutil.rmtree(prefix, ignore_errors=True)


def _say(message: str, progress: bool) -> None:
    if progress:
        print(message, file=sys.stderr, flush=True)
