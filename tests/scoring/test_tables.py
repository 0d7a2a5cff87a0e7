"""table, confusion_matrix and the yardstick metrics, where no R is needed to know the answer."""

import numpy as np
import pandas as pd
import pytest

import pystats as ps
from pystats.base.provenance import Memory, remember
from pystats.scoring.yardstick import metric_set
from pystats.stats.columns import Coded

FRAME = pd.DataFrame(
    {
        "y": ["No", "No", "No", "Yes", "Yes"],
        "guess": ["No", "No", "Yes", "Yes", "Yes"],
        "flag": [0, 0, 1, 1, 1],
        "p": [0.1, 0.2, 0.7, 0.6, 0.9],
        "flipped": pd.Categorical(["No", "No", "Yes", "Yes", "Yes"], ["Yes", "No"]),
        "declared": pd.Categorical(["No", "No", "No", "Yes", "Yes"]),
    }
)


def test_a_table_is_a_pandas_object():
    counts = ps.table(FRAME["y"], FRAME["p"] > 0.5)
    assert str(counts) == "     p\ny     FALSE TRUE\n  No      2    1\n  Yes     0    2"
    assert (counts.loc["No", True], counts.iloc[1, 1], np.diag(counts).sum()) == (1, 2, 4)
    assert str(counts / 5).endswith("Yes   0.0  0.4")
    assert "<table" in counts._repr_html_()
    assert ps.table(FRAME["y"])["Yes"] == 2
    assert ps.table(FRAME[["y", "guess"]]).equals(ps.table(y=FRAME["y"].tolist(), guess=FRAME["guess"]))


def test_the_first_level_is_the_event():
    assert ps.sens(FRAME, "y", "guess").to_dict("records") == [
        {".metric": "sens", ".estimator": "binary", ".estimate": 2 / 3}
    ]
    assert ps.roc_auc(FRAME, "y", "p")[".estimate"].item() == 1 / 6
    assert ps.roc_auc(FRAME, truth="y", estimate="p", event_level="second")[".estimate"].item() == 5 / 6
    assert ps.confusion_matrix(FRAME["guess"], FRAME["y"]).by_class["Sensitivity"] == 2 / 3


def test_text_may_lack_a_class():
    assert ps.conf_mat(FRAME[:3], "y", "guess").to_numpy().tolist() == [[2, 0], [1, 0]]
    assert ps.conf_mat(FRAME[2:], "y", "guess").to_numpy().tolist() == [[0, 0], [1, 2]]


def test_caret_never_reads_a_thresholded_one_as_the_wrong_class():
    p = FRAME["p"].copy()
    remember(p, Memory([1, 0]))
    with pytest.raises(ps.ArgumentError, match="The model predicts 0"):
        ps.confusion_matrix(ps.threshold(p), 1 - FRAME["flag"])
    remember(p, Memory(["No", "Yes"]))
    assert ps.confusion_matrix(ps.threshold(p), FRAME["guess"]).overall["Accuracy"] == 1


def test_metrics_say_what_they_want_and_score_arrays():
    assert [metric.kind for metric in metric_set(ps.sens, ps.roc_auc)] == ["class", "prob"]
    truth, guess = (Coded(np.array(codes), ["a", "b"], True) for codes in ([0, 0, 1, -1], [0, 1, 1, 1]))
    assert ps.sens.score(truth, guess) == ("binary", 0.5)
    assert ps.roc_auc.score(truth, np.array([0.9, 0.8, 0.1, 0.5])) == ("binary", 1)
    assert ps.mae.score(np.array([1, 2, np.nan]), np.array([2.0, 4, 0])) == ("standard", 1.5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.table([1, 2], [1]), "lengths differ"),
        (lambda: ps.table(FRAME["y"], FRAME["guess"][::-1]), "different indexes"),
        (lambda: ps.table(), "a column to count"),
        (lambda: ps.table(FRAME["y"], useNA="ifany"), "use_na"),
        (lambda: ps.table(range(10_000), range(10_000)), "limit"),
        (lambda: ps.confusion_matrix(FRAME["flag"], FRAME["y"]), "do not correspond"),
        (lambda: ps.confusion_matrix(FRAME["guess"][::-1], FRAME["y"]), "different indexes"),
        (lambda: ps.confusion_matrix(FRAME["guess"]), "reference"),
        (lambda: ps.confusion_matrix(ps.table(FRAME["flipped"], FRAME["y"])), "same order"),
        (lambda: ps.confusion_matrix(["a"], ["a"]), "at least 2"),
        (lambda: ps.conf_mat(FRAME, "y", "guess", dnn="x"), "two names"),
        (lambda: ps.accuracy(FRAME, "y", "gues"), "Did you mean 'guess'"),
        (lambda: ps.accuracy(FRAME, "y", "flag"), "do not correspond"),
        (lambda: ps.accuracy(FRAME, "declared", "flipped"), "levels must be equivalent"),
        (lambda: ps.accuracy(FRAME, FRAME["y"], FRAME["guess"]), "names of its columns"),
        (lambda: ps.sens(FRAME, "y", "guess", event_level="Yes"), "event_level"),
        (lambda: ps.sens(FRAME[:2], "y", "guess"), "two levels"),
        (lambda: ps.roc_auc(FRAME, "y", "p", "p"), "one column"),
        (lambda: ps.roc_auc(FRAME, "y", "guess"), "numbers"),
        (lambda: ps.roc_curve(FRAME[:3], "declared", "p"), "No control"),
        (lambda: ps.mae(FRAME, "y", "p"), "numbers"),
        (lambda: metric_set(ps.mae, ps.sens), "cannot share"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ps.PystatsError, match=message):
        call()
