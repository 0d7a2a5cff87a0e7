"""R's modelling workflow in Python: R's rows, R's numbers and R's printout."""

import lazy_loader

# The public names are listed in __init__.pyi; each module loads when one of its names is first used.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name in __all__ or name.startswith("_"):
        return _load(name)
    from pystats.base.arguments import unknown_name

    raise unknown_name(name, __all__)
