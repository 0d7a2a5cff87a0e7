"""The same numbers never give two results, however they arrive."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pystats as ps

DEFAULT = ps.data("Default")
Y = DEFAULT["default"]


def probability(truth):
    return ps.predict(ps.glm("default ~ balance", DEFAULT.assign(default=truth), "binomial"), type="response")


P, Q = probability(Y), probability(ps.relevel(Y, "Yes"))


def test_arithmetic_forgets_the_model():
    assert ps.error_matrix(Y, ps.threshold(1 - Q)).accuracy == 0.9725
    either_order = [(P + (1 - Q)) / 2, ((1 - Q) + P) / 2, Q.to_frame().assign(p=P)["p"], 1 - Q]
    assert [round(ps.roc(Y, p).auc, 3) for p in either_order] == [0.948] * 4
    assert ps.error_matrix(Y, 1 - ps.threshold(Q)).accuracy == 0.9725


@pytest.mark.parametrize("q", [Q, Q.sort_values(), Q.to_numpy(), DEFAULT.assign(q=Q)["q"], Q[:5000], Q + 0.0])
def test_the_probability_of_the_other_class_is_refused(q):
    truth = Y.loc[q.index] if isinstance(q, pd.Series) else Y
    for call in (ps.roc, ps.plot_thresholds):
        with pytest.raises(ps.ArgumentError, match="positive='No'"):
            call(truth, q)
    with pytest.raises(ps.ArgumentError, match="labels="):
        ps.error_matrix(truth, ps.threshold(q))
    assert ps.roc(truth, q, positive="No").auc > 0.94
    assert ps.error_matrix(truth, ps.threshold(q, labels=["Yes", "No"])).accuracy > 0.97


def test_a_memory_holds_in_any_order_and_no_longer():
    link = ps.predict(ps.glm("am ~ I(wt / 50) - 1 + offset(0.5 + 0 * wt)", ps.data("mtcars"), "binomial"))
    with pytest.raises(ps.DataError, match="holds log-odds"):
        ps.threshold(link.sort_values())
    three = ps.factor(np.tile(["a", "b", "c", "a"], 10))
    with pytest.warns(ps.PystatsWarning, match="3 levels"):
        p = ps.predict(ps.glm("y ~ x", {"y": three, "x": np.arange(40) % 7}, "binomial"), type="response")
    shuffled = p.sample(frac=1, random_state=1)
    assert ps.roc(three[shuffled.index], shuffled).auc == ps.roc(three != "a", p.to_numpy()).auc
    with pytest.raises(ps.DataError, match="3 classes"):
        ps.roc(three, p / 2)


def test_an_area_near_one_half_is_no_error():
    market = ps.data("Smarket")
    assert 0.45 < ps.roc(market["Direction"], market["Lag1"]).auc < 0.5
    assert ps.roc(Y, Q.to_numpy(), positive="Yes").auc == pytest.approx(0.052, abs=1e-3)


def test_a_column_that_names_its_class():
    scored = ps.augment(ps.logistic_reg().fit("default ~ balance", DEFAULT), DEFAULT).assign(p=P, Yes=P)
    for metric in (ps.roc_auc, ps.roc_curve, ps.brier_class, ps.mn_log_loss, ps.metric_set(ps.roc_auc)):
        for column in (".pred_Yes", "Yes", "p"):
            with pytest.raises(ps.ArgumentError, match='event_level="second"'):
                metric(scored, "default", column)
        with pytest.raises(ps.ArgumentError, match='event_level="first"'):
            metric(scored, "default", ".pred_No", event_level="second")
    with pytest.raises(ps.ArgumentError, match="order of truth's levels"):
        ps.roc_auc(scored, "default", ".pred_Yes", ".pred_No", estimator="macro")
    assert ps.roc_auc(scored, "default", ".pred_No")[".estimate"][0] == pytest.approx(0.948, abs=1e-3)


@pytest.mark.parametrize("metric", [ps.brier_class, ps.mn_log_loss])
def test_log_odds_have_no_loss(metric):
    with pytest.raises(ps.DataError, match="log-odds"):
        metric(DEFAULT.assign(link=ps.qlogis(P)), "default", "link", event_level="second")


def test_a_missing_prediction_is_no_negative():
    cars = ps.data("mtcars")
    new = cars.assign(wt=cars["wt"].mask(np.arange(32) < 6))
    fit = ps.glm("am ~ wt", cars, "binomial")
    tidy_fit = ps.logistic_reg().fit("factor(am) ~ wt", cars)
    ways = [
        ps.predict(fit, new, type="response"),
        ps.plogis(ps.predict(fit, new)),
        ps.predict(fit, new, type="response", se_fit=True)["fit"],
        ps.augment(fit, newdata=new, type_predict="response")[".fitted"],
        ps.predict(tidy_fit, new, type="prob")[".pred_1"],
        ps.predict(ps.multinom("am ~ wt", cars), new, type="probs")[1],
        ps.threshold(ps.predict(fit, new, type="response")),
    ]
    for p in ways:
        assert ps.table(cars["am"], p > 0.5).to_numpy().tolist() == [[15, 1], [2, 8]]
    padded = ps.fitted(ps.glm("am ~ wt", new, "binomial", na_action="exclude"))
    assert (padded > 0.5).isna().sum() == 6
    assert np.isnan(np.asarray(ps.predict(fit, new, se_fit=True).iloc[:2], dtype=float)).all()


def yardstick(metric, classes=False):
    def score(truth, p):
        estimate = ps.threshold(p, labels=ps.levels(truth)) if classes else p
        return metric(pd.DataFrame({"y": truth, "e": estimate}), "y", "e", event_level="second")[".estimate"][
            0
        ]

    return score


METRICS = {
    "error_matrix": lambda truth, p: (m := ps.error_matrix(truth, ps.threshold(p))).tp + 1000 * m.fp,
    "p > 0.5": lambda truth, p: ps.error_matrix(truth, p > 0.5).sensitivity,
    "roc": lambda truth, p: ps.roc(truth, p).auc,
    "roc of the first": lambda truth, p: ps.roc(truth, p, positive=ps.levels(truth)[0]).auc,
    "caret": lambda truth, p: ps.confusion_matrix(ps.threshold(p), truth).by_class["Sensitivity"],
    "table": lambda truth, p: float(ps.table(truth, ps.threshold(p)).iloc[0, 0]),
    "sens": yardstick(ps.sens, classes=True),
    **{metric.name: yardstick(metric) for metric in (ps.roc_auc, ps.brier_class, ps.mn_log_loss)},
}


@settings(max_examples=25)
@given(
    st.integers(0, 1000),
    st.sampled_from([["No", "Yes"], ["no", "Yes"], [0, 1], [False, True], [1, 2]]),
    st.booleans(),
    st.booleans(),
)
def test_every_metric_gives_one_result_or_an_error(seed, classes, model_reversed, truth_reversed):
    random = np.random.default_rng(seed)
    x = random.normal(size=40)
    labels = [classes[int(event)] for event in x + random.logistic(size=40) > 0]
    response, truth = (
        ps.factor(labels, classes[:: -1 if flag else 1]) for flag in (model_reversed, truth_reversed)
    )
    made = ps.predict(ps.glm("y ~ x", {"y": response, "x": x}, "binomial", engine="fast"), type="response")
    for p in (made, 1 - made):
        ordered = p.sort_values()
        arrivals = [
            (truth, p),
            (truth, p.to_numpy()),
            (truth, pl.Series(p.to_numpy())),
            (truth, made.to_frame().assign(p=p)["p"]),
            (truth[ordered.index], ordered),
            (truth, p * 2 / 2),
            (truth, 0 * (1 - made) + p),
        ]
        for name, metric in METRICS.items():
            results = set()
            for actual, values in arrivals:
                if isinstance(values, pl.Series) and name in (
                    "sens",
                    "roc_auc",
                    "brier_class",
                    "mn_log_loss",
                ):
                    values = values.to_numpy()
                try:
                    results.add(round(metric(actual, values), 12))
                except ps.PystatsError:
                    assert name not in ("table", "roc_auc", "brier_class", "mn_log_loss")
            assert len(results) <= 1, name
