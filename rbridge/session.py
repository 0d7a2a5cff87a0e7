"""The one worker of this process: started on first use, shared by threads, replaced when it ends."""

import atexit
import contextlib
import dataclasses
import os
import threading
import time
from collections.abc import Iterator

from rbridge import private, routes
from rbridge.errors import RTimeoutError, RUnavailableError
from rbridge.framing import Buffers
from rbridge.routes import Installation
from rbridge.worker import Worker

_ROUTE_TITLES = {"own": "This Python's own R", "private": "The private R"}

_lock = threading.RLock()
_worker: Worker | None = None
# What the worker was chosen by. A new install or setting takes effect at the next call.
_choice: object = None
# A forked child must never finalise its parent's pipes: another thread may have held their locks.
_inherited: list[Worker] = []


def exchange(request: Buffers, timeout: float | None) -> tuple[Buffers, Installation]:
    """R's reply, and which R gave it. `timeout` covers waiting for other threads, but not starting R."""
    with _turn(timeout) as remaining:
        worker = _running_worker()
        return worker.exchange(request, remaining), worker.installation


def installation() -> Installation:
    """Find out which R is in use, and start it if need be. If no R works, this raises `RUnavailableError`.

    Returns
    -------
    Installation
        Its version, its paths and how it was found.

    Notes
    -----
    In R: `R.version` and `R.home()`.

    Examples
    --------
    >>> import rbridge
    >>> rbridge.installation().route in ("own", "private")
    True
    """
    with _lock:
        return _running_worker().installation


def shutdown() -> None:
    """End the R session, once any running call is over.

    Returns
    -------
    None
        The next call starts a new session.

    Notes
    -----
    In R: `quit()`.

    Examples
    --------
    >>> import rbridge
    >>> rbridge.run("kept <<- 1")
    1.0
    >>> rbridge.shutdown()
    >>> rbridge.run("exists('kept')")
    False
    """
    global _worker
    with _lock:
        if _worker is not None:
            _worker.stop()
        _worker = None


@contextlib.contextmanager
def _turn(timeout: float | None) -> Iterator[float | None]:
    lock, asked = _lock, time.monotonic()
    if not lock.acquire(timeout=-1 if timeout is None else min(timeout, threading.TIMEOUT_MAX)):
        raise RTimeoutError("The timeout passed while R was busy with another thread's call.")
    try:
        yield None if timeout is None else timeout - (time.monotonic() - asked)
    finally:
        lock.release()


def _running_worker() -> Worker:
    global _worker, _choice
    choice = routes.allowed(), private.current()
    if _worker is None or not _worker.alive or choice != _choice:
        shutdown()
        _worker, _choice = _start(), choice
    return _worker


def _start() -> Worker:
    reasons: list[str] = []
    for name in routes.allowed():
        try:
            worker = Worker(routes.find(name))
        except RUnavailableError as error:
            reasons.append(f"{_ROUTE_TITLES[name]}: {str(error).rstrip('.')}.")
        else:
            worker.installation = dataclasses.replace(worker.installation, passed_over=tuple(reasons))
            return worker
    unforce = "" if "private" in routes.allowed() else "unset RBRIDGE_ROUTE and "
    raise RUnavailableError(f"No R works. {' '.join(reasons)} To get one, {unforce}run: pystats install-r")


def _forget_parents_worker() -> None:
    global _lock, _worker
    if _worker is not None:
        _worker.disown()
        _inherited.append(_worker)
    _lock, _worker = threading.RLock(), None


@atexit.register
def _stop_at_exit() -> None:
    # A worker busy for a daemon thread is left to notice our end by itself.
    with contextlib.suppress(RTimeoutError), _turn(0):
        shutdown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_worker)
