"""The worker process: it embeds R and carries buffers between the pipes and serve.R.

It runs as a script, perhaps under another Python than the caller's, and needs only rpy2.
"""

import ctypes
import importlib.metadata
import json
import os
import runpy
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

HERE = Path(__file__).parent
TICK_SECONDS = 0.1
# Loaded by path: importing the package would need pandas.
framing = SimpleNamespace(**runpy.run_path(str(HERE / "framing.py")))


class Replies:
    """The pipe to the caller. Ticks while R works let the caller pass on what R has printed."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self.pipe = pipe
        self.lock = threading.Lock()
        self.working = False

    def send(self, buffers: list[tuple[int, memoryview]]) -> None:
        with self.lock:
            self.working = False
            framing.send(self.pipe, buffers)

    def tick(self) -> None:
        if self.lock.acquire(blocking=False):
            try:
                if self.working:
                    framing.send(self.pipe, [])
            finally:
                self.lock.release()


def take_pipes(folder: Path) -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes off the standard streams, out of reach of anything that R prints or reads."""
    sys.stdout.flush()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as nothing, (folder / "stdout").open("ab") as printed:
        os.dup2(nothing.fileno(), 0)
        os.dup2(printed.fileno(), 1)
    replies.write(framing.GREETING)
    replies.flush()
    return requests, replies


def liveness_test(caller: int) -> Callable[[], bool]:
    if sys.platform == "win32":
        synchronize, still_running = 0x00100000, 0x102
        handle = ctypes.windll.kernel32.OpenProcess(synchronize, False, caller)
        return lambda: ctypes.windll.kernel32.WaitForSingleObject(handle, 0) == still_running
    return lambda: os.getppid() == caller


def watch(caller: int, replies: Replies, folder: Path) -> None:
    """End with the caller, even in the middle of a call."""
    caller_lives = liveness_test(caller)
    try:
        while caller_lives():
            replies.tick()
            time.sleep(TICK_SECONDS)
    finally:
        leave(folder)


def leave(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)  # takes along whatever R started
    os._exit(0)


def start_r() -> Any:
    from rpy2 import rinterface
    from rpy2.rinterface_lib import callbacks, embedded, openrlib

    embedded.set_initoptions(("rbridge", "--vanilla", "--quiet", "--no-echo"))
    # Without rpy2's callbacks R writes to the standard streams itself. Windows has no such mode.
    callbacks.consolewrite_print = lambda text: os.write(1, text.encode())
    callbacks.consolewrite_warnerror = lambda text: os.write(2, text.encode())
    rinterface.initr(interactive=False, _want_setcallbacks=sys.platform == "win32")
    if sys.platform != "win32":  # rpy2 unsets this, which sends R's messages to standard output
        openrlib.rlib.R_Consolefile = openrlib.ffi.cast("FILE *", sys.stderr)
    return rinterface


def load_server(r: Any) -> Any:
    """Load our R code where nothing that a user defines can mask what it calls."""
    server = r.baseenv["new.env"](parent=r.baseenv)
    for name in ("convert.R", "serve.R"):
        r.baseenv["sys.source"](str(HERE / name), server)
    return server


def describe(r: Any, server: Any, packages: list[str]) -> memoryview:
    version, r_home, *missing = server["start"](r.StrSexpVector(packages))
    facts = {
        "r_version": version,
        "r_home": r_home,
        "rpy2_version": importlib.metadata.version("rpy2"),
        "missing": missing,
    }
    return memoryview(json.dumps(facts).encode())


def memory_of(vector: Any, code: int) -> memoryview:
    """An R vector's own memory, valid only while `vector` is held."""
    from rpy2.rinterface_lib.openrlib import ffi, rlib

    start = {
        framing.LOGICAL: rlib.LOGICAL,
        framing.INTEGER: rlib.INTEGER,
        framing.DOUBLE: rlib.REAL,
        framing.COMPLEX: rlib.COMPLEX,
        framing.RAW: rlib.RAW,
    }[code](vector.__sexp__._cdata)
    return memoryview(ffi.buffer(start, len(vector) * framing.ITEM_SIZES[code]))


def answer(server: Any, requests: IO[bytes], replies: Replies) -> None:
    def allocate(code: int, size: int) -> memoryview:
        # The server holds the vector until it has answered.
        return memory_of(server["allocate"](code, float(size // framing.ITEM_SIZES[code])), code)

    framing.receive(requests, allocate)
    # The caller empties the logs after each call, and on Windows an inherited file loses its append mode.
    for log in (1, 2):
        os.lseek(log, 0, os.SEEK_END)
    replies.working = True
    vectors = list(server["answer"]())
    replies.send([(int(vector.typeof), memory_of(vector, int(vector.typeof))) for vector in vectors])


def main(caller: int, folder: Path, packages: list[str]) -> None:
    requests, pipe = take_pipes(folder)
    replies = Replies(pipe)
    threading.Thread(target=watch, args=(caller, replies, folder), daemon=True).start()
    r = start_r()
    server = load_server(r)
    replies.send([(framing.RAW, describe(r, server, packages))])
    try:
        while True:
            answer(server, requests, replies)
    except (EOFError, BrokenPipeError):
        leave(folder)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
