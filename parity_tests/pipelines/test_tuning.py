"""Workflows and tuning against tidymodels."""

import numpy as np
import pytest

import pystats as ps
import rbridge

BIRTHS = ps.data("birthwt").assign(low=lambda d: ps.factor(d["low"]), race=lambda d: ps.factor(d["race"]))
ATTACH = "for (p in c('recipes', 'parsnip', 'workflows', 'tune', 'rsample', 'dials')) library(p, character.only = TRUE)"
RECIPE = (
    "r <- recipe(low ~ age + lwt + race + smoke, d) |> step_dummy(race) |> step_normalize(all_predictors())"
)
CONVERGED = "glmnet::glmnet.control(thresh = 1e-20); on.exit(glmnet::glmnet.control(factory = TRUE))"


def in_r(code):
    return rbridge.run(
        f"(function() suppressMessages(suppressWarnings({{{ATTACH}; {CONVERGED}; set.seed(1); {code}}})))()",
        d=BIRTHS,
    )


def recipe():
    ps.set_seed(1)
    return (
        ps.recipe("low ~ age + lwt + race + smoke", BIRTHS)
        .step_dummy("race")
        .step_normalize(ps.all_predictors())
    )


def assert_same(mine, theirs):
    assert list(mine.columns) == list(theirs.columns)
    for name in mine:
        if mine[name].dtype.kind in "fi":
            np.testing.assert_allclose(mine[name], theirs[name].astype(float), rtol=1e-6, atol=1e-9)
        else:
            assert mine[name].astype(str).tolist() == theirs[name].astype(str).tolist()


def test_a_path_of_penalties_with_a_tuned_step():
    code = f"""{RECIPE} |> step_poly(age, degree = tune())
    w <- workflow(r, logistic_reg(penalty = tune(), mixture = tune(), engine = 'glmnet'))
    grid <- merge(grid_regular(penalty(c(-3, -1)), mixture(), levels = c(5, 2)), data.frame(degree = 1:2))
    g <- tune_grid(w, vfold_cv(d, 4), grid = grid); best <- select_best(g, metric = 'brier_class')
    last <- last_fit(finalize_workflow(w, best), initial_split(d))
    lapply(list(collect_metrics(g), best, select_by_one_std_err(g, desc(penalty), mixture, degree, metric = 'roc_auc'),
      collect_metrics(last), broom::tidy(extract_fit_parsnip(last)), data.frame(u = runif(1))), as.data.frame)"""
    flow = ps.workflow(
        recipe().step_poly("age", degree=ps.tune()),
        ps.logistic_reg("glmnet", penalty=ps.tune(), mixture=ps.tune()),
    )
    grid = ps.grid_regular(ps.penalty((-3, -1)), ps.mixture(), levels=[5, 2]).merge(
        ps.expand_grid(degree=[1, 2]), "cross"
    )
    tuned = ps.tune_grid(flow, ps.vfold_cv(BIRTHS, 4), grid=grid)
    best, simplest = (
        ps.select_best(tuned, "brier_class"),
        ps.select_by_one_std_err(tuned, "-penalty", "mixture", "degree", metric="roc_auc"),
    )
    last = ps.last_fit(ps.finalize_workflow(flow, best), ps.initial_split(BIRTHS))
    found = [
        tuned.collect_metrics(),
        best,
        simplest,
        last.collect_metrics(),
        ps.tidy(ps.extract_fit_parsnip(last)),
        ps.expand_grid(u=ps.runif(1)),
    ]
    for mine, theirs in zip(found, in_r(code), strict=True):
        assert_same(mine, theirs)


@pytest.mark.parametrize(("mode", "outcome"), [("classification", "low"), ("regression", "bwt")])
def test_trees_by_formula_on_grouped_folds(mode, outcome):
    code = f"""m <- decision_tree('{mode}', cost_complexity = tune(), min_n = tune(), tree_depth = 4)
    grid <- grid_regular(cost_complexity(c(-3, -1)), min_n(c(10, 31)), levels = c(2, 3))
    g <- tune_grid(m, {outcome} ~ lwt + race + smoke, group_vfold_cv(d, age, 4), grid = grid)
    as.data.frame(collect_metrics(g))"""
    ps.set_seed(1)
    spec = ps.decision_tree(mode, cost_complexity=ps.tune(), min_n=ps.tune(), tree_depth=4)
    grid = ps.grid_regular(ps.cost_complexity((-3, -1)), ps.min_n((10, 31)), levels=[2, 3])
    tuned = ps.tune_grid(
        spec, f"{outcome} ~ lwt + race + smoke", ps.group_vfold_cv(BIRTHS, "age", 4), grid=grid
    )
    assert_same(tuned.collect_metrics(), in_r(code))


def test_a_validation_set_and_yardstick_s_metrics():
    code = f"""{RECIPE}; w <- workflow(r, logistic_reg()); a <- fit_resamples(w, validation_split(d, 0.6, strata = low))
    scored <- augment(fit(w, d), d)
    lapply(list(collect_metrics(a), scored, yardstick::metrics(scored, low, .pred_class, .pred_0)), as.data.frame)"""
    flow = ps.workflow().add_recipe(recipe()).add_model(ps.logistic_reg())
    held_out, scored = (
        ps.fit_resamples(flow, ps.validation_split(BIRTHS, 0.6, "low")),
        ps.augment(flow.fit(BIRTHS), BIRTHS),
    )
    found = [held_out.collect_metrics(), scored, ps.metrics(scored, "low", ".pred_class", ".pred_0")]
    for mine, theirs in zip(found, in_r(code), strict=True):
        assert_same(mine, theirs)


@pytest.mark.parametrize(("spec", "name"), [(ps.discrim_linear, "lda"), (ps.discrim_quad, "qda")])
def test_discriminants_and_the_same_through_r_model(spec, name):
    theirs = in_r(f"{RECIPE}; unname(predict(MASS::{name}(low ~ ., bake(prep(r), NULL)))$posterior)")
    for model in (spec(), ps.r_model(f"MASS::{name}", "low ~ age", BIRTHS)):
        flow = ps.workflow(recipe(), model)
        np.testing.assert_allclose(ps.predict(flow.fit(BIRTHS), BIRTHS, type="prob"), theirs, rtol=1e-7)
        assert (ps.fit_resamples(flow, ps.vfold_cv(BIRTHS, 3)).collect_metrics()["n"] == 3).all()


def test_a_workflow_prints_as_r_s(same_printout):
    flow = ps.workflow(recipe(), ps.logistic_reg("glmnet", penalty=ps.tune(), mixture=1))
    code = f"{ATTACH}; {RECIPE}; workflow(r, logistic_reg(penalty = tune(), mixture = 1, engine = 'glmnet'))"
    same_printout(flow, code, d=BIRTHS)


def test_a_fit_at_one_penalty_can_be_compared():
    assert ps.compare(
        ps.logistic_reg("glmnet", penalty=0.05).fit("low ~ age + lwt", BIRTHS), newdata=BIRTHS
    ).ok
