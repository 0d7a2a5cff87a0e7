"""Sums over blocks on several threads, with the same digits however many there are."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, reduce
from operator import add
from typing import Any, TypeVar

import numpy as np

Block = TypeVar("Block")
Result = TypeVar("Result")

_MOST_THREADS = 8
_RUNS = 16
_THREADED_CELLS = 8_000

_lock = threading.Lock()
_holders = 0
_limiter: Any = None
_local = threading.local()


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  Its own BLAS must be loaded to be found.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Hold BLAS to one thread. Holders are counted, so that overlapping fits restore the caller's setting."""
    global _holders, _limiter
    with _lock:
        if not _holders:
            _limiter = _blas().limit(limits=1)
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limiter.restore_original_limits()


def quiet_blas(cells: int) -> AbstractContextManager[None]:
    """One BLAS thread for a matrix on which it would start more. Its idle threads spin, and on a busy
    machine that makes a fit of milliseconds take a hundred times as long."""
    return single_threaded_blas() if cells > _THREADED_CELLS else nullcontext()


def blas_kernels() -> set[str | None]:
    """The processor families for which the loaded BLAS libraries chose their code."""
    return {library.get("architecture") for library in _blas().info()}


def _start_no_threads() -> None:
    _local.alone = True


@contextmanager
def on_this_thread() -> Iterator[None]:
    """For a caller that runs on many threads already: sums inside start no more."""
    before = getattr(_local, "alone", False)
    _start_no_threads()
    try:
        with single_threaded_blas():
            yield
    finally:
        _local.alone = before


def _thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Kept, as new threads must map their memory afresh. A forked process has no threads, so it gets its own."""
    return ThreadPoolExecutor(threads, "pystats", _start_no_threads)


def in_order(work: Callable[[Block], Result], items: Sequence[Block]) -> Iterator[Result]:
    """The results of the work, in order. Few are ever waiting, as each can be large."""
    if getattr(_local, "alone", False):
        yield from map(work, items)
        return
    threads = _thread_count()
    pool = _pool(threads, os.getpid())
    waiting: deque[Future[Result]] = deque()
    with single_threaded_blas():
        try:
            for item in items:
                waiting.append(pool.submit(work, item))
                if len(waiting) > 2 * threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            wait([future for future in waiting if not future.cancel()])


def even_slices(length: int, count: int) -> list[slice]:
    return [slice(length * place // count, length * (place + 1) // count) for place in range(count)]


def _runs(blocks: Sequence[Block]) -> list[Sequence[Block]]:
    return [blocks[part] for part in even_slices(len(blocks), min(len(blocks), _RUNS))]


def sum_over(blocks: Sequence[Block], summarise: Callable[[Block], Result]) -> Result:
    def sum_run(run: Sequence[Block]) -> Result:
        with np.errstate(all="ignore"):
            return reduce(add, map(summarise, run))

    return sum_run(blocks) if len(blocks) < 2 else reduce(add, in_order(sum_run, _runs(blocks)))


def join_over(blocks: Sequence[Block], compute: Callable[[Block], Any]) -> Any:
    """The blocks' arrays, end to end."""
    return np.concatenate(sum_over(blocks, lambda block: [compute(block)]))
