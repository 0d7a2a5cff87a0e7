"""The yardstick metrics against yardstick, and roc against pROC."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge
from pystats import PystatsError
from pystats.scoring import yardstick as metrics


def simulated(levels, decimals=1, holes=False, never_guessed=None, never_true=None):
    """Classes and probabilities; few decimals make ties."""
    rng = np.random.default_rng(len(levels))
    p = rng.dirichlet(np.ones(len(levels)), 120)
    y, guess = np.array([rng.choice(levels, p=row) for row in p]), np.array(levels)[p.argmax(axis=1)]
    frame = pd.DataFrame(p.round(decimals), columns=[f"p{place}" for place in range(len(levels))])
    frame["y"] = pd.Categorical(np.where(y == never_true, levels[0], y), levels)
    frame["guess"] = pd.Categorical(np.where(guess == never_guessed, levels[0], guess), levels)
    return frame.mask(rng.random(frame.shape) < 0.05) if holes else frame


TWO, FOUR = ["up", "down"], ["d", "a", "c", "b"]
FRAMES = {
    "two": simulated(TWO, decimals=12),
    "two with ties and holes": simulated(TWO, holes=True),
    "two, one never guessed": simulated(TWO, never_guessed="down"),
    "two, one never true": simulated(TWO, never_true="down"),
    "two, always wrong": simulated(TWO).query("y != guess"),
    "four with ties and holes": simulated(FOUR, holes=True),
    "four, one never guessed": simulated(FOUR, never_guessed="c"),
    "four, one never true": simulated(FOUR, never_true="c"),
    "four, always wrong": simulated(FOUR).query("y != guess"),
}
EITHER_EVENT = [{}, {"event_level": "second"}, {"na_rm": False}]


def with_warnings(call):
    """The result, and the opening words of each warning."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = call()
    return result, [str(warning.message).lstrip("✖x ").split()[:8] for warning in caught]


def assert_same(name, frame, columns, options):
    spelled = [f"{key} = {'FALSE' if value is False else repr(value)}" for key, value in options.items()]
    code = f"as.data.frame(yardstick::{name}(d, {', '.join([*columns, *spelled])}))"
    expected, their_warnings = with_warnings(lambda: rbridge.run(code, d=frame))
    ours, our_warnings = with_warnings(lambda: getattr(metrics, name)(frame, *columns, **options))
    pd.testing.assert_frame_equal(
        ours, expected.reset_index(drop=True), check_dtype=False, rtol=1e-12, atol=1e-14
    )
    assert our_warnings == their_warnings, options


def probabilities(frame):
    return ["p0", "p1", "p2", "p3"] if "p3" in frame else ["p0"]


@pytest.mark.parametrize("name", ["accuracy", "kap", "sens", "spec", "precision", "recall", "f_meas"])
@pytest.mark.parametrize("case", FRAMES)
def test_class_metrics(name, case):
    averages = [] if name in ("accuracy", "kap") else ["macro", "macro_weighted", "micro"]
    for options in [*EITHER_EVENT, *({"estimator": average} for average in averages)]:
        assert_same(name, FRAMES[case], ["y", "guess"], options)


@pytest.mark.parametrize("name", ["roc_auc", "mn_log_loss", "brier_class"])
@pytest.mark.parametrize("case", FRAMES)
def test_probability_metrics(name, case):
    frame = FRAMES[case]
    averages = ["macro", "macro_weighted"] if name == "roc_auc" and "p3" in frame else []
    for options in [*EITHER_EVENT, *({"estimator": average} for average in averages)]:
        if case == "two, always wrong" and "event_level" not in options:
            with pytest.raises(PystatsError, match="clearly worse than chance"):
                getattr(metrics, name)(frame, "y", "p0")
            assert_same(name, frame, ["y", "p0"], {"event_level": "first"})
        elif name == "brier_class" and options.get("event_level") == "second" and "p3" not in frame:
            # yardstick 1.3 ignores event_level here, so it has to be given the first level's column.
            ours = metrics.brier_class(frame.assign(p1=1 - frame["p0"]), "y", "p1", **options)
            expected = rbridge.run("yardstick::brier_class_vec(d$y, d$p0)", d=frame)
            np.testing.assert_allclose(ours[".estimate"], expected, rtol=1e-12)
        else:
            assert_same(name, frame, ["y", *probabilities(frame)], options)


@pytest.mark.parametrize("case", ["two", "two with ties and holes", "four with ties and holes"])
@pytest.mark.parametrize("event_level", ["first", "second"])
def test_roc_curve(case, event_level):
    assert_same("roc_curve", FRAMES[case], ["y", *probabilities(FRAMES[case])], {"event_level": event_level})


@pytest.mark.parametrize("name", ["mae", "rmse", "rsq"])
def test_numeric_metrics(name):
    frame = FRAMES["four with ties and holes"].assign(constant=0.1)
    for columns in (["p0", "p1"], ["p0", "constant"], ["constant", "p0"]):
        assert_same(name, frame, columns, {})
    assert_same(name, frame, ["p0", "p1"], {"na_rm": False})
    assert_same(name, frame[:1], ["p0", "p1"], {})


@pytest.mark.parametrize("case", FRAMES)
def test_conf_mat(case):
    expected = rbridge.run("capture.output(yardstick::conf_mat(d, y, guess))", d=FRAMES[case])
    assert str(ps.conf_mat(FRAMES[case], "y", "guess")).splitlines() == list(expected)


def test_metric_set():
    code = """several <- with(asNamespace('yardstick'), metric_set(roc_auc, sens, kap))
    as.data.frame(several(d, y, p0, estimate = guess))"""
    ours = metrics.metric_set(ps.roc_auc, ps.sens, metrics.kap)(FRAMES["two"], "y", "p0", estimate="guess")
    assert ours.round(12).to_dict("list") == rbridge.run(code, d=FRAMES["two"]).round(12).to_dict("list")


@pytest.mark.parametrize("case", ["two", "two with ties and holes"])
@pytest.mark.parametrize(("positive", "column"), [("down", "p1"), ("up", "p0"), ("down", "p0")])
def test_roc(case, positive, column):
    frame = FRAMES[case]
    curve = ps.roc(frame["y"], frame[column], positive=positive)
    levels = f"c(setdiff(levels(d$y), '{positive}'), '{positive}')"

    def proc(code):
        return rbridge.run(
            f"r <- pROC::roc(d$y, d${column}, levels = {levels}, direction = '<'); {code}", d=frame
        )

    coordinates = proc("pROC::coords(r)")[["threshold", "sensitivity", "specificity"]]
    np.testing.assert_allclose(curve.table, coordinates, rtol=1e-12)
    low, high = curve.ci(0.9)
    np.testing.assert_allclose([low, curve.auc, high], proc("as.numeric(pROC::ci.auc(r, 0.9))"), rtol=1e-12)
    if curve.auc > 0.5:
        for method in ("youden", "closest_topleft"):
            best = proc(f"pROC::coords(r, 'best', best.method = '{method.replace('_', '.')}')")
            assert curve.best_cutoff(method) == pytest.approx(best["threshold"].min(), rel=1e-12)
