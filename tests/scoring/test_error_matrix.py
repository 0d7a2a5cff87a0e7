"""threshold and error_matrix: above all, that no spelling of the classes swaps them."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pystats as ps
from pystats.base.provenance import Memory, remember

# tn 4, fn 2, fp 1, tp 3: all different, so any swap shows.
EVENT = [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]
P = [0.1, 0.2, 0.3, 0.4, 0.9, 0.1, 0.2, 0.6, 0.7, 0.8]
COUNTS = (4, 2, 1, 3)
CLASSES = [
    ["No", "Yes"],
    ["no", "Yes"],
    [0, 1],
    [0.0, 1.0],
    [False, True],
    [1, 2],
    [-1, 1],
    [-1, 0],
    ["0", "1"],
    ["1", "2"],
]
REVERSED = [["Yes", "No"], [1, 0], ["1", "0"], [True, False], [2, 1]]


def spelled(classes, events=EVENT):
    return pd.Series([classes[event] for event in events])


def predicted(classes, p=P):
    series = pd.Series(p)
    remember(series, Memory(classes))
    return series


def counts(matrix):
    return matrix.tn, matrix.fn, matrix.fp, matrix.tp


def test_threshold_keeps_the_index_and_missing_values():
    p = pd.Series([0.2, 0.5, np.nan, 0.9], index=list("wxyz"), name="p")
    pd.testing.assert_series_equal(ps.threshold(p), pd.Series([0, 0, None, 1], p.index, "Int64", "p"))
    assert ps.threshold(p.dropna(), inclusive=True).tolist() == [0, 1, 1]
    labelled = ps.threshold(p.astype("Float64"), 0.3, labels=["low", "high"])
    assert labelled.cat.codes.tolist() == [0, 1, -1, 1]
    assert list(labelled.cat.categories) == ["low", "high"]


def test_threshold_refuses_log_odds_even_between_zero_and_one():
    with pytest.raises(ps.DataError, match=r'log-odds.*type="response"'):
        ps.threshold([np.nan, -0.3, 0.4])
    link = pd.Series([0.2, 0.7])
    remember(link, Memory(is_link=True))
    with pytest.raises(ps.DataError, match="log-odds"):
        ps.threshold(link)
    assert ps.threshold(1 / (1 + np.exp(-link))).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"p": P, "cutoff": 50}, "cutoff"),
        ({"p": P, "cutoff": np.nan}, "cutoff"),
        ({"p": P, "labels": "ny"}, "labels"),
        ({"p": P, "labels": {"n", "y"}}, "labels"),
        ({"p": P, "labels": ["n", "n"]}, "labels"),
        ({"p": ["0.1", "0.9"]}, "numbers"),
        ({"p": np.ones((3, 2))}, "one column"),
        ({"p": [[0.1, 0.9], [0.3, 0.7]]}, "numbers"),
        ({"p": pd.DataFrame({"fit": P})}, "'fit'"),
        ({"p": predicted(["No", "Yes"]), "labels": ["Yes", "No"]}, "swap"),
    ],
)
def test_threshold_names_bad_arguments(arguments, message):
    with pytest.raises(ps.PystatsError, match=message):
        ps.threshold(**arguments)


@pytest.mark.parametrize("classes", CLASSES + REVERSED, ids=str)
@pytest.mark.parametrize("order", [None, 1, -1])
def test_a_prediction_is_read_rightly_or_refused_whatever_the_order_of_the_truth(classes, order):
    truth = spelled(classes) if order is None else ps.factor(spelled(classes), levels=classes[::order])
    p = predicted(classes)
    is_zero_one = {str(int(label)) for label in classes if not str(label).isalpha() or label in (0, 1)} == {
        "0",
        "1",
    }
    reads_alike = int(classes[1]) == 1 if is_zero_one else ps.levels(truth) == classes
    if reads_alike:
        matrix = ps.error_matrix(truth, ps.threshold(p))
        assert (counts(matrix), matrix.positive) == (COUNTS, classes[1])
        assert counts(ps.error_matrix(truth, ps.threshold(p), positive=classes[0])) == COUNTS[::-1]
    elif not is_zero_one or ps.levels(truth) != classes:
        with pytest.raises(ps.ArgumentError, match="labels="):
            ps.error_matrix(truth, ps.threshold(p))
    labelled = ps.threshold(p, labels=classes)
    assert counts(ps.error_matrix(truth, labelled, positive=classes[1])) == COUNTS


@pytest.mark.parametrize("classes", CLASSES, ids=str)
@pytest.mark.parametrize("kind", [int, float, bool, "Int64", "boolean", "category"])
def test_without_a_model_one_means_the_second_level(classes, kind):
    estimate = pd.Series(np.array(P) > 0.5).astype(int).astype(kind)
    for truth in (spelled(classes), spelled(classes).astype(object), ps.factor(spelled(classes))):
        matrix = ps.error_matrix(truth, estimate)
        assert (counts(matrix), matrix.positive) == (COUNTS, classes[1])


@pytest.mark.parametrize("classes", [["No", "Yes"], ["Yes", "No"], [False, True], [1, 2], ["a", "b", "c"]])
def test_a_zero_one_truth_means_the_modelled_class(classes):
    matrix = ps.error_matrix([*EVENT, np.nan, 1], ps.threshold(predicted(classes, [*P, 0.5, np.nan])))
    assert (counts(matrix), matrix.n_missing) == (COUNTS, 2)
    assert "2 rows with a missing value left out." in str(matrix)


def test_a_response_with_three_levels_is_the_first_against_the_rest():
    matrix = ps.error_matrix(list("aaaaabcbcb"), ps.threshold(predicted(["a", "b", "c"])))
    assert (counts(matrix), matrix.positive) == (COUNTS, "not a")


def test_unused_levels_do_not_count():
    truth = ps.factor(spelled(["b", "c"]), levels=["a", "b", "c"])
    assert counts(ps.error_matrix(truth, ps.threshold(P))) == COUNTS
    assert counts(ps.error_matrix(truth, ps.threshold(P, labels=["b", "c"]).tolist())) == COUNTS


@pytest.mark.parametrize("classes", [*CLASSES[:5], ["Yes", "No"], [2, 3]], ids=str)
def test_a_test_set_with_one_class(classes):
    estimate = ps.threshold(predicted(classes, [0.1, 0.2, 0.9]))
    assert counts(ps.error_matrix([classes[0]] * 3, estimate)) == (2, 0, 1, 0)
    matrix = ps.error_matrix([classes[1]] * 3, estimate)
    assert counts(matrix) == (0, 2, 0, 1)
    assert np.isnan(matrix.specificity)


def test_one_class_and_no_model_needs_positive():
    with pytest.raises(ps.ArgumentError, match="positive="):
        ps.error_matrix(["Yes"] * 3, [0, 0, 1])
    assert counts(ps.error_matrix(["Yes"] * 3, [0, 0, 1], positive="Yes")) == (0, 2, 0, 1)
    assert counts(ps.error_matrix(["No"] * 3, [0, 0, 1], positive="Yes")) == (2, 0, 1, 0)
    assert counts(ps.error_matrix(["Yes"] * 3, ["No", "No", "Yes"])) == (0, 2, 0, 1)
    assert counts(ps.error_matrix([1, 1], [1, 1])) == (0, 0, 0, 2)
    assert counts(ps.error_matrix([False, False], [0, 1])) == (1, 0, 1, 0)


def test_a_model_of_zero_and_one_needs_positive_against_labels():
    truth, estimate = spelled(["No", "Yes"]), ps.threshold(predicted([0, 1]))
    with pytest.raises(ps.DataError, match="positive="):
        ps.error_matrix(truth, estimate)
    assert counts(ps.error_matrix(truth, estimate, positive="Yes")) == COUNTS


def test_positive_zero_only_changes_the_view():
    assert counts(ps.error_matrix(EVENT, ps.threshold(P), positive=0)) == COUNTS[::-1]


@pytest.mark.parametrize(
    ("truth", "estimate", "positive", "message"),
    [
        (["No", "Yes"], [0, 1], "No", "could mean 'Yes'"),
        ([1, 2], [1, 1], None, "Every estimate is 1"),
        (pd.Categorical([0, 1], [1, 0]), [0, 1], None, "unclear"),
        (["No", "Yes"], ["no", "yes"], None, "do not correspond.*Did you mean 'No'"),
        (["No", "Yes"], ["No", "Maybe"], None, "do not correspond"),
        (["No", "Yes", "No"], ["No", "Yes", "yes"], None, "do not correspond"),
        ([0, 1], ["No", "Yes"], None, "do not correspond"),
        ([0, 1], [1, 2], None, "do not correspond"),
        (["Down", "Up"], ps.threshold(predicted(["No", "Yes"], [0.1, 0.9])), None, "do not correspond"),
        (["a", "b", "c"], [0, 1, 1], None, "3 classes"),
        ([0, 1, 2], [False, True, True], None, "3 classes"),
        (["No", "Yes"], [0, 1], "yes", "Did you mean 'Yes'"),
        (["Yes", "Yes"], [0, 1], "yes", "Did you mean 'Yes'"),
        ([0, 1], [0.2, 0.9], None, "threshold"),
        ([0, 1] * 600, np.linspace(0, 1, 1200), None, "threshold"),
        ([0, 1], [0, 1, 1], None, "lengths differ"),
        (pd.Series([0, 1]), pd.Series([0, 1], index=[1, 0]), None, "different indexes"),
        ([0, np.nan], [np.nan, 1], None, "No row"),
        ([], [], None, "No row"),
        ("y", "pred", None, "one column"),
    ],
)
def test_doubt_is_an_error(truth, estimate, positive, message):
    with pytest.raises(ps.PystatsError, match=message):
        ps.error_matrix(truth, estimate, positive)


def test_arrays_pair_by_position():
    truth = pd.Series(EVENT, index=range(100, 90, -1))
    assert counts(ps.error_matrix(truth, ps.threshold(np.array(P)))) == COUNTS
    assert (
        counts(ps.error_matrix(pl.Series(spelled(["a", "b"]).tolist()), ps.threshold(pl.Series(P)))) == COUNTS
    )
    with pytest.raises(ps.DataError, match="different indexes"):
        ps.error_matrix(truth, ps.threshold(np.array(P)).sort_values())


def test_many_classes():
    estimate = ps.factor([0, 1, 1, 0, 1, 1], levels=[0, 1, 2])
    matrix = ps.error_matrix([0, 1, 2, 0, 0, 1], estimate)
    assert matrix.table.to_numpy().tolist() == [[2, 1, 0], [0, 2, 0], [0, 1, 0]]
    assert (matrix.accuracy, matrix.base_accuracy) == (4 / 6, 0.5)
    assert matrix.by_class["error_rate"].tolist() == [1 / 3, 0, 1]
    with pytest.raises(ps.ArgumentError, match="positive="):
        _ = matrix.tp
    assert counts(ps.error_matrix([0, 1, 2, 0, 0, 1], estimate, positive=1)) == (2, 0, 2, 2)


def test_printout():
    truth, estimate = np.repeat([0, 0, 1, 1], [469, 2, 33, 2]), np.repeat([0, 1, 0, 1], [469, 2, 33, 2])
    assert str(ps.error_matrix(truth, estimate)).splitlines() == [
        "Error matrix (positive class: 1)",
        "",
        "        Predicted",
        "Actual    0  1  Total  Error",
        "0       469  2    471   0.4%",
        "1        33  2     35  94.3%",
        "Total   502  4    506   6.9%",
        "",
        "Accuracy       93.1%  471 of 506 right",
        "Overall error   6.9%  35 of 506 wrong",
        "Sensitivity     5.7%  2 of 35 actual positives found",
        "Specificity    99.6%  469 of 471 actual negatives found",
        "Precision      50.0%  2 of 4 predicted positives right",
        "Base case      93.1%  471 of 506 right by always guessing 0",
        "",
        "The model only ties the base case: 35 errors each.",
    ]
    assert "beats" in ps.error_matrix(truth, truth).verdict
    assert "loses to" in ps.error_matrix(truth, 1 - truth).verdict


@pytest.mark.parametrize(("wrong", "shown"), [(570, ["97.2%", "2.8%"]), (2, ["99.99%", "0.01%"])])
def test_percentages_add_up_and_never_hide_an_error(wrong, shown):
    matrix = ps.error_matrix(np.arange(20_000) < wrong, np.zeros(20_000))
    assert [line.split()[-5] for line in str(matrix).splitlines()[8:10]] == shown


def test_labels_stay_text():
    labels = ["<b>\x1b[31m", "a&b"]
    matrix = pickle.loads(pickle.dumps(ps.error_matrix(labels, labels)))
    assert "<table>" in matrix._repr_html_()
    assert "<b>" not in matrix._repr_html_()
    assert "a&amp;b" in matrix._repr_html_()
    assert "\x1b" not in str(matrix)


def test_the_boston_model_only_ties_the_base_case():
    boston = ps.data("Boston")
    fit = ps.glm("chas ~ medv + indus", data=boston, family="binomial")
    matrix = ps.error_matrix(boston["chas"], ps.threshold(ps.predict(fit, type="response")))
    assert counts(matrix) == (469, 33, 2, 2)
    assert "only ties" in matrix.verdict
    with pytest.raises(ps.DataError, match="log-odds"):
        ps.threshold(ps.predict(fit))
