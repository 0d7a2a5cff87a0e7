"""R's random number generator: the same seed gives the same draws."""

from pystats.rng.binomial import rbinom
from pystats.rng.continuous import rnorm, runif
from pystats.rng.sampling import sample, sample_positions
from pystats.rng.stream import set_seed

__all__ = ["rbinom", "rnorm", "runif", "sample", "sample_positions", "set_seed"]
