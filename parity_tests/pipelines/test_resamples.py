"""fit_resamples against tune."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge

MODELS = {"logistic_reg": ps.logistic_reg, "linear_reg": ps.linear_reg, "multinom_reg": ps.multinom_reg}


@pytest.fixture(scope="module")
def table():
    """Simulated. Row 0 holds a level of its own."""
    draw = np.random.default_rng(1)
    x, text = draw.normal(size=90), np.array(["z", *draw.choice(["a", "b", "c"], 89)])
    two = ps.factor(np.where(x + draw.normal(size=90) > 0, "yes", "no"))
    return pd.DataFrame(
        {
            "x": x,
            "gaps": np.where(np.arange(90) % 11 == 5, np.nan, x),
            "text": text,
            "first_lost": ps.factor(text, levels=["z", "unused", "a", "b", "c"]),
            "ranked": ps.factor(text, ordered=True),
            "flag": draw.random(90) > 0.5,
            "y": np.exp(x + draw.normal(size=90)),
            "two": two,
            "two_gaps": two.mask(np.arange(90) % 13 == 2),
            "three": ps.factor(draw.choice(["lo", "mid", "hi"], 90)),
        }
    )


def both(table, model, formula, resamples="vfold_cv(d, 3)", metrics=None):
    code = f"""
    library(splines); library(yardstick); set.seed(3)
    found <- suppressMessages(tune::fit_resamples(parsnip::{model}(), {formula}, rsample::{resamples},
      metrics = {f"metric_set({', '.join(metrics)})" if metrics else "NULL"},
      control = tune::control_resamples(save_pred = TRUE)))
    lapply(list(metrics = tune::collect_metrics(found), each = tune::collect_metrics(found, summarize = FALSE),
      predictions = tune::collect_predictions(found), notes = tune::collect_notes(found)[c("id", "type")]),
      as.data.frame)
    """
    with warnings.catch_warnings(action="ignore"):
        theirs = rbridge.run(code, d=table)
        ps.set_seed(3)
        splits = {
            "vfold_cv(d, 3)": lambda: ps.vfold_cv(table, 3),
            "vfold_cv(d, 2, 2)": lambda: ps.vfold_cv(table, 2, 2),
            "bootstraps(d, 3)": lambda: ps.bootstraps(table, 3),
        }[resamples]()
        chosen = metrics and ps.metric_set(*(getattr(ps, name) for name in metrics))
        return ps.fit_resamples(MODELS[model](), formula, splits, chosen), theirs


def assert_same(ours, theirs, tolerance=1e-7):
    ours, theirs = (table.reset_index(drop=True) for table in (ours, theirs))
    assert list(ours.columns) == list(theirs.columns)
    for name in ours:
        if ours[name].dtype.kind in "fi":
            np.testing.assert_allclose(ours[name], theirs[name].astype(float), rtol=tolerance, err_msg=name)
        else:
            assert list(ours[name].astype(object).fillna("NA")) == list(
                theirs[name].astype(object).fillna("NA")
            )


@pytest.mark.parametrize(
    ("model", "formula", "resamples", "metrics"),
    [
        ("logistic_reg", "two_gaps ~ gaps * flag", "vfold_cv(d, 2, 2)", None),
        ("logistic_reg", "two ~ x + text", "vfold_cv(d, 3)", ["roc_auc", "sens", "mn_log_loss", "spec"]),
        ("logistic_reg", "two ~ x + first_lost", "vfold_cv(d, 3)", None),
        ("linear_reg", "y ~ ranked + poly(x, 2)", "vfold_cv(d, 3)", ["rsq", "mae"]),
        ("linear_reg", "log(y) ~ ns(x, 3) + text", "bootstraps(d, 3)", None),
    ],
)
def test_metrics_predictions_and_notes(table, model, formula, resamples, metrics):
    ours, theirs = both(table, model, formula, resamples, metrics)
    assert_same(ours.collect_metrics(), theirs["metrics"])
    assert_same(ours.collect_metrics(summarize=False), theirs["each"])
    predictions = ours.collect_predictions()
    assert_same(predictions.assign(**{".row": predictions[".row"] + 1}), theirs["predictions"])
    notes = ours.collect_notes()
    # R is silent on a separation that takes no fitted value to 0 or 1.
    notes = notes[~notes["note"].str.startswith("Separation")]
    noted = [set(zip(each["id"], each["type"], strict=True)) for each in (notes, theirs["notes"])]
    assert noted[0] == noted[1]


def test_several_classes_agree_as_far_as_nnet_converges(table):
    ours, theirs = both(table, "multinom_reg", "three ~ x")
    assert_same(ours.collect_metrics(), theirs["metrics"], 1e-3)
