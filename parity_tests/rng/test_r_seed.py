"""R goes on from our stream, and we go on from R's, wherever the two stand."""

import numpy as np
import pytest

import pystats as ps
import rbridge
from pystats.rng.r_seed import as_r_seed, resume_from_r_seed
from pystats.rng.stream import locked_stream


@pytest.mark.parametrize("before", [0, 1, 623, 624, 2000])
@pytest.mark.parametrize("between", [0, 5, 1500])
def test_the_stream_crosses_both_ways(before, between):
    ps.set_seed(before + between)
    expected = ps.runif(before + between + 700)
    ps.set_seed(before + between)
    first = ps.runif(before)
    with locked_stream() as stream:
        code = """
        assign(".Random.seed", suppressWarnings(as.integer(seed)), globalenv())
        list(I(runif(n)), replace(as.double(.Random.seed), is.na(.Random.seed), -2^31))
        """
        drawn, seed = rbridge.run(code, seed=as_r_seed(stream), n=between)
        resume_from_r_seed(stream, seed)
    np.testing.assert_array_equal(np.concatenate([first, drawn, ps.runif(700)]), expected)
