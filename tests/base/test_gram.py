import numpy as np
import pytest

from pystats.base import gram as module


@pytest.mark.parametrize("width", [1, 2, 3, 12, 13, 25, 96, 97])
@pytest.mark.parametrize("rows", [10, 4_096, 5_001])
def test_small_products_add_up_to_the_long_one(monkeypatch, width, rows):
    monkeypatch.setattr(module, "_prefers_pieces", lambda: True)
    columns = np.random.default_rng(width).normal(size=(width, rows + 5))[:, 5:]
    found = module.gram(columns)
    np.testing.assert_allclose(found, columns @ columns.T, rtol=0, atol=1e-9)
