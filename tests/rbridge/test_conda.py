"""Fetching an environment with the real py-rattler, from a small channel on this computer."""

import asyncio
import hashlib
import io
import json
import signal
import subprocess
import sys
import tarfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import rattler

import rbridge
from rbridge import conda
from rbridge.private import PrivateR

VERSIONS = {"r-base": "4.5.0", "python": "3.12.0", "rpy2": "3.6.0", "pip": "25.0", "r-boot": "1.3"}
CORE_AND_BOOT = {"r-base", "python", "r-boot"}


def write_package(folder, name, version):
    """Write a package with no files, and return its entry in the index."""
    record = {"name": name, "version": version, "build": "0", "build_number": 0, "subdir": folder.name}
    contents = {"info/index.json": record, "info/paths.json": {"paths": [], "paths_version": 1}}
    path = folder / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(path, "w:bz2") as archive:
        for member, value in contents.items():
            entry, data = tarfile.TarInfo(member), json.dumps(value).encode()
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return path.name, record | {"sha256": hashlib.sha256(path.read_bytes()).hexdigest()}


class Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        if status := self.server.refusal(self.path):
            return self.send_error(status)
        return super().send_head()

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def channel(tmp_path, monkeypatch):
    """The server. Its `refusal(path)` gives an error status, or None to serve the file."""
    for subdir, versions in ((str(rattler.Subdir.current()), VERSIONS), ("noarch", {})):
        (folder := tmp_path / "channel" / subdir).mkdir(parents=True)
        packages = dict(write_package(folder, *package) for package in versions.items())
        (folder / "repodata.json").write_text(json.dumps({"info": {"subdir": subdir}, "packages": packages}))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.refusal = lambda path: None
        server.handle_error = Mock()  # a client that gives up leaves broken pipes
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(conda, "CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        monkeypatch.setenv("RATTLER_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture
def pip_on_windows(monkeypatch):
    run = Mock(return_value=subprocess.CompletedProcess([], 0))
    monkeypatch.setattr(conda, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(conda, "subprocess", SimpleNamespace(run=run))
    return run


def build(prefix):
    """Build an environment, and return the names of its packages."""
    conda.build(prefix, ["boot"], None, progress=False)
    return {json.loads(path.read_bytes())["name"] for path in prefix.glob("conda-meta/*.json")}


def test_it_builds_inside_a_running_event_loop(tmp_path):
    async def notebook_cell():
        return build(tmp_path / "r")

    assert asyncio.run(notebook_cell()) == CORE_AND_BOOT | {"rpy2"}


@pytest.mark.parametrize("ending", ["repodata.json", "repodata.json.zst", ".msgpack.zst", ".tar.bz2"])
def test_one_503_is_retried(channel, tmp_path, ending):
    refused = []

    def once(path):
        if path.endswith(ending) and not refused:
            refused.append(path)
            return 503
        return None

    channel.refusal = once
    assert build(tmp_path / "r") == CORE_AND_BOOT | {"rpy2"}
    assert refused


def test_a_lasting_refusal_is_reported(channel, tmp_path):
    channel.refusal = lambda path: 403
    with pytest.raises(rbridge.InstallError, match=r"(?s)Could not fetch R.*403"):
        build(tmp_path / "r")


def test_ctrl_c_does_not_wait_for_the_download(channel, tmp_path):
    first, finished = threading.Lock(), threading.Event()

    def stall(path):
        if first.acquire(blocking=False):
            signal.raise_signal(signal.SIGINT)
        finished.wait(20)

    channel.refusal = stall
    # A test run in the background starts with Ctrl-C ignored.
    before, started = signal.signal(signal.SIGINT, signal.default_int_handler), time.monotonic()
    try:
        with pytest.raises(KeyboardInterrupt):
            build(tmp_path / "r")
    finally:
        finished.set()
        signal.signal(signal.SIGINT, before)
    assert time.monotonic() - started < 20
    assert not (tmp_path / "r").exists()


def test_on_windows_rpy2_comes_from_pypi(pip_on_windows, tmp_path):
    assert build(tmp_path / "r") == CORE_AND_BOOT | {"pip"}
    python, *arguments = pip_on_windows.call_args.args[0]
    assert python == str(PrivateR(tmp_path / "r", ()).python) != sys.executable
    assert arguments == ["-I", "-m", "pip", "install", "--only-binary=:all:", "rpy2>=3.6"]


def test_on_windows_a_failure_of_pip_is_reported(pip_on_windows, tmp_path):
    pip_on_windows.return_value = subprocess.CompletedProcess([], 1, "", "No matching distribution\n")
    with pytest.raises(rbridge.InstallError, match=r"(?s)rpy2 from PyPI.*No matching distribution"):
        build(tmp_path / "r")
