"""Splits with no R. Literal rows and counts were recorded from R 4.5.3."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pystats as ps

CARS = ps.data("mtcars")


def test_boston_splits_as_in_r():
    ps.set_seed(1, sample_kind="Rejection")
    split = ps.initial_split(ps.data("Boston"), prop=0.8)
    assert list(ps.training(split).index[:6] + 1) == [505, 324, 167, 129, 418, 471]
    assert repr(split) == "<Training/Testing/Total>\n<404/102/506>"


def test_each_package_rounds_in_its_own_way():
    frame = pd.DataFrame({"y": ["a"] * 27 + ["b"] * 33})
    assert len(ps.training(ps.initial_split(frame, 0.7, strata="y"))) == 41
    assert ps.sample_split(frame["y"], 0.7).sum() == 42
    assert len(ps.create_data_partition(frame["y"], p=0.7)) == 43


def test_the_two_parts_keep_the_labels_and_make_up_the_frame():
    split = ps.initial_split(CARS, strata="am")
    pd.testing.assert_frame_equal(pd.concat([ps.training(split), ps.testing(split)]).loc[CARS.index], CARS)


def test_later_changes_do_not_reach_the_split():
    cars = CARS.copy()
    split = ps.initial_split(cars)
    before = ps.training(split)
    cars.iloc[:, 0] = 0.0
    del cars["wt"]
    pd.testing.assert_frame_equal(ps.training(split), before)
    with pytest.raises(ValueError, match="read-only"):
        split.in_id[0] = 0


@pytest.mark.parametrize("convert", [dict, pl.DataFrame, lambda columns: pd.DataFrame(columns, dtype=object)])
def test_other_frames_give_the_same_rows(convert):
    columns = {"y": [place % 17 for place in range(90)]}
    ps.set_seed(2)
    want = ps.initial_split(pd.DataFrame(columns), strata="y").in_id
    ps.set_seed(2)
    np.testing.assert_array_equal(ps.initial_split(convert(columns), strata="y").in_id, want)


def test_folds_hold_out_each_row_once():
    folds = pickle.loads(pickle.dumps(ps.vfold_cv(CARS, strata="am")))
    assert sorted(np.concatenate([fold.out_id for fold in folds])) == list(range(32))
    assert folds[8:].ids == ["Fold09", "Fold10"]


def test_resamples_print_their_sizes_and_names():
    assert str(ps.vfold_cv(CARS, 2, repeats=2)).splitlines()[:3] == [
        "# 2-fold cross-validation repeated 2 times",
        "            splits       id    id2",
        "0  <split [16/16]>  Repeat1  Fold1",
    ]
    assert str(ps.bootstraps(CARS, 1000)).endswith("# 975 more splits")
    assert "&lt;split" in ps.bootstraps(CARS, 2)._repr_html_()


def test_a_mask_follows_its_input():
    assert ps.sample_split(CARS["am"], 20).index.equals(CARS.index)
    assert ps.sample_split(list(CARS["am"]), 20).sum() == 20


def test_small_strata_warn():
    with pytest.warns(ps.PystatsWarning) as caught:
        ps.initial_split(CARS, strata="mpg")
    assert "will use 1 breaks" in str(caught[0].message)
    assert "unstratified" in str(caught[1].message)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.initial_split(CARS, 80), "less than 1"),
        (lambda: ps.initial_split(CARS, 0.01), "none for training"),
        (lambda: ps.initial_split(CARS[:0]), "no rows"),
        (lambda: ps.initial_split(CARS, strata="gears"), "Did you mean 'gear'"),
        (lambda: ps.initial_split(CARS, strata=CARS["am"]), "name of one column"),
        (lambda: ps.training(CARS), "initial_split"),
        (lambda: ps.testing(ps.vfold_cv(CARS)), r"folds\[0\]"),
        (lambda: ps.vfold_cv(CARS, 32), "cv_glm"),
        (lambda: ps.vfold_cv(CARS, 2.5), "whole number"),
        (lambda: ps.bootstraps(CARS, 0), "times must be"),
        (lambda: ps.sample_split(CARS), "one column"),
        (lambda: ps.sample_split(CARS["am"], 75), "below 32"),
        (lambda: ps.create_data_partition([1]), "at least 2"),
        (lambda: ps.create_data_partition([0, 0, 0]), "0 in every row"),
        (lambda: ps.create_data_partition(CARS["am"], p=80), "between 0 and 1"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ps.PystatsError, match=message):
        call()
