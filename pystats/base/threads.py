"""Sums over blocks on several threads, with the same digits however many there are."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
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


@contextmanager
def on_this_thread() -> Iterator[None]:
    """For a caller that runs on many threads already: sums inside start no more."""
    _local.alone = True
    try:
        with single_threaded_blas():
            yield
    finally:
        _local.alone = False


def _thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def in_order(work: Callable[[Block], Result], items: Sequence[Block]) -> Iterator[Result]:
    """The results of the work, in order. Few are ever waiting, as each can be large."""
    if getattr(_local, "alone", False):
        yield from map(work, items)
        return
    threads = _thread_count()
    with single_threaded_blas(), ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _runs(blocks: Sequence[Block]) -> list[Sequence[Block]]:
    length = -(-len(blocks) // _RUNS)
    return [blocks[start : start + length] for start in range(0, len(blocks), length)]


def sum_over(blocks: Sequence[Block], summarise: Callable[[Block], Result]) -> Result:
    def sum_run(run: Sequence[Block]) -> Result:
        with np.errstate(all="ignore"):
            return reduce(add, map(summarise, run))

    return sum_run(blocks) if len(blocks) < 2 else reduce(add, in_order(sum_run, _runs(blocks)))


def join_over(blocks: Sequence[Block], compute: Callable[[Block], Any]) -> Any:
    """The blocks' arrays, end to end."""
    return np.concatenate(sum_over(blocks, lambda block: [compute(block)]))
