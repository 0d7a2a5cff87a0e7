"""One worker process, as the caller sees it."""

import codecs
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rbridge import framing
from rbridge.errors import RTimeoutError, RUnavailableError, RWorkerDiedError
from rbridge.framing import Buffers
from rbridge.routes import Installation, Route, temporary_root

START_SECONDS = 120
_PIPE_BYTES = 2**20


class Console:
    """A file that R prints to, passed on to Python's stream of the same name."""

    def __init__(self, folder: Path, stream: str) -> None:
        self.stream = stream
        self.path = folder / stream
        self.path.touch()
        self.file = self.path.open("r+b", buffering=0)
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def read(self) -> str:
        return self.decoder.decode(self.file.read())

    def forward(self) -> None:
        stream = getattr(sys, self.stream)
        if (text := self.read()) and stream is not None:
            encoding = getattr(stream, "encoding", None) or "utf-8"
            stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
            stream.flush()

    def empty(self) -> None:
        if self.file.tell():
            self.file.seek(0)
            self.file.truncate()


class Worker:
    """A started R. It serves one caller at a time; any failure to finish an exchange ends it."""

    def __init__(self, route: Route) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="rbridge-", dir=temporary_root()))
        self.consoles = Console(self.folder, "stdout"), Console(self.folder, "stderr")
        try:
            self.process = _spawn(route, self.folder)
        except OSError as error:
            self._remove_folder()
            raise RUnavailableError(f"{route.python[0]} does not start ({error.strerror})") from None
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout
        self.reaper = threading.Thread(target=self._end_descendants, name="rbridge", daemon=True)
        self.reaper.start()
        try:
            self.installation = self._greet(route)
        except BaseException:
            self.stop()
            raise

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def exchange(self, request: Buffers, timeout: float | None) -> Buffers:
        try:
            with self._deadline(timeout):
                framing.send(self.requests, request)
                reply = self._receive()
        except BaseException:  # Ctrl-C too: a half-read pipe cannot be used again
            self.stop()
            raise
        for console in self.consoles:
            console.empty()
        return reply

    def stop(self) -> None:
        self.process.kill()
        self.reaper.join()
        for pipe in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                pipe.close()
        self._remove_folder()

    def disown(self) -> None:
        """In a forked child: let go of the parent's pipes, with nothing written to them."""
        with Path(os.devnull).open("r+b") as nothing:
            for pipe in (self.requests, self.replies):
                if not pipe.closed:
                    os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)

    def _greet(self, route: Route) -> Installation:
        try:
            with self._deadline(START_SECONDS):
                for line in self.replies:
                    if line.endswith(framing.GREETING):
                        break
                facts = json.loads(bytes(self._message()[0][1]))
        except (RWorkerDiedError, RTimeoutError) as error:
            said = self.consoles[1].read().strip().splitlines() or [error.message]
            raise RUnavailableError(f"R does not start: {said[-1].strip()}") from None
        if facts["missing"]:
            raise RUnavailableError(f"its R lacks {', '.join(facts['missing'])}, asked for with install-r")
        for console in self.consoles:
            console.read()
        r_home = Path(facts["r_home"])
        return Installation(
            route=route.name,
            r_version=facts["r_version"],
            rpy2_version=facts["rpy2_version"],
            python=Path(route.python[0]),
            r_home=r_home,
            rscript=r_home / "bin" / ("Rscript.exe" if os.name == "nt" else "Rscript"),
            environment={**route.environment, "R_HOME": str(r_home), "TMPDIR": str(self.folder.parent)},
        )

    def _receive(self) -> Buffers:
        while True:
            try:
                reply = self._message()
            finally:
                for console in self.consoles:
                    console.forward()
            if reply:
                return reply

    def _message(self) -> Buffers:
        """The next reply, empty when it is only a tick."""
        received: list[tuple[int, memoryview]] = []

        def allocate(code: int, size: int) -> memoryview:
            received.append((code, np.empty(size, np.uint8).data))
            return received[-1][1]

        framing.receive(self.replies, allocate)
        return received

    @contextlib.contextmanager
    def _deadline(self, seconds: float | None) -> Iterator[None]:
        """Kill R when time is up, and explain a pipe that breaks."""
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            self.process.kill()

        timer = threading.Timer(min(seconds or 0, threading.TIMEOUT_MAX), expire)
        timer.daemon = True
        if seconds is not None:
            timer.start()
        try:
            yield
        except (EOFError, BrokenPipeError):
            if expired.is_set():
                raise RTimeoutError("R was stopped because it ran past the timeout.") from None
            raise RWorkerDiedError(f"R ended during the call ({self._cause_of_death()}).") from None
        finally:
            timer.cancel()
            if seconds is not None:
                timer.join()
            if expired.is_set():
                self.process.wait()

    def _cause_of_death(self) -> str:
        try:
            status = self.process.wait(1)
        except subprocess.TimeoutExpired:
            return "its pipe closed"
        return (
            f"signal {-status}: {signal.strsignal(-status)}"
            if status < 0
            else f"it quit with status {status}"
        )

    def _end_descendants(self) -> None:
        """Whatever R started goes with it. A fork of R would otherwise hold the pipes open."""
        self.process.wait()
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)

    def _remove_folder(self) -> None:
        for console in self.consoles:
            console.file.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def _spawn(route: Route, folder: Path) -> subprocess.Popen[bytes]:
    # rpy2 runs an Rscript of its own while starting, which would read the user's start-up files.
    start_up = dict.fromkeys(("R_PROFILE_USER", "R_ENVIRON_USER"), str(folder / "none"))
    environment = {**os.environ, **route.environment, **start_up, "TMPDIR": str(folder)}
    environment.pop("R_DEFAULT_PACKAGES", None)
    environment.pop("R_SESSION_INITIALIZED", None)  # left by an rpy2 running in the caller
    script = Path(__file__).with_name("serve.py")
    with (folder / "stderr").open("ab") as messages:
        process = subprocess.Popen(
            [*route.python, script, str(os.getpid()), folder, *route.required],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=messages,
            env=environment,
            # Ctrl-C at the terminal is the caller's to handle.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    _widen_pipes(process)
    return process


def _widen_pipes(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "linux":
        import fcntl

        for pipe in filter(None, (process.stdin, process.stdout)):
            with contextlib.suppress(OSError):  # only speed is lost where the system sets a lower limit
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
