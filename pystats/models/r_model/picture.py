"""R's pictures, shown through matplotlib."""

from io import BytesIO
from typing import Any

import numpy as np

from pystats.errors import ArgumentError
from pystats.printing.canvas import axes_for

SIZE, DOTS_PER_INCH = (7.0, 6.0), 150


def show_pages(pages: list[bytes], ax: Any) -> Any:
    """The axes of one page, or an array of them, each in its own figure."""
    from matplotlib.image import imread

    targets = [None] * len(pages) if ax is None else list(np.ravel(ax))
    if len(targets) < len(pages):
        raise ArgumentError(f"R drew {len(pages)} pictures, so ax must hold {len(pages)} axes.")
    shown = np.empty(len(pages), dtype=object)
    for place, page in enumerate(pages):
        shown[place] = axes = axes_for(targets[place], SIZE)
        axes.imshow(imread(BytesIO(page)))
        axes.set_axis_off()
    return shown[0] if len(shown) == 1 else shown
