"""The worker's life: threads, forks, signals, and the surroundings that it starts in."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest

import rbridge
from pystats.cli.doctor import doctor
from rbridge import call, run, session

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and POSIX signals")
ENDLESS = "repeat {}"


def start_python(script, **options):
    command = [sys.executable, "-c", "import rbridge\n" + textwrap.dedent(script)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def eventually(condition):
    deadline = time.monotonic() + 10
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_running(process):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(process)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@pytest.fixture
def new_worker():
    rbridge.shutdown()
    yield
    rbridge.shutdown()


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: run("x * 2L", x=n), range(200))) == list(range(0, 400, 2))


def test_a_timeout_stops_r_and_the_next_call_works():
    with pytest.raises(rbridge.RTimeoutError):
        run(ENDLESS, timeout=0.2)
    assert run("1L", timeout=30) == 1


def test_a_timeout_spent_waiting_spares_the_other_threads_call(tmp_path):
    flag = tmp_path / "busy"
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(
            run, "file.create(f); while (file.exists(f)) Sys.sleep(0.01); 1L", f=flag, timeout=30
        )
        assert eventually(flag.exists)
        with pytest.raises(rbridge.RTimeoutError, match="another thread"):
            run("2", timeout=0.05)
        flag.unlink()
        assert slow.result() == 1


@posix
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("quit(status = 3)", "status 3"),
        # The forked R holds the pipe open after the worker has gone.
        ("parallel::mcparallel(Sys.sleep(60)); tools::pskill(Sys.getpid(), tools::SIGKILL)", "signal 9"),
    ],
)
def test_a_worker_that_ends_is_reported_and_cleared_away(code, cause):
    folder = Path(call("tempdir"))
    with pytest.raises(rbridge.RWorkerDiedError, match=cause):
        run(code, timeout=30)
    assert not folder.exists()
    assert run("1L") == 1


@posix
def test_a_worker_killed_between_calls_is_replaced():
    process = call("Sys.getpid")
    os.kill(process, signal.SIGKILL)
    assert eventually(lambda: not is_running(process))
    assert call("Sys.getpid") != process


@posix
def test_ctrl_c_interrupts_r_and_the_next_call_works():
    process = call("Sys.getpid")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.pthread_kill, (threading.main_thread().ident, signal.SIGINT)).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            run(ENDLESS, timeout=30)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert not is_running(process)
    assert run("1L") == 1


@posix
def test_a_forked_child_gets_its_own_worker_and_spares_its_parents():
    script = """
        import os, sys, threading, time
        process, folder = rbridge.run("list(Sys.getpid(), tempdir())")
        threading.Thread(target=rbridge.run, args=["Sys.sleep(0.5)"]).start()
        time.sleep(0.1)
        if os.fork() == 0:
            sys.exit(0 if rbridge.call("Sys.getpid", timeout=30) != process else 1)
        print(os.wait()[1], rbridge.call("Sys.getpid") == process, os.path.isdir(folder))
    """
    assert start_python(script).communicate(timeout=60)[0] == "0 True True\n"


@posix
def test_a_busy_worker_streams_output_and_ends_with_its_killed_parent():
    with start_python(f"rbridge.run('writeLines(c(Sys.getpid(), tempdir())); {ENDLESS}')") as parent:
        process, folder = int(parent.stdout.readline()), Path(parent.stdout.readline().strip())
        assert is_running(process)
        parent.kill()
    assert eventually(lambda: not is_running(process))
    assert not folder.exists()


def test_start_up_files_locale_and_a_stale_r_home_change_nothing(tmp_path, monkeypatch):
    run("glm <- function(...) 'planted'; save(glm, file = path)", path=tmp_path / ".RData")
    (tmp_path / ".Rprofile").write_text(
        "file.create('ran'); options(contrasts = c('contr.sum', 'contr.poly'))\n"
    )
    (tmp_path / ".Renviron").write_text("PLANTED=yes\n")
    monkeypatch.chdir(tmp_path)
    for name, value in {"LC_ALL": "C", "LANGUAGE": "de", "R_HOME": str(tmp_path), "PATH": os.defpath}.items():
        monkeypatch.setenv(name, value)
    rbridge.shutdown()
    try:
        terms = run("é <- c('Yes', 'no', 'Yes'); names(coef(glm(1:3 ~ é)))")
        assert terms.tolist() == ["(Intercept)", "éYes"]
        assert call("sort", list("BbAa")).tolist() == list("aAbB")
        assert call("Sys.getenv", "PLANTED") == ""
        assert not (tmp_path / "ran").exists()
        with pytest.raises(rbridge.RError, match="not found"):
            run("absent")
    finally:
        rbridge.shutdown()


def test_the_installation_starts_the_same_r_as_rscript():
    found = rbridge.installation()
    command = [found.rscript, "--vanilla", "-e", "cat(R.home(), format(getRversion()), sort(c('B', 'a')))"]
    printed = subprocess.check_output(command, env=found.process_environment(), text=True)
    assert printed == f"{found.r_home} {found.r_version} a B"


@pytest.mark.parametrize("name", ["my files", "données 中", 'a"b', "it's", r"a\q"])
def test_r_and_rscript_start_whatever_the_temporary_folder_is_called(name, new_worker, tmp_path, monkeypatch):
    (tmp_path / name).mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / name))
    monkeypatch.setattr(tempfile, "tempdir", None)
    written = Path(run("file <- tempfile(); cat('kept', file = file); file"))
    assert written.read_text() == "kept"
    found = rbridge.installation()
    command = [found.rscript, "--vanilla", "-e", "cat(1 + 1)"]
    assert subprocess.check_output(command, env=found.process_environment()) == b"2"
    rbridge.shutdown()
    assert not written.exists()


def test_a_pipe_that_breaks_as_on_windows_means_that_r_ended(new_worker, monkeypatch):
    def die(_):
        session._worker.process.kill()
        raise OSError(errno.EINVAL, "Invalid argument")

    run("1")
    monkeypatch.setattr(session._worker, "requests", Mock(wraps=session._worker.requests, write=die))
    with pytest.raises(rbridge.RWorkerDiedError):
        run("1")
    assert run("2L") == 2


@posix
def test_messages_survive_a_log_that_loses_append_mode_as_on_windows(new_worker, monkeypatch, capsys):
    import fcntl

    start = subprocess.Popen

    def start_without_append_mode(command, *, stderr, **options):
        fcntl.fcntl(stderr, fcntl.F_SETFL, fcntl.fcntl(stderr, fcntl.F_GETFL) & ~os.O_APPEND)
        return start(command, stderr=stderr, **options)

    monkeypatch.setattr(subprocess, "Popen", start_without_append_mode)
    for code in ("message('first')", "message('second')", "system('echo third >&2')"):
        run(code)
    assert capsys.readouterr().err == "first\nsecond\nthird\n"


def test_doctor_names_the_versions(capsys):
    found = rbridge.installation()
    doctor()
    printed = capsys.readouterr().out
    assert found.r_version in printed
    assert found.rpy2_version in printed
