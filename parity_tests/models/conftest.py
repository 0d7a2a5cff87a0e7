import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def simulated():
    """Makes a table of every kind of column. With no classes, y is a number."""

    def make(seed, classes, rows=240, gaps=False):
        draw = np.random.default_rng(seed)
        x, levels = draw.normal(size=(rows, 3)), draw.integers(0, 5, (rows, 2))
        table = pd.DataFrame(
            {
                "a": 100 * x[:, 0],
                "b": x[:, 1],
                "c": x[:, 2] + x[:, 1],
                "group": pd.Categorical.from_codes(levels[:, 0], list("pqrst")),
                "grade": pd.Categorical.from_codes(levels[:, 1], list("vwxyz"), ordered=True),
            }
        )
        scores = np.column_stack([x, levels % 3]) @ draw.normal(size=(5, max(classes, 1)))
        scores += draw.gumbel(size=scores.shape)
        y = (
            pd.Categorical.from_codes((scores - scores.mean(axis=0)).argmax(axis=1), list("ABCDE")[:classes])
            if classes
            else scores[:, 0]
        )
        return (table.mask(draw.random(table.shape) < 0.12) if gaps else table).assign(y=y)

    return make
