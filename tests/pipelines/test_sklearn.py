"""Our models inside scikit-learn."""

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import pystats as ps

pytestmark = pytest.mark.filterwarnings("ignore")

BIRTHS = ps.data("birthwt").assign(low=lambda d: ps.factor(d["low"]), race=lambda d: d["race"].astype(str))
X, Y = BIRTHS[["age", "lwt", "race"]], BIRTHS["low"]
SPECS = [
    ps.logistic_reg(),
    ps.linear_reg(),
    ps.linear_reg("glmnet", penalty=0.01),
    ps.discrim_linear(),
    ps.decision_tree("classification"),
]


@parametrize_with_checks(list(map(ps.as_sklearn, SPECS)))
def test_scikit_learn_s_own_checks(estimator, check):
    check(estimator)


def test_a_grid_search_on_our_folds_is_our_tuning():
    steps = ps.recipe("low ~ age + lwt + race", BIRTHS).step_dummy("race").step_normalize(ps.all_predictors())
    flow, folds, grid = (
        ps.workflow(steps, ps.logistic_reg("glmnet", penalty=ps.tune())),
        ps.vfold_cv(BIRTHS, 4),
        {"penalty": [0.001, 0.05]},
    )
    search = GridSearchCV(ps.as_sklearn(flow), grid, cv=folds, scoring="roc_auc").fit(X, Y)
    ours = ps.tune_grid(flow, folds, grid=grid, metrics=ps.roc_auc).collect_metrics()["mean"]
    np.testing.assert_allclose(search.cv_results_["mean_test_score"], ours)


def test_a_formula_and_a_pipeline():
    folds, plain = ps.vfold_cv(BIRTHS, 4), ps.as_sklearn(ps.logistic_reg(), "low ~ age + lwt")
    scaled = make_pipeline(StandardScaler(), ps.as_sklearn(ps.logistic_reg()))
    scores = [
        cross_val_score(model, X.iloc[:, :2], Y, cv=folds, scoring="neg_log_loss")
        for model in (plain, scaled)
    ]
    np.testing.assert_allclose(*scores, rtol=1e-6)
    with pytest.raises(ps.DataError, match="another table"):
        cross_val_score(plain, X[::-1], Y[::-1], cv=folds)
