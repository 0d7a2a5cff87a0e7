"""Files that an earlier release wrote open whole."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pystats as ps

FIXTURES = Path(__file__).parent / "fixtures"
CARS = ps.data("mtcars")


@pytest.mark.parametrize(
    ("name", "refit"),
    [
        (
            "glm",
            lambda: ps.glm(
                "am ~ poly(hp, 2) + ns(wt, 2) + scale(drat)", CARS, "quasipoisson", weights="carb"
            ),
        ),
        ("lm", lambda: ps.lm("mpg ~ factor(cyl) * wt + bs(hp, 4)", CARS)),
    ],
)
def test_a_model_of_version_1(name, refit):
    stored, fresh = ps.read_rds(FIXTURES / f"{name}_version_1.rds"), refit()
    np.testing.assert_allclose(ps.coef(ps.summary(stored)), ps.coef(ps.summary(fresh)), rtol=1e-7)
    np.testing.assert_allclose(
        ps.predict(stored, CARS[:3], se_fit=True), ps.predict(fresh, CARS[:3], se_fit=True)
    )
    np.testing.assert_allclose(ps.residuals(stored), ps.residuals(fresh), atol=1e-9)
    assert ps.update(stored, ". ~ 1").deviance == pytest.approx(fresh.null_deviance)


def test_a_table_of_version_1():
    times = pd.to_datetime(["2020-01-01", "2020-06-01"]).as_unit("ms")
    columns = {"n": pd.array([1, None], "Int8"), "g": pd.Categorical([2, 1]), "t": times}
    expected = pd.DataFrame(columns, index=pd.Index(["a", "b"], name="id"))
    pd.testing.assert_frame_equal(ps.read_rds(FIXTURES / "table_version_1.rds"), expected)


@pytest.mark.parametrize("name", ["glm", "lm"])
def test_a_model_from_r_is_converted_to_json(name, tmp_path):
    stored = ps.read_rds(FIXTURES / f"{name}_version_1.rds")
    ps.write_model(stored, tmp_path / "model.json")
    ours, theirs = (
        ps.predict(model, CARS, se_fit=True) for model in (ps.read_model(tmp_path / "model.json"), stored)
    )
    pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
