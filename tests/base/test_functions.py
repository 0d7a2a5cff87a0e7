"""scale, expand_grid, the logit and factors, with no R."""

import numpy as np
import pandas as pd
import pytest

import pystats as ps

CARS = ps.data("mtcars")[["mpg", "wt"]]


def test_scale_uses_n_minus_one_and_skips_missing_values():
    values = pd.Series([1, None, 2, 3], index=list("wxyz"), name="v", dtype="Int64")
    scaled = ps.scale(values)
    pd.testing.assert_series_equal(scaled, pd.Series([-1, np.nan, 0, 1], index=values.index, name="v"))
    assert scaled.attrs == {"scaled:center": 2, "scaled:scale": 1}


@pytest.mark.parametrize("values", [np.array([1.0, 2, 3]), np.array([[1.0], [2], [3]]), [1, 2, 3]])
def test_scale_gives_an_array_its_shape_back_and_leaves_it_unchanged(values):
    np.testing.assert_array_equal(ps.scale(values), np.reshape([-1, 0, 1], np.shape(values)))
    np.testing.assert_array_equal(np.ravel(values), [1, 2, 3])


def test_new_rows_take_the_recorded_centre_and_scale_by_name():
    whole = ps.scale(CARS)
    part = ps.scale(CARS[["wt", "mpg"]][:4], whole.attrs["scaled:center"], whole.attrs["scaled:scale"])
    pd.testing.assert_frame_equal(part[["mpg", "wt"]], whole[:4])
    assert len(pd.concat([whole, part])) == 36


def test_a_constant_column_scales_to_nan_with_a_warning():
    with pytest.warns(ps.PystatsWarning, match="'same'"):
        assert ps.scale(CARS.assign(same=0.1)[:7])["same"].isna().all()


def test_the_first_column_of_a_grid_varies_fastest():
    want = {"Var1": [1, 2, 1, 2], "Var2": ["z", "z", "a", "a"], "k": [0.5] * 4}
    assert ps.expand_grid([1, 2], ["z", "a"], k=0.5).to_dict("list") == want
    assert list(ps.expand_grid({"pay rate": range(2)})) == ["pay rate"]
    assert ps.expand_grid(a=[1, 2], b=[], c=[3]).shape == (0, 3)
    assert not isinstance(ps.expand_grid(a=["x"], strings_as_factors=False)["a"].dtype, pd.CategoricalDtype)


def test_the_logit_keeps_labels_and_missing_values():
    p = pd.Series([0.25, np.nan], index=["a", "b"], name="p")
    back = ps.plogis(ps.qlogis(p))
    pd.testing.assert_series_equal(back, p.astype("Float64"))
    assert ps.plogis(0) == 0.5
    assert ps.plogis(CARS).columns.equals(CARS.columns)


def test_qlogis_warns_outside_zero_and_one():
    with pytest.warns(ps.PystatsWarning, match="between 0 and 1"):
        assert np.isnan(ps.qlogis(1.5))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.scale(ps.data("iris")), "'Species'"),
        (lambda: ps.scale(["a", "b"]), "numbers"),
        (lambda: ps.scale(CARS, center=[1]), "each of the 2 columns"),
        (lambda: ps.scale(CARS, scale={"mpg": 1}), "'wt'"),
        (lambda: ps.expand_grid(a={1, 2}), "flat sequence"),
        (lambda: ps.expand_grid(a=range(10**5), b=range(10**5)), "10,000,000,000 rows"),
        (lambda: ps.plogis("high"), "only numbers"),
        (lambda: ps.factor([1, 2], labels={1: "a", 2: "b"}), "order of levels"),
        (lambda: ps.factor([1, 2], levels=[1, 1.0]), "twice"),
        (lambda: ps.factor([1, 2], labels=["a"]), "each of the 2 levels"),
        (lambda: ps.relevel(["no", "yes"], "Yes"), "Did you mean 'yes'"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ps.PystatsError, match=message):
        call()
