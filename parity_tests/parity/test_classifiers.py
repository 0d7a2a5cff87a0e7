"""`pystats check` on the other classifiers."""

import runpy
from pathlib import Path

import pytest

import pystats as ps

SCRIPTS = Path(__file__).parent / "scripts"
IN_R = """x <- scale(mtcars[c("wt", "hp")]); y <- factor(mtcars$am)
MASS::qda(x, y)
class::knn(x[1:24, ], x[25:32, ], y[1:24], k = 3)
rpart::rpart(mpg ~ wt + hp, mtcars)
"""
START = """import pystats as ps
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeRegressor
cars = ps.data("mtcars"); raw, y = cars[["wt", "hp"]].to_numpy(), cars["am"]; x = scale(raw)
"""
RIGHT = [
    "ps.qda(x, y)",
    "KNeighborsClassifier(3).fit(x[:24], y[:24]).predict(x[24:])",
    "DecisionTreeRegressor(min_samples_split=20, min_samples_leaf=7).fit(raw, cars['mpg'])",
]


def test_the_script_alone_agrees_and_is_emitted(tmp_path):
    report = ps.check(SCRIPTS / "classifiers.R", emit=tmp_path)
    assert report.status == 0 and len(report.steps) == 22, str(report)
    assert len([runpy.run_path(str(script)) for script in tmp_path.glob("*.py")]) == 11


def test_its_port_agrees():
    report = ps.check(SCRIPTS / "classifiers.R", SCRIPTS / "classifiers.py")
    assert report.status == 0 and len(report.steps) == 26, str(report)


@pytest.mark.parametrize(
    ("place", "line", "cause"),
    [
        (0, RIGHT[0], None),
        (0, "ps.qda(x, y, prior=[0.5, 0.5])", "other settings or conventions"),
        (0, "GaussianNB().fit(x, y)", "another kind of model"),
        (1, "ps.knn(raw[:24], raw[24:], y[:24], k=3)", "other distances"),
        (1, "ps.knn(x[:24], x[24:], y[:24], k=5)", "another kind of model"),
        (2, "DecisionTreeRegressor().fit(raw, cars['mpg'])", "other settings or conventions"),
    ],
)
def test_a_mistake_is_named(place, line, cause, tmp_path):
    (tmp_path / "a.R").write_text(IN_R)
    (tmp_path / "a.py").write_text(START + "\n".join([*RIGHT[:place], line, *RIGHT[place + 1 :]]))
    report = ps.check(tmp_path / "a.R", tmp_path / "a.py")
    assert report.status == (1 if cause else 0) and (cause or "") in str(report), str(report)


@pytest.mark.parametrize(
    ("port", "status"),
    [
        ("ps.predict(ps.glmnet(x, y, lambda_=0.5), x[:9])", 0),
        ("Lasso(0.5, tol=1e-12, max_iter=10**6).fit(x, y).predict(x[:9])", 0),
        ("ps.predict(ps.glmnet(x, y, lambda_=0.49), x[:9])", 1),
    ],
)
def test_a_lasso_is_held_to_r_s_converged_one(port, status, tmp_path):
    (tmp_path / "a.R").write_text(
        "d <- na.omit(ISLR::Hitters); x <- scale(d[1:13]) * sqrt(263 / 262)\n"
        "predict(glmnet::glmnet(x, d$Salary, lambda = 0.5), x[1:9, ])"
    )
    (tmp_path / "a.py").write_text(
        "import pystats as ps; from sklearn.linear_model import Lasso; from sklearn.preprocessing import scale\n"
        f"d = ps.data('Hitters').dropna(); x, y = scale(d.iloc[:, :13]), d['Salary']\n{port}"
    )
    report = ps.check(tmp_path / "a.R", tmp_path / "a.py")
    assert report.status == status, str(report)
