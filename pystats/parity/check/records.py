"""Reading the records that an R script leaves, and doing so while it still runs."""

from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

import rbridge
from pystats.parity.check.events import Saved

_READ = 'lapply(paths, function(path) { record <- readRDS(path); record[names(record) != "frame"] })'
# A larger record waits until it is asked for, as it would compete with the script for memory.
_SMALL_BYTES = 200_000
_BATCH = 100


def _read(paths: list[Path]) -> Any:
    return rbridge.run(_READ, paths=list(map(str, paths)))


class Records:
    """Small records are read in batches, since each call to R takes longer than one of them."""

    def __init__(self) -> None:
        self._unread: deque[Path] = deque()
        self._ready: dict[Path, Any] = {}

    def notice(self, saved: Saved) -> bool:
        """Whether the record is small, and so will be read ahead."""
        if is_small := saved.path.stat().st_size < _SMALL_BYTES:
            self._unread.append(saved.path)
        return is_small

    def work_ahead(self) -> bool:
        """Do a little of what will be asked for. False if there was nothing to do."""
        return len(self._unread) >= _BATCH and self._read_batch()

    def _read_batch(self) -> bool:
        paths = [self._unread.popleft() for _ in range(min(len(self._unread), _BATCH))]
        # A record that cannot be read gives its error when it is asked for.
        with suppress(rbridge.BridgeError):
            self._ready.update(zip(paths, _read(paths) if paths else [], strict=True))
        return bool(paths)

    def take(self, path: Path) -> Any:
        """The record, which is not kept."""
        while path not in self._ready and self._read_batch():
            pass
        return self._ready.pop(path) if path in self._ready else _read([path])[0]
