"""An R value that has no Python form."""

from dataclasses import dataclass

from rbridge.errors import BridgeError

_PRINT = "paste(utils::capture.output(print(x)), collapse = '\n')"


@dataclass(frozen=True, repr=False)
class RObject:
    """A model, function, formula or the like, held as R's serialization of it.

    R keeps nothing, so the object outlives the worker, and Python frees it.
    """

    content: bytes
    classes: tuple[str, ...]

    def __repr__(self) -> str:
        from rbridge.calls import run  # calls.py makes RObjects

        try:
            return str(run(_PRINT, x=self))
        except BridgeError as error:
            return f"<R object of class {', '.join(self.classes)}, not printed: {error}>"
