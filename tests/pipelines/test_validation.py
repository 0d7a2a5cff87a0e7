import numpy as np
import pandas as pd
import pytest

import pystats as ps
from pystats import collect_metrics, collect_notes, collect_predictions


@pytest.fixture(scope="module")
def cars():
    return ps.data("mtcars")


def test_the_closed_form_equals_refitting_by_hand(cars):
    formula, errors, overall = "mpg ~ poly(wt, 2) + factor(cyl)", [], []
    for label in cars.index:
        squared = (cars["mpg"] - ps.lm(formula, cars.drop(label), engine="fast").predict(cars)) ** 2
        errors.append(squared[label])
        overall.append(squared.mean())
    fit = ps.lm(formula, cars)
    expected = np.mean(errors) + np.array([0, fit.deviance / 32 - np.mean(overall)])
    found = ps.cv_glm(cars, fit)
    np.testing.assert_allclose(found.delta, expected, rtol=1e-10)
    assert str(found).startswith("$K\n[1] 32\n\n$delta\n[1] ")


def test_k_is_adjusted_with_a_warning(cars):
    with pytest.warns(ps.PystatsWarning, match="'K' has been set to 11.000000"):
        assert ps.cv_glm(cars, ps.glm("mpg ~ wt", cars), K=10).K == 11


def test_a_group_left_empty_by_chance_is_passed_over():
    rows = ps.data("Boston")[:201]
    ps.set_seed(1)
    assert len(set(ps.sample(np.tile(np.arange(100), 3), 201))) < 100
    ps.set_seed(1)
    fit = ps.glm("medv ~ rm", rows)
    assert ps.cv_glm(rows, fit, K=100).delta[0] == pytest.approx(ps.cv_glm(rows, fit).delta[0], rel=0.02)


def test_data_that_is_not_the_fits_is_refused(cars):
    fit = ps.glm("mpg ~ wt", cars)
    for other in (cars[:20], cars[::-1], cars.assign(wt=cars["wt"] + 1), cars.assign(mpg=1.0)):
        with pytest.raises(ps.DataError, match="not the table"):
            ps.cv_glm(other, fit)


@pytest.mark.parametrize("formula", ["mpg ~ wt", "mpg ~ ns(wt, 2)"])
def test_rows_that_the_fit_left_out(cars, formula):
    gaps = cars.assign(wt=cars["wt"].mask(cars["cyl"] == 6))
    fit, complete = ps.glm(formula, gaps), gaps.dropna()
    with pytest.raises(ps.DataError, match=r"left out 7 rows \(missing values\)"):
        ps.cv_glm(gaps, fit)
    np.testing.assert_allclose(
        ps.cv_glm(complete, fit).delta, ps.cv_glm(complete, ps.glm(formula, complete)).delta
    )


def test_a_warning_from_the_refits_is_given_once():
    table = pd.DataFrame({"x": np.arange(12.0), "y": [0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1]})
    with pytest.warns(ps.PystatsWarning) as caught:
        ps.cv_glm(table, ps.glm("y ~ x", table, "binomial"))
    (message,) = [str(w.message) for w in caught if w.category is ps.SeparationWarning]
    assert "numerically 0 or 1 occurred. Separation: " in message and "(in 2 of 12 refits)" in message


def test_bad_arguments(cars):
    fit, folds, model = ps.glm("mpg ~ wt", cars), ps.vfold_cv(cars, 4), ps.linear_reg()
    for call, message in [
        (lambda: ps.cv_glm(fit, cars), "data comes first"),
        (lambda: ps.cv_glm(cars, fit, 10), "write K="),
        (lambda: ps.cv_glm(cars, fit, K=33), "from 2 to 32"),
        (lambda: ps.cv_glm(cars, fit, lambda y, p: y - p, K=4), "one number"),
        (lambda: ps.fit_resamples(cars, "mpg ~ wt", folds), "or a fitted model"),
        (lambda: ps.fit_resamples(model, "mpg ~ wt", cars), "vfold_cv"),
        (lambda: ps.fit_resamples(model, "mpg ~ wt", folds, ps.accuracy), "not a metric for a regression"),
        (lambda: ps.fit_resamples(model, "mpg ~ weight", folds), "no column 'weight'"),
        (lambda: ps.fit_resamples(ps.logistic_reg(), "am ~ wt", folds), "ps.factor"),
        (lambda: collect_metrics(fit), "result of fit_resamples"),
    ]:
        with pytest.raises(ps.PystatsError, match=message):
            call()


@pytest.mark.parametrize("formula", ["mpg ~ wt + offset(hp / 50) - 1", "mpg ~ ns(wt, 2) + factor(am)"])
def test_each_fold_is_the_fit_to_its_own_rows(cars, formula):
    ps.set_seed(1)
    folds = ps.vfold_cv(cars, 4)
    found = collect_predictions(ps.fit_resamples(ps.linear_reg(), formula, folds))
    by_hand = pd.concat(ps.lm(formula, ps.training(each)).predict(ps.testing(each)) for each in folds)
    pd.testing.assert_series_equal(found[".pred"], by_hand, check_names=False, rtol=1e-9)


def test_a_failed_fold_is_reported_and_not_counted(cars):
    ps.set_seed(1)
    folds = ps.vfold_cv(cars, 4)
    with pytest.warns(ps.PystatsWarning, match=r"In 'Fold\d'.*fold failed.*new levels"):
        found = ps.fit_resamples(ps.linear_reg(), "mpg ~ wt + factor(ifelse(carb == 8, 2, am))", folds)
    notes = collect_notes(found)
    assert list(notes["type"]) == ["error"]
    assert list(collect_metrics(found)["n"]) == [3, 3]
    assert notes["id"][0] not in set(collect_metrics(found, summarize=False)["id"])
    assert "Error(s) x1" in str(found)


def test_when_every_fold_fails(cars):
    table = cars.assign(id=np.arange(32))
    with pytest.warns(ps.PystatsWarning, match="fold failed"):
        found = ps.fit_resamples(ps.linear_reg(), "mpg ~ factor(id)", ps.vfold_cv(table, 4))
    with pytest.raises(ps.FitError, match=r"All models failed.*new levels"):
        found.collect_metrics()


@pytest.mark.filterwarnings("error")
def test_a_subtracted_id_column_changes_nothing(cars):
    table = cars[["mpg", "wt"]].assign(name=cars.index)
    folds = ps.vfold_cv(table, 4)
    for formula in ("mpg ~ . - name", "mpg ~ . - name - wt + scale(wt)"):
        pd.testing.assert_frame_equal(
            collect_metrics(ps.fit_resamples(ps.linear_reg(), formula, folds)),
            collect_metrics(ps.fit_resamples(ps.linear_reg(), "mpg ~ wt", folds)),
        )
