"""A progress bar that appears only when work turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeVar

_QUIET_SECONDS = 2.0

Item = TypeVar("Item")


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items; after two seconds, show a bar in a terminal or notebook."""
    remaining = iter(items)
    started = time.monotonic()
    for done, item in enumerate(remaining):
        if time.monotonic() - started > _QUIET_SECONDS:
            yield from _with_bar(chain([item], remaining), description, total, done)
            return
        yield item


def _with_bar(items: Iterable[Item], description: str, total: int | None, done: int) -> Iterator[Item]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    hidden = not (console.is_jupyter or sys.stderr.isatty())
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        yield from bar.track(items, total=total, completed=done, description=escape(description))
