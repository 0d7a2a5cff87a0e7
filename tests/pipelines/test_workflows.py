"""What recipes, workflows and `train` refuse, and that nothing learns from held-out rows."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import pystats as ps

CARS = ps.data("mtcars").assign(am=lambda d: ps.factor(d["am"]), gear=lambda d: d["gear"].astype(str))
BASE = ps.recipe("mpg ~ wt + hp + gear", CARS)
FLOW = ps.workflow(BASE.step_normalize("wt", "hp"), ps.linear_reg())
LASSO = ps.workflow("mpg ~ wt + hp", ps.linear_reg("glmnet", penalty=ps.tune()))
FOLDS = ps.vfold_cv(CARS, 4)
LEARNERS = {
    "normalize": lambda r: (
        r.step_impute_mean("wt").step_normalize("wt", "hp").step_pca("wt", "hp", num_comp=1)
    ),
    "bases": lambda r: r.step_ns("wt", deg_free=3).step_poly("hp"),
    "cut": lambda r: r.step_cut("wt", breaks=3, include_outside_range=True).step_bs("hp", deg_free=4),
    "impute": lambda r: r.step_impute_mean("wt").step_impute_median("hp"),
    "line": lambda r: r.step_impute_linear("wt", impute_with="gear").step_corr("wt", "hp", threshold=0.5),
    "levels": lambda r: r.step_other("gear", threshold=0.2).step_dummy("gear").step_nzv(ps.all_predictors()),
    "mutate": lambda r: r.step_mutate(wt="pmax(wt - mean(wt, na.rm = TRUE), 0)"),
}


@pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")
@pytest.mark.parametrize("steps", LEARNERS)
def test_no_step_learns_from_an_outlier_in_the_held_out_rows(steps):
    def predictions(table):
        ps.set_seed(1)
        folds = ps.vfold_cv(table, 4)[:1]
        return folds[0].out_id, ps.fit_resamples(
            ps.workflow(LEARNERS[steps](ps.recipe("mpg ~ wt + hp + gear", table)), ps.linear_reg()), folds
        ).collect_predictions()[".pred"]

    clean = CARS.assign(wt=CARS["wt"].mask(np.arange(32) % 5 == 0))
    held_out, before = predictions(clean)
    spoiled = clean.copy()
    spoiled.loc[spoiled.index[held_out[0]], ["wt", "hp", "mpg"]] = [1e6, -(10**6), 1e6]
    after = predictions(spoiled)[1]
    assert before.iloc[1:].notna().any()
    np.testing.assert_array_equal(after.iloc[1:].astype(float), before.iloc[1:].astype(float))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.recipe("mpg ~ log(wt)", CARS), "only names columns"),
        (lambda: ps.recipe("mpg ~ wgt", CARS), "'wgt'"),
        (lambda: BASE.step_log(), "needs columns"),
        (lambda: BASE.step_log(ps.all_predictors), "ps.all_predictors()"),
        (lambda: BASE.step_log("wt", bse=2), "base"),
        (lambda: BASE.step_normalize(ps.all_predictors()).prep(), "'gear' is not"),
        (lambda: BASE.step_rm("wt").step_log("wt").prep(), "no column 'wt' here"),
        (lambda: BASE.step_mutate(x="__import__('os')").prep(), "not allowed"),
        (lambda: BASE.step_mutate(x=lambda d: 1), "R code as text"),
        (lambda: BASE.bake(CARS), "prep first"),
        (lambda: FLOW.fit(CARS).predict(CARS[["wt", "gear"]]), "'hp'"),
        (lambda: FLOW.fit(CARS).predict(CARS.astype({"wt": str})), "wt held numbers"),
        (lambda: FLOW.add_formula("mpg ~ wt"), "already has"),
        (lambda: ps.workflow(BASE).fit(CARS), "needs a model"),
        (lambda: ps.avg_slopes(FLOW.fit(CARS)), "prepares its rows"),
        (lambda: ps.augment(ps.train("mpg ~ wt", CARS, "lm"), CARS), "Use predict"),
        (lambda: LASSO.fit(CARS), "marked with tune"),
        (lambda: ps.fit_resamples(LASSO, FOLDS), "needs values"),
        (lambda: ps.tune_grid(LASSO, FOLDS, grid={"mixture": [1]}), "needs values for 'penalty'"),
        (lambda: ps.tune_grid(LASSO, FOLDS, grid=10), "list its candidates"),
        (lambda: ps.linear_reg("lm", penalty=1).fit("mpg ~ wt", CARS), "takes no penalty"),
        (lambda: ps.decision_tree().fit("mpg ~ wt", CARS), "needs a mode"),
        (lambda: ps.train("am ~ wt", CARS, "lm"), "numbers"),
        (lambda: ps.train("mpg ~ wt", CARS, "knn"), "a factor"),
        (lambda: ps.train("am ~ wt", CARS, "glm", metric="ROC"), "twoClassSummary"),
        (lambda: ps.train("am ~ wt", CARS, "knn", tune_grid={"K": [1]}), "columns 'k'"),
        (
            lambda: ps.train("am ~ wt", CARS.assign(wt=CARS["wt"].mask(CARS["hp"] > 300)), "glm"),
            "missing in wt",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ps.PystatsError, match=message):
        call()


def test_an_unseen_level_gets_no_prediction():
    with pytest.warns(ps.PystatsWarning, match="new levels in gear: '9'"):
        found = FLOW.fit(CARS).predict(CARS[:2].assign(gear=["9", "4.0"]))
    assert found[".pred"].isna().tolist() == [True, False]


def test_a_path_is_fitted_once_for_each_fold(monkeypatch):
    from pystats.models.glmnet import fitting

    calls, fit_paths = [], fitting.fit_paths
    monkeypatch.setattr(fitting, "fit_paths", lambda *given: calls.append(1) or fit_paths(*given))
    tuned = ps.tune_grid(LASSO, FOLDS, grid=ps.grid_regular(ps.penalty((-2, 0)), levels=20))
    assert len(calls) == 4
    means = tuned.collect_metrics().query("`.metric` == 'rmse'")["mean"]
    np.testing.assert_array_equal(ps.autoplot(tuned, metric="rmse").lines[0].get_ydata(), means)
    plt.close("all")


def test_regions_are_drawn_over_the_raw_columns():
    plain = ps.glm("am ~ mpg + qsec", CARS, "binomial")
    flow = ps.workflow(
        ps.recipe("am ~ mpg + qsec", CARS).step_normalize(ps.all_predictors()), ps.logistic_reg()
    )
    trained = ps.train(
        "am ~ mpg + qsec", CARS, "glm", pre_process="center", tr_control=ps.train_control("none")
    )
    axes = [ps.plot_decision_regions(fit, CARS, resolution=20) for fit in (plain, flow.fit(CARS), trained)]
    edges = [
        next(each for each in ax.collections if each.get_gid() == "boundary").get_paths()[0].vertices
        for ax in axes
    ]
    np.testing.assert_allclose(edges[1:], [edges[0]] * 2, rtol=1e-6)
    plt.close("all")


def test_a_stored_workflow_of_version_2_still_opens():
    stored = ps.read_model(Path(__file__).parents[1] / "io/json/fixtures/workflow_version_2.json")
    np.testing.assert_allclose(stored.predict(CARS), stored_workflow().predict(CARS), rtol=1e-7)


def stored_workflow():
    steps = (
        BASE.step_other("gear", threshold=0.2)
        .step_dummy("gear")
        .step_ns("hp")
        .step_normalize(ps.all_predictors())
    )
    return ps.workflow(steps, ps.linear_reg("glmnet", penalty=0.1)).fit(CARS)
