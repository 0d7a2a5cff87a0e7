"""What `check` knows a fit of nearest neighbours by, since its fitted values would take long."""

import numpy as np

from pystats.base.arrays import Floats


def remoteness(x: Floats) -> Floats:
    """Each row's distance from the centre, between 0 and 1. It changes only if the neighbours could."""
    distances = np.linalg.norm(x - x.mean(axis=0), axis=1)
    return np.asarray(distances / (distances + (distances.mean() or 1)))
