"""A right port passes in each library, and each mistake planted in it is found and named."""

import json
import subprocess
import sys

import numpy as np
import pytest

import pystats as ps
import rbridge
from pystats.parity.report import Outcome

HOMEWORK = """d <- read.csv("cards.csv", stringsAsFactors = TRUE)
table(d$default, d$student)
set.seed(1)
rows <- sample(nrow(d), 2400)
train <- d[rows, ]; test <- d[-rows, ]
fit <- glm(default ~ balance + income + student + cards + factor(region), binomial, train)
p <- predict(fit, test, type = "response")
table(test$default, p > 0.3)
caret::confusionMatrix(factor(ifelse(p > 0.5, "Yes", "No")), test$default)
pROC::roc(test$default, p)
ROCR::performance(ROCR::prediction(p[!is.na(p)], test$default[!is.na(p)]), "auc")
yardstick::roc_auc(data.frame(y = test$default, p), y, p, event_level = "second")
"""
START = """import numpy as np, pandas as pd, pystats as ps
d = pd.read_csv("cards.csv")
pd.crosstab(d["student"], d["default"])
ps.set_seed(1)
rows = ps.sample(range(len(d)), 2400)
train, test = d.iloc[rows], d.iloc[ps.complement(rows, len(d))]
"""
PORTS = {
    "pystats": """fit = ps.glm("default ~ factor(region) + student + cards + income + balance", train, "binomial")
p = ps.predict(fit, test, type="response")
ps.table(p > 0.3, test["default"])
ps.error_matrix(test["default"], ps.threshold(p))
ps.roc(test["default"], p)
""",
    "statsmodels": """import statsmodels.api as sm, statsmodels.formula.api as smf
train = train.assign(y=(train["default"] == "Yes").astype(int)).sort_values("balance")
fit = smf.glm("y ~ balance + income + student + cards + C(region, Sum)", train, family=sm.families.Binomial()).fit()
fit.summary()
test = test.dropna()
p = fit.predict(test)
pd.crosstab(test["default"], p > 0.3)
pd.crosstab(np.where(p > 0.5, "Yes", "No"), test["default"])
from sklearn.metrics import roc_curve
roc_curve(test["default"] == "Yes", p)
""",
    "arrays": """import statsmodels.api as sm
from sklearn.metrics import *
train, test = train.dropna(), test.dropna()
def columns(rows):
    x = pd.get_dummies(rows.drop(columns="default"), columns=["student", "region"], drop_first=True)
    return sm.add_constant(x.to_numpy(float))
fit = sm.Logit(train["default"].to_numpy() == "Yes", columns(train)).fit()
p = fit.predict(columns(test))
confusion_matrix(test["default"] == "Yes", p > 0.3)
accuracy_score(test["default"] == "Yes", p > 0.5)
roc_auc_score(test["default"], p)
""",
    "scikit-learn": """from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import *
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
train, test = train.dropna(), test.dropna()
encode = make_column_transformer((OneHotEncoder(), ["student", "region"]), remainder=StandardScaler())
fit = make_pipeline(encode, LogisticRegression(C=np.inf)).fit(train.drop(columns="default"), train["default"])
p = fit.predict_proba(test)[:, 1]
confusion_matrix(test["default"] == "Yes", p > 0.3)
classification_report(test["default"], fit.predict(test))
roc_auc_score(test["default"], p)
""",
}
SPLIT = "train, test = d.iloc[rows], d.iloc[ps.complement(rows, len(d))]"
# The port, the right code, the code planted in its place, the cause, and the line of R that shows it first.
MISTAKES = [
    (
        "pystats",
        "ps.sample(range(len(d)), 2400)",
        "np.random.default_rng(1).permutation(len(d))[:2400]",
        "other rows",
        6,
    ),
    ("scikit-learn", "ps.set_seed(1)", "ps.set_seed(2)", "other rows", 6),
    ("pystats", 'train, "binomial"', 'd, "binomial"', "test rows that were trained on", 6),
    (
        "arrays",
        "d.iloc[ps.complement(rows, len(d))]",
        "d.iloc[-np.asarray(rows)[:600]]",
        "test rows that were trained on",
        7,
    ),
    ("statsmodels", "test = test.dropna()", "test = train.dropna()", "test rows that were trained on", 7),
    (
        "scikit-learn",
        "train.dropna(), test.dropna()",
        "train.fillna(0), test.fillna(0)",
        "missing values filled or counted",
        6,
    ),
    ("arrays", "test.dropna()", "test.fillna(800)", "missing values filled or counted", 7),
    (
        "statsmodels",
        "test = test.dropna()\np = fit.predict(test)",
        "p = fit.predict(test).fillna(0)",
        "missing values filled or counted",
        8,
    ),
    ("statsmodels", '"y ~', '"default ~', "the other class modelled", 6),
    ("scikit-learn", "[:, 1]", "[:, 0]", "the other class modelled", 8),
    ("statsmodels", "+ cards", "+ C(cards)", "a number treated as a factor", 6),
    ("pystats", "factor(region)", "region", "a factor treated as a number", 6),
    ("scikit-learn", '["student", "region"]', '["student"]', "a factor treated as a number", 6),
    ("scikit-learn", "C=np.inf", "", "a penalty", 6),
    ("scikit-learn", "C=np.inf", "C=np.inf, max_iter=3", "an early stop", 6),
    ("scikit-learn", "remainder=StandardScaler()", "remainder='passthrough'", "an early stop", 6),
    ("arrays", ".fit()", ".fit(maxiter=2)", "an early stop", 6),
    ("pystats", ', type="response"', "", "log-odds taken for probabilities", 8),
    (
        "scikit-learn",
        "predict_proba(test)[:, 1]",
        "decision_function(test)",
        "log-odds taken for probabilities",
        8,
    ),
    ("arrays", "p > 0.3", "p > 0.25", "another cutoff", 8),
    ("pystats", " + income", "", "other terms", 6),
    ("pystats", "predict(fit,", 'predict(ps.update(fit, ". ~ . - income"),', "another model", 7),
    ("arrays", "sm.add_constant(x.to_numpy(float))", "x.to_numpy(float)", "the intercept", 6),
    ("arrays", "sm.Logit", "sm.Probit", "another family or link", 6),
    ("scikit-learn", "C=np.inf", "C=np.inf, class_weight='balanced'", "other weights or another offset", 6),
    (
        "arrays",
        'roc_auc_score(test["default"], p)',
        'roc_auc_score(test["default"], p > 0.5)',
        "classes taken for probabilities",
        10,
    ),
    (
        "arrays",
        'confusion_matrix(test["default"] ==',
        'confusion_matrix(test["default"].sort_values() ==',
        "rows out of line",
        8,
    ),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a simulated table, the homework, and its recorded answers."""
    folder = tmp_path_factory.mktemp("homework")
    ps.set_seed(4)
    cards = ps.data("Default").iloc[:3000]
    cards = cards.assign(
        cards=ps.rbinom(3000, 4, 0.5), region=ps.rbinom(3000, 3, 0.5), income=cards["income"].round(2)
    )
    cards["default"] = np.where(
        ps.runif(3000) < ps.plogis(cards["balance"] / 300 - 4 + (cards["region"] == 1)), "Yes", "No"
    )
    cards.assign(balance=cards["balance"].mask(cards.index % 40 == 7)).to_csv(
        folder / "cards.csv", index=False
    )
    (folder / "homework.R").write_text(HOMEWORK)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        ps.check("homework.R", record="answers.json").assert_ok()
    return folder


@pytest.fixture
def check(folder, monkeypatch):
    monkeypatch.chdir(folder)

    def run(port, script="answers.json", name="port.py", **options):
        (folder / name).write_text(port)
        return ps.check(script, name, **options)

    return run


@pytest.mark.parametrize("library", PORTS)
def test_a_right_port_passes(library, check):
    report = check(START + PORTS[library])
    report.assert_ok()
    assert [step.line for step in report.steps] == ["2", *map(str, range(6, 13))]
    assert report.notes == []


@pytest.mark.parametrize(
    ("library", "right", "wrong", "cause", "line"), MISTAKES, ids=lambda value: str(value)[:18]
)
def test_a_planted_mistake_is_named(library, right, wrong, cause, line, check):
    port = START + PORTS[library]
    assert port.count(right) == 1
    report = check(port.replace(right, wrong))
    first = next((step for step in report.steps if step.outcome is not Outcome.AGREE), report.steps[1])
    assert (report.status, first.cause, first.line) == (1, cause, str(line)), str(report)
    assert first.cure and first.port_line


def test_later_steps_say_that_they_only_follow(check):
    report = check((START + PORTS["arrays"]).replace("set_seed(1)", "set_seed(2)"))
    assert "ps.set_seed(1), then ps.sample" in report.steps[1].cure
    assert [step.follows for step in report.steps[2:]] == ["6"] * 6


def test_a_step_with_no_partner(check):
    report = check(START + PORTS["pystats"].replace('ps.roc(test["default"], p)', ""))
    assert report.status == 2 and report.tally == {Outcome.AGREE: 5, Outcome.UNPAIRED: 3}


def test_a_notebook(check):
    cells = [
        "%matplotlib inline\n!pip install nothing\n" + START,
        None,
        "%%time\n" + PORTS["pystats"] + "display(p)",
    ]
    notebook = {
        "cells": [
            {"cell_type": "code" if code else "markdown", "source": (code or "# Fit").splitlines(True)}
            for code in cells
        ]
    }
    report = check(json.dumps(notebook), name="port.ipynb")
    report.assert_ok()
    assert report.steps[1].port_line == "2 of cell 3"


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("1 / 0", "line 9: ZeroDivisionError"),
        ("import time; time.sleep(60)", "line 9: it had run for 5 seconds"),
        ("import os; os._exit(3)", "Python quit with status 3"),
    ],
)
def test_a_port_that_crashes_or_hangs_keeps_its_steps_so_far(code, problem, check):
    report = check(START + PORTS["pystats"].replace("ps.table(", f"{code}\nps.table("), timeout=5)
    assert problem in report.problems[0]
    assert report.status == 2 and report.tally == {Outcome.AGREE: 3, Outcome.UNPAIRED: 5}


def test_recording_changes_nothing_and_draws_nothing(check, folder):
    port = (
        "import random, sys, numpy; numpy.random.seed(1); random.seed(1)\n"
        + START
        + "".join(f"{PORTS[name]}\n{SPLIT}\n" for name in ("pystats", "statsmodels", "scikit-learn"))
    )
    port += (
        "import pickle; seen = np.random.rand(), random.random(), ps.runif(1), list(p), sys.argv, __name__\n"
    )
    port += "open('seen.txt', 'w').write(repr((seen, pickle.loads(pickle.dumps(fit)).predict(test.dropna()).tolist())))"
    script = HOMEWORK + "classes <- predict(nnet::multinom(region ~ cards, d), d)\n"
    script += "dput(list(runif(1), p, table(classes, d$region)), 'seen-in-r.txt')\n"
    (folder / "draws.R").write_text(script)
    check(port, "draws.R")
    seen = [(folder / name).read_text() for name in ("seen.txt", "seen-in-r.txt")]
    subprocess.run([sys.executable, "port.py"], check=True, capture_output=True)
    r = rbridge.installation()
    subprocess.run([r.rscript, "draws.R"], env=r.process_environment(), check=True, capture_output=True)
    assert [(folder / name).read_text() for name in ("seen.txt", "seen-in-r.txt")] == seen


def test_the_answers_hold_no_rows(folder):
    text, cards = (folder / "answers.json").read_text(), ps.read_csv(folder / "cards.csv")
    assert not any(str(value) in text for value in cards["income"] if len(str(value)) == 8)
    assert len(text) < 20_000 and str(folder) not in text


def test_linear_models_loops_and_searches(check, folder):
    (folder / "cars.R").write_text(
        """for (d in 1:5) lm(mpg ~ poly(hp, d), mtcars)
        best <- step(lm(mpg ~ ., mtcars), trace = 0)
        predict(best, mtcars[1:4, ], interval = "confidence")
        set.seed(2); boot::cv.glm(mtcars, glm(carb ~ wt, poisson, mtcars), K = 4)
        flowers <- nnet::multinom(Species ~ Sepal.Length, iris); table(predict(flowers), iris$Species)"""
    )
    report = check(
        """import numpy as np, pystats as ps, statsmodels.api as sm
from sklearn.linear_model import LinearRegression, LogisticRegression
cars, iris = ps.data("mtcars"), ps.data("iris")
for d in range(5, 0, -1):
    sm.OLS(cars["mpg"], np.vander(cars["hp"] / 100, d + 1)).fit()
LinearRegression().fit(cars.iloc[:, 1:], cars["mpg"])
ps.step(ps.lm("mpg ~ .", cars)).predict(cars.iloc[:4])
ps.set_seed(2); ps.cv_glm(cars, ps.glm("carb ~ wt", cars, "poisson"), K=4)
x = ps.scale(iris[["Sepal.Length"]])
LogisticRegression(C=np.inf).fit(x, iris["Species"]).score(x, iris["Species"])
""",
        "cars.R",
    )
    report.assert_ok()
    assert report.tally.total() == 13 and report.steps[0].count == 5


def test_the_command(folder):
    (folder / "<b>.py").write_text(
        (START + PORTS["arrays"]).replace("p > 0.3", "p > 0.4") + "raise ValueError('<b>')"
    )
    command = [
        sys.executable,
        "-m",
        "pystats",
        "check",
        "homework.R",
        "<b>.py",
        "--json",
        "--report",
        "out.html",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert [step["cause"] for step in json.loads(done.stdout)["steps"] if step["cause"]] == ["another cutoff"]
    page = (folder / "out.html").read_text()
    assert (
        "R cuts at about 0.3, and the port at about 0.4" in page and "&lt;b&gt;" in page and "<b>" not in page
    )
