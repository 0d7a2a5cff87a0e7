"""yardstick's metrics of numeric predictions."""

import numpy as np

from pystats.base.arrays import Floats
from pystats.errors import warn
from pystats.scoring.rates import ratio


def mae(truth: Floats, estimate: Floats) -> float:
    return float(ratio(np.abs(truth - estimate).sum(), len(truth)))


def rmse(truth: Floats, estimate: Floats) -> float:
    return float(np.sqrt(ratio(((truth - estimate) ** 2).sum(), len(truth))))


def rsq(truth: Floats, estimate: Floats) -> float:
    """The squared correlation, which is not 1 - SSE / SST on new data."""
    if len(truth) < 2:
        return _undefined("the inputs are size zero or one and the standard deviation cannot be computed")
    for name, values in (("truth", truth), ("estimate", estimate)):
        if (values == values[0]).all():
            return _undefined(
                f"`{name}` is constant and has 0 standard deviation, resulting in a divide by 0 error"
            )
    x, y = truth - truth.mean(), estimate - estimate.mean()
    return float(np.minimum(ratio(x @ y, np.sqrt(x @ x) * np.sqrt(y @ y)) ** 2, 1))


def _undefined(cause: str) -> float:
    warn(f"A correlation computation is required, but {cause}. `NA` will be returned.")
    return np.nan
