"""An R value that has no Python form."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, repr=False)
class RObject:
    """A model, function, formula or the like, held as R's serialization of it.

    R keeps nothing, so the object outlives the worker, and Python frees it.
    """

    content: bytes
    classes: tuple[str, ...]

    printer: ClassVar[Callable[["RObject"], str]]
    """Set by calls.py, as printing is a call to R."""

    def __repr__(self) -> str:
        return type(self).printer(self)
