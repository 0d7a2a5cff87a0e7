"""A finished call to a library, for a reader to turn into steps."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pystats.parity.port.ledger import Ledger


@dataclass(frozen=True, eq=False)
class Call:
    line: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any

    @cached_property
    def named(self) -> dict[str, Any]:
        """The arguments that were given, by name and in the function's order."""
        return inspect.signature(self.function).bind(*self.args, **self.kwargs).arguments

    def leading(self, count: int) -> list[Any]:
        return list(self.named.values())[:count]


Reader = Callable[[Ledger, Call], None]
