"""`pystats check` sees through workflows, tuning and caret."""

import pytest

import pystats as ps

IN_R = """library(recipes); library(parsnip); library(workflows); library(tune); library(rsample)
d <- transform(MASS::birthwt, low = factor(low), race = factor(race))
set.seed(1)
r <- recipe(low ~ age + lwt + race, d) |> step_dummy(race) |> step_normalize(all_predictors())
split <- initial_split(d)
w <- workflow(r, logistic_reg())
predict(fit(w, training(split)), testing(split), type = "prob")
lasso <- workflow(r, logistic_reg(penalty = tune(), engine = "glmnet"))
g <- tune_grid(lasso, vfold_cv(d, 3), grid = data.frame(penalty = c(0.01, 0.05)))
predict(fit(finalize_workflow(lasso, list(penalty = 0.02)), d), d[1:50, ])
last_fit(w, split)
m <- caret::train(low ~ age + lwt, d, method = "knn", preProcess = "scale", trControl = caret::trainControl("cv", 3))
table(predict(m, d), d$low)
"""
PORT = """import pystats as ps
d = ps.data("birthwt").assign(low=lambda d: ps.factor(d["low"]), race=lambda d: ps.factor(d["race"]))
ps.set_seed(1)
r = ps.recipe("low ~ age + lwt + race", d).step_dummy("race").step_normalize(ps.all_predictors())
split = ps.initial_split(d)
w = ps.workflow(r, ps.logistic_reg())
w.fit(ps.training(split)).predict(ps.testing(split), type="prob")
lasso = ps.workflow(r, ps.logistic_reg("glmnet", penalty=ps.tune()))
g = ps.tune_grid(lasso, ps.vfold_cv(d, 3), grid={"penalty": [0.01, 0.05]})
ps.predict(ps.finalize_workflow(lasso, {"penalty": 0.02}).fit(d), d[:50])
ps.last_fit(w, split)
m = ps.train("low ~ age + lwt", d, "knn", pre_process="scale", tr_control=ps.train_control("cv", 3))
ps.table(ps.predict(m, d), d["low"])
"""


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    (folder / "a.R").write_text(IN_R)
    ps.check(folder / "a.R", record=folder / "a.json")
    return folder / "a.json"


@pytest.mark.parametrize(
    ("right", "wrong", "lines"),
    [
        ("", "", set()),
        ('pre_process="scale", ', "", {"12", "13"}),
        ("0.01, 0.05", "0.001, 0.005", {"9"}),
        ('"penalty": 0.02', '"penalty": 0.021', {"10"}),
        ("ps.last_fit(w,", "ps.last_fit(w.update_formula('low ~ age'),", {"11"}),
    ],
)
def test_a_port_agrees_but_for_its_mistake(right, wrong, lines, answers, tmp_path):
    (tmp_path / "a.py").write_text(PORT.replace(right, wrong))
    report = ps.check(answers, tmp_path / "a.py")
    assert {step.line for step in report.steps if step.outcome.name != "AGREE"} == lines, str(report)
    assert report.status == bool(lines) and len(report.steps) == 14, str(report)
