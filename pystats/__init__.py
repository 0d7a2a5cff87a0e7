"""R's modelling workflow in Python: R's rows, R's numbers and R's printout."""

import lazy_loader

# The public names are listed in __init__.pyi; each module loads when one of its names is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
