"""roc: its direction, its best cutoff and its picture."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import trapezoid

import pystats as ps
from pystats.base.provenance import Memory, remember

TRUTH = ["No", "No", "No", "Yes", "Yes", None]
P = [0.1, 0.2, 0.6, 0.4, 0.9, 0.5]
SCORES = st.lists(st.sampled_from([0, 0.1, 0.3, np.nextafter(0.3, 1), 0.7, 1]), min_size=1, max_size=8)


@given(SCORES, SCORES)
def test_area_and_best_cutoff_follow_their_definitions(controls, cases):
    truth, p = [0] * len(controls) + [1] * len(cases), controls + cases
    curve = ps.roc(truth, p, positive=1)
    assert curve.auc == pytest.approx((np.sign(np.subtract.outer(cases, controls)).mean() + 1) / 2)
    for cutoff, sensitivity, specificity in curve.table.to_numpy():
        assert sensitivity == np.mean(np.array(cases) > cutoff)
        assert specificity == np.mean(np.array(controls) <= cutoff)
    best = ps.error_matrix(truth, ps.threshold(p, curve.best_cutoff()))
    most = (curve.table["sensitivity"] + curve.table["specificity"]).max()
    assert best.sensitivity + best.specificity == pytest.approx(most)


def test_the_direction_never_flips():
    curve = ps.roc(TRUTH, 1 - np.array(P))
    assert curve.auc == 1 / 6
    assert "under 0.5" in str(curve)
    assert ps.roc(TRUTH, 1 - np.array(P), positive="No").auc == 5 / 6


def test_the_curve_is_for_the_modelled_class():
    p = pd.Series(P)
    remember(p, Memory(["No", "Yes"]))
    for truth, positive in ((TRUTH, "Yes"), ([0, 0, 0, 1, 1, np.nan], 1)):
        curve = ps.roc(truth, p)
        assert (curve.auc, curve.positive, curve.n_missing) == (5 / 6, positive, 1)
    yes_first = ps.factor(TRUTH, levels=["Yes", "No"])
    with pytest.raises(ps.ArgumentError, match="Pass positive='Yes'"):
        ps.roc(yes_first, p)
    assert ps.roc(yes_first, p, positive="Yes").auc == 5 / 6


def test_printout():
    curve = ps.roc(TRUTH, P)
    assert "Area under the curve  0.8333" in str(curve)
    assert "1 row with a missing value left out." in curve._repr_html_()
    assert "neither do the cutoffs" in str(ps.roc(TRUTH, np.log(P)))


@pytest.mark.parametrize(
    ("truth", "p", "message"),
    [
        (["a", "a"], [0.1, 0.2], "both classes"),
        (["a", "b"], [0.1, np.nan], "every complete row is 'a'"),
        (["a", "b", "c"], [0.1, 0.2, 0.3], "3 classes"),
        (["a", "b"], ["a", "b"], "numbers"),
        (["a", "b"], [0, np.inf], "infinite"),
        (["a", "b"], [0.1], "lengths differ"),
        (pd.Series([0, 1]), pd.Series([0.1, 0.2], index=[1, 0]), "different indexes"),
        ([], [], "No row"),
    ],
)
def test_bad_input(truth, p, message):
    with pytest.raises(ps.DataError, match=message):
        ps.roc(truth, p)


def test_several_curves_share_one_picture():
    rng = np.random.default_rng(1)
    truth = rng.integers(0, 2, 50_000)
    long = ps.roc(truth, truth + rng.normal(size=len(truth)))
    ax = ps.roc(TRUTH, P).plot(label="$a_$")
    assert long.plot(ax, label="long", c="black", lw=1) is ax
    ax.figure.canvas.draw()
    _diagonal, first, second = ax.lines
    assert first.get_xydata()[first.get_markevery()].tolist() == [[pytest.approx(1 / 3), 1]]
    assert len(second.get_xdata()) < 20_000
    assert -trapezoid(second.get_ydata(), second.get_xdata()) == pytest.approx(long.auc, abs=1e-5)
    assert ax.get_legend().get_texts()[1].get_text().startswith(f"long: AUC {long.auc:.3f}")
    assert ax.get_aspect() == 1
    plt.close(ax.figure)
